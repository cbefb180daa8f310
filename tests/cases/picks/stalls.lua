-- Each player rolls a die and then buys at most one card, which adds its points. The most points win.
-- Only the player who rolled highest is offered the Trophy, which does nothing. Only the others are offered the Crutch.
local function on_offer(card, leads)
  return card.offered == "always" or card.offered == (leads and "ahead" or "behind")
end

return {
  players = { 2, 4 },
  player = { points = 0 },
  middle = { market = "open" },
  decisions = { buy = { "pass" } },
  picks = { "buy" },
  cards = {
    { name = "Trophy", points = 0, offered = "ahead", pile = "middle.market" },
    { name = "Crutch", points = 3, offered = "behind", pile = "middle.market" },
    { name = "Curse", points = -2, offered = "always", pile = "middle.market" },
    { name = "Token", points = 0, offered = "always", copies = 0 },
  },
  play = function(players, middle)
    turn()
    local best = 0
    for _, player in ipairs(players) do
      player.points = roll(6)
      best = math.max(best, player.points)
    end
    local most, winners = -9, {}
    for _, player in ipairs(players) do
      local cards = {}
      for _, card in ipairs(middle.market) do
        if on_offer(card, player.points == best) then table.insert(cards, card) end
      end
      local bought = choose(player, "buy", cards, "pass")
      if bought ~= "pass" then player.points = player.points + bought.points end
      most = math.max(most, player.points)
    end
    for _, player in ipairs(players) do
      if player.points == most then table.insert(winners, player) end
    end
    return winners
  end,
}
