-- Cooperative: the team wins only if both players keep watch on each of 12 nights. Random moves do so once in 3^24 games.
return {
  players = 2,
  cooperative = true,
  middle = { lapses = 0 },
  decisions = { night = { "sleep", "watch", "feast" } },
  play = function(players, middle)
    for _ = 1, 12 do
      turn()
      for _, player in ipairs(players) do
        if choose(player, "night", "sleep", "watch", "feast") ~= "watch" then middle.lapses = middle.lapses + 1 end
      end
    end
    return middle.lapses == 0
  end,
}
