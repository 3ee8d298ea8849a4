//! A game in sentences.

use std::time::Duration;

use liars_dice_bots::odds;
use liars_dice_protocol::{Cup, Finish, Genesis, Out, Reveal, Seating, Seats, Step, Wait};
use liars_dice_rules::{Bidding, Game, Hand, Move, RuleSet, Seat};
use tokio::time::Instant;

use super::{Links, link, list};
use crate::{Event, Key};

/// How long a step that needs no thought may take before it is remarked on.
const NOTICEABLE: Duration = Duration::from_secs(3);

/// A clock is read out when this much is left.
const WARNINGS: [Duration; 2] = [Duration::from_secs(30), Duration::from_secs(10)];

pub(super) struct Table {
    genesis: Genesis,
    names: Vec<String>,
    me: Option<Seat>,
    /// The seat that is addressed as "you": one's own, unless a bot plays it.
    you: Option<Seat>,
    game: Game,
    round: Option<(u32, Bidding)>,
    cup: Cup,
    moves: Vec<(Seat, Move)>,
    lost: Seats,
    over: bool,
    /// What is waited for, when its time is up, and when next to mention it.
    wait: Option<(Wait, Option<Instant>, Instant)>,
}

impl Table {
    pub fn new(seating: &Seating, bot: bool, terms_told: bool, said: &mut Vec<String>) -> Self {
        let table = Self {
            genesis: seating.genesis.clone(),
            names: seating.genesis.names(),
            me: seating.me,
            you: seating.me.filter(|_| !bot),
            game: seating.game.clone(),
            round: None,
            cup: Cup::default(),
            moves: Vec::new(),
            lost: Seats::default(),
            over: false,
            wait: None,
        };
        let players = list((0..table.names.len()).map(|seat| table.object(seat)));
        said.push(format!("Game {:.8}, between {players}.", seating.id));
        if !terms_told {
            said.extend(table.genesis.terms.describe());
        }
        said.extend(table.you.map(|_| "Type /help at any time.".to_owned()));
        said.extend(seating.out.iter().map(|&(seat, why)| table.out(seat, why)));
        table
    }

    pub fn tell(&mut self, event: &Event, said: &mut Vec<String>) {
        match event {
            Event::Round { number, opening, cup } => {
                (self.round, self.cup) =
                    (Some((*number, *opening)), cup.clone().unwrap_or_default());
                self.moves.clear();
                said.push(String::new());
                self.recap(said);
            }
            Event::Turn(bidding) if self.you == Some(bidding.turn()) => {
                said.push(self.prompt(bidding))
            }
            Event::Turn(bidding) if bidding.standing().is_none() => {
                said.push(format!("{} the bidding.", self.does(bidding.turn(), "open")))
            }
            Event::Move(seat, mv) => {
                said.push(self.moved(*seat, *mv));
                self.moves.push((*seat, *mv));
                self.round =
                    self.round.map(|(number, before)| (number, before.play(*mv).unwrap_or(before)));
            }
            Event::Reveal(reveal) => self.reveal(reveal, said),
            Event::Out(seat, why) => {
                said.push(self.out(*seat, *why));
                if *why != Out::Dice {
                    self.game.drop_player(*seat);
                    said.extend(
                        self.game
                            .winner()
                            .is_none()
                            .then(|| "The round is void, and is rolled again.".to_owned()),
                    );
                }
            }
            Event::Cheated(seat, kind) => {
                said.push(format!("{} {kind}. The log holds the proof.", self.subject(*seat)))
            }
            Event::Accused { seat, by, needed } => said.push(format!(
                "Time is up for {}, according to {}. It takes {needed} to put a player out.",
                self.object(*seat),
                list(by.iter().map(|seat| self.object(seat))),
            )),
            Event::Waiting(wait) => self.wait(*wait),
            Event::Chat(seat, text) => said.push(format!("{}: {text}", self.does(*seat, "say"))),
            Event::Paused(seat, true) if self.you == Some(*seat) => {
                said.push(
                    "Your clock is stopped: you will call time on nobody until you type /ready."
                        .to_owned(),
                );
            }
            Event::Paused(seat, true) => said.push(format!(
                "{} has paused, and will call time on nobody. Type /pause to do the same.",
                self.subject(*seat)
            )),
            Event::Paused(seat, false) => {
                said.push(format!("{} the clock again.", self.does(*seat, "start")))
            }
            Event::End(finish) => self.end(finish, said),
            Event::RematchOffered(seat) => said
                .push(format!("{} a rematch. Type /rematch to join.", self.does(*seat, "offer"))),
            _ => {}
        }
    }

