-- The sandbox's `string.find`, `match`, `gmatch` and `gsub`. Lua matches patterns in C, by backtracking, where no limit
-- on steps can stop it. So a pattern that could take long is first matched here, where its tries can be counted.
local host, strings = ...

-- A match that can't take more steps than this is left to Lua at once.
local MOST_UNCHECKED_STEPS = 3e8
local MOST_TRIES = 1e6

local function refuse()
  host.refuse(
    "this pattern takes too long on this text: the limit is 1,000,000 tries",
    "use fewer of * + - ?, or a shorter text")
end

-- The character, class, set, `%b` or `%f` that starts at `at`.
local function item_at(pattern, at)
  local first = string.sub(pattern, at, at)
  if string.find(pattern, "^%%f%[", at) then return "%f" .. item_at(pattern, at + 2) end
  if first == "%" then return string.match(pattern, "^%%b..", at) or string.sub(pattern, at, at + 1) end
  if first ~= "[" then return first end
  local last = at + (string.sub(pattern, at + 1, at + 1) == "^" and 2 or 1)
  repeat
    last = last + (string.sub(pattern, last, last) == "%" and 2 or 1)
  until last > #pattern or string.sub(pattern, last, last) == "]"
  return string.sub(pattern, at, last)
end

-- The pattern's items, without its captures. Each has its `text`, and the sign that `repeats` it, if there is one.
local function parse(pattern, can_anchor)
  local items = { is_anchored = can_anchor and string.sub(pattern, 1, 1) == "^" }
  local at = items.is_anchored and 2 or 1
  while at <= #pattern do
    local text = item_at(pattern, at)
    at = at + #text
    if text == "$" and at > #pattern then
      items.must_end = true
    elseif string.find(text, "^%%%d") then
      items.refers_back = true
    elseif text ~= "(" and text ~= ")" then
      local repeats = not string.find(text, "^%%[bf].") and string.match(pattern, "^[*+?-]", at)
      at = at + (repeats and 1 or 0)
      items[#items + 1] = { text = string.gsub(text, "^[%^$%]*+?-]$", "%%%0"), repeats = repeats }
    end
  end
  return items
end

local function longest_run(text, item)
  local longest = 0
  for run in string.gmatch(text, item.text .. "+") do longest = math.max(longest, #run) end
  return longest
end

-- A bound on the steps of the match, which is usually far too high.
local function most_steps(text, pattern, items)
  local steps = (items.is_anchored and 1.0 or #text + 1.0) * #pattern
  if string.find(pattern, "%%[b1-9]") then steps = steps * #text end
  for _, item in ipairs(items) do
    if steps > MOST_UNCHECKED_STEPS then break end
    if item.repeats then steps = steps * (item.repeats == "?" and 2 or longest_run(text, item) + 1) end
  end
  return steps
end

-- Backtracks just as Lua would, and refuses the pattern if that takes too many tries.
local function rehearse(text, items, start, finds_all)
  local tries = 0

  -- Returns the position after the match of the items from `index` on, or nothing.
  local function match(at, index)
    local item = items[index]
    if not item then return (at > #text or not items.must_end) and at end
    local longest = item.repeats == "?" and "?" or item.repeats and "*" or ""
    local _, last = string.find(text, "^" .. item.text .. longest, at)
    -- Running along the text is about thirty times as fast as a try.
    tries = tries + 1 + ((last or string.find(item.text, "^%%b") and #text or at) - at + 1) // 32
    if tries > MOST_TRIES then refuse() end
    if not item.repeats then return last and match(last + 1, index + 1) end
    local from, to, step = last + 1, item.repeats == "+" and at + 1 or at, -1
    if item.repeats == "-" then from, to, step = at, last + 1, 1 end
    for after = from, to, step do
      local found = match(after, index + 1)
      if found then return found end
    end
  end

  repeat
    local found = match(start, 1)
    if items.is_anchored or found and not finds_all then return end
    start = math.max(found or 0, start + 1)
  until start > #text + 1
end

local function check(name, text, pattern, start, is_plain)
  if name == "find" and is_plain then
    if (#text + 1.0) * #pattern > MOST_UNCHECKED_STEPS then refuse() end
    return
  end
  host.expect_rounds(#text + #pattern)
  local items = parse(pattern, name ~= "gmatch")
  if most_steps(text, pattern, items) <= MOST_UNCHECKED_STEPS then return end
  host.expect_rounds(MOST_TRIES)
  if items.refers_back then refuse() end
  start = name ~= "gsub" and start and math.tointeger(start) or 1
  if start < 0 then start = #text + start + 1 end
  if start <= #text + 1 then rehearse(text, items, math.max(start, 1), name == "gmatch" or name == "gsub") end
end

for _, name in ipairs({ "find", "match", "gmatch", "gsub" }) do
  strings[name] = function(text, pattern, ...)
    check(name, tostring(text), tostring(pattern), ...)
    return string[name](text, pattern, ...)
  end
end
