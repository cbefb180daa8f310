-- Goofspiel, 4 cards, shuffled prizes, tied prizes discarded.
-- Known: 50% by symmetry, with mixed bids (Ross 1971; OpenSpiel goofspiel).
local cards = {}
for value = 1, 4 do
  cards[#cards + 1] = { name = "Bid " .. value, value = value, pile = "hand" }
  cards[#cards + 1] = { name = "Prize " .. value, value = value, pile = "middle.prizes" }
end
return {
  player = { hand = "open", spent = "open", points = 0 },
  middle = { prizes = "hidden", offer = "open", gone = "open" },
  cards = cards,
  decisions = { bid = {} },

  play = function(me, foe, middle)
    shuffle(middle.prizes)
    while draw(middle.prizes, middle.offer, 1) == 1 do
      turn()
      local prize = middle.offer[1]
      local mine, theirs = choose(me, "bid", me.hand, about(prize)), choose(foe, "bid", foe.hand, about(prize))
      if mine.value > theirs.value then me.points = me.points + prize.value end
      if mine.value < theirs.value then foe.points = foe.points + prize.value end
      move(mine, me.hand, me.spent)
      move(theirs, foe.hand, foe.spent)
      move(prize, middle.offer, middle.gone)
    end
    if me.points ~= foe.points then return me.points > foe.points and me or foe end
  end,
}
