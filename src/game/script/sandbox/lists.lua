-- The sandbox's `ipairs`, `pairs`, `next` and `table` functions. They differ from Lua's own in three ways: a loop over
-- cards survives moving them, keys come in a fixed order, and the loops are written in Lua so that their steps count.
local host, base, tables = ...
local refuse, rank_of, contents, written = host.refuse, host.rank_of, host.contents, host.note_write
local begin_sort, end_sort = host.begin_sort, host.end_sort
local type, rawget, select, getmetatable, number_type, sort = type, rawget, select, getmetatable, math.type, table.sort
local next_item = ipairs({})

-- Lua's own sort picks its pivots by the clock in longer lists.
local LONGEST_PLAIN_SORT = 100

local function check_table(value, call)
  if type(value) ~= "table" then
    refuse("`" .. call .. "` needs a list or a table, not " .. type(value), "check what it is given")
  end
end

-- This file doesn't count its rounds as a script does, so a long loop must be announced.
local function expect_rounds(rounds)
  if rounds > 64 then host.expect_rounds(rounds) end
end

local items = host.items
function base.ipairs(list) return next_item, items(list), 0 end

-- Runs a loop whose body uses its counter as a position, as in `table.remove(hand, i)`. The counter is then where the
-- card lies now, and a card that has left the list is passed over. `syntax/loops.rs` finds such loops.
function base.evenhand_by_position(loop_over, list, ...)
  local step, copy, at = loop_over(list, ...)
  if step ~= next_item or rawequal(copy, list) then return step, copy, at end
  local shift = 0
  return function()
    while true do
      local card
      at, card = next_item(copy, at)
      if not at then return nil end
      if list[at + shift] == card then return at + shift, card end
      expect_rounds(#list)
      for place = 1, #list do
        if list[place] == card then
          shift = place - at
          return place, card
        end
      end
    end
  end
end

-- Changing a list.

local function whole_position(place, call)
  return number_type(place) and math.tointeger(place) or refuse(
    "`" .. call .. "` needs a whole number as its position, not " .. base.tostring(place),
    "divide with //, as in #deck // 2; to take a card from a pile, write move(card, from, to)")
end

local function refuse_position(place, last, call)
  refuse(
    "`" .. call .. "` has no position " .. place .. " in a list of " .. last,
    "count positions from 1; in a loop that takes cards out, write move(card, from, to)")
end

function tables.insert(list, ...)
  local last, given, place, value = #written(list), select("#", ...), ...
  if given == 1 then
    list[last + 1] = place
    return
  end
  if given ~= 2 then
    refuse(
      "`table.insert` adds one value at a time",
      "write table.insert(list, value) or table.insert(list, position, value)")
  end
  place = whole_position(place, "table.insert")
  if place < 1 or place > last + 1 then refuse_position(place, last, "table.insert") end
  expect_rounds(last - place)
  for at = last, place, -1 do list[at + 1] = list[at] end
  list[place] = value
end

function tables.remove(list, place, extra)
  local last = #written(list)
  if extra ~= nil then
    refuse("`table.remove` takes out one value at a time", "write table.remove(list, position), or draw(from, to, n)")
  end
  if place == nil then
    place = last
  else
    place = whole_position(place, "table.remove")
    if place ~= last and (place < 1 or place > last + 1) then refuse_position(place, last, "table.remove") end
  end
  local removed = list[place]
  expect_rounds(last - place)
  for at = place, last - 1 do list[at] = list[at + 1] end
  list[math.max(place, last)] = nil
  return removed
end

local function copy_range(from, first, last, place, to)
  local moved = {}
  for at = first, last do moved[at - first] = from[at] end
  for at = 0, last - first do to[place + at] = moved[at] end
  return to
end

function tables.move(from, first, last, place, to)
  first, last = whole_position(first, "table.move"), whole_position(last, "table.move")
  expect_rounds(last + 0.0 - first)
  return copy_range(from, first, last, whole_position(place, "table.move"), written(to or from))
end

local function merge_sort(list, first, last, is_before)
  if first >= last then return end
  local middle = (first + last) // 2
  merge_sort(list, first, middle, is_before)
  merge_sort(list, middle + 1, last, is_before)
  local left, taken, right = copy_range(list, first, middle, 1, {}), 1, middle + 1
  for at = first, last do
    if left[taken] == nil then return end
    if right <= last and is_before(list[right], left[taken]) then
      list[at], right = list[right], right + 1
    else
      list[at], taken = left[taken], taken + 1
    end
  end
end

function tables.sort(list, is_before)
  if type(list) ~= "table" then check_table(list, "table.sort") end
  if #list < 2 then return end
  begin_sort(list)
  if getmetatable(list) == nil and #list <= LONGEST_PLAIN_SORT then
    sort(list, is_before)
  else
    expect_rounds(#list)
    merge_sort(list, 1, #list, is_before or function(one, other) return one < other end)
  end
  end_sort(list)
end

-- Keys in a fixed order.

local function rank(key)
  if type(key) == "boolean" then return key and 1 or 0 end
  if type(key) == "string" or type(key) == "number" then return key end
  return rank_of(key) or refuse(
    "these keys have no fixed order, so games would differ from run to run",
    "use texts, numbers, cards or players as keys, or keep a list and go through it with `ipairs`")
end

local function key_is_before(one, other)
  if type(one) ~= type(other) then return type(one) < type(other) end
  return rank(one) < rank(other)
end

local function keys_of(value)
  local keys, is_in_order = {}, true
  for key in next, contents[value] or value do
    keys[#keys + 1] = key
    is_in_order = is_in_order and key == #keys
  end
  expect_rounds(#keys)
  if is_in_order then return keys end
  table.sort(keys, key_is_before)
  return keys
end

local function value_at(value, key)
  return rawget(contents[value] or value, key)
end

function base.rawget(value, key)
  check_table(value, "rawget")
  return value_at(value, key)
end

function base.pairs(value)
  check_table(value, "pairs")
  local metatable = getmetatable(value)
  if type(metatable) == "table" and rawget(metatable, "__pairs") then return pairs(value) end
  local keys, at = keys_of(value), 0
  if (rank_of(rawget(value, 1)) or -1) >= 0 and keys[1] == 1 and keys[#keys] == #keys then
    return next_item, { table.unpack(value) }, 0
  end
  return function()
    repeat at = at + 1 until at > #keys or value_at(value, keys[at]) ~= nil
    if at <= #keys then return keys[at], value_at(value, keys[at]) end
  end
end

function base.next(value, after)
  check_table(value, "next")
  for _, key in ipairs(keys_of(value)) do
    if after == nil or key_is_before(after, key) then return key, value_at(value, key) end
  end
  return nil
end
