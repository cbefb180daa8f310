-- What a script gets in place of Lua's own globals: nothing that reaches outside, nothing that differs from run to
-- run, and no loop in C that the count of steps would miss.
local host = ...
local refuse, ranks, printed = host.refuse, host.ranks, host.printed

local MOST_PATTERN_STEPS = 3e8
-- Lua's own sort picks its pivots by the clock in longer lists.
local LONGEST_PLAIN_SORT = 100

local function copy(library)
  local copied = {}
  for name, value in next, library do copied[name] = value end
  return copied
end

local base, strings, tables, maths = host.calls, copy(string), copy(table), copy(math)
base.assert, base.error, base.ipairs, base.select, base.tonumber = assert, error, ipairs, select, tonumber
base.type, base.getmetatable, base.rawequal, base.rawget, base.rawlen = type, getmetatable, rawequal, rawget, rawlen

local function check_table(value, call)
  if type(value) ~= "table" then
    refuse("`" .. call .. "` needs a list or a table, not " .. type(value), "check what it is given")
  end
end

function base.setmetatable(value, metatable)
  if type(metatable) == "table" and (rawget(metatable, "__gc") or rawget(metatable, "__mode")) then
    refuse("`__gc` and `__mode` would make games differ from run to run", "remove them")
  end
  return setmetatable(value, metatable)
end

local function unless_fatal(ok, ...)
  if not ok then host.check_catchable((...)) end
  return ok, ...
end

function base.pcall(...) return unless_fatal(pcall(...)) end

function base.xpcall(action, handler, ...)
  local results = table.pack(base.pcall(action, ...))
  if results[1] then return table.unpack(results, 1, results.n) end
  return false, handler(results[2])
end

-- Texts without addresses.

function base.tostring(value)
  local sort, metatable = type(value), getmetatable(value)
  if ranks[value] then return rawget(printed[value] or value, "name") or "middle" end
  local has_its_own = type(metatable) == "table" and rawget(metatable, "__tostring")
  if (sort == "table" or sort == "function" or sort == "userdata") and not has_its_own then return sort end
  return tostring(value)
end

function base.print(...)
  local texts = table.pack(...)
  for place = 1, texts.n do texts[place] = base.tostring(texts[place]) end
  base.say(table.concat(texts, " "))
end

function strings.format(form, ...)
  if type(form) == "string" and string.find(string.gsub(form, "%%%%", ""), "%%[-%d.]?%d?%d?p") then
    refuse("`%p` would make games differ from run to run", "use `%s`")
  end
  local values = table.pack(...)
  for place = 1, values.n do
    local sort = type(values[place])
    if sort ~= "string" and sort ~= "number" then values[place] = base.tostring(values[place]) end
  end
  return string.format(form, table.unpack(values, 1, values.n))
end

function strings.rep(text, times, separator)
  if text == "" and (separator or "") == "" then return "" end
  return string.rep(text, times, separator)
end

strings.dump = nil

-- Patterns, which are refused where they could take long.

local function item_at(pattern, at)
  local first = string.sub(pattern, at, at)
  if first == "%" then return string.match(pattern, "^%%b..", at) or string.sub(pattern, at, at + 1) end
  if first ~= "[" then return first end
  local last = at + (string.sub(pattern, at + 1, at + 1) == "^" and 2 or 1)
  repeat
    last = last + (string.sub(pattern, last, last) == "%" and 2 or 1)
  until last > #pattern or string.sub(pattern, last, last) == "]"
  return string.sub(pattern, at, last)
end

