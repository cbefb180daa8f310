-- Liar's dice, one die each, sixes wild.
-- Known: the first player's value is -7/258 (Neller & Lanctot 2013), so it scores 48.64%.
local cards = {}
for rank = 1, 12 do
  local dice, face = (rank + 5) // 6, (rank - 1) % 6 + 1
  cards[rank] = { name = dice .. " x " .. face, rank = rank, dice = dice, face = face, pile = "middle.bids" }
end
return {
  player = { die = { own = 0 }, said = "open" },
  middle = { bids = "open" },
  cards = cards,
  decisions = { bid = { "liar" } },

  play = function(me, foe, middle)
    local last
    me.die, foe.die = roll(6), roll(6)
    while true do
      turn()
      local higher = {}
      for _, card in ipairs(middle.bids) do
        if not last or card.rank > last.rank then higher[#higher + 1] = card end
      end
      local bid = choose(me, "bid", higher, last and "liar", last and about(last))
      if bid == "liar" then break end
      move(bid, middle.bids, me.said)
      me, foe, last = foe, me, bid
    end
    local function fits(p) return (p.die == last.face or p.die == 6) and 1 or 0 end
    return fits(me) + fits(foe) >= last.dice and foe or me
  end,
}
