-- Each player plays three of four cards, and the higher total wins. The benchmarks add more cards.
return {
  player = { points = 0, deck = "hidden", hand = "own", table = "open" },
  cards = { { name = "Ace", power = 10 } },
  decisions = { play = {} },
  play = function(me, foe)
    for _, player in ipairs({ me, foe }) do
      shuffle(player.deck)
      draw(player.deck, player.hand, 4)
    end
    for _ = 1, 3 do
      turn()
      for _, player in ipairs({ me, foe }) do
        local card = choose(player, "play", player.hand)
        move(card, player.hand, player.table)
        player.points = player.points + card.power
      end
    end
    if me.points ~= foe.points then return me.points > foe.points and me or foe end
  end,
}
