-- Kuhn poker, by the rules of OpenSpiel's `kuhn_poker`. Whoever takes the pot wins.
return {
  player = { hand = "own", bet = 1 },
  middle = { deck = "hidden" },
  cards = { { name = "J", rank = 1 }, { name = "Q", rank = 2 }, { name = "K", rank = 3 } },
  decisions = { open = { "check", "bet" }, answer = { "fold", "call" } },

  play = function(me, foe, middle)
    turn()
    shuffle(middle.deck)
    draw(middle.deck, me.hand, 1)
    draw(middle.deck, foe.hand, 1)
    for _ = 1, 2 do
      if choose(me, "open", "check", "bet") == "bet" then
        me.bet = 2
        if choose(foe, "answer", "fold", "call") == "fold" then return me end
        foe.bet = 2
        break
      end
      me, foe = foe, me
    end
    return me.hand[1].rank > foe.hand[1].rank and me or foe
  end,
}
