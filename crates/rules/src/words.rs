//! The game in English. Every screen, report and replay takes its turns of phrase from here.

use std::{fmt::Display, time::Duration};

use crate::{Bidding, Hand, HouseRule, Move, Outcome, RuleSet, Rules, Seat};

/// "1 round", "2 rounds"; "1 die", "2 dice".
pub fn count(count: usize, noun: &str) -> String {
    match (count, noun) {
        (1, _) => format!("1 {noun}"),
        (_, "die") => format!("{count} dice"),
        _ => format!("{count} {noun}s"),
    }
}

/// "nobody", "Ann", "Ann and Bob", "Ann, Bob and Cy".
pub fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        None => "nobody".to_owned(),
        Some((only, [])) => only.clone(),
        Some((last, rest)) => format!("{} and {last}", rest.join(", ")),
    }
}

/// "1 3 3 6".
pub fn spaced(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(" ")
}

/// `text` with a capital first letter.
pub fn capital(text: &str) -> String {
    let mut rest = text.chars();
    rest.next().into_iter().flat_map(char::to_uppercase).chain(rest).collect()
}

/// An error's message as a sentence of its own.
pub fn sentence(message: impl Display) -> String {
    let text = capital(&message.to_string());
    if text.ends_with('.') { text } else { text + "." }
}

/// A chance as a percentage, which is 0% or 100% only when the matter is certain.
pub fn percent(chance: f64) -> String {
    match (chance * 100.0).round() {
        0.0 if chance > 0.0 => "<1%".to_owned(),
        100.0 if chance < 1.0 => ">99%".to_owned(),
        whole => format!("{whole}%"),
    }
}

/// "40 s", rounded up.
pub fn seconds(time: Duration) -> String {
    format!("{} s", time.as_nanos().div_ceil(1_000_000_000))
}

/// What these rules call the face 1, in the plural.
pub fn aces(rules: Rules) -> &'static str {
    match rules.set {
        RuleSet::Pirates => "skulls",
        RuleSet::OnesWild => "ones",
        _ => "aces",
    }
}

/// "two pair", or "nothing".
pub fn hand(hand: Option<Hand>) -> String {
    hand.map_or("nothing".to_owned(), |hand| hand.name().replace('-', " "))
}

/// A move as it is said aloud: "three fives".
pub fn spoken(rules: Rules, mv: Move) -> String {
    match mv {
        Move::Bid(bid) => bid.spoken().replace("ace", aces(rules).trim_end_matches('s')),
        Move::Call(call) => hand(Some(call)),
        other => other.to_string(),
    }
}

/// "aces are wild", or "nothing is wild".
pub fn wildness(rules: Rules, wild: bool) -> String {
    if wild { format!("{} are wild", aces(rules)) } else { "nothing is wild".to_owned() }
}

/// The name of these rules' special round, and what it changes apart from the wild aces.
pub fn special_round(rules: Rules) -> (&'static str, &'static str) {
    match rules.set {
        RuleSet::Perudo => ("palifico", "the opening face is locked for everyone"),
        _ => ("one-die round", "only players with one die may change the face"),
    }
}

/// What a house rule does, as a clause: "the winner of a challenge opens the next round".
pub fn house_rule(rules: Rules, rule: HouseRule) -> String {
    let (aces, (special, _)) = (aces(rules), special_round(rules));
    match rule {
        HouseRule::NoExact => "there is no exact call".to_owned(),
        HouseRule::Calza => "a right exact call wins a die back, heads-up too".to_owned(),
        HouseRule::SpotOn => "a right exact call costs every other player a die".to_owned(),
        HouseRule::LoseOne => "the loser of a challenge gives up one die".to_owned(),
        HouseRule::LoseDifference => {
            "the loser of a liar call gives up the difference in dice".to_owned()
        }
        HouseRule::SpecialRounds => format!("a player who falls to one die opens a {special}"),
        HouseRule::NoSpecialRounds => format!("there is no {special}"),
        HouseRule::AlwaysWild => format!("{aces} stay wild whatever is bid"),
        HouseRule::WildUntilBid => format!("{aces} are wild only until someone bids on them"),
        HouseRule::LoserOpens => "the loser of a challenge opens the next round".to_owned(),
        HouseRule::WinnerOpens => "the winner of a challenge opens the next round".to_owned(),
    }
}