    /// The round so far.
    pub fn recap(&self, said: &mut Vec<String>) {
        let Some((number, bidding)) = self.round else {
            return said.push("The dice are not dealt yet.".to_owned());
        };
        let counts = |count: &dyn Fn(Seat) -> u32| {
            let seats = (0..self.names.len()).filter(|&seat| bidding.dice()[seat] > 0);
            seats
                .map(|seat| format!("{} {}", self.object(seat), count(seat)))
                .collect::<Vec<_>>()
                .join(", ")
        };
        said.push(match self.game.score() {
            Some(score) => format!("Round {number}. Hands won: {}.", counts(&|seat| score[seat])),
            None => {
                let wild = if bidding.aces_wild() { " Aces (ones) are wild." } else { "" };
                let dice = counts(&|seat| bidding.dice()[seat].into());
                format!("Round {number}. {} dice in play: {dice}.{wild}", bidding.total_dice())
            }
        });
        said.extend(bidding.is_special().then(|| match bidding.rules().set {
            RuleSet::Perudo => "Palifico! Aces are not wild, and the opening face is locked for everyone.".to_owned(),
            _ => "One-die round! Aces are not wild, and only a player with one die may change the face.".to_owned(),
        }));
        if let Some(me) = self.me.filter(|_| !self.cup.is_empty()) {
            said.push(format!("{} dice: {}.", self.whose(me, true), self.faces(&self.cup)));
        }
        said.extend(self.moves.iter().map(|&(seat, mv)| self.moved(seat, mv)));
    }

    pub fn who(&self, links: &Links, said: &mut Vec<String>) {
        for (seat, player) in self.genesis.players.iter().enumerate() {
            let way =
                if self.me == Some(seat) { "you".to_owned() } else { link(links, player.key) };
            let (name, dice) = (&self.names[seat], self.game.dice()[seat]);
            said.push(format!(
                "{name} ({}): {}; {way}.",
                player.key.fingerprint(),
                dice_count(dice)
            ));
        }
    }

    /// The chances of a bid of one's own, or else of the standing bid.
    pub fn odds(&self, bid: Option<Move>) -> String {
        let (Some((_, bidding)), me) = (self.round, self.me.unwrap_or_default()) else {
            return "The dice are not dealt yet.".to_owned();
        };
        match bid.map(|bid| (me, bid)).or(bidding.standing()) {
            _ if !self.genesis.terms.hints => "This table's terms allow no odds.".to_owned(),
            Some((bidder, bid @ (Move::Bid(_) | Move::Call(_)))) => {
                let chance = odds::chance(&bidding, me, &self.cup, bidder, bid);
                format!("From your dice alone, {bid} is {:.0}% likely.", chance * 100.0)
            }
            _ => "Name a bid, as in /odds 3x5.".to_owned(),
        }
    }

    pub fn connection(&mut self, key: Key, up: bool, said: &mut Vec<String>) {
        let Some(seat) =
            self.genesis.seat_of(key).filter(|&seat| !self.over && self.game.dice()[seat] > 0)
        else {
            return;
        };
        if up && self.lost.contains(seat) {
            said.push(format!("{} is back.", self.names[seat]));
        } else if !up {
            said.push(format!(
                "The connection to {} is lost. They may still come back.",
                self.names[seat]
            ));
        }
        self.lost = if up { self.lost.without(seat) } else { self.lost.with(seat) };
    }

