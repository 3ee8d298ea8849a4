//! The result, the placings, and who owes what.

use liars_dice_language::{t, tn, tp};
use liars_dice_protocol::{Out, Time};
use liars_dice_rules::{Seat, words};

use super::TableView;
use crate::{Mood, Phrase, club, evening};

/// One row of the placings.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Placing {
    /// Whose it is.
    pub seat: Seat,
    /// Their whole name.
    pub name: String,
    /// "1st", "2nd"; `None` for someone who is still playing.
    pub place: Option<String>,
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
    /// How they did at calling bids, once they were out.
    pub side_score: Option<String>,
}

impl TableView {
    /// "YOU WIN!" or "GAME OVER".
    pub fn banner(&self) -> Phrase {
        match self.finish.as_ref().and_then(|finish| finish.winner) {
            Some(winner) if self.speech.is_you(winner) => Mood::Notable.say(t!("YOU WIN!")),
            _ => Mood::Plain.say(t!("GAME OVER")),
        }
    }

    /// How the game ended for this player, a sentence a line; nothing if it has not.
    pub fn result(&self) -> Vec<String> {
        self.result_as(&self.speech, self.me)
    }

    /// The same for people who were not there, with everyone named.
    pub fn result_for_others(&self) -> Vec<String> {
        let names = self.names.iter().map(|name| (self.shorten)(name)).collect();
        self.result_as(&words::Names::new(names, None), None)
    }

    fn result_as(&self, speech: &words::Names, me: Option<Seat>) -> Vec<String> {
        let Some(finish) = &self.finish else {
            return self
                .halt
                .and(self.trouble(Time::ZERO))
                .into_iter()
                .map(|halt| halt.text)
                .collect();
        };
        let own = finish.out.iter().find(|(seat, why)| Some(*seat) == me && *why != Out::Dice);
        let own = own.map(|&(me, why)| why.sentence(speech.name(me)) + " ").unwrap_or_default();
        let headline = own
            + &match finish.winner {
                Some(winner) => {
                    tp!(speech.name(winner), "You win the game.", "{name} wins the game.")
                }
                None if finish.over => t!("The game ends with no winner.").to_owned(),
                None => t!("The game goes on without you.").to_owned(),
            };
        let debt = self.terms().wager.as_ref().zip(finish.winner).map(|(wager, winner)| {
            let debtor = self.terms().sole_debtor(finish.out.iter().map(|&(seat, _)| seat));
            let owes = |&seat: &Seat| seat != winner && debtor.is_none_or(|debtor| debtor == seat);
            let losers: Vec<Seat> = Seat::all(self.seat_count()).filter(owes).collect();
            let (mut names, count) = (speech.list(losers.iter().copied()), losers.len());
            if losers.first().is_some_and(|&first| speech.is_you(first)) {
                names = words::capital(&names);
            }
            match speech.name(winner) {
                owed if count > 3 => tp!(
                    owed,
                    "Everyone else owes you the wager: {wager}",
                    "Everyone else owes {name} the wager: {wager}",
                    wager
                ),
                None => tn!(
                    count,
                    "{names} owes you the wager: {wager}",
                    "{names} owe you the wager: {wager}",
                    names,
                    wager
                ),
                Some(name) if count == 1 && speech.is_you(losers[0]) => {
                    t!("You owe {name} the wager: {wager}", name, wager)
                }
                Some(name) => tn!(
                    count,
                    "{names} owes {name} the wager: {wager}",
                    "{names} owe {name} the wager: {wager}",
                    names,
                    name,
                    wager
                ),
            }
        });
        // After a single game that is no match, the score would only repeat the headline.
        let is_news = finish.over && (finish.score.games > 1 || finish.score.best_of.is_some());
        let score = evening::score(&finish.score, self.shorten).into_iter().filter(|_| is_news);
        let of_club = self.club_outcome().filter(|_| me == self.me);
        std::iter::once(headline).chain(score).chain(debt).chain(of_club).collect()
    }

    /// Where the game has left its players in their club.
    pub(crate) fn club_outcome(&self) -> Option<String> {
        let me = self.me.map(|me| self.genesis.players[me].key);
        club::outcome(&self.club_changes, me, self.shorten)
    }

    /// Everyone, from the winner down; nobody until the game has ended for this player.
    pub fn placings(&self) -> Vec<Placing> {
        let Some(finish) = &self.finish else { return Vec::new() };
        let still_in = Seat::all(self.seat_count())
            .filter(|seat| finish.out.iter().all(|(out, _)| out != seat));
        let order = still_in.map(|seat| (seat, None));
        let order = order.chain(finish.out.iter().rev().map(|&(seat, why)| (seat, Some(why))));
        let placing = |((seat, why), place): ((Seat, Option<Out>), usize)| {
            let (won, held) = (finish.winner == Some(seat), self.game.dice()[seat]);
            let (fate, dice_left) = match (self.game.score(), why) {
                (Some(score), None | Some(Out::Dice)) => {
                    (Mood::Plain.say(tn!(score[seat], "won {n} hand", "won {n} hands")), 0)
                }
                (_, Some(why)) => (Mood::Quiet.say(why.to_string()), 0),
                (_, None) => (Mood::Plain.say(tn!(held, "{n} die left", "{n} dice left")), held),
            };
            let drinks = tn!(self.game.losses()[seat], "{n} drink", "{n} drinks");
            let key = self.genesis.players[seat].key;
            Placing {
                gain: self.club_changes.iter().find(|change| change.key == key).map(club::gain),
                side_score: self.side_score(Some(seat)),
                seat,
                name: self.names[seat].clone(),
                place: (won || why.is_some()).then(|| club::ordinal(place)),
                won,
                drinks: self.terms().drinking.then_some(drinks),
                fate,
                dice_left,
            }
        };
        order.zip(1..).map(placing).collect()
    }
}
