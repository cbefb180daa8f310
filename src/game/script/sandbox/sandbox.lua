-- What a script gets in place of Lua's own globals: nothing that reaches outside, nothing that differs from run to
-- run, and no long loop in C that the count of steps would miss. `host` is the table that `mod.rs` provides.
local host = ...
local refuse, rank_of, contents = host.refuse, host.rank_of, host.contents

local function copy(library)
  local copied = {}
  for name, value in next, library do copied[name] = value end
  return copied
end

local base, strings, tables, maths = host.calls, copy(string), copy(table), copy(math)
base.assert, base.error, base.select, base.tonumber = assert, error, select, tonumber
base.type, base.getmetatable, base.rawequal, base.rawlen = type, getmetatable, rawequal, rawlen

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
  if rank_of(value) then return rawget(contents[value] or value, "name") or "middle" end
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

-- The parts that have files of their own.

host.add_patterns(host, strings)
host.add_lists(host, base, tables)

-- The game's own dice.

function maths.random(low, high, extra)
  if low == nil and high == nil then return (base.roll(1 << 29) - 1) / (1 << 29) end
  if high == nil then low, high = 1, low end
  low, high = low and math.tointeger(low), math.tointeger(high)
  if not low or not high or low > high or extra ~= nil then
    refuse("`math.random` needs one or two whole numbers, the lower first", "write math.random(1, 6), and divide with //")
  end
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

-- The table that takes an assignment that the script reports.
local guards, note_write = host.guards, host.note_write
local function written(value) return guards[value] or note_write(value) end

-- Runs the script afresh, so that no variable outlives a game. Its own table of rules gets the values in force.
local function load_game(script, rules, of_rules)
  local globals = {
    string = setmetatable({}, of_strings),
    table = setmetatable({}, of_tables),
    math = setmetatable({}, of_maths),
  }
  globals._G, of_texts.__index = globals, globals.string
  local game = script(setmetatable(globals, of_globals), host.count_rounds, written, host.items)
  if rules then
    local in_force = game.rules or {}
    for key, value in next, rules do in_force[key] = value end
    globals.rules = setmetatable(in_force, of_rules)
  end
  return game
end

-- A fact that was written for cards is given a blank one where it fails on a word, a number or a player.
local function work_out(facts, names, options, blank, me, others, middle)
  local values = {}
  for _, option in ipairs(options) do
    local is_a_card = option == blank or (rank_of(option) or -1) >= 0
    for _, name in ipairs(names) do
      local ok, value = false, nil
      if not is_a_card then ok, value = base.pcall(facts[name], me, others, middle, option) end
      if not ok then value = facts[name](me, others, middle, is_a_card and option or blank) end
      values[#values + 1] = value == true and 1 or value or 0
    end
  end
  return values
end

return load_game, work_out
