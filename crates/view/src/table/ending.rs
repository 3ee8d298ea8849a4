//! The result, the placings, and who owes what.

use liars_dice_protocol::{Out, Time};
use liars_dice_rules::{Seat, words};

use super::TableView;
use crate::{Mood, Phrase, club, evening};

const PLACES: [&str; 8] = ["1st", "2nd", "3rd", "4th", "5th", "6th", "7th", "8th"];

/// One row of the placings.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Placing {
    /// Whose it is.
    pub seat: Seat,
    /// Their whole name.
    pub name: String,
    /// "1st", "2nd"; `None` for someone who is still playing.
    pub place: Option<&'static str>,
    /// Whether they won.
    pub won: bool,
    /// In a drinking game, how many they took.
    pub drinks: Option<String>,
    /// How they went out, or what they have left.
    pub fate: Phrase,
    /// The dice that they have left, where dice are what counts.
    pub dice_left: u8,
    /// In a game that counts for a club, what it did to their points and their rating.
    pub gain: Option<String>,
}

impl TableView {
    /// "YOU WIN!" or "GAME OVER".
    pub fn banner(&self) -> Phrase {
        match self.finish.as_ref().and_then(|finish| finish.winner) {
            Some(winner) if self.speech.is_you(winner) => Mood::Notable.say("YOU WIN!"),
            _ => Mood::Plain.say("GAME OVER"),
        }
    }

    /// How the game ended for this player, a sentence a line; nothing if it has not.
    pub fn result(&self) -> Vec<String> {
        let Some(finish) = &self.finish else {
            return self
                .halt
                .and(self.trouble(Time::ZERO))
                .into_iter()
                .map(|halt| halt.text)
                .collect();
        };
        let speech = &self.speech;
        let own = finish.out.iter().find(|(seat, why)| Some(*seat) == self.me && *why != Out::Dice);
        let own = own.map(|&(me, why)| format!("{} {why}. ", speech.who(me))).unwrap_or_default();
        let headline = match finish.winner {
            Some(winner) => format!("{own}{} the game.", speech.does(winner, "win")),
            None if finish.over => format!("{own}The game ends with no winner."),
            None => format!("{own}The game goes on without you."),
        };
        let debt = self.terms().wager.as_ref().zip(finish.winner).map(|(wager, winner)| {
            let losers: Vec<Seat> = (0..self.seat_count()).filter(|&seat| seat != winner).collect();
            let debtors = match losers[..] {
                [only] => speech.does(only, "owe"),
                _ if losers.len() > 3 => "Everyone else owes".to_owned(),
                _ => {
                    let name =
                        |(n, &seat)| if n == 0 { speech.who(seat) } else { speech.whom(seat) };
                    format!("{} owe", words::list(losers.iter().enumerate().map(name)))
                }
            };
            format!("{debtors} {} the wager: {wager}", speech.whom(winner))
        });
        // After a single game that is no match, the score would only repeat the headline.
        let is_news = finish.over && (finish.score.games > 1 || finish.score.best_of.is_some());
        let score = evening::score(&finish.score, self.shorten).into_iter().filter(|_| is_news);
        let me = self.me.map(|me| self.genesis.players[me].key);
        let in_club = club::outcome(&self.club_changes, me, self.shorten);
        std::iter::once(headline).chain(debt).chain(score).chain(in_club).collect()
    }

    /// Everyone, from the winner down; nobody until the game has ended for this player.
    pub fn placings(&self) -> Vec<Placing> {
        let Some(finish) = &self.finish else { return Vec::new() };
        let still_in =
            (0..self.seat_count()).filter(|seat| finish.out.iter().all(|(out, _)| out != seat));
        let order = still_in.map(|seat| (seat, None));
        let order = order.chain(finish.out.iter().rev().map(|&(seat, why)| (seat, Some(why))));
        let placing = |((seat, why), place): ((Seat, Option<Out>), &'static str)| {
            let (won, held) = (finish.winner == Some(seat), self.game.dice()[seat]);
            let (fate, dice_left) = match (self.game.score(), why) {
                (Some(score), None | Some(Out::Dice)) => (
                    Mood::Plain.say(format!("won {}", words::count(score[seat] as usize, "hand"))),
                    0,
                ),
                (_, Some(why)) => (Mood::Quiet.say(why.to_string()), 0),
                (_, None) => {
                    (Mood::Plain.say(format!("{} left", words::count(held.into(), "die"))), held)
                }
            };
            let drinks = words::count(self.game.losses()[seat] as usize, "drink");
            let key = self.genesis.players[seat].key;
            Placing {
                gain: self.club_changes.iter().find(|change| change.key == key).map(club::gain),
                seat,
                name: self.names[seat].clone(),
                place: (won || why.is_some()).then_some(place),
                won,
                drinks: self.terms().drinking.then_some(drinks),
                fate,
                dice_left,
            }
        };
        order.zip(PLACES).map(placing).collect()
    }
}
