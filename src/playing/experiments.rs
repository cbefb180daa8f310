//! Plays the experiments by which `rate` measures the cards that players pick or draw. Each experiment plays a plain game
//! again, on the same deal and dice, with one thing changed for seat A:
//!
//! - A card that seat A was offered as a pick is banned, or is forced on it at the first offer.
//! - A card that seat A drew from a shuffled pile changes places in the shuffle with one that it did not draw.
//!
//! A ban or a forced pick changes nothing until it overrules the player. So the plain game shows exactly which cards are
//! offered, and an experiment that would overrule nothing needn't be played.

use std::collections::BTreeMap;
use std::ops::Range;

use super::TypedMatchup;
use super::seating::result_in;
use crate::error::Result;
use crate::game::experiments::{ExperimentControl, ShuffledCopy};
use crate::game::{Flow, Game, Host, Move, MoveSet, Observer, Rng, Seat, View};
use crate::stats::GameResult;
use crate::stats::experiments::{CardExperiments, Differences, Experiments};
use crate::strategy::SeatedPlayer;

/// What a learned strategy spends on one question, in the units of [`Game::work`].
const WORK_OF_A_QUESTION: u64 = 200;

/// What is changed in a game.
#[derive(Clone, Copy)]
enum Treatment {
    None,
    /// Seat A may not pick this card while it has another option.
    Ban(usize),
    /// Seat A must pick this card at the next offer.
    Force(usize),
    /// The forced pick has been made, and nothing more is changed.
    Spent,
    /// These two copies change places in the shuffle.
    Swap([usize; 2]),
}

/// What became of one card in the picks of one game.
#[derive(Clone, Copy, Default)]
struct PickHistory {
    was_offered_to_anyone: bool,
    /// Whether seat A could pick the card, and could also do something else.
    was_offered: bool,
    was_taken: bool,
    was_taken_at_once: bool,
}

/// The host of a plain game and of the experiments on it.
struct ExperimentHost<'a, G: Game> {
    control: &'a dyn ExperimentControl<G>,
    seated: Vec<SeatedPlayer<'a, G>>,
    rng: Rng,
    treatment: Treatment,
    /// For each card, what became of it in the latest game without a treatment.
    picks: Vec<PickHistory>,
    /// The moves that take each card in the current question.
    offers: Vec<(usize, G::Moves)>,
    questions: u64,
}

impl<G: Game> Observer<G> for ExperimentHost<'_, G> {}

impl<G: Game> Host<G> for ExperimentHost<'_, G> {
    fn ask(&mut self, view: View<G>) -> Flow<Move> {
        if !view.legal.has_several() {
            return Ok(view.legal.first());
        }
        self.questions += 1;
        // The player chooses even where it will be overruled, so that the dice stay in step with the plain game's.
        let choice = self.seated[view.seat as usize].choose_out_of_line(view, &mut self.rng).choice;
        if !self.control.is_a_pick(view.setup, view.decision) {
            return Ok(choice);
        }
        let allowed = match self.treatment {
            Treatment::None => {
                self.note_pick(view, choice);
                return Ok(choice);
            }
            Treatment::Ban(card) if view.seat == Seat::A => view.legal & !moves_that_take(view, card),
            Treatment::Force(card) if view.seat == Seat::A => moves_that_take(view, card),
            _ => return Ok(choice),
        };
        if allowed.is_empty() || allowed == view.legal {
            return Ok(choice);
        }
        if matches!(self.treatment, Treatment::Force(_)) {
            self.treatment = Treatment::Spent;
        }
        Ok(if allowed.contains(choice) {
            choice
        } else if allowed.has_several() {
            let mut narrowed = view;
            narrowed.legal = allowed;
            self.seated[view.seat as usize].choose_out_of_line(narrowed, &mut self.rng.fork()).choice
        } else {
            allowed.first()
        })
    }

    fn rng(&mut self) -> &mut Rng {
        &mut self.rng
    }
}

