//! The game in the player's language. Every screen, report and replay takes its turns of phrase from here.

use std::{fmt::Display, time::Duration};

use liars_dice_language::{Language, chosen, t, tn, tp};

use crate::{Bid, Bidding, Hand, HouseRule, Move, Outcome, RuleSet, Rules, Seat};

/// "1 die", "2 dice".
pub fn dice(dice: usize) -> String {
    tn!(dice, "{n} die", "{n} dice")
}

/// "1 round", "2 rounds".
pub fn rounds(rounds: usize) -> String {
    tn!(rounds, "{n} round", "{n} rounds")
}

/// "1 game", "2 games".
pub fn games(games: usize) -> String {
    tn!(games, "{n} game", "{n} games")
}

/// "nobody", "Ann", "Ann and Bob", "Ann, Bob and Cy".
pub fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        None => t!("nobody").to_owned(),
        Some((only, [])) => only.clone(),
        Some((last, rest)) => t!("{others} and {last}", others = rest.join(", "), last),
    }
}

/// "Ann or Bob or Cy".
pub fn either(items: impl IntoIterator<Item = impl Display>) -> String {
    let items = items.into_iter().map(|item| item.to_string());
    items.reduce(|one, other| t!("{one} or {other}", one, other)).unwrap_or_default()
}

/// "1 3 3 6".
pub fn spaced(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(" ")
}

/// `text` with a capital first letter.
pub fn capital(text: &str) -> String {
    let (marks, rest) = text.split_at(text.len() - text.trim_start_matches(['¡', '¿']).len());
    let mut rest = rest.chars();
    marks.chars().chain(rest.next().into_iter().flat_map(char::to_uppercase)).chain(rest).collect()
}

/// An error's message as a sentence of its own.
pub fn sentence(message: impl Display) -> String {
    let text = capital(&message.to_string());
    if text.ends_with(['.', '?']) { text } else { text + "." }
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

/// Of three messages, the one that calls the face 1 what these rules do: skulls, ones or aces.
pub fn by_aces<T>(rules: Rules, [skulls, ones, aces]: [T; 3]) -> T {
    match rules.set {
        RuleSet::Pirates => skulls,
        RuleSet::OnesWild => ones,
        _ => aces,
    }
}

/// "two pair", or "nothing".
pub fn hand(hand: Option<Hand>) -> String {
    let name = match hand {
        None => t!("a hand, 17 columns" | "nothing"),
        Some(Hand::Pair) => t!("a hand, 17 columns" | "pair"),
        Some(Hand::TwoPair) => t!("a hand, 17 columns" | "two pair"),
        Some(Hand::LowStraight) => t!("a hand, 17 columns" | "low straight"),
        Some(Hand::ThreeOfAKind) => t!("a hand, 17 columns" | "three of a kind"),
        Some(Hand::FullHouse) => t!("a hand, 17 columns" | "full house"),
        Some(Hand::HighStraight) => t!("a hand, 17 columns" | "high straight"),
        Some(Hand::FourOfAKind) => t!("a hand, 17 columns" | "four of a kind"),
        Some(Hand::FiveOfAKind) => t!("a hand, 17 columns" | "five of a kind"),
    };
    name.to_owned()
}

/// A move as the player would type it: "3x5", "two-pair", "liar".
pub fn written(mv: Move) -> String {
    match mv {
        Move::Bid(bid) => bid.to_string(),
        Move::Call(call) => hand(Some(call)).replace(' ', "-"),
        Move::Liar => t!("move" | "liar").to_owned(),
        Move::Exact => t!("move" | "exact").to_owned(),
    }
}

/// A challenge as it is shouted: "Liar!".
pub fn shouted(challenge: Move) -> &'static str {
    if challenge == Move::Exact { t!("Exact!") } else { t!("Liar!") }
}

