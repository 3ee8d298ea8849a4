//! What bots are called.

use liars_dice_bots::Level;
use liars_dice_protocol::Text;

const NICKNAMES: [&str; 8] = ["Wren", "Salt", "Grog", "Tern", "Kelp", "Gale", "Pike", "Reef"];

/// A bot's level and a nickname, such as "Bosun Salt". Eight numbers in a row give eight nicknames.
pub fn bot_name(level: Level, number: usize) -> Text {
    let (initial, rest) = level.name().split_at(1);
    let nickname = NICKNAMES[number % NICKNAMES.len()];
    Text::name(&format!("{}{rest} {nickname}", initial.to_uppercase()))
        .expect("the built-in names are short")
}

/// A name for another bot, with a nickname that none of `taken` has.
pub(crate) fn unused_bot_name<'a>(level: Level, taken: impl Iterator<Item = &'a Text>) -> Text {
    let taken: Vec<String> = taken.map(Text::to_string).collect();
    let is_free = |&number: &usize| !taken.iter().any(|name| name.ends_with(NICKNAMES[number]));
    // The first nickname is left for a bot that plays the player's own seat.
    bot_name(level, (1..NICKNAMES.len()).find(is_free).unwrap_or(0))
}
