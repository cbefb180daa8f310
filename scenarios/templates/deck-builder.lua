-- A short deck-builder for two or three, to change into your own game. docs/scripts.md explains every part.
-- Each turn you play your whole hand and buy one card. The most points after the last round wins.

-- `copies` is how many are in the supply. A card with no copies only enters play through `create`.
local cards = {
  { name = "Penny", coins = 1, copies = 0 },
  { name = "Purse", cost = 3, coins = 2, copies = 8 },
  { name = "Chest", cost = 6, coins = 4, copies = 4 },
  { name = "Scout", cost = 3, draws = 2, copies = 4 },
  { name = "Pedlar", cost = 4, coins = 1, draws = 1, points = 1, copies = 4 },
  { name = "Broom", cost = 2, coins = 1, scraps = true, copies = 4 },
  { name = "Hut", cost = 2, points = 1, copies = 8 },
  { name = "Manor", cost = 5, points = 3, copies = 6 },
  { name = "Castle", cost = 8, points = 7, copies = 4 },
}
for _, card in ipairs(cards) do card.pile = "middle.supply" end

local starting_deck = { "Penny", "Penny", "Penny", "Penny", "Penny", "Hut" }

-- Draws cards, and shuffles the discards into a new deck when the deck runs out.
local function take(player, number)
  local drawn = draw(player.deck, player.hand, number)
  if drawn < number then
    draw(player.discard, player.deck, #player.discard)
    shuffle(player.deck)
    draw(player.deck, player.hand, number - drawn)
  end
end

local function take_turn(me, middle)
  local scraps = 0
  while #me.hand > 0 do
    local card = me.hand[1]
    move(card, me.hand, me.played)
    me.coins = me.coins + card.coins
    take(me, card.draws)
    if card.scraps then scraps = scraps + 1 end
  end

  local affordable = {}
  for _, card in ipairs(middle.supply) do
    if card.cost <= me.coins then table.insert(affordable, card) end
  end
  local bought = choose(me, "buy", affordable, "nothing")
  if bought ~= "nothing" then
    move(bought, middle.supply, me.discard)
    me.points = me.points + bought.points
  end
  me.coins = 0

  -- Scrapping a weak card brings the strong ones round sooner.
  for _ = 1, scraps do
    local scrapped = choose(me, "scrap", me.played, "nothing")
    if scrapped ~= "nothing" then
      move(scrapped, me.played, middle.scrapheap)
      me.points = me.points - scrapped.points
    end
  end

  draw(me.played, me.discard, #me.played)
  take(me, rules.hand_size)
end

return {
  -- The fewest and the most. To play with three: --set rules.players=3
  players = { 2, 3 },
  rules = { rounds = 10, hand_size = 4 },

  -- What a card can have, each with its default.
  fields = { cost = 0, coins = 0, draws = 0, points = 0, scraps = false },
  cards = cards,

  -- A player remembers what went into each deck, though not the order after a shuffle.
  player = { coins = 0, points = 0, deck = "hidden", hand = "own", played = "open", discard = "open" },
  middle = { supply = "open", scrapheap = "open" },
  decisions = { buy = { "nothing" }, scrap = { "nothing" } },
  -- The decisions in which players take a card. `evenhand rate` tests each card that they offer.
  picks = { "buy" },
  -- Players are meant to need these cards, so `rate` and `tune` ask for no change to them.
  rate = { staples = { "Purse", "Chest", "Hut", "Manor", "Castle" } },

  -- `players` is in turn order. Returning several of them shares the win.
  play = function(players, middle)
    for _, player in ipairs(players) do
      for _, name in ipairs(starting_deck) do
        local card = create(name, player.deck)
        player.points = player.points + card.points
      end
      shuffle(player.deck)
      take(player, rules.hand_size)
    end

    for _ = 1, rules.rounds do
      for _, player in ipairs(players) do
        turn()
        take_turn(player, middle)
      end
    end

    local most, winners = 0, {}
    for _, player in ipairs(players) do most = math.max(most, player.points) end
    for _, player in ipairs(players) do
      if player.points == most then table.insert(winners, player) end
    end
    return winners
  end,
}
