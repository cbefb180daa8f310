//! Reads a point-buy scenario for `meta`. The one side that has a `buy` becomes two identical pools, in which
//! each purchase is a card, and a build is any way to spend the budget.

use std::sync::Arc;

use super::{BuildPool, BuildSpace, DEFAULT_GAMES};
use crate::error::{Place, Result};
use crate::game::builds::{BuildPart, Offer};
use crate::input::{Node, Table, Value, limits};
use crate::scenario::rated_set::{SIDE_RELATED_KEYS, default_keys};
use crate::scenario::sides::builds::PriceList;
use crate::scenario::{Library, Scenario, game_of};

const BUY: &str = "buy";
/// The names of the two sides before they have bought anything.
const BUYER_NAMES: [&str; 2] = ["buyer", "other buyer"];

/// The side that has a `buy`, as the scenario writes it.
pub struct Buyer<'a> {
    name: &'a str,
    at: &'a Place,
    keys: &'a Table,
    buy: &'a Node,
}

impl<'a> Buyer<'a> {
    /// Finds the side with a `buy`, if there is one. More than one is an error.
    pub fn find(keys: &'a Node) -> Result<Option<Self>> {
        let sides = keys.table("a scenario")?.get("sides").map(|sides| sides.table("sides")).transpose()?;
        let mut buyers = sides.into_iter().flat_map(Table::entries).filter_map(|(name, at, keys)| {
            let keys = keys.table(name).ok()?;
            Some(Self { name, at, keys, buy: keys.get(BUY)? })
        });
        let Some(buyer) = buyers.next() else { return Ok(None) };
        match buyers.next().map(|second| second.at).or(buyer.keys.get("each").map(|each| &each.at)) {
            Some(at) => Err(at
                .error("`meta` has one side spend one budget, and this makes several that `buy`")
                .help("keep one side with `buy`, and give it no `each`")),
            None => Ok(Some(buyer)),
        }
    }

    /// Reads the scenario with two copies of the buyer as its sides, and makes a pool of the price list for
    /// each.
    pub fn read(&self, keys: &Node, mut library: Library) -> Result<(Scenario, BuildSpace)> {
        let cards = game_of(keys)?.cards_by_table(keys, &mut library)?;
        let prices = PriceList::read(self.buy, &|table| cards.get(table).cloned())?;
        let mut scenario = Scenario::read(self.before_buying(keys)?, library)?;
        scenario.check_one_point()?;
        scenario.require_duels("meta", super::WHY_DUELS)?;
        if let Some(sides) = keys.table("a scenario")?.get("sides")
            && sides.table("sides")?.keys().count() > 1
        {
            scenario
                .notes
                .push("The scenario's other sides were set aside: builds meet only each other.".into());
        }
        // The buyer's sample of random builds is added back as sides, for learned players to train on.
        let with_builds = scenario.varied(|document| {
            let mut own = self.keys.clone();
            own.unset(&[BUY.into(), "tries".into()]);
            document.set(&["sides".into(), self.name.into()], Node::new_table(own, self.at))
        })?;
        let lineup = with_builds.lineups[0].clone();
        let changes = prices
            .steps
            .iter()
            .map(|step| lineup.read_change(&step.change).map_err(|error| error.at(&step.at)));
        let changes = changes.collect::<Result<_>>()?;
        let size = limits::PURCHASES as usize;
        let copies = limits::PURCHASES as u32;
        let offers = prices.steps.into_iter();
        let offers = offers.map(|step| Offer { name: step.change, copies, cost: Some(step.cost) });
        let part = BuildPart { column: "build", key: "change", size, offers: offers.collect() };
        let pools =
            BUYER_NAMES.map(|name| BuildPool::new(name, vec![part.clone()], Some(prices.budget), true));
        let building = BuildSpace::new(&scenario, lineup, pools, changes)?;
        Ok((scenario, BuildSpace { bought_sample: Some(Arc::new(with_builds.spec)), ..building }))
    }

    /// The scenario's keys with two copies of the buyer, without its `buy`, in place of the sides. The other
    /// sides are kept only if the buyer is `like` one of them.
    fn before_buying(&self, keys: &Node) -> Result<Node> {
        let mut own = keys.table("a scenario")?.clone();
        let mut all = default_keys(keys, DEFAULT_GAMES);
        let mut unbought = self.keys.clone();
        let mut sides = Table::default();
        unbought.remove(BUY);
        for name in BUYER_NAMES {
            sides.insert(name, Node::new_table(unbought.clone(), self.at));
        }
        if let Some(others) = own.get("sides").filter(|_| unbought.get("like").is_some()) {
            sides.overlay(others.table("sides")?);
            sides.remove(self.name);
        }
        for key in SIDE_RELATED_KEYS {
            own.remove(key);
            own.unset(&["sweep".into(), key.into()]);
        }
        all.overlay(&own);
        all.insert("sides", Node::new_table(sides, self.at));
        Ok(keys.with_value(Value::Table(all)))
    }
}
