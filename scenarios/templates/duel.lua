-- A small duel, to change into your own game. docs/scripts.md explains every part.
-- Whatever follows two dashes is a comment. You write only the rules: Evenhand brings the players.

-- The cards in a hand that its player can pay for.
local function affordable(player)
  local found = {}
  for _, card in ipairs(player.hand) do
    if card.cost <= player.mana then table.insert(found, card) end
  end
  return found
end

return {
  -- Numbers that you can change without editing this file: --set rules.opening_hand=4
  -- Each side is dealt `deck_size` of the cards below, which is how `rate` learns how strong each is.
  rules = { deck_size = 8, opening_hand = 3 },

  -- What each player has. A number is where it starts. A text makes a pile of cards, and says who sees
  -- them: "open" (both), "own" (only that player) or "hidden" (nobody).
  player = { life = 14, mana = 0, deck = "hidden", hand = "own", discard = "open" },

  -- A card has a name and any fields you like. A field that a card lacks is 0.
  cards = {
    { name = "Jab", cost = 1, damage = 2, copies = 2 },
    { name = "Kick", cost = 2, damage = 3, copies = 2 },
    { name = "Drain", cost = 2, damage = 2, healing = 1, copies = 2 },
    { name = "Smash", cost = 4, damage = 5, copies = 2 },
    { name = "Bandage", cost = 1, healing = 2, copies = 2 },
    { name = "Brace", cost = 2, damage = 1, healing = 2, copies = 2 },
    { name = "Fireball", cost = 3, damage = 7 },
  },

  -- Each kind of choice, with the words that it may offer beside cards and numbers.
  decisions = { play = { "save" } },

  -- What you want counted, in events.csv.
  events = { "saved" },

  -- One whole game. `me` starts. It returns the winner, or nothing for a draw.
  play = function(me, foe)
    for _, player in ipairs({ me, foe }) do
      shuffle(player.deck)
      draw(player.deck, player.hand, rules.opening_hand)
    end
    foe.life = foe.life + 1 -- for going second

    for _ = 1, 16 do
      turn()
      me.mana = me.mana + 2
      draw(me.deck, me.hand, 1)

      local card = choose(me, "play", affordable(me), "save")
      if card == "save" then
        count(me, "saved")
      else
        say(me.name .. " plays " .. card.name .. ".")
        move(card, me.hand, me.discard)
        me.mana = me.mana - card.cost
        me.life = me.life + card.healing
        foe.life = foe.life - card.damage
        if foe.life <= 0 then return me end
      end

      me, foe = foe, me -- the other player's turn
    end

    if me.life > foe.life then return me end
    if foe.life > me.life then return foe end
  end,
}
