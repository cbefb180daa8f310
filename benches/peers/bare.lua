-- Plays a script in bare Lua, with a `choose` that picks at random: no limits, no checks, and nobody's knowledge.
-- It is called with the script's text and a number of games, and returns their mean length.
local text, games = ...
local random, turns = math.random, 0
local api = setmetatable({}, { __index = _G })
local UNFINISHED = {}

function api.choose(_, _, ...)
  local options, count = {}, 0
  for place = 1, select("#", ...) do
    local argument = select(place, ...)
    if type(argument) == "table" and not argument.name then
      for at = 1, #argument do options[count + at] = argument[at] end
      count = count + #argument
    elseif argument then
      count = count + 1
      options[count] = argument
    end
  end
  return count > 0 and options[random(count)] or nil
end

function api.turn()
  if turns == api.rules.max_turns then error(UNFINISHED) end
  turns = turns + 1
  return turns
end

function api.shuffle(list)
  for last = #list, 2, -1 do
    local other = random(last)
    list[last], list[other] = list[other], list[last]
  end
end

function api.draw(from, to, wanted)
  local drawn = math.min(wanted, #from)
  for _ = 1, drawn do to[#to + 1] = table.remove(from, 1) end
  return drawn
end

function api.move(card, from, to)
  for place = 1, #from do
    if from[place] == card then
      table.remove(from, place)
      break
    end
  end
  to[#to + 1] = card
end

local function nothing() end
api.roll, api.about, api.show, api.count, api.say = random, nothing, nothing, nothing, nothing

local game = assert(load(text, "=script", "t", api))()
api.rules = game.rules or {}
api.rules.max_turns = api.rules.max_turns or 200

local fields = {}
for _, card in ipairs(game.cards or {}) do
  for key, value in pairs(card) do fields[key] = type(value) == "string" and "" or 0 end
end
for key, start in pairs(game.marks or {}) do fields[key] = start end
local printed = {}
for place, card in ipairs(game.cards or {}) do
  printed[place] = { __index = setmetatable(card, { __index = fields }) }
end

local function fresh(parts, prefix, name)
  local owner = { name = name }
  for key, start in pairs(parts or {}) do
    owner[key] = type(start) == "string" and {} or type(start) == "table" and (start.own or start[1]) or start
  end
  for place, card in ipairs(game.cards or {}) do
    local pile = rawget(card, "pile") and owner[card.pile:match("^" .. prefix .. "([%w_]+)$") or ""]
    pile = pile or not rawget(card, "pile") and owner.deck
    for _ = 1, pile and (rawget(card, "copies") or 1) or 0 do pile[#pile + 1] = setmetatable({}, printed[place]) end
  end
  local size = name and owner.deck and api.rules.deck_size
  while size and #owner.deck > size do table.remove(owner.deck, random(#owner.deck)) end
  return owner
end

local total = 0
for _ = 1, games do
  turns = 0
  local first, second = fresh(game.player, "", "first"), fresh(game.player, "", "second")
  local ok, failure = pcall(game.play, first, second, fresh(game.middle, "middle%."))
  if not ok and failure ~= UNFINISHED then error(failure) end
  total = total + turns
end
return total / games
