-- Leduc poker, by the rules of OpenSpiel's `leduc_poker`. Whoever takes the pot wins.

-- Plays one round of betting, and returns the winner if the other player folds.
local function bet(me, foe, middle, stake)
  middle.raises = 0
  local has_opened = false
  while true do
    local word = choose(me, "act", me.bet < foe.bet and "fold", "call", middle.raises < 2 and "raise")
    if word == "fold" then return foe end
    me.bet = foe.bet
    if word == "raise" then
      me.bet, middle.raises = me.bet + stake, middle.raises + 1
    elseif has_opened then
      return nil
    end
    me, foe, has_opened = foe, me, true
  end
end

-- A pair beats any single card.
local function strength(player, middle)
  local rank = player.hand[1].rank
  return rank == middle.board[1].rank and 4 or rank
end

return {
  player = { hand = "own", bet = 1 },
  middle = { deck = "hidden", board = "open", raises = 0 },
  cards = {
    { name = "J", rank = 1, copies = 2 },
    { name = "Q", rank = 2, copies = 2 },
    { name = "K", rank = 3, copies = 2 },
  },
  decisions = { act = { "fold", "call", "raise" } },

  play = function(me, foe, middle)
    shuffle(middle.deck)
    draw(middle.deck, me.hand, 1)
    draw(middle.deck, foe.hand, 1)
    for round = 1, 2 do
      turn()
      if round == 2 then draw(middle.deck, middle.board, 1) end
      local winner = bet(me, foe, middle, 2 * round)
      if winner then return winner end
    end
    local lead = strength(me, middle) - strength(foe, middle)
    if lead ~= 0 then return lead > 0 and me or foe end
  end,
}