    pub fn reminder(&self) -> Option<Instant> {
        self.wait.map(|(_, _, next)| next)
    }

    pub fn remind(&mut self) -> Option<String> {
        let (wait, due, _) = self.wait.take()?;
        self.wait = next_warning(due).map(|next| (wait, due, next));
        let names = |seats: Seats| list(seats.iter().map(|seat| self.object(seat)));
        let left = due.map(|due| {
            format!(": {:.0} s left", due.saturating_duration_since(Instant::now()).as_secs_f32())
        });
        Some(match wait {
            Wait::For { seats, step, .. } => {
                format!("Waiting for {} to {step}{}.", names(seats), left.unwrap_or_default())
            }
            Wait::Return(seats) => {
                format!(
                    "Waiting for {} to come back. Your clock is stopped; type /ready to start it without them.",
                    names(seats)
                )
            }
            _ => "Waiting for the table to agree on how the round ended.".to_owned(),
        })
    }

    fn wait(&mut self, wait: Wait) {
        let (due, thinking) = match wait {
            Wait::For { left, step, .. } => {
                (left.map(|left| Instant::now() + left), matches!(step, Step::Turn(_)))
            }
            _ => (None, false),
        };
        let soon = Instant::now() + NOTICEABLE;
        // With a short clock or none, a person who is thinking is still mentioned once.
        let later =
            || next_warning(due).or(due.map(|due| soon.min(due))).unwrap_or(soon + WARNINGS[0]);
        self.wait = Some((wait, due, if thinking { later() } else { soon }));
    }

    fn prompt(&self, bidding: &Bidding) -> String {
        let choices = match (bidding.standing(), bidding.raises().is_empty()) {
            (None, _) => "Your turn to open.",
            (_, true) => "Your turn.",
            _ if bidding.check(Move::Exact).is_ok() => "Your turn: raise, or call liar or exact.",
            _ => "Your turn: raise, or call liar.",
        };
        let hinted = self.genesis.terms.hints && bidding.standing().is_some();
        let hint = if hinted { format!(" {}", self.odds(None)) } else { String::new() };
        format!("{choices} {}{hint}", bidding.advice())
    }

    fn moved(&self, seat: Seat, mv: Move) -> String {
        match mv {
            Move::Bid(bid) => format!("{} {bid} ({}).", self.does(seat, "bid"), bid.spoken()),
            Move::Call(hand) => format!("{} {hand}.", self.does(seat, "call")),
            challenge => format!("{} {challenge}!", self.does(seat, "call")),
        }
    }

    fn reveal(&mut self, reveal: &Reveal, said: &mut Vec<String>) {
        let (closing, cups, outcome) =
            (reveal.showdown.closing, &reveal.showdown.cups, reveal.showdown.outcome);
        let mut lifted = vec![Vec::new(); cups.len()];
        for seat in closing.reveal_order() {
            lifted[seat].clone_from(&cups[seat]);
            let tally = match outcome.bid {
                Move::Bid(bid) if !closing.own_cup_only() || seat == outcome.bidder => {
                    format!(
                        " That makes {} so far.",
                        closing.count(&lifted, outcome.bidder, bid.face)
                    )
                }
                _ => String::new(),
            };
            said.push(format!("  {} {}.{tally}", self.does(seat, "show"), self.faces(&cups[seat])));
        }
        let found = match outcome.count {
            Some(count) => format!("The count is {count}"),
            None => format!("The hand is {}", outcome.hand.map_or("nothing", Hand::name)),
        };
        let verdict = match (outcome.challenge, outcome.loser) {
            (Move::Exact, None) => "was exactly right",
            (Move::Exact, Some(_)) => "was not exact",
            _ if outcome.loser == Some(outcome.bidder) => "was a lie",
            _ => "stands",
        };
        let before = std::mem::replace(&mut self.game, reveal.game.clone());
        let result = match outcome.loser {
            Some(loser) if self.game.score().is_some() => {
                format!("{} the hand.", self.does(loser, "lose"))
            }
            Some(loser) => format!("{} a die.", self.does(loser, "lose")),
            None if before.dice() == self.game.dice() => "Nobody loses a die.".to_owned(),
            None => format!("{} a die.", self.does(outcome.challenger, "regain")),
        };
        said.push(format!(
            "{found}, so {} {} {verdict}. {result}",
            self.whose(outcome.bidder, false),
            outcome.bid
        ));
        if let Some(loser) = outcome.loser.filter(|_| self.genesis.terms.drinking) {
            said.push(format!(
                "{} a drink: {} so far.",
                self.does(loser, "take"),
                self.game.losses()[loser]
            ));
        }
    }

