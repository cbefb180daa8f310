-- A duel of creatures and spells, to change into your own game. docs/script-cards.md explains its cards.
-- The cards are in the sheet (.csv) beside this file. Give commands the scenario (.toml), which names both.

-- Wounds a creature of `owner`. It dies once its wounds reach its health.
local function wound(creature, owner, amount)
  creature.wounds = creature.wounds + amount
  if creature.wounds >= creature.health then move(creature, owner.board, owner.discard) end
end

-- What a card can do when it is played. The sheet's column `on_play` names one of these.
local effects = {
  burn = function(card, _, foe) foe.life = foe.life - card.amount end,
  heal = function(card, me) me.life = me.life + card.amount end,
  study = function(card, me) draw(me.deck, me.hand, card.amount) end,
  -- Whelp is a token: the sheet gives it 0 copies, so it only enters play from here.
  hatch = function(card, me)
    for _ = 1, card.amount do create("Whelp", me.board) end
  end,
  -- `choose` returns nil if there is no creature to target.
  strike = function(card, me, foe)
    local target = choose(me, "target", foe.board, about(card))
    if target then wound(target, foe, card.amount) end
  end,
}

-- The cards in a pile that pass a test.
local function those(pile, test)
  local found = {}
  for _, card in ipairs(pile) do
    if test(card) then table.insert(found, card) end
  end
  return found
end

-- A creature attacks the other player or one of their creatures. Only a flier can get past a guard.
local function attack(attacker, me, foe)
  local guards = those(foe.board, function(card) return card.guard end)
  local is_stopped = #guards > 0 and not attacker.flying
  local target = choose(me, "attack", is_stopped and guards or foe.board, is_stopped and "wait" or "player", about(attacker))
  if target == "player" then
    foe.life = foe.life - attacker.power
  elseif target ~= "wait" then
    wound(target, foe, attacker.power)
    wound(attacker, me, target.power)
  end
end

return {
  -- Each side is dealt `deck_size` of the sheet's cards, which is how `rate` learns how strong each is.
  rules = { deck_size = 12, opening_hand = 3, rounds = 10 },

  -- The sheet's columns. Each value says what the column holds, and what a blank cell stands for.
  fields = {
    kind = { "creature", "spell" }, -- one of these words
    cost = 0, power = 0, health = 0, -- whole numbers
    flying = false, guard = false, -- keywords: put an x in the cell
    on_play = effects, amount = 0, -- an effect's name, and how strong it is
  },

  -- A counter that each copy of a card carries.
  marks = { wounds = 0 },

  player = { life = 15, mana = 0, deck = "hidden", hand = "own", board = "open", discard = "open" },
  decisions = { play = { "done" }, target = {}, attack = { "player", "wait" } },

  play = function(me, foe)
    for _, player in ipairs({ me, foe }) do
      shuffle(player.deck)
      draw(player.deck, player.hand, rules.opening_hand)
    end
    for _ = 1, 2 do create("Whelp", foe.board) end -- for going second

    for round = 1, rules.rounds do
      for _ = 1, 2 do
        turn()
        me.mana = math.min(round, 6)
        draw(me.deck, me.hand, 1)

        -- Attacks come first, so a creature waits for a turn before it attacks.
        for _, creature in ipairs(me.board) do
          attack(creature, me, foe)
          if foe.life <= 0 then return me end
        end

        while true do
          local card = choose(me, "play", those(me.hand, function(held) return held.cost <= me.mana end), "done")
          if card == "done" then break end
          me.mana = me.mana - card.cost
          move(card, me.hand, card.kind == "creature" and me.board or me.discard)
          if card.on_play then card.on_play(card, me, foe) end
          if foe.life <= 0 then return me end
        end

        me, foe = foe, me -- the other player's turn
      end
    end

    if me.life > foe.life then return me end
    if foe.life > me.life then return foe end
  end,
}
