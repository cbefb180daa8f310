-- Tollgate: send wagons down the road, and post guards to take a toll on your rival's.
-- Its cards are in the sheet tollgate-set. The first to the goal in silver, after a whole round, wins.
local function affordable(player)
  local found = {}
  for _, card in ipairs(player.hand) do
    if card.cost <= player.supplies then table.insert(found, card) end
  end
  return found
end

-- A guard may stop one wagon. A wagon with an escort as strong as the guard drives it off instead.
local function travel(wagon, me, foe)
  local guard = choose(foe, "stop", foe.gate, "wave", about(wagon))
  local toll = 0
  if guard ~= "wave" then
    move(guard, foe.gate, foe.discard)
    toll = math.min(wagon.goods, math.max(0, guard.might - wagon.might))
    count(foe, toll > 0 and "toll" or "driven_off")
  end
  me.silver, foe.silver = me.silver + wagon.goods - toll, foe.silver + toll
  say(wagon.name .. " pays a toll of " .. toll .. ".")
end

local function take_a_turn(me, foe)
  turn()
  me.supplies = me.supplies + rules.income
  draw(me.deck, me.hand, 1)
  while true do
    local card = choose(me, "play", affordable(me), "rest")
    if card == "rest" then return end
    me.supplies = me.supplies - card.cost
    move(card, me.hand, card.kind == "guard" and me.gate or me.discard)
    if card.kind == "wagon" then travel(card, me, foe) end
    draw(me.deck, me.hand, card.draws)
  end
end

return {
  rules = { deck_size = 12, goal = 18, income = 3, rounds = 8 },
  player = { silver = 0, supplies = 0, deck = "hidden", hand = "own", gate = "open", discard = "open" },
  decisions = { play = { "rest" }, stop = { "wave" } },
  events = { "toll", "driven_off" },

  play = function(first, second)
    for _, player in ipairs({ first, second }) do
      shuffle(player.deck)
      draw(player.deck, player.hand, 3)
    end
    for _ = 1, rules.rounds do
      take_a_turn(first, second)
      take_a_turn(second, first)
      if math.max(first.silver, second.silver) >= rules.goal then break end
    end
    if first.silver > second.silver then return first end
    if second.silver > first.silver then return second end
  end,
}
