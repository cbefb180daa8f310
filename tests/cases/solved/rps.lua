-- Biased rock-paper-scissors.
-- Known: 50%, with rock 1/16, paper 10/16, scissors 5/16 (Bosansky et al. 2016; OpenSpiel matrix_brps).
local PAYS = { { 0, -25, 50 }, { 25, 0, -5 }, { -50, 5, 0 } }
local ACTION = { rock = 1, paper = 2, scissors = 3 }
return {
  decisions = { throw = { "rock", "paper", "scissors" } },
  events = { "rock", "paper", "scissors" },

  play = function(me, foe)
    turn()
    local mine, theirs = choose(me, "throw", "rock", "paper", "scissors"), choose(foe, "throw", "rock", "paper", "scissors")
    count(me, mine)
    count(foe, theirs)
    return roll(100) <= 50 + PAYS[ACTION[mine]][ACTION[theirs]] and me or foe
  end,
}