fn moves_that_take<G: Game>(view: View<G>, card: usize) -> G::Moves {
    let mut moves = G::Moves::NONE;
    view.for_each_option(|offered, option| {
        if option == card {
            moves |= G::Moves::only(offered);
        }
    });
    moves
}

impl<G: Game> ExperimentHost<'_, G> {
    fn note_pick(&mut self, view: View<G>, choice: Move) {
        self.offers.clear();
        view.for_each_option(|offered, option| {
            if let Some((_, moves)) = self.offers.iter_mut().find(|(card, _)| *card == option) {
                *moves |= G::Moves::only(offered);
            } else if option < self.picks.len() {
                self.offers.push((option, G::Moves::only(offered)));
            }
        });
        for &(card, moves) in &self.offers {
            let history = &mut self.picks[card];
            history.was_offered_to_anyone = true;
            if view.seat == Seat::A && moves != view.legal {
                history.was_taken |= moves.contains(choice);
                history.was_taken_at_once |= moves.contains(choice) && !history.was_offered;
                history.was_offered = true;
            }
        }
    }
}

/// Plays games of one matchup, and experiments on them.
struct Laboratory<'a, 'b, G: Game> {
    matchup: &'b TypedMatchup<'a, G>,
    host: ExperimentHost<'a, G>,
    state: G::State,
    /// The one card to experiment with, or `None` for all.
    only: Option<usize>,
    counts: Experiments,
}

impl<'a, 'b, G: Game> Laboratory<'a, 'b, G> {
    fn new(
        matchup: &'b TypedMatchup<'a, G>,
        control: &'a dyn ExperimentControl<G>,
        only: Option<usize>,
    ) -> Self {
        let cards = control.cards(&matchup.setup).cards.len();
        let mut rng = Rng::from_seed(0);
        let state = matchup.start(0, &mut rng);
        let host = ExperimentHost {
            control,
            seated: matchup.seat_everyone(&state),
            rng,
            treatment: Treatment::None,
            picks: vec![PickHistory::default(); cards],
            offers: Vec::new(),
            questions: 0,
        };
        let counts = Experiments { games: 0, cards: vec![CardExperiments::default(); cards] };
        Self { matchup, host, state, only, counts }
    }

    /// Plays the game with this number, and returns the result of seat A.
    fn play(&mut self, game: u64, treatment: Treatment) -> Result<GameResult> {
        let Self { matchup, host, state, .. } = self;
        host.rng = Rng::for_game(matchup.key, game);
        host.treatment = treatment;
        G::restart(&matchup.setup, state, matchup.first_seat(game), &mut host.rng);
        match treatment {
            Treatment::None => host.picks.fill(PickHistory::default()),
            Treatment::Swap(copies) => host.control.swap_in_the_shuffle(state, copies),
            _ => {}
        }
        self.counts.games += u64::from(!matches!(treatment, Treatment::None));
        Ok(result_in(Seat::A, matchup.table(), matchup.play_to_the_end(state, host)?))
    }

    fn is_wanted(&self, card: usize) -> bool {
        self.only.is_none_or(|only| only == card)
    }

    /// Pairs each copy that seat A drew in the plain game with a random one of the same pile that it did not draw.
    /// A card that was offered as a pick is left to the other experiments.
    fn plan_swaps(&self) -> Vec<[ShuffledCopy; 2]> {
        let copies = self.host.control.shuffled_copies(&self.matchup.setup, &self.state);
        let (drawn, others): (Vec<_>, Vec<_>) =
            copies.into_iter().partition(|it| it.drawn_by == Some(Seat::A));
        let mut rng = self.host.rng.fork();
        let with_a_partner = |drawn: ShuffledCopy| {
            let mut of_its_pile = others.iter().filter(|other| other.pile == drawn.pile);
            let place = rng.below(of_its_pile.clone().count() as u32);
            Some([drawn, *of_its_pile.nth(place as usize)?])
        };
        let drawn = drawn.into_iter().filter(|drawn| !self.host.picks[drawn.card].was_offered_to_anyone);
        drawn
            .filter_map(with_a_partner)
            .filter(|pair| pair.iter().any(|it| self.is_wanted(it.card)))
            .collect()
    }

