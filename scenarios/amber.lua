-- Amber by the Cards, by Vaxalon, with Evenhand's rulings: copy it to try any house rule.
-- docs/amber.md gives the rules in words.
local SUITS = { "psyche", "warfare", "strength", "endurance" }
local RANGES = { far = "psyche", near = "warfare", touching = "strength" }
local NEIGHBOURS = {
  psyche = { "psyche", "warfare" },
  warfare = { "psyche", "warfare", "strength" },
  strength = { "warfare", "strength" },
}

-- A card's `pile` is its suit: it starts there, and is ready while it lies there.
local cards = {}
for _, suit in ipairs(SUITS) do
  for rank = 2, 10 do
    table.insert(cards, { name = suit .. " " .. rank, rank = rank, pile = suit })
  end
end

-- Puts a fighter's ready cards in rising order, so that the last of a suit is its highest.
local function sort(fighter)
  for _, suit in ipairs(SUITS) do table.sort(fighter[suit], function(a, b) return a.rank < b.rank end) end
end

-- Pools both fighters' cards of one rank, and deals each as many as they gave.
local function redeal(rank, fighters, middle)
  local given = { 0, 0 }
  for seat, fighter in ipairs(fighters) do
    for _, suit in ipairs(SUITS) do
      for place = #fighter[suit], 1, -1 do
        if fighter[suit][place].rank == rank then
          move(fighter[suit][place], fighter[suit], middle.out)
          given[seat] = given[seat] + 1
        end
      end
    end
  end
  shuffle(middle.out)
  for seat, fighter in ipairs(fighters) do
    for _ = 1, given[seat] do move(middle.out[1], middle.out, fighter[middle.out[1].pile]) end
    sort(fighter)
  end
end

-- The piles that a fighter may attack from.
local function attacks(fighter, middle)
  local suits = NEIGHBOURS[rules.free_range and "warfare" or middle.range]
  local piles = {}
  for _, suit in ipairs(middle.is_first_attack == 1 and { middle.range } or suits) do
    if #fighter[suit] > 0 then table.insert(piles, fighter[suit]) end
  end
  return piles
end

local function can_attack(fighter, middle) return #attacks(fighter, middle) > 0 end

-- Flips the lowest heart that covers the wound, or else the highest. Returns whether it is all paid.
local function pay(fighter, wound, middle)
  while #fighter.endurance > 0 do
    local hearts, place = fighter.endurance, 1
    while place < #hearts and hearts[place].rank < wound do place = place + 1 end
    wound = wound - hearts[place].rank
    move(hearts[place], hearts, middle.out)
    if wound <= 0 or not rules.combine_hearts then return wound <= 0 end
  end
  return false
end

-- One attack and its answer. Returns "reversal", "defeat" or nothing.
local function round(attacker, defender, middle)
  local attack = choose(attacker, "attack", table.unpack(attacks(attacker, middle)))
  move(attack, attacker[attack.pile], attacker.pocket)
  count(attacker, "attack_" .. attack.pile)
  middle.range, middle.attack, middle.is_first_attack = attack.pile, attack.rank, 0

  local answers = defender[attack.pile]
  local answer = #answers > 0 and choose(defender, "defend", answers, rules.may_decline and "decline")
  local is_answered = answer and answer ~= "decline"
  if is_answered then
    move(answer, answers, defender.pocket)
    if answer.rank > attack.rank then count(defender, "reversal") return "reversal" end
    if answer.rank == attack.rank then count(defender, "parry") return end
  elseif #defender.endurance == 0 then
    count(defender, "complete_defeat")
    return "defeat"
  end
  count(defender, is_answered and "partial_defeat" or "major_defeat")
  local is_paid = pay(defender, attack.rank - (is_answered and answer.rank or 0), middle)
  if not is_paid and rules.unpaid_wound == "fatal" then count(defender, "fatal_wound") return "defeat" end
  if not is_answered and #defender.pocket > 0 then
    move(choose(defender, "forfeit", defender.pocket), defender.pocket, middle.out)
  end
end

local function empty_pocket(fighter)
  while #fighter.pocket > 0 do move(fighter.pocket[1], fighter.pocket, fighter[fighter.pocket[1].pile]) end
  sort(fighter)
end

local function fights(fighter, middle)
  return can_attack(fighter, middle) and choose(fighter, "resume", "fight", "stop") == "fight"
end

-- How many more cards of a suit one fighter owns than the other. It changes only by a forfeit.
local function count_surpluses(me, foe)
  for _, suit in ipairs(NEIGHBOURS.warfare) do
    local surplus = #me[suit] - #foe[suit]
    for _, card in ipairs(me.pocket) do surplus = surplus + (card.pile == suit and 1 or 0) end
    for _, card in ipairs(foe.pocket) do surplus = surplus - (card.pile == suit and 1 or 0) end
    me[suit .. "_surplus"], foe[suit .. "_surplus"] = surplus, -surplus
  end
end

return {
  rules = {
    shuffle = 8, -- the rank to pool and redeal; 0 for none
    opening = "random", -- or "far", "near", "touching"
    unpaid_wound = "ignored", -- or "fatal"
    combine_hearts = true,
    may_decline = false,
    free_range = false,
  },
  player = {
    psyche = "open", warfare = "open", strength = "open", endurance = "open", pocket = "open",
    psyche_surplus = 0, warfare_surplus = 0, strength_surplus = 0,
  },
  middle = { attack = 0, range = { "psyche", "warfare", "strength" }, is_first_attack = 1, out = "hidden" },
  cards = cards,
  decisions = {
    attack = {}, defend = { "decline" }, forfeit = {},
    pause = { "call", "press" }, veto = { "veto", "agree" }, resume = { "fight", "stop" },
  },
  events = {
    "attack_psyche", "attack_warfare", "attack_strength", "reversal", "parry", "partial_defeat",
    "major_defeat", "complete_defeat", "fatal_wound", "pause_call", "veto",
  },
  facts = {
    -- The opponent's highest ready card in the suit of this card, or of the range; 0 for none.
    their_high = function(_, foe, middle, option)
      local pile = foe[option.pile or middle.range]
      return #pile > 0 and pile[#pile].rank or 0
    end,
    surplus = function(me, _, middle, option) return me[(option.pile or middle.range) .. "_surplus"] end,
  },

  play = function(holder, other, middle)
    redeal(rules.shuffle, { holder, other }, middle)
    count_surpluses(holder, other)
    middle.range = rules.opening == "random" and SUITS[roll(3)] or RANGES[rules.opening]
    if not can_attack(holder, middle) then holder, other = other, holder end
    if not can_attack(holder, middle) then return end

    while true do
      local length, out = turn(), #middle.out
      local result = round(holder, other, middle)
      if result == "defeat" then return holder end
      if result == "reversal" then holder, other = other, holder end
      if #middle.out > out then count_surpluses(holder, other) end
      if length == rules.max_turns then turn() end -- ends it as unfinished

      if not can_attack(holder, middle) or choose(holder, "pause", "call", "press") == "call" then
        count(holder, "pause_call")
        if can_attack(other, middle) and choose(other, "veto", "veto", "agree") == "veto" then
          count(other, "veto")
          holder, other = other, holder
        else
          empty_pocket(holder)
          empty_pocket(other)
          if not fights(holder, middle) then
            if not fights(other, middle) then return end
            holder, other = other, holder
          end
        end
      end
    end
  end,
}