/// A move as it is said aloud: "three fives".
pub fn spoken(rules: Rules, mv: Move) -> String {
    let Move::Bid(Bid { quantity, face }) = mv else {
        return if let Move::Call(call) = mv { hand(Some(call)) } else { written(mv) };
    };
    let number = crate::notation::spelled(quantity);
    match (face, rules.set) {
        (1, RuleSet::Pirates) => tn!(quantity, "one skull", "{number} skulls", number),
        (1, RuleSet::OnesWild) => tn!(quantity, "one one", "{number} ones", number),
        (1, _) => tn!(quantity, "one ace", "{number} aces", number),
        (2, _) => tn!(quantity, "one two", "{number} twos", number),
        (3, _) => tn!(quantity, "one three", "{number} threes", number),
        (4, _) => tn!(quantity, "one four", "{number} fours", number),
        (5, _) => tn!(quantity, "one five", "{number} fives", number),
        (6, _) => tn!(quantity, "one six", "{number} sixes", number),
        _ => mv.to_string(),
    }
}

/// "aces are wild", or "nothing is wild".
pub fn wildness(rules: Rules, wild: bool) -> &'static str {
    match wild {
        true => by_aces(
            rules,
            [
                t!("19 columns" | "skulls are wild"),
                t!("19 columns" | "ones are wild"),
                t!("19 columns" | "aces are wild"),
            ],
        ),
        false => t!("19 columns" | "nothing is wild"),
    }
}

/// The name of these rules' special round.
pub fn special_round(rules: Rules) -> &'static str {
    if rules.set == RuleSet::Perudo { t!("palifico") } else { t!("one-die round") }
}

/// What a player has yet to do, as an infinitive, from the English in which it is stored.
pub fn step(english: impl Display) -> &'static str {
    match english.to_string().as_str() {
        "roll" => t!("infinitive" | "roll"),
        "cut" => t!("infinitive" | "cut"),
        "reveal" => t!("infinitive" | "reveal"),
        _ => t!("infinitive" | "bid"),
    }
}

/// What a house rule does, as a clause: "the winner of a challenge opens the next round".
pub fn house_rule(rules: Rules, rule: HouseRule) -> &'static str {
    let is_perudo = rules.set == RuleSet::Perudo;
    match rule {
        HouseRule::NoExact => t!("there is no exact call"),
        HouseRule::Calza => t!("a right exact call wins a die back, heads-up too"),
        HouseRule::SpotOn => t!("a right exact call costs every other player a die"),
        HouseRule::LoseOne => t!("the loser of a challenge gives up one die"),
        HouseRule::LoseDifference => t!("the loser of a liar call gives up the difference in dice"),
        HouseRule::SpecialRounds if is_perudo => {
            t!("a player who falls to one die opens a palifico")
        }
        HouseRule::SpecialRounds => t!("a player who falls to one die opens a one-die round"),
        HouseRule::NoSpecialRounds if is_perudo => t!("there is no palifico"),
        HouseRule::NoSpecialRounds => t!("there is no one-die round"),
        HouseRule::AlwaysWild => by_aces(
            rules,
            [
                t!("skulls stay wild whatever is bid"),
                t!("ones stay wild whatever is bid"),
                t!("aces stay wild whatever is bid"),
            ],
        ),
        HouseRule::WildUntilBid => by_aces(
            rules,
            [
                t!("skulls are wild only until someone bids on them"),
                t!("ones are wild only until someone bids on them"),
                t!("aces are wild only until someone bids on them"),
            ],
        ),
        HouseRule::LoserOpens => t!("the loser of a challenge opens the next round"),
        HouseRule::WinnerOpens => t!("the winner of a challenge opens the next round"),
    }
}

/// What a player loses: "a die", "3 dice".
pub fn some_dice(dice: u8) -> String {
    tn!(dice, "a die", "{n} dice")
}