    fn experiment_on(&mut self, game: u64) -> Result<()> {
        let plain = self.play(game, Treatment::None)?;
        let swaps = self.plan_swaps();
        for card in 0..self.host.picks.len() {
            let history = self.host.picks[card];
            if history.was_offered && self.is_wanted(card) {
                let banned = if history.was_taken { self.play(game, Treatment::Ban(card))? } else { plain };
                let forced =
                    if history.was_taken_at_once { plain } else { self.play(game, Treatment::Force(card))? };
                let counts = &mut self.counts.cards[card];
                counts.taken += u64::from(history.was_taken);
                counts.banned.add(Differences::between(banned, plain));
                counts.forced.add(Differences::between(forced, plain));
                counts.worth.add(Differences::between(forced, banned));
            }
        }

        let mut by_card: BTreeMap<usize, (u64, i64)> = BTreeMap::new();
        for [drawn, other] in swaps {
            let mut gain = 0;
            if drawn.card != other.card {
                gain = plain.minus(self.play(game, Treatment::Swap([drawn.copy, other.copy]))?);
                if !self.drew_instead(other, drawn) {
                    continue;
                }
            }
            for (card, gain) in [(drawn.card, gain), (other.card, -gain)] {
                let (count, sum) = by_card.entry(card).or_default();
                *count += 1;
                *sum += gain;
                self.counts.cards[card].swaps += u64::from(drawn.card != other.card);
            }
        }
        for (card, (count, sum)) in by_card {
            self.counts.cards[card].drawn.add(Differences::of_one_game(count, sum));
        }
        Ok(())
    }

    /// Whether seat A drew one copy and not the other in the latest game. A swap doesn't bring that about where the
    /// rules search the pile for a card, and the shuffle then has no say in who gets it.
    fn drew_instead(&self, wanted: ShuffledCopy, replaced: ShuffledCopy) -> bool {
        let copies = self.host.control.shuffled_copies(&self.matchup.setup, &self.state);
        let drew = |copy: usize| copies.iter().any(|it| it.copy == copy && it.drawn_by == Some(Seat::A));
        drew(wanted.copy) && !drew(replaced.copy)
    }
}

impl<'a, G: Game> TypedMatchup<'a, G> {
    /// Plays the experiments on these games, with one card or with all. With a learned strategy, other ensemble members'
    /// games are skipped.
    pub(super) fn experiment(
        &self,
        control: &'a dyn ExperimentControl<G>,
        games: Range<u64>,
        only: Option<usize>,
    ) -> Result<Experiments> {
        let mut laboratory = Laboratory::new(self, control, only);
        for game in self.own_games(games) {
            laboratory.experiment_on(game)?;
        }
        Ok(laboratory.counts)
    }

    /// About how much work these games would take between learned players, with their experiments, in the units of
    /// [`Game::work`]. Only the plain games are played.
    pub fn work_of_experiments(
        &self,
        control: &'a dyn ExperimentControl<G>,
        games: Range<u64>,
    ) -> Result<u64> {
        let mut laboratory = Laboratory::new(self, control, None);
        let mut work = 0;
        for game in games {
            laboratory.host.questions = 0;
            laboratory.play(game, Treatment::None)?;
            let offered = laboratory.host.picks.iter().filter(|history| history.was_offered);
            let of_picks = offered.map(|it| usize::from(it.was_taken) + usize::from(!it.was_taken_at_once));
            // A plain game is played twice: once to be counted, and once to plan its experiments.
            let plays = 2 + of_picks.sum::<usize>() + laboratory.plan_swaps().len();
            work +=
                plays as u64 * (G::work(&laboratory.state) + WORK_OF_A_QUESTION * laboratory.host.questions);
        }
        Ok(work)
    }
}
