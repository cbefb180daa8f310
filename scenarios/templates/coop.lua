-- A cooperative game for one to four, to change into your own game. docs/scripts.md explains every part.
-- Your ship is leaking. Each card either bails out water or repairs the hull. Repair it before the ship sinks.

return {
  -- The fewest and the most. All win or lose together.
  players = { 1, 4 },
  cooperative = true,

  -- To compare the difficulties: --set sweep.rules.difficulty=1..3
  -- The win rate that you are aiming for is 50%, unless you give another: --set par=0.7
  rules = { difficulty = 2, hand_size = 3, holes = 13, sinks_at = 20 },

  -- What a card can have, each with its default. `supplies` lets a player of your choice draw that many cards.
  fields = { bails = 0, mends = 0, supplies = 0 },

  -- The cards start in the middle's deck.
  cards = {
    { name = "Bucket", bails = 5, mends = 1, copies = 7 },
    { name = "Pump", bails = 8, mends = 2, copies = 4 },
    { name = "Plank", bails = 2, mends = 3, copies = 7 },
    { name = "Tar", bails = 1, mends = 4, copies = 4 },
    { name = "Sailcloth", bails = 5, mends = 3, copies = 5 },
    { name = "Locker", bails = 3, mends = 2, supplies = 2, copies = 5 },
  },

  -- Partners don't see each other's hands.
  player = { hand = "own" },
  middle = { water = 0, holes = 0, deck = "hidden", discard = "open" },
  decisions = { play = {}, use = { "bail", "mend" }, supply = {} },

  -- `players` is in turn order. The game returns true if they win.
  play = function(players, middle)
    shuffle(middle.deck)
    for _, player in ipairs(players) do draw(middle.deck, player.hand, rules.hand_size) end
    middle.holes = rules.holes

    -- Water comes in after every turn, so that more players don't make the game easier.
    while true do
      local me = players[(turn() - 1) % #players + 1]
      local card = choose(me, "play", me.hand)
      if card then
        move(card, me.hand, middle.discard)
        if choose(me, "use", "bail", "mend", about(card)) == "bail" then
          middle.water = math.max(0, middle.water - card.bails)
        else
          middle.holes = middle.holes - card.mends
        end
        if middle.holes <= 0 then return true end
        -- `choose` can offer players too.
        if card.supplies > 0 then draw(middle.deck, choose(me, "supply", players).hand, card.supplies) end
      end
      draw(middle.deck, me.hand, 1)

      middle.water = middle.water + roll(6) + rules.difficulty
      if middle.water >= rules.sinks_at then return false end
    end
  end,
}