/// What the cups made of the challenged bid, as an exclamation.
pub fn truth(outcome: &Outcome) -> &'static str {
    match (outcome.challenge, outcome.loser) {
        (_, None) => t!("Exactly right!"),
        (Move::Exact, _) => t!("Not exact!"),
        (_, Some(loser)) if loser == outcome.bidder => t!("A bluff!"),
        _ => t!("It was true!"),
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

    /// The name of a seat, unless it is spoken to. It picks between the two messages of `tp!`.
    pub fn name(&self, seat: Seat) -> Option<&str> {
        (!self.is_you(seat)).then(|| self.names[seat].as_str())
    }

    /// A seat as a label: "You", "Ann".
    pub fn who(&self, seat: Seat) -> &str {
        self.name(seat).unwrap_or(t!("label" | "You"))
    }

    /// A seat beside a count: "you", "Ann".
    pub fn whom(&self, seat: Seat) -> &str {
        self.name(seat).unwrap_or(t!("among names" | "you"))
    }

    /// A seat that may be anywhere in a sentence. Only the English "you" fits every place, so other
    /// languages call the player by name.
    pub fn mention(&self, seat: Seat) -> &str {
        if chosen() == Language::English { self.whom(seat) } else { &self.names[seat] }
    }

    /// "you, Ann and Bob".
    pub fn list(&self, seats: impl IntoIterator<Item = Seat>) -> String {
        list(seats.into_iter().map(|seat| self.mention(seat)))
    }

    /// What a showdown costs or brings: "Ann loses a die".
    pub fn price(&self, bidding: &Bidding, outcome: &Outcome, drinking: bool) -> String {
        let (payers, caller) = (outcome.payers(bidding), self.name(outcome.challenger));
        let (payer, lost) = match (outcome.loser, &payers[..]) {
            (Some(seat), _) | (None, &[seat]) => (self.name(seat), outcome.losses(bidding)[seat]),
            (None, []) if outcome.regains(bidding) => {
                return tp!(caller, "You win a die back", "{name} wins a die back");
            }
            (None, []) => return tp!(caller, "You keep a full cup", "{name} keeps a full cup"),
            _ if drinking => {
                return tp!(
                    caller,
                    "Everyone but you loses a die and drinks",
                    "Everyone but {name} loses a die and drinks"
                );
            }
            _ => {
                return tp!(
                    caller,
                    "Everyone but you loses a die",
                    "Everyone but {name} loses a die"
                );
            }
        };
        let dice = some_dice(lost);
        match (outcome.count, drinking) {
            (None, false) => tp!(payer, "You lose the hand", "{name} loses the hand"),
            (None, true) => {
                tp!(payer, "You lose the hand and drink", "{name} loses the hand and drinks")
            }
            (_, false) => tp!(payer, "You lose {dice}", "{name} loses {dice}", dice),
            (_, true) => {
                tp!(payer, "You lose {dice} and drink", "{name} loses {dice} and drinks", dice)
            }
        }
    }

    /// A showdown in one line: "Ann said four twos, and there were 3. Ann loses a die."
    pub fn showdown(&self, bidding: &Bidding, outcome: &Outcome, drinking: bool) -> String {
        let (bidder, bid) = (self.name(outcome.bidder), spoken(bidding.rules(), outcome.bid));
        let found = match (outcome.count.filter(|_| !bidding.own_cup_only()), bidder) {
            (None, _) => {
                let held = outcome.count.map_or(hand(outcome.hand), |count| count.to_string());
                tp!(
                    bidder,
                    "You said {bid}, and held {held}.",
                    "{name} said {bid}, and held {held}.",
                    bid,
                    held
                )
            }
            (Some(0), _) => tp!(
                bidder,
                "You said {bid}, and there were none.",
                "{name} said {bid}, and there were none.",
                bid
            ),
            (Some(count), None) => tn!(
                count,
                "You said {bid}, and there was {n}.",
                "You said {bid}, and there were {n}.",
                bid
            ),
            (Some(count), Some(name)) => tn!(
                count,
                "{name} said {bid}, and there was {n}.",
                "{name} said {bid}, and there were {n}.",
                name,
                bid
            ),
        };
        format!("{found} {}.", self.price(bidding, outcome, drinking))
    }
}
