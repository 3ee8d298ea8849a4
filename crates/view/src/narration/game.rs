//! A game in sentences.

use liars_dice_protocol::{Event, Hash, Time, round::Showdown};
use liars_dice_rules::{Hand, HouseRule, Move, Seat, words};

use crate::{Company, Controls, PlayerView, RoundSoFar, TableView};

pub(super) fn start(table: &TableView, id: Hash, terms_told: bool) -> Vec<String> {
    let mut said =
        vec![format!("Game {id:.8}, between {}.", table.speech.list(0..table.seat_count()))];
    said.extend(table.introduce_witness());
    if !terms_told {
        said.extend(table.terms().describe());
    }
    if table.controls == Controls::Lines && table.me.is_some_and(|me| table.speech.is_you(me)) {
        said.push("Type /help at any time.".to_owned());
    }
    said.extend(table.out.iter().map(|&(seat, why)| table.departure(seat, why)));
    said
}

/// What to say of an event that `table` has just folded in, and of which it made `news`.
pub(super) fn event(table: &TableView, event: &Event, news: Vec<String>, now: Time) -> Vec<String> {
    let speech = &table.speech;
    match event {
        Event::Round { .. } => [vec![String::new()], recap(table)].concat(),
        Event::Turn(bidding) if let Some(prompt) = table.prompt() => {
            let hinted = table.shows_odds() && bidding.standing().is_some();
            let hint =
                if hinted { format!(" {}", table.odds_sentence(None)) } else { String::new() };
            vec![format!("{prompt}. {}{hint}", bidding.advice())]
        }
        Event::Turn(bidding) if bidding.standing().is_none() => {
            vec![format!("{} the bidding.", speech.does(bidding.turn(), "open"))]
        }
        Event::Move(seat, mv) => {
            let tamed = table.round.as_ref().is_some_and(has_just_tamed_aces);
            let aces = words::capital(words::aces(table.terms().rules));
            let note = tamed.then(|| format!("{aces} are not wild for the rest of this round."));
            [moved(table, *seat, *mv)].into_iter().chain(note).collect()
        }
        Event::Reveal(reveal) => {
            let verdict = format!("{} {}", words::truth(&reveal.showdown.outcome), news.concat());
            [lifting(table, &reveal.showdown), vec![verdict]].concat()
        }
        // The first word of a pause comes before anyone could have answered it.
        Event::TablePause(Some(pause)) if !pause.ending && !pause.counting.is_empty() => news,
        Event::Accused { .. }
        | Event::Halted(_)
        | Event::Stalled
        | Event::Overdue(Some(_))
        | Event::Shortage(Some(_))
        | Event::TablePause(Some(_)) => table.trouble(now).into_iter().map(|t| t.text).collect(),
        Event::Chat(seat, text) => vec![format!("{}: {text}", speech.does(*seat, "say"))],
        Event::End(_) => [vec![String::new()], table.result(), placings(table)].concat(),
        Event::RematchOffered(_) => vec![table.afterwards()],
        _ => news,
    }
}

/// The round so far.
pub(super) fn recap(table: &TableView) -> Vec<String> {
    let Some(round) = &table.round else { return vec!["The dice are not dealt yet.".to_owned()] };
    let (number, bidding, rules) = (round.number, round.bidding, table.terms().rules);
    let counts = |count: &dyn Fn(Seat) -> u32| {
        let seats = (0..table.seat_count()).filter(|&seat| bidding.dice()[seat] > 0);
        let counts = seats.map(|seat| format!("{} {}", table.speech.whom(seat), count(seat)));
        counts.collect::<Vec<_>>().join(", ")
    };
    let mut said = vec![match table.game.score() {
        Some(score) => format!("Round {number}. Hands won: {}.", counts(&|seat| score[seat])),
        None => {
            let wild = match words::aces(rules) {
                "ones" => " Ones are wild.".to_owned(),
                aces => format!(" {} (ones) are wild.", words::capital(aces)),
            };
            let wild = if bidding.aces_wild() { &wild } else { "" };
            let dice = counts(&|seat| bidding.dice()[seat].into());
            format!("Round {number}. {} dice in play: {dice}.{wild}", bidding.total_dice())
        }
    }];
    if bidding.is_special() {
        let (name, rule) = words::special_round(rules);
        said.push(format!("{}! Nothing is wild, and {rule}.", words::capital(name)));
    }
    if let Some(me) = table.me.filter(|_| !round.cup.is_empty() && !table.cup_hidden) {
        said.push(format!("{} dice: {}.", table.speech.whose(me), faces(table, &round.cup)));
    }
    said.extend(round.moves.iter().map(|&(seat, mv)| moved(table, seat, mv)));
    said
}

