//! Tells the player what the ledger shows, in the order of play, however the messages came.

use liars_dice_rules::{Bidding, Move, Seat};

use super::own_seat::OwnSeat;
use crate::{Cup, Event, Hash, LastReveal, Ledger, Out, Reveal, Seats, Status, Step, round::Round};

#[derive(Default)]
pub(super) struct Narrator {
    /// The place in the ledger of the round being told.
    place: usize,
    /// The beacon of the deal that has been told, and the moves told since.
    deal: Option<Hash>,
    moves: Vec<(Seat, Move)>,
    turn_told: bool,
    accusations: Vec<(Seat, Step, Seats)>,
    cheaters: Seats,
    witness: Option<Seat>,
    pub out: Vec<(Seat, Out)>,
}

impl Narrator {
    /// A narrator that starts at the round in play.
    pub fn joining(ledger: &Ledger) -> Self {
        let place = ledger.rounds().len() - 1;
        let out = ledger.rounds()[..place].iter().flat_map(|round| ledger.put_out(round)).collect();
        Self { place, out, ..Self::default() }
    }

    /// Appends what has not been told yet. `may_move` says whether this peer could sign a move.
    pub fn tell(
        &mut self,
        ledger: &Ledger,
        own: Option<&OwnSeat>,
        may_move: bool,
        events: &mut Vec<Event>,
    ) {
        for fraud in ledger.frauds() {
            if !self.cheaters.contains(fraud.seat) {
                self.cheaters = self.cheaters.with(fraud.seat);
                events.push(Event::Cheated(fraud.seat, fraud.kind));
            }
        }
        // After a fork neither side counts as the game, so neither is told.
        if matches!(ledger.status(), Status::Forked(_)) {
            return;
        }
        while let Some(round) = ledger.rounds().get(self.place) {
            if round.ending().is_none() {
                self.tell_witness(round, events);
            }
            self.tell_play(round, own, events);
            if round.ending().is_none() {
                return match ledger.status() {
                    Status::Playing => self.tell_waiting(round, own, may_move, events),
                    _ => self.tell_walkover(ledger, round, events),
                };
            }
            if let Some(showdown) = round.showdown().cloned() {
                let game = ledger.game_after(round).clone();
                events.push(Event::Reveal(Reveal { round: round.number(), showdown, game }));
            }
            self.tell_out(ledger.put_out(round), events);
            let (cheaters, out) = (self.cheaters, std::mem::take(&mut self.out));
            *self = Self {
                place: self.place + 1,
                cheaters,
                witness: self.witness,
                out,
                ..Self::default()
            };
        }
    }

    fn tell_witness(&mut self, round: &Round, events: &mut Vec<Event>) {
        if std::mem::replace(&mut self.witness, round.witness()) != self.witness {
            events.push(Event::Witness(self.witness));
        }
    }

    fn tell_play(&mut self, round: &Round, own: Option<&OwnSeat>, events: &mut Vec<Event>) {
        let (dealt, moves) = match round.showdown() {
            Some(showdown) => (Some((showdown.beacon, showdown.opening)), &showdown.moves),
            None => (round.line().dealt, &round.line().moves),
        };
        let Some((beacon, opening)) = dealt else { return };
        // If a cheater showed this peer another branch than the one that counts, tell it afresh.
        if self.deal.replace(beacon) != Some(beacon) || !moves.starts_with(&self.moves) {
            self.moves.clear();
            self.turn_told = false;
            let player = own.filter(|own| Some(own.seat) != round.setting.genesis().witness_seat());
            let cup = player.map(|own| Cup(own.cup(round, beacon)));
            events.push(Event::Round { number: round.number(), opening, cup });
        }
        if moves.len() == self.moves.len() {
            return;
        }
        let mut bidding = opening;
        for (index, &(seat, mv)) in moves.iter().enumerate() {
            if index >= self.moves.len() {
                // One's own turn is a prompt, and a move already made needs none.
                if !std::mem::take(&mut self.turn_told) && !is_mine(own, &bidding) {
                    events.push(Event::Turn(bidding));
                }
                events.push(Event::Move(seat, mv));
                self.moves.push((seat, mv));
            }
            bidding = bidding.play(mv).unwrap_or(bidding);
        }
    }

    fn tell_waiting(
        &mut self,
        round: &Round,
        own: Option<&OwnSeat>,
        may_move: bool,
        events: &mut Vec<Event>,
    ) {
        let line = round.line();
        if let Some(bidding) = line.bidding.filter(|bidding| bidding.challenge().is_none())
            && !self.turn_told
            && (may_move || !is_mine(own, &bidding))
        {
            self.turn_told = true;
            events.push(Event::Turn(bidding));
        }
        for accusation @ (seat, step, by) in round.accusations() {
            if step == line.step
                && line.awaited.contains(seat)
                && !self.accusations.contains(&accusation)
            {
                self.accusations.push(accusation);
                events.push(Event::Accused { seat, by, needed: round.quorum() });
            }
        }
    }

    /// Tells who is out when two players' game ends by forfeit, with no final ending.
    fn tell_walkover(&mut self, ledger: &Ledger, round: &Round, events: &mut Vec<Event>) {
        for seat in round.players().iter().filter(|&seat| round.gone().contains(seat)) {
            self.tell_out(
                ledger.grounds(round, seat).map(|grounds| (seat, Out::from(&grounds))),
                events,
            );
        }
    }

    fn tell_out(&mut self, out: impl IntoIterator<Item = (Seat, Out)>, events: &mut Vec<Event>) {
        for (seat, why) in out {
            if self.out.iter().all(|&(told, _)| told != seat) {
                self.out.push((seat, why));
                events.push(Event::Out(seat, why));
            }
        }
    }
}

/// The showdown before the round in play.
pub(super) fn last_reveal(ledger: &Ledger) -> Option<LastReveal> {
    let current = ledger.current();
    let round = ledger.round(current.number() - 1)?;
    let (showdown, game) = (round.showdown()?.clone(), ledger.game_after(round).clone());
    Some(LastReveal {
        reveal: Reveal { round: round.number(), showdown, game },
        before: round.game().clone(),
        is_fresh: current.line().moves.is_empty() && ledger.status() == Status::Playing,
    })
}

fn is_mine(own: Option<&OwnSeat>, bidding: &Bidding) -> bool {
    own.is_some_and(|own| own.seat == bidding.turn())
}
