-- Pig, by the rules of OpenSpiel's `pig`: the first to 100 wins, and a player may stop before the first roll.
return {
  rules = { max_turns = 1000 },
  player = { score = 0 },
  middle = { pot = 0 },
  decisions = { go = { "roll", "stop" } },

  play = function(me, foe, middle)
    while true do
      turn()
      while choose(me, "go", "roll", "stop") == "roll" do
        local die = roll(6)
        if die == 1 then
          middle.pot = 0
          break
        end
        middle.pot = middle.pot + die
        if me.score + middle.pot >= 100 then return me end
      end
      me.score, middle.pot = me.score + middle.pot, 0
      me, foe = foe, me
    end
  end,
}
