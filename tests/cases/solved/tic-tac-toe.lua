-- Tic-tac-toe.
-- Known: a draw, so the first player scores 50% and no game is won (OpenSpiel tic_tac_toe, by minimax).
local cards = {}
for cell = 1, 9 do
  cards[cell] = { name = "Cell " .. cell, row = (cell + 2) // 3, column = (cell - 1) % 3 + 1, pile = "middle.free" }
end
local LINES = { 7, 56, 448, 73, 146, 292, 273, 84 } -- a bit for each cell
return {
  player = { cells = "open" },
  middle = { free = "open" },
  cards = cards,
  decisions = { mark = {} },

  play = function(me, foe, middle)
    local mine, theirs = 0, 0
    for _ = 1, 9 do
      turn()
      local card = choose(me, "mark", middle.free)
      local cell = 3 * card.row + card.column - 3
      move(card, middle.free, me.cells)
      mine = mine | 1 << cell - 1
      for _, line in ipairs(LINES) do
        if mine & line == line then return me end
      end
      me, foe, mine, theirs = foe, me, theirs, mine
    end
  end,
}
