//! A game in sentences.

use liars_dice_language::{t, tp};
use liars_dice_protocol::{Event, Hash, RoundSoFar, Time, round::Showdown};
use liars_dice_rules::{Hand, HouseRule, Move, RuleSet, Seat, words};

use crate::{Award, Contacts, Controls, PlayerView, TableView, exclamation};

pub(super) fn start(table: &TableView, id: Hash, terms_told: bool) -> Vec<String> {
    let mut said = vec![t!(
        "Game {id}, between {names}.",
        id = format_args!("{id:.8}"),
        names = table.speech.list(Seat::all(table.seat_count()))
    )];
    said.extend(table.introduce_witness());
    if !terms_told {
        said.extend(table.terms().describe());
    }
    if table.controls == Controls::Lines && table.me.is_some_and(|me| table.speech.is_you(me)) {
        said.push(t!("Type /help at any time.").to_owned());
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
            vec![tp!(
                speech.name(bidding.turn()),
                "You open the bidding.",
                "{name} opens the bidding."
            )]
        }
        Event::Move(seat, mv) => {
            let tamed = table.round.as_ref().is_some_and(has_just_tamed_aces);
            let note = [
                t!("Skulls are not wild for the rest of this round."),
                t!("Ones are not wild for the rest of this round."),
                t!("Aces are not wild for the rest of this round."),
            ];
            let note = tamed.then(|| words::by_aces(table.terms().rules, note).to_owned());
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
        | Event::Stuck(true)
        | Event::Overdue(Some(_))
        | Event::Shortage(Some(_))
        | Event::TablePause(Some(_)) => table.trouble(now).into_iter().map(|t| t.text).collect(),
        Event::Chat(seat, text) => {
            vec![tp!(speech.name(*seat), "You say: {text}", "{name} says: {text}", text)]
        }
        &Event::Reaction(seat, reaction) => {
            let text = exclamation(reaction);
            vec![tp!(speech.name(seat), "You say: {text}", "{name} says: {text}", text)]
        }
        &Event::Out(seat, _) if speech.is_you(seat) && table.game.winner().is_none() => {
            let hint = (table.controls == Controls::Lines)
                .then(|| t!("Type /true or /bluff to call each bid.").to_owned());
            news.into_iter().chain(hint).collect()
        }
        Event::End(_) => {
            let awards = table.awards().iter().map(Award::line).collect();
            [vec![String::new()], table.result(), awards, placings(table)].concat()
        }
        Event::RematchOffered(_) if table.finish().is_some() => vec![table.afterwards()],
        _ => news,
    }
}

/// The round so far.
pub(super) fn recap(table: &TableView) -> Vec<String> {
    let Some(round) = &table.round else {
        return vec![t!("The dice are not dealt yet.").to_owned()];
    };
    let (number, bidding, rules) = (round.number, round.bidding, table.terms().rules);
    let counts = |count: &dyn Fn(Seat) -> u32| {
        let seats = Seat::all(table.seat_count()).filter(|&seat| bidding.dice()[seat] > 0);
        let counts = seats.map(|seat| format!("{} {}", table.speech.whom(seat), count(seat)));
        counts.collect::<Vec<_>>().join(", ")
    };
    let mut said = vec![match table.game.score() {
        Some(score) => {
            t!("Round {number}. Hands won: {score}.", number, score = counts(&|seat| score[seat]))
        }
        None => {
            let dice = counts(&|seat| bidding.dice()[seat].into());
            let total = t!(
                "Round {number}. {total} dice in play: {dice}.",
                total = bidding.total_dice(),
                number,
                dice
            );
            let wild =
                [t!("Skulls (ones) are wild."), t!("Ones are wild."), t!("Aces (ones) are wild.")];
            if bidding.aces_wild() {
                format!("{total} {}", words::by_aces(rules, wild))
            } else {
                total
            }
        }
    }];
    if bidding.is_special() {
        said.push(match rules.set {
            RuleSet::Perudo => {
                t!("Palifico! Nothing is wild, and the opening face is locked for everyone.")
                    .to_owned()
            }
            _ => t!(
                "One-die round! Nothing is wild, and only players with one die may change the face."
            )
            .to_owned(),
        });
    }
    if let Some(me) = table.me.filter(|_| !round.cup.is_empty() && !table.cup_hidden) {
        said.push(tp!(
            table.speech.name(me),
            "Your dice: {faces}.",
            "{name}'s dice: {faces}.",
            faces = faces(table, &round.cup)
        ));
    }
    said.extend(round.moves.iter().map(|&(seat, mv)| moved(table, seat, mv)));
    said
}

pub(super) fn who(table: &TableView, contacts: &Contacts) -> Vec<String> {
    let line = |PlayerView { seat, name, fingerprint, link, .. }| {
        let held = match table.game.dice().get(seat.index()) {
            None => t!("the witness").to_owned(),
            Some(0) => t!("a seat" | "out").to_owned(),
            Some(&held) => words::dice(held.into()),
        };
        format!("{name} ({fingerprint}): {held}; {}.", link.text)
    };
    table.players(contacts).into_iter().map(line).collect()
}

/// Whether the last move was the first bid on aces, and has ended their wildness.
fn has_just_tamed_aces(round: &RoundSoFar) -> bool {
    let on_aces = |(_, mv): &(Seat, Move)| matches!(mv, Move::Bid(bid) if bid.face == 1);
    round.bidding.rules().follows(HouseRule::WildUntilBid)
        && !round.bidding.is_special()
        && round.moves.iter().position(on_aces).map(|first| first + 1) == Some(round.moves.len())
}

fn moved(table: &TableView, seat: Seat, mv: Move) -> String {
    let who = table.speech.name(seat);
    match mv {
        Move::Bid(bid) => tp!(
            who,
            "You bid {bid} ({spoken}).",
            "{name} bids {bid} ({spoken}).",
            spoken = table.spoken(mv),
            bid
        ),
        Move::Call(_) => {
            tp!(who, "You call {hand}.", "{name} calls {hand}.", hand = words::written(mv))
        }
        challenge => table.challenge(seat, challenge),
    }
}

/// Each cup in the order of the reveal, with the count so far.
fn lifting(table: &TableView, showdown: &Showdown) -> Vec<String> {
    let (Showdown { closing, cups, outcome, .. }, mut total) = (showdown, 0);
    let lift = |seat: Seat| {
        total += cups[seat].iter().filter(|&&die| outcome.counts(closing, seat, die)).count();
        let counted = outcome.count.is_some() && outcome.concerns(closing, seat);
        let so_far = if counted {
            format!(" {}", t!("That makes {total} so far.", total))
        } else {
            String::new()
        };
        let shown = tp!(
            table.speech.name(seat),
            "You show {faces}.",
            "{name} shows {faces}.",
            faces = faces(table, &cups[seat])
        );
        format!("  {shown}{so_far}")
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
    decided.then(|| t!("Placings: {placings}.", placings = rows.join(", "))).into_iter().collect()
}

fn faces(table: &TableView, cup: &[u8]) -> String {
    match table.game.score() {
        Some(_) => format!("{} ({})", words::spaced(cup), words::hand(Hand::of(cup))),
        None => words::spaced(cup),
    }
}
