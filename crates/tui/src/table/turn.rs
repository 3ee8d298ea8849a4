//! The panel beside one's cup: the move being chosen, or the odds while waiting.

use std::time::Duration;

use liars_dice_bots::odds;
use liars_dice_protocol::Time;
use liars_dice_rules::{Bid, Bidding, Move, Seat};
use ratatui::{
    layout::Rect,
    style::Style,
    text::{Line, Span},
};

use super::{Around, Picker, Round, Table};
use crate::{
    Look,
    paint::{Canvas, dice::Tone, inset, last_row, row, rows, wrap_all},
    words,
};

/// With this little left, the clock turns red and gains a mark.
const HURRY: Duration = Duration::from_secs(10);

impl Table {
    pub(super) fn draw_turn(&self, canvas: &mut Canvas, area: Rect, around: Around) {
        let look = canvas.look;
        let Some(picker) = self.picker.as_ref().filter(|_| self.prompts()) else {
            return self.draw_waiting(canvas, area, around.now);
        };
        let inner =
            inset(canvas.panel(area, Span::styled(" YOUR TURN ", look.badge()), true), 1, 0);
        match self.clock(around.now) {
            Some(left) if left <= HURRY => {
                canvas.tag(area, Span::styled(format!("! {}", words::seconds(left)), look.bad()))
            }
            Some(left) => canvas.tag(area, Span::styled(words::seconds(left), look.gold())),
            None => {}
        }
        let typed = picker.resolve(around.typed).ok();
        if let Some(challenge) = typed.filter(|mv| mv.is_challenge()) {
            return self.draw_challenge(canvas, inner, picker, challenge);
        }
        let pick = typed.or(picker.pick);
        canvas.lines(inner, self.dials(look, picker, pick));
        let legal = |challenge: &(_, Move)| picker.bidding.check(challenge.1).is_ok();
        let challenges = [("l", Move::Liar), ("e", Move::Exact)].into_iter().filter(legal);
        let offers: Vec<_> = pick.map(|mv| ("enter", mv)).into_iter().chain(challenges).collect();
        let first = if offers.len() > 2 { 2 } else { 3 };
        for (line, (key, mv)) in rows(inner, first, 3).rows().zip(offers) {
            let what = match mv.is_challenge() {
                true => Span::raw(format!("call {mv}")),
                false => Span::styled(self.spoken(mv), Style::new().bold()),
            };
            canvas.line(line, vec![Span::styled(format!("{key:<6}"), look.gold()), what]);
            if let Some(chance) = self.chance(mv) {
                canvas.right(line, meter(look, chance, inner.width >= 38));
            }
        }
        if self.hints() {
            let legend = Span::styled("% = chance you are right", look.faint());
            canvas.tag(last_row(area), legend);
        }
    }

