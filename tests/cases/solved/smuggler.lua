-- The smuggler and the guard each pick a route in secret. The smuggler gets through with these chances in ten.
-- Best play takes the road one time in five, and wins (9 * 4 - 1 * 2) / (9 + 4 - 1 - 2) = 3.4 times in ten.
local CHANCES = { road = { road = 1, river = 9 }, river = { road = 4, river = 2 } }
return {
  decisions = { travel = { "road", "river" }, guard = { "road", "river" } },
  play = function(smuggler, guard)
    turn()
    local route = choose(smuggler, "travel", "road", "river")
    local post = choose(guard, "guard", "road", "river")
    return roll(10) <= CHANCES[route][post] and smuggler or guard
  end,
}
