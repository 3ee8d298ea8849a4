//! Each seat's place at the table: its dice, its clock, and what it last did.

use liars_dice_language::{t, tn};
use liars_dice_protocol::{Out, Time, Wait};
use liars_dice_rules::{Game, Hand, Move, RuleSet, Seat, words};

use super::{Saying, TableView, felt::was_right};
use crate::{Avatar, Colour, Contacts, Controls, Mood, Phrase};

/// What a die shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Die {
    /// A face from 1 to 6.
    Face(u8, Tone),
    /// The ace in `pirates`.
    Skull(Tone),
    /// Under a cup of this colour.
    Hidden(Colour),
    /// Being taken away.
    Going,
    /// The place where one was.
    Gone,
}

/// Whether a die counts towards the bid that was challenged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    /// Nothing is being counted.
    Plain,
    /// It counts.
    Lit,
    /// It does not.
    Dull,
}

/// The last thing that a seat did, or that befell it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LastAction {
    /// Its latest bid in this round.
    Move(Move),
    /// Anything else, which may be nothing.
    Words(Phrase),
}

/// One seat at one moment. A phrase that does not apply is empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SeatView {
    /// Which seat it is.
    pub seat: Seat,
    /// The player's whole name.
    pub name: String,
    /// Their looks, with the face of any reaction.
    pub avatar: Avatar,
    /// What they have just said.
    pub saying: Option<Saying>,
    /// Whether it is the seat of the person at the screen.
    pub is_you: bool,
    /// Whether the table waits for this seat's move. One's own turn is shown by the picker instead.
    pub to_move: bool,
    /// Whether the eye should be here, for its move or because its cup is being lifted.
    pub in_focus: bool,
    /// Its clock, or that it has paused or hidden its cup.
    pub tag: Phrase,
    /// That it is a bot, or cannot be reached.
    pub link: Phrase,
    /// Its dice as they can be seen now, then the places of those that it has lost.
    pub dice: Vec<Die>,
    /// How many dice it holds ("4 dice") or, once its cup is lifted, adds to the count ("+2").
    pub count: Phrase,
    /// The same in fewer letters.
    pub short_count: Phrase,
    /// In `common-hand`, what one's own cup holds.
    pub hand: Phrase,
    /// The last thing that it did.
    pub last_action: LastAction,
    /// Its hands won, drinks taken and bids called, where those are counted.
    pub standing: Phrase,
}

impl TableView {
    /// One seat as it looks now.
    pub fn seat(&self, seat: Seat, contacts: &Contacts, now: Time) -> SeatView {
        let lifting = self.reveal.as_ref().filter(|reveal| !reveal.is_decided(now));
        let is_you = self.speech.is_you(seat);
        let to_move = self.bidder() == Some(seat) && !is_you;
        let tag = match self.bidding_time_left(now).filter(|_| to_move) {
            Some(left) => Mood::Notable.say(words::seconds(left)),
            None if self.absences.paused_alone.contains(seat) => {
                Mood::Quiet.say(t!("a seat" | "paused"))
            }
            None if self.me == Some(seat) && self.cup_hidden => {
                Mood::Quiet.say(if self.controls == Controls::Keys {
                    t!("hidden: x shows")
                } else {
                    t!("a seat" | "hidden")
                })
            }
            None => Phrase::default(),
        };
        let (count, short_count) = self.counts_of(seat, now);
        let (avatar, saying) = (self.avatar(seat), self.sayings.of(seat, now));
        let reaction = saying.as_ref().and_then(|saying| saying.reaction);
        SeatView {
            seat,
            avatar: reaction.map_or(avatar, |reaction| avatar.reacting(reaction)),
            saying,
            name: self.names[seat].clone(),
            is_you,
            to_move,
            in_focus: to_move || lifting.is_some_and(|r| r.lifted(now).last() == Some(&seat)),
            tag,
            link: self.link_of(seat, contacts),
            dice: self.dice_of(seat, now),
            count,
            short_count,
            hand: self.hand_of(seat),
            last_action: self.last_action_of(seat, now),
            standing: self.standing_of(seat, now),
        }
    }

    /// A face as this table draws it.
    pub fn die(&self, face: u8, tone: Tone) -> Die {
        match (face, self.rules().set) {
            (1, RuleSet::Pirates) => Die::Skull(tone),
            _ => Die::Face(face, tone),
        }
    }

    /// A die under the cup of `seat`.
    pub fn hidden_die(&self, seat: Seat) -> Die {
        Die::Hidden(self.avatar(seat).colour)
    }

    pub(super) fn link_of(&self, seat: Seat, contacts: &Contacts) -> Phrase {
        let Some(player) = self.genesis.signer(seat) else { return Phrase::default() };
        match self.wait {
            _ if self.me == Some(seat) => Phrase::default(),
            Some((Wait::Return(away), _)) if away.contains(seat) => {
                Mood::Quiet.say(t!("not back yet"))
            }
            _ => contacts.loss_of(player.key).unwrap_or_else(|| {
                Mood::Quiet.say(if player.owner.is_some() { t!("a link" | "bot") } else { "" })
            }),
        }
    }

    /// The game as far as the screen has told it.
    fn game_at(&self, now: Time) -> &Game {
        match &self.reveal {
            Some(reveal) if !reveal.is_paid(now) => &reveal.before,
            _ => &self.game,
        }
    }

