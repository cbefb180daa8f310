//! Describes a card in plain English, so that a designer can check how it was understood.
//!
//! `--dry-run` prints these descriptions, and `play` explains the cards in view with them. The clauses of an
//! effect are worded in `effect/words.rs`.

use super::{Card, CardKind, Timing};
use crate::wording::counted;

impl Card {
    /// Describes the whole card: its stats or kind, its morale and its effects.
    pub fn in_words(&self) -> String {
        let [attack, defense, rerolls] = self.stats;
        let mut text = match self.kind {
            CardKind::Combatant => {
                format!("Attack {attack}, defense {defense}, {}.", counted(rerolls, "reroll"))
            }
            CardKind::Passive => {
                format!("A passive Advantage that stays for {}.", counted(self.turns, "turn"))
            }
            CardKind::Active | CardKind::Reactive => "An Advantage.".to_owned(),
            CardKind::HouseRule if self.copies == 0 => {
                "A house rule for each side, switched off here.".to_owned()
            }
            CardKind::HouseRule => "A house rule for each side.".to_owned(),
        };
        if self.morale != 0 {
            let scorer = if self.kind == CardKind::Combatant { "Each success" } else { "It" };
            let side = if self.morale > 0 { "light" } else { "dark" };
            text += &format!(" {scorer} scores {} for the {side}.", self.morale.abs());
        }
        text + &self.effects_in_words()
    }

    /// One sentence for each of the card's effects, with a space before each sentence.
    pub fn effects_in_words(&self) -> String {
        self.parts().filter(|part| !part.effect.clauses.is_empty()).map(Self::effect_in_words).collect()
    }

    /// One sentence, after a space, that says when this part of a card applies and what it does.
    fn effect_in_words(&self) -> String {
        let mut occasion = vec![self.timing_in_words()];
        occasion.extend(self.effect.limits_in_words());
        if self.kind == CardKind::Combatant && self.timing != Timing::Always && self.effect.uses != Some(1) {
            occasion.push("at most once a turn".to_owned());
        }
        if let Some(range) = &self.range {
            occasion.push(format!("while the score is from {} to {:+}", range.start(), range.end()));
        }
        let default_duration = match (self.timing, self.kind) {
            (Timing::Always, _) => "",
            (_, CardKind::Passive) if self.turns > 1 => " while the card stays",
            _ => " this turn",
        };
        match (self.timing, self.kind) {
            (Timing::Always, _) | (_, CardKind::HouseRule) => {}
            (_, CardKind::Combatant) if self.effect.must => occasion.push("you must use it".to_owned()),
            (_, CardKind::Combatant) => occasion.push("you may use it".to_owned()),
            _ => occasion.push("you may play it".to_owned()),
        }
        format!(" {}: {}.", occasion.join(", "), self.effect.clauses_in_words(default_duration))
    }

    /// The opening words of an effect's sentence, which say when it is played.
    fn timing_in_words(&self) -> String {
        let who = if self.kind == CardKind::Combatant { "it" } else { "one of your Combatants" };
        match self.timing {
            Timing::Start => "At the start of a turn".to_owned(),
            Timing::Preparation => "In Preparation".to_owned(),
            Timing::Declared => "After the declarations".to_owned(),
            Timing::Rolled => "After the dice are first rolled".to_owned(),
            Timing::Rerolled => "After the rerolls, before any wound".to_owned(),
            Timing::Wounded => "After a roll wounds one of your Combatants".to_owned(),
            Timing::Hurt => "After a roll wounds it, if it still stands".to_owned(),
            Timing::Slew => "After its roll wounds an enemy who is knocked out in that Resolution".to_owned(),
            Timing::AllyFallen => {
                "At the end of a turn in which one of your Combatants was knocked out".to_owned()
            }
            Timing::Scored => format!("After {who} wounds with a roll"),
            Timing::Dodged => format!("After a roll against {who} fails"),
            Timing::Fallen => format!("At the end of a turn in which {who} was knocked out"),
            Timing::End => "At the end of a turn".to_owned(),
            Timing::Advantage => "When your opponent plays an Advantage".to_owned(),
            Timing::Always if self.kind == CardKind::HouseRule => "At all times".to_owned(),
            Timing::Always => "While it stands".to_owned(),
        }
    }
}