local function longest_run(text, item)
  local longest = 0
  for run in string.gmatch(text, string.gsub(item, "^[%^$()%]*+?-]$", "%%%0") .. "+") do
    longest = math.max(longest, #run)
  end
  return longest
end

local function most_steps(text, pattern, is_plain)
  local steps, at = (#text + 1.0) * #pattern, 1
  if is_plain then return steps end
  if string.find(pattern, "%%[b1-9]") then steps = steps * #text end
  while at <= #pattern and steps <= MOST_PATTERN_STEPS do
    local item = item_at(pattern, at)
    local repeated = not string.find(item, "^%%[b1-9]") and string.match(pattern, "^[*+?-]", at + #item)
    if repeated then steps = steps * (repeated == "?" and 2 or longest_run(text, item) + 1) end
    at = at + #item + (repeated and 1 or 0)
  end
  return steps
end

for _, name in ipairs({ "find", "match", "gmatch", "gsub" }) do
  strings[name] = function(text, pattern, ...)
    local is_plain = name == "find" and table.pack(...)[2]
    if most_steps(tostring(text), tostring(pattern), is_plain) > MOST_PATTERN_STEPS then
      refuse("this pattern could take too long: the limit is 300,000,000 steps", "use fewer of * + - ?, or a shorter text")
    end
    return string[name](text, pattern, ...)
  end
end

-- Lists, whose loops run here so that their steps are counted.

function tables.insert(list, ...)
  local last, place, value = #list, ...
  if value == nil and select("#", ...) < 2 then
    list[last + 1] = place
    return
  end
  if math.type(place) == nil or place < 1 or place > last + 1 then error("`table.insert` has no such position") end
  for at = last, place, -1 do list[at + 1] = list[at] end
  list[place] = value
end

function tables.remove(list, place)
  local last = #list
  place = place or last
  if place ~= last and (place < 1 or place > last + 1) then error("`table.remove` has no such position") end
  local removed = list[place]
  for at = place, last - 1 do list[at] = list[at + 1] end
  list[math.max(place, last)] = nil
  return removed
end

function tables.move(from, first, last, place, to)
  local moved = {}
  for at = first, last do moved[at - first] = from[at] end
  for at = 0, last - first do (to or from)[place + at] = moved[at] end
  return to or from
end

local function merge_sort(list, first, last, is_before)
  if first >= last then return end
  local middle = (first + last) // 2
  merge_sort(list, first, middle, is_before)
  merge_sort(list, middle + 1, last, is_before)
  local left, taken, right = tables.move(list, first, middle, 1, {}), 1, middle + 1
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
  check_table(list, "table.sort")
  if getmetatable(list) == nil and #list <= LONGEST_PLAIN_SORT then return table.sort(list, is_before) end
  merge_sort(list, 1, #list, is_before or function(one, other) return one < other end)
end

-- Keys in a fixed order.

local function rank(key)
  if type(key) == "boolean" then return key and 1 or 0 end
  if type(key) == "string" or type(key) == "number" then return key end
  return ranks[key] or refuse(
    "these keys have no fixed order, so games would differ from run to run",
    "use texts, numbers, cards or players as keys, or keep a list and go through it with `ipairs`")
end

local function key_is_before(one, other)
  if type(one) ~= type(other) then return type(one) < type(other) end
  return rank(one) < rank(other)
end

local function keys_of(value)
  local keys, is_in_order = {}, not printed[value]
  for key in next, value do
    keys[#keys + 1] = key
    is_in_order = is_in_order and key == #keys
  end
  if is_in_order then return keys end
  for key in next, printed[value] or {} do keys[#keys + 1] = key end
  table.sort(keys, key_is_before)
  return keys
end

local function value_at(value, key)
  return printed[value] and value[key] or rawget(value, key)
end

function base.pairs(value)
  check_table(value, "pairs")
  local metatable = getmetatable(value)
  if type(metatable) == "table" and rawget(metatable, "__pairs") then return pairs(value) end
  local keys, at = keys_of(value), 0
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

-- The game's own dice.

function maths.random(low, high)
  if low == nil then return (base.roll(1 << 29) - 1) / (1 << 29) end
  if high == nil then return base.roll(low) end
  return low - 1 + base.roll(high - low + 1)
end

function maths.randomseed() end

-- One game's globals.

local function falling_back_on(shared) return { __index = shared, __metatable = false } end

setmetatable(base, { __index = function(_, name) return host.missing_global(name) end })
local of_globals, of_strings = falling_back_on(base), falling_back_on(strings)
local of_tables, of_maths = falling_back_on(tables), falling_back_on(maths)
local of_texts = getmetatable("")
of_texts.__metatable = false

-- Runs the script afresh, so that no variable outlives a game. Its own table of rules gets the values in force.
local function load_game(script, rules, of_rules)
  local globals = {
    string = setmetatable({}, of_strings),
    table = setmetatable({}, of_tables),
    math = setmetatable({}, of_maths),
  }
  globals._G, of_texts.__index = globals, globals.string
  local game = script(setmetatable(globals, of_globals))
  if rules then
    local in_force = game.rules or {}
    for key, value in next, rules do in_force[key] = value end
    globals.rules = setmetatable(in_force, of_rules)
  end
  return game
end

-- A fact that was written for cards is given a blank one where it fails on a word or a number.
local function work_out(facts, names, options, blank, me, foe, middle)
  local values = {}
  for _, option in ipairs(options) do
    for _, name in ipairs(names) do
      local ok, value = false, nil
      if type(option) ~= "table" then ok, value = base.pcall(facts[name], me, foe, middle, option) end
      if not ok then value = facts[name](me, foe, middle, type(option) == "table" and option or blank) end
      values[#values + 1] = value == true and 1 or value or 0
    end
  end
  return values
end

return load_game, work_out