    fn out(&self, seat: Seat, why: Out) -> String {
        let (is, they) = if self.you == Some(seat) { ("are", "you") } else { ("is", "they") };
        let by =
            if matches!(why, Out::Timeout(_)) { ", and the table voted to play on" } else { "" };
        format!("{} {is} out: {they} {why}{by}.", self.subject(seat))
    }

    fn end(&mut self, finish: &Finish, said: &mut Vec<String>) {
        (self.over, self.wait) = (true, None);
        said.push(String::new());
        let Some(winner) = finish.winner else {
            let verdict = if finish.over {
                "The game is over, and nobody wins."
            } else {
                "You have left the game."
            };
            return said.push(verdict.to_owned());
        };
        said.push(format!("{} the game!", self.does(winner, "win")));
        let order = std::iter::once(winner).chain(finish.out.iter().rev().map(|&(seat, _)| seat));
        let placings = (1..)
            .zip(order.clone())
            .map(|(place, seat)| format!("{place}. {}", self.subject(seat)));
        said.push(format!("Placings: {}.", placings.collect::<Vec<_>>().join(", ")));
        if self.genesis.terms.drinking {
            let drinks = order
                .clone()
                .map(|seat| format!("{} {}", self.object(seat), self.game.losses()[seat]));
            said.push(format!("Drinks: {}.", drinks.collect::<Vec<_>>().join(", ")));
        }
        if let Some(wager) = &self.genesis.terms.wager {
            let losers = list(order.skip(1).map(|seat| self.object(seat)));
            said.push(format!("The wager is owed to {} by {losers}: {wager}", self.object(winner)));
        }
    }

    fn faces(&self, cup: &[u8]) -> String {
        let faces = cup.iter().map(u8::to_string).collect::<Vec<_>>().join(" ");
        match self.game.score() {
            Some(_) => format!("{faces} ({})", Hand::of(cup).map_or("nothing", Hand::name)),
            None => faces,
        }
    }

    fn subject(&self, seat: Seat) -> &str {
        if self.you == Some(seat) { "You" } else { &self.names[seat] }
    }

    fn object(&self, seat: Seat) -> String {
        if self.you == Some(seat) { "you".to_owned() } else { self.names[seat].clone() }
    }

    fn whose(&self, seat: Seat, capital: bool) -> String {
        match (self.you == Some(seat), capital) {
            (true, true) => "Your".to_owned(),
            (true, false) => "your".to_owned(),
            (false, _) => format!("{}'s", self.names[seat]),
        }
    }

    /// "You bid", "Ann bids".
    fn does(&self, seat: Seat, verb: &str) -> String {
        format!("{} {verb}{}", self.subject(seat), if self.you == Some(seat) { "" } else { "s" })
    }
}

fn next_warning(due: Option<Instant>) -> Option<Instant> {
    WARNINGS
        .iter()
        .filter_map(|&left| due?.checked_sub(left))
        .find(|&at| at > Instant::now() + Duration::from_secs(1))
}

fn dice_count(dice: u8) -> String {
    match dice {
        0 => "out".to_owned(),
        1 => "1 die".to_owned(),
        _ => format!("{dice} dice"),
    }
}
