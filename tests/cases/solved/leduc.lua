-- Leduc poker.
-- Known: the first player's value is -0.0856 chip (OpenSpiel leduc_poker), so it scores 1/2 - 0.0856/26 = 49.67%.
return {
  player = { hand = "own", bet = 1 },
  middle = { -- The betting is kept in full, so that the players have perfect recall.
    deck = "hidden", board = "open",
    betting = { "x", "xc", "xr", "xcr", "xrr", "xcrr" },
    earlier = { "none", "xcc", "xrc", "xcrc", "xrrc", "xcrrc" },
  },
  cards = {
    { name = "J", rank = 1, copies = 2 }, { name = "Q", rank = 2, copies = 2 }, { name = "K", rank = 3, copies = 2 },
  },
  decisions = { act = { "fold", "call", "raise" } },

  play = function(me, foe, middle)
    -- Chips become a win by lot, which keeps the equilibrium.
    local function settle(winner, loser) return roll(26) <= 13 + loser.bet and winner or loser end
    local function strength(p) return p.hand[1].rank == middle.board[1].rank and 9 or p.hand[1].rank end

    shuffle(middle.deck)
    draw(middle.deck, me.hand, 1)
    draw(middle.deck, foe.hand, 1)
    for round = 1, 2 do
      turn()
      if round == 2 then draw(middle.deck, middle.board, 1) end
      local p, q, raises = me, foe, 0
      while true do
        local word = choose(p, "act", p.bet < q.bet and "fold", "call", raises < 2 and "raise")
        if word == "fold" then return settle(q, p) end
        p.bet = q.bet
        if word == "raise" then
          p.bet, raises = p.bet + 2 * round, raises + 1
        elseif middle.betting ~= "x" then
          break
        end
        middle.betting = middle.betting .. word:sub(1, 1)
        p, q = q, p
      end
      middle.earlier, middle.betting = middle.betting .. "c", "x"
    end
    if strength(me) > strength(foe) then return settle(me, foe) end
    if strength(me) < strength(foe) then return settle(foe, me) end
  end,
}