pub(super) fn who(table: &TableView, company: &Company) -> Vec<String> {
    let line = |PlayerView { seat, name, fingerprint, link, .. }| {
        let held = match table.game.dice().get(seat) {
            None => "the witness".to_owned(),
            Some(0) => "out".to_owned(),
            Some(&held) => words::count(held.into(), "die"),
        };
        format!("{name} ({fingerprint}): {held}; {}.", link.text)
    };
    table.players(company).into_iter().map(line).collect()
}

/// Whether the last move was the first bid on aces, and has ended their wildness.
fn has_just_tamed_aces(round: &RoundSoFar) -> bool {
    let on_aces = |(_, mv): &(Seat, Move)| matches!(mv, Move::Bid(bid) if bid.face == 1);
    round.bidding.rules().follows(HouseRule::WildUntilBid)
        && !round.bidding.is_special()
        && round.moves.iter().position(on_aces).map(|first| first + 1) == Some(round.moves.len())
}

fn moved(table: &TableView, seat: Seat, mv: Move) -> String {
    match mv {
        Move::Bid(bid) => {
            format!("{} {bid} ({}).", table.speech.does(seat, "bid"), table.spoken(mv))
        }
        Move::Call(hand) => format!("{} {hand}.", table.speech.does(seat, "call")),
        challenge => format!("{} {challenge}!", table.speech.does(seat, "call")),
    }
}

/// Each cup in the order of the reveal, with the count so far.
fn lifting(table: &TableView, showdown: &Showdown) -> Vec<String> {
    let (Showdown { closing, cups, outcome, .. }, mut tally) = (showdown, 0);
    let lift = |seat: Seat| {
        tally += cups[seat].iter().filter(|&&die| outcome.counts(closing, seat, die)).count();
        let counted = outcome.count.is_some() && outcome.concerns(closing, seat);
        let so_far = if counted { format!(" That makes {tally} so far.") } else { String::new() };
        format!("  {} {}.{so_far}", table.speech.does(seat, "show"), faces(table, &cups[seat]))
    };
    closing.reveal_order().into_iter().map(lift).collect()
}

fn placings(table: &TableView) -> Vec<String> {
    let placings = table.placings();
    let row = |(place, placing): (usize, &crate::Placing)| {
        let drinks = placing.drinks.as_ref().map(|drinks| format!(" ({drinks})"));
        let gain = placing.gain.as_ref().map(|gain| format!(" ({gain})"));
        let (drinks, gain) = (drinks.unwrap_or_default(), gain.unwrap_or_default());
        format!("{place}. {}{drinks}{gain}", table.speech.who(placing.seat))
    };
    let rows: Vec<String> = (1..).zip(&placings).map(row).collect();
    let decided = placings.iter().any(|placing| placing.won);
    decided.then(|| format!("Placings: {}.", rows.join(", "))).into_iter().collect()
}

fn faces(table: &TableView, cup: &[u8]) -> String {
    match table.game.score() {
        Some(_) => format!("{} ({})", words::spaced(cup), words::hand(Hand::of(cup))),
        None => words::spaced(cup),
    }
}
