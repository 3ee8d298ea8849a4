//! The reveal, beat by beat: the shout, each cup in the rules' order, the verdict, the die going.

use std::time::Duration;

use liars_dice_protocol::{Cup, LastReveal, Reveal, RoundSoFar, Terms, Time};
use liars_dice_rules::{Game, Outcome, Seat};

use super::{CATCHING_UP, TableView};
use crate::Controls;

const SHOUT: Duration = Duration::from_millis(1100);
const LIFT: Duration = Duration::from_millis(750);
const VERDICT: Duration = Duration::from_millis(1400);
const LOSS: Duration = Duration::from_millis(1800);

/// How long the reveal of `cups` cups plays. It is never more than the table's clocks wait for it.
pub fn reveal_length(terms: &Terms, cups: usize) -> Duration {
    unhurried(cups).min(terms.reveal_time())
}

fn unhurried(cups: usize) -> Duration {
    SHOUT + LIFT * cups as u32 + VERDICT + LOSS
}

/// A showdown that is being played on the screen.
pub(crate) struct RevealShow {
    pub(super) round: RoundSoFar,
    pub(super) cups: Vec<Vec<u8>>,
    pub outcome: Outcome,
    /// The game before the outcome, so that the score does not give it away.
    pub(super) before: Game,
    order: Vec<Seat>,
    /// When each cup lifts, the verdict falls, the die goes and the show ends.
    beats: Vec<Time>,
}

impl TableView {
    /// Takes in the showdown that a resumed game has just had, and returns it as news. If the others
    /// may still be looking at it, it is shown from its verdict on.
    pub(crate) fn recall_reveal(&mut self, last: &LastReveal, now: Time) -> String {
        let Reveal { round: number, showdown, .. } = &last.reveal;
        self.checked = Some((*number, showdown.clone(), now.saturating_sub(CATCHING_UP)));
        if last.is_fresh && self.controls != Controls::Lines {
            let round = RoundSoFar {
                number: *number,
                opening: showdown.opening,
                bidding: showdown.closing,
                moves: showdown.moves.clone(),
                cup: Cup(self.me.map(|me| showdown.cups[me].clone()).unwrap_or_default()),
            };
            let mut show =
                RevealShow::new(round, showdown.cups.clone(), showdown.outcome, self, now);
            let skipped = show.beats[show.order.len()] - now;
            show.beats.iter_mut().for_each(|beat| *beat = beat.saturating_sub(skipped));
            show.before = last.before.clone();
            self.reveal = Some(show);
        }
        self.showdown(&showdown.closing, &showdown.outcome)
    }
}

impl RevealShow {
    pub fn new(
        round: RoundSoFar,
        cups: Vec<Vec<u8>>,
        outcome: Outcome,
        table: &TableView,
        now: Time,
    ) -> Self {
        let order = round.bidding.reveal_order();
        let (length, full) = (reveal_length(table.terms(), order.len()), unhurried(order.len()));
        let verdict = SHOUT + LIFT * order.len() as u32;
        let lifts = (0..order.len() as u32).map(|place| SHOUT + LIFT * place);
        let beats = lifts
            .chain([verdict, verdict + VERDICT, full])
            .map(|beat| now + length.mul_f64(beat.div_duration_f64(full)));
        Self { beats: beats.collect(), round, cups, outcome, before: table.game.clone(), order }
    }

    /// The same show, stopping for good at its last picture.
    pub fn held(mut self) -> Self {
        self.beats.pop();
        self.beats.push(Time::from_secs(u32::MAX.into()));
        self
    }

    fn beat(&self, now: Time) -> usize {
        self.beats.partition_point(|&beat| beat <= now)
    }

    pub(super) fn lifted(&self, now: Time) -> &[Seat] {
        &self.order[..self.beat(now).min(self.order.len())]
    }

    pub fn is_decided(&self, now: Time) -> bool {
        self.beat(now) > self.order.len()
    }

    pub(super) fn is_paid(&self, now: Time) -> bool {
        self.beat(now) > self.order.len() + 1
    }

    pub(super) fn is_over(&self, now: Time) -> bool {
        self.beat(now) == self.beats.len()
    }

    pub(super) fn next_change(&self, now: Time) -> Time {
        self.beats.get(self.beat(now)).copied().unwrap_or(now)
    }

    /// Whether `die`, in the cup of `seat`, counts towards the bid.
    pub(super) fn counts(&self, seat: Seat, die: u8) -> bool {
        self.outcome.counts(&self.round.bidding, seat, die)
    }

    pub(super) fn found_in(&self, seat: Seat) -> usize {
        self.cups[seat].iter().filter(|&&die| self.counts(seat, die)).count()
    }

    pub(super) fn counted(&self, now: Time) -> usize {
        self.lifted(now).iter().map(|&seat| self.found_in(seat)).sum()
    }

    /// How many dice `seat` gives up.
    pub(super) fn loss_of(&self, seat: Seat) -> u8 {
        self.outcome.losses(&self.round.bidding)[seat]
    }

    /// Whether `seat` wins a die back.
    pub(super) fn restores_a_die_to(&self, seat: Seat) -> bool {
        self.outcome.challenger == seat && self.outcome.regains(&self.round.bidding)
    }
}