    fn dials(&self, look: Look, picker: &Picker, pick: Option<Move>) -> Vec<Line<'static>> {
        let label = |keys, what| {
            vec![Span::styled(keys, look.gold()), Span::styled(format!(" {what:<8}"), look.faint())]
        };
        match pick {
            Some(Move::Bid(Bid { quantity, face })) => {
                let choice = |other: u8| match picker.on(other).next() {
                    _ if other == face => self.die(other, Tone::Lit).small(look),
                    Some(_) => {
                        let spans = self.die(other, Tone::Dull).small(look).into_iter();
                        spans.map(|span| span.style(Style::new())).collect()
                    }
                    None => vec![Span::styled(" · ", look.faint())],
                };
                let amount = vec![Span::styled(format!(" {quantity} "), look.badge())];
                let faces = (1..=6).flat_map(choice).collect();
                vec![
                    [label("↑↓", "number"), amount].concat().into(),
                    [label("←→", "face"), faces].concat().into(),
                ]
            }
            Some(call) => {
                let hand = vec![Span::styled(format!(" {} ", self.spoken(call)), look.badge())];
                vec![[label("↑↓", "hand"), hand].concat().into()]
            }
            None => vec!["No raise is left.".into()],
        }
    }

    fn draw_challenge(&self, canvas: &mut Canvas, area: Rect, picker: &Picker, challenge: Move) {
        let (look, Some((_, bid))) = (canvas.look, picker.bidding.standing()) else { return };
        let question = format!(" Call {challenge}? ");
        canvas.centre(row(area, 0), Span::styled(question, look.badge()));
        canvas.centre(row(area, 1), format!("on {}", self.spoken(bid)));
        if let Some(chance) = self.chance(challenge) {
            let odds = format!("{} that you are right", words::percent(chance));
            canvas.centre(row(area, 2), Span::styled(odds, look.faint()));
        }
        let key = |key| Span::styled(key, look.gold());
        canvas.centre(
            row(area, 4),
            vec![key("enter"), " call it   ".into(), key("esc"), " back".into()],
        );
    }

    fn draw_waiting(&self, canvas: &mut Canvas, area: Rect, now: Time) {
        let (look, mut lines) = (canvas.look, Vec::<Line>::new());
        let title = match self.me {
            _ if self.show.is_some() => "Reveal",
            Some(me) if self.in_play() && self.is_you(me) => "Waiting",
            _ => "Watching",
        };
        let inner = canvas.box_of(area, title);
        if let Some(show) = &self.show {
            let (aces, bidding) = (words::aces(self.rules()), &show.round.bidding);
            lines.push(match show.outcome.bid {
                _ if bidding.own_cup_only() => "Only the bidder's cup counts.".into(),
                Move::Bid(bid) if bidding.aces_wild() && bid.face != 1 => {
                    format!("Count the {}s and the {aces}.", bid.face).into()
                }
                Move::Bid(Bid { face: 1, .. }) => format!("Only {aces} count.").into(),
                _ => "Nothing is wild.".into(),
            });
            if self.picker.is_some() && show.is_decided(now) {
                lines.extend(["".into(), Line::styled("Your turn is next.", look.gold())]);
            }
        } else if let Some(round) = &self.round {
            lines = self.outlook(look, round);
            if self.me.is_some() && !self.in_play() && self.halt.is_none() {
                lines.insert(0, Line::styled("You are out. Stay, or press q.", look.gold()));
            }
        }
        if let Some(wager) = &self.terms().wager {
            lines.push(Line::styled(format!("Wager: {wager}"), look.faint()));
        }
        canvas.lines(inner, wrap_all(lines, inner.width));
    }

    /// The odds on the standing bid, and who moves.
    fn outlook(&self, look: Look, round: &Round) -> Vec<Line<'static>> {
        let Some(turn) = self.bidder() else { return Vec::new() };
        let next = match round.bidding.after(turn) {
            next if self.is_you(next) => "You are next.".to_owned(),
            next => format!("Then {}.", self.who(next)),
        };
        let mut lines = vec![format!("{} to move. {next}", self.who(turn)).into(), Line::default()];
        if let Some((bidder, bid)) = round.bidding.standing().filter(|_| self.hints()) {
            let chance = self.odds(round, odds::chance, bidder, bid);
            let source = if round.cup.is_empty() { "Blind odds" } else { "Your odds" };
            lines.push(Line::styled(format!("{source} that it is true:"), look.faint()));
            lines.push(meter(look, chance, true));
        }
        lines
    }

    /// Odds would give away a hidden cup, so they hide with it.
    fn hints(&self) -> bool {
        self.terms().hints && !self.cup_hidden
    }

    /// The chance that one's own `mv` would be right.
    fn chance(&self, mv: Move) -> Option<f64> {
        let (round, me) = (self.round.as_ref().filter(|_| self.hints())?, self.me?);
        Some(match (mv, round.bidding.standing()) {
            (Move::Liar, Some((bidder, bid))) => 1.0 - self.odds(round, odds::chance, bidder, bid),
            (Move::Exact, Some((bidder, bid))) => self.odds(round, odds::chance_exact, bidder, bid),
            _ => self.odds(round, odds::chance, me, mv),
        })
    }

    fn odds(&self, round: &Round, of: Odds, bidder: Seat, bid: Move) -> f64 {
        of(&round.bidding, self.me.unwrap_or_default(), &round.cup, bidder, bid)
    }
}

type Odds = fn(&Bidding, Seat, &[u8], Seat, Move) -> f64;

fn meter(look: Look, chance: f64, bar: bool) -> Line<'static> {
    let style = match chance {
        0.6.. => look.good(),
        0.35.. => look.gold(),
        _ => look.bad(),
    };
    let (length, style) = (if bar { 10 } else { 0 }, style.not_bold());
    let full = (chance * length as f64).round() as usize;
    Line::from(vec![
        Span::styled("■".repeat(full), style),
        Span::styled("·".repeat(length - full), look.faint()),
        Span::styled(format!(" {:>4}", words::percent(chance)), style),
    ])
}