/// "a die", "3 dice".
pub fn some_dice(dice: u8) -> String {
    if dice == 1 { "a die".to_owned() } else { count(dice.into(), "die") }
}

/// What the cups made of the challenged bid, as an exclamation.
pub fn truth(outcome: &Outcome) -> &'static str {
    match (outcome.challenge, outcome.loser) {
        (_, None) => "Exactly right!",
        (Move::Exact, _) => "Not exact!",
        (_, Some(loser)) if loser == outcome.bidder => "A bluff!",
        _ => "It was true!",
    }
}

/// Speaks of a table's players by name, and of one of them as "you".
#[derive(Clone, Debug)]
pub struct Names {
    names: Vec<String>,
    you: Option<Seat>,
}

impl Names {
    /// A name for each seat, and the seat that is spoken to, if any is.
    pub fn new(names: Vec<String>, you: Option<Seat>) -> Self {
        Self { names, you }
    }

    /// Whether `seat` is spoken to as "you".
    pub fn is_you(&self, seat: Seat) -> bool {
        self.you == Some(seat)
    }

    /// A seat at the start of a sentence: "You", "Ann".
    pub fn who(&self, seat: Seat) -> &str {
        if self.is_you(seat) { "You" } else { &self.names[seat] }
    }

    /// A seat in the middle of a sentence: "you", "Ann".
    pub fn whom(&self, seat: Seat) -> &str {
        if self.is_you(seat) { "you" } else { &self.names[seat] }
    }

    /// "Your", "Ann's".
    pub fn whose(&self, seat: Seat) -> String {
        if self.is_you(seat) { "Your".to_owned() } else { format!("{}'s", self.names[seat]) }
    }

    /// "You are", "Ann is".
    pub fn is(&self, seat: Seat) -> String {
        format!("{} {}", self.who(seat), if self.is_you(seat) { "are" } else { "is" })
    }

    /// "You bid", "Ann bids".
    pub fn does(&self, seat: Seat, verb: &str) -> String {
        format!("{} {}", self.who(seat), self.verb(seat, verb))
    }

    /// The form of `verb` that agrees with `seat`: "bid", "bids".
    pub fn verb(&self, seat: Seat, verb: &str) -> String {
        format!("{verb}{}", if self.is_you(seat) { "" } else { "s" })
    }

    /// "you, Ann and Bob".
    pub fn list(&self, seats: impl IntoIterator<Item = Seat>) -> String {
        list(seats.into_iter().map(|seat| self.whom(seat)))
    }

    /// What a showdown costs or brings: "Ann loses a die".
    pub fn price(&self, bidding: &Bidding, outcome: &Outcome) -> String {
        match outcome.loser {
            Some(loser) if outcome.count.is_none() => {
                format!("{} the hand", self.does(loser, "lose"))
            }
            Some(loser) => {
                format!(
                    "{} {}",
                    self.does(loser, "lose"),
                    some_dice(outcome.losses(bidding)[loser])
                )
            }
            None if bidding.rules().follows(HouseRule::SpotOn) => match outcome.payers(bidding)[..]
            {
                [only] => format!("{} a die", self.does(only, "lose")),
                _ => format!("Everyone but {} loses a die", self.whom(outcome.challenger)),
            },
            None if outcome.regains(bidding) => {
                format!("{} a die back", self.does(outcome.challenger, "win"))
            }
            None => format!("{} a full cup", self.does(outcome.challenger, "keep")),
        }
    }

    /// A showdown in one line: "Ann said four twos, and there were 3. Ann loses a die."
    pub fn showdown(&self, bidding: &Bidding, outcome: &Outcome, drinking: bool) -> String {
        let found = match outcome.count {
            Some(count) if bidding.own_cup_only() => format!("held {count}"),
            Some(0) => "there were none".to_owned(),
            Some(1) => "there was 1".to_owned(),
            Some(count) => format!("there were {count}"),
            None => format!("held {}", hand(outcome.hand)),
        };
        let drink = match (outcome.loser, &outcome.payers(bidding)[..]) {
            (Some(seat), _) | (None, &[seat]) => format!(" and {}", self.verb(seat, "drink")),
            (None, []) => String::new(),
            (None, _) => " and drinks".to_owned(),
        };
        format!(
            "{} said {}, and {found}. {}{}.",
            self.who(outcome.bidder),
            spoken(bidding.rules(), outcome.bid),
            self.price(bidding, outcome),
            if drinking { &drink } else { "" }
        )
    }
}
