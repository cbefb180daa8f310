-- Take 1 to 3 sticks, and whoever takes the last one wins. The first player wins unless the heap is a multiple of 4.
return {
  rules = { sticks = 21 },
  middle = { sticks = 0 },
  decisions = { take = {} },
  play = function(mover, other, middle)
    middle.sticks = rules.sticks
    while true do
      turn()
      middle.sticks = middle.sticks - choose(mover, "take", 1, 2, 3)
      if middle.sticks <= 0 then return mover end
      mover, other = other, mover
    end
  end,
}
