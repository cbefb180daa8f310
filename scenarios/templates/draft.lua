-- A drafting game for two to five, to change into your own game. docs/scripts.md explains every part.
-- Everyone plants one card from their hand at the same time, and passes the rest on. The best garden wins.

-- Plants a card and scores it. Many cards score more for what is in the garden already.
local function plant(card, player)
  local alike, flowers = 0, 0
  for _, other in ipairs(player.garden) do
    if other.name == card.name then alike = alike + 1 end
    if other.flower then flowers = flowers + 1 end
  end
  player.points = player.points + card.points + card.per_copy * alike + card.per_flower * flowers
  if alike % 2 == 1 then player.points = player.points + card.per_pair end
  player.bees = player.bees + card.bees
  move(card, player.hand, player.garden)
end

-- The players who have the most of a number, such as "points".
local function leaders(players, number)
  local most, found = players[1][number], {}
  for _, player in ipairs(players) do most = math.max(most, player[number]) end
  for _, player in ipairs(players) do
    if player[number] == most then table.insert(found, player) end
  end
  return found
end

return {
  -- The fewest and the most. To compare every table size: --set sweep.rules.players=2..5
  players = { 2, 5 },
  rules = { rounds = 2, hand_size = 5, bee_prize = 6 },

  -- What a card can have, each with its default.
  fields = { points = 0, per_copy = 0, per_pair = 0, per_flower = 0, bees = 0, flower = false },

  -- The cards start in the middle's deck. Five players use 50 of them.
  cards = {
    { name = "Oak", points = 3, copies = 6 },
    { name = "Tulip", points = 2, flower = true, copies = 10 },
    { name = "Rose", per_pair = 5, flower = true, copies = 12 },
    { name = "Ivy", points = 1, per_copy = 1, copies = 12 },
    { name = "Clover", bees = 1, flower = true, copies = 8 },
    { name = "Hive", bees = 2, copies = 6 },
    { name = "Bench", per_flower = 1, copies = 6 },
  },

  -- "own" piles are seen only by their player. A player remembers the cards that it has passed on.
  player = { points = 0, bees = 0, hand = "own", passed = "own", garden = "open" },
  middle = { deck = "hidden" },
  decisions = { plant = {} },
  -- The decisions in which players take a card. `evenhand rate` tests each card that they offer.
  picks = { "plant" },

  -- `players` is in turn order. Returning several of them shares the win.
  play = function(players, middle)
    shuffle(middle.deck)
    for _ = 1, rules.rounds do
      for _, player in ipairs(players) do draw(middle.deck, player.hand, rules.hand_size) end

      while #players[#players].hand > 0 do
        turn()
        -- Nobody sees a choice until a card moves, so these choices are made at the same time.
        local chosen = {}
        for seat, player in ipairs(players) do chosen[seat] = choose(player, "plant", player.hand) end
        for seat, player in ipairs(players) do plant(chosen[seat], player) end

        for seat, player in ipairs(players) do
          local neighbour = players[seat % #players + 1]
          draw(player.hand, neighbour.passed, #player.hand)
        end
        for _, player in ipairs(players) do draw(player.passed, player.hand, #player.passed) end
      end
    end

    local beekeepers = leaders(players, "bees")
    for _, player in ipairs(beekeepers) do player.points = player.points + rules.bee_prize // #beekeepers end
    return leaders(players, "points")
  end,
}
