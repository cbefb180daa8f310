-- Kuhn poker.
-- Known: the first player's value is -1/18 chip (Kuhn 1950), so it scores 1/2 - 1/72 = 48.61%.
return {
  player = { hand = "own", bet = 1 },
  middle = { deck = "hidden" },
  cards = { { name = "J", rank = 1 }, { name = "Q", rank = 2 }, { name = "K", rank = 3 } },
  decisions = { open = { "check", "bet" }, answer = { "fold", "call" } },

  play = function(me, foe, middle)
    local function pays(p, decision, no, yes)
      if choose(p, decision, no, yes) == yes then p.bet = 2 end
      return p.bet == 2
    end
    -- Chips become a win by lot, which keeps the equilibrium.
    local function settle(winner, loser) return roll(4) <= 2 + loser.bet and winner or loser end

    turn()
    shuffle(middle.deck)
    for _, p in ipairs { me, foe } do
      draw(middle.deck, p.hand, 1)
    end
    for _, p in ipairs { me, foe } do
      local q = p == me and foe or me
      if pays(p, "open", "check", "bet") then
        if not pays(q, "answer", "fold", "call") then return settle(p, q) end
        break
      end
    end
    if me.hand[1].rank > foe.hand[1].rank then return settle(me, foe) end
    return settle(foe, me)
  end,
}
