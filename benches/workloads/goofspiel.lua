-- Goofspiel, by the rules of OpenSpiel's `goofspiel`: 13 cards, shuffled prizes, and a tied prize is discarded.
local cards = {}
for value = 1, 13 do
  table.insert(cards, { name = "Bid " .. value, value = value, pile = "hand" })
  table.insert(cards, { name = "Prize " .. value, value = value, pile = "middle.prizes" })
end

return {
  player = { hand = "open", spent = "open", points = 0 },
  middle = { prizes = "hidden", shown = "open" },
  cards = cards,
  decisions = { bid = {} },

  play = function(me, foe, middle)
    shuffle(middle.prizes)
    while draw(middle.prizes, middle.shown, 1) == 1 do
      local prize = middle.shown[turn()]
      local mine = choose(me, "bid", me.hand, about(prize))
      local theirs = choose(foe, "bid", foe.hand, about(prize))
      if mine.value > theirs.value then me.points = me.points + prize.value end
      if mine.value < theirs.value then foe.points = foe.points + prize.value end
      move(mine, me.hand, me.spent)
      move(theirs, foe.hand, foe.spent)
    end
    if me.points ~= foe.points then return me.points > foe.points and me or foe end
  end,
}