    fn dice_of(&self, seat: Seat, now: Time) -> Vec<Die> {
        let held = self.shown().map_or(self.game.dice()[seat], |round| round.bidding.dice()[seat]);
        let own = self.shown().filter(|_| self.me == Some(seat) && !self.cup_hidden);
        let mut dice: Vec<Die> = match (&self.reveal, own) {
            (Some(reveal), _) if reveal.lifted(now).contains(&seat) => {
                let tone = |face| if reveal.counts(seat, face) { Tone::Lit } else { Tone::Dull };
                reveal.cups[seat].iter().map(|&face| self.die(face, tone(face))).collect()
            }
            (_, Some(round)) => round.cup.iter().map(|&face| self.die(face, Tone::Plain)).collect(),
            _ => vec![self.hidden_die(seat); held.into()],
        };
        if let Some(reveal) = self.reveal.as_ref().filter(|reveal| reveal.is_paid(now)) {
            // Dice that did not count go first, so that the count adds up for as long as it can.
            let places = 0..reveal.cups[seat].len();
            let counts = |&place: &usize| reveal.counts(seat, reveal.cups[seat][place]);
            let spare = places.clone().rev().filter(|place| !counts(place));
            for place in spare.chain(places.filter(counts)).take(reveal.loss_of(seat).into()) {
                dice[place] = Die::Going;
            }
            if reveal.restores_a_die_to(seat) {
                dice.push(self.hidden_die(seat));
            }
        }
        dice.resize(self.rules().dice.into(), Die::Gone);
        dice
    }

    /// A seat's count, at length and in short.
    fn counts_of(&self, seat: Seat, now: Time) -> (Phrase, Phrase) {
        match (&self.reveal, self.game_at(now).dice()[seat]) {
            _ if self.calls_hands() => Default::default(),
            (Some(reveal), _)
                if reveal.lifted(now).contains(&seat)
                    && reveal.outcome.concerns(&reveal.round.bidding, seat) =>
            {
                let found = reveal.found_in(seat);
                let added =
                    if found > 0 { Mood::Notable } else { Mood::Quiet }.say(format!("+{found}"));
                (added.clone(), added)
            }
            (_, 0) => Default::default(),
            (_, held) => {
                (Mood::Quiet.say(words::dice(held.into())), Mood::Quiet.say(format!("×{held}")))
            }
        }
    }

    fn hand_of(&self, seat: Seat) -> Phrase {
        let seen = self.calls_hands() && self.me == Some(seat) && !self.cup_hidden;
        let round = self.round.as_ref().filter(|_| seen && self.reveal.is_none());
        let hand = round.map(|round| t!("holds {hand}", hand = words::hand(Hand::of(&round.cup))));
        Mood::Good.say(hand.unwrap_or_default())
    }

    fn last_action_of(&self, seat: Seat, now: Time) -> LastAction {
        let decided = self.reveal.as_ref().filter(|reveal| reveal.is_decided(now));
        let lost = decided.is_some_and(|reveal| reveal.outcome.loser == Some(seat));
        let loss = decided.map_or(0, |reveal| reveal.loss_of(seat));
        let dealt_in = self.shown().is_some_and(|round| round.bidding.dice()[seat] > 0);
        let last_move =
            self.shown().and_then(|round| round.moves.iter().rfind(|(by, _)| *by == seat));
        LastAction::Words(
            match self.out.iter().find(|(out, _)| *out == seat).filter(|_| !dealt_in) {
                _ if lost && self.calls_hands() => Mood::Bad.say(t!("lost the hand")),
                _ if loss > 0 => Mood::Bad.say(tn!(loss, "lost a die", "lost {n} dice")),
                _ if decided.is_some_and(|r| r.restores_a_die_to(seat)) => {
                    Mood::Good.say(t!("won a die"))
                }
                _ if decided.and_then(|it| was_right(&it.outcome)) == Some(seat) => {
                    Mood::Good.say(t!("a seat" | "was right"))
                }
                Some((_, Out::Left)) => Mood::Quiet.say(t!("out: left")),
                Some((_, Out::Timeout(_))) => Mood::Quiet.say(t!("out: timed out")),
                Some((_, Out::Cheating(_))) => Mood::Bad.say(t!("out: cheated")),
                Some(_) => Mood::Quiet.say(t!("a seat" | "out")),
                None if self.bidder() == Some(seat) && !self.speech.is_you(seat) => {
                    Mood::Notable.say(t!("a seat" | "thinking…"))
                }
                None if let Some(&(_, mv)) = last_move => match mv.is_challenge() {
                    true => Mood::Notable.say(self.as_made(mv)),
                    false => return LastAction::Move(mv),
                },
                None => Phrase::default(),
            },
        )
    }

    fn standing_of(&self, seat: Seat, now: Time) -> Phrase {
        let game = self.game_at(now);
        let won = game
            .score()
            .map(|score| t!("won {won} of {hands}", won = score[seat], hands = self.rules().hands));
        let drinks =
            Some(game.losses()[seat]).filter(|&drinks| drinks > 0 && self.terms().drinking);
        let drinks = drinks.map(|drinks| tn!(drinks, "{n} drink", "{n} drinks"));
        Mood::Quiet.say(
            won.into_iter()
                .chain(drinks)
                .chain(self.side_score(Some(seat)))
                .collect::<Vec<_>>()
                .join(", "),
        )
    }
}
