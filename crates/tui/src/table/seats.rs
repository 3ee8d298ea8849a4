//! Each seat's place at the table: the other players' cards, and the cup at the bottom.

use liars_dice_protocol::{Out, Time, Wait};
use liars_dice_rules::{Game, Hand, Move, Seat};
use ratatui::{
    layout::Rect,
    text::{Line, Span},
};

use super::{Around, Table};
use crate::{
    Look,
    paint::{
        Canvas, beside, clip,
        dice::{Die, Tone},
        fit, inset, last_row,
    },
    words,
};

impl Table {
    pub(super) fn draw_card(&self, canvas: &mut Canvas, area: Rect, seat: Seat, around: Around) {
        let (look, now) = (canvas.look, around.now);
        let inner = self.draw_frame(canvas, area, seat, around);
        let dice = self.dice_of(seat, now);
        let foot = inset(last_row(inner), 1, 0);
        if inner.height > 2 {
            canvas.lines(inner, beside(dice.iter().map(|die| die.medium(look))));
        } else {
            let tiles: Line = dice.iter().flat_map(|die| die.small(look)).collect();
            canvas.line(inner, tiles);
            canvas.right(inset(inner, 1, 0), self.count_of(look, seat, now, false));
        }
        let (deed, mut aside) = (self.deed(look, seat, now), self.standing_of(look, seat, now));
        if inner.height > 2 {
            aside.push_span(if aside.width() > 0 { "  " } else { "" });
            aside.push_span(self.count_of(look, seat, now, aside.width() == 0));
        }
        if deed.width() + aside.width() < foot.width.into() {
            canvas.right(foot, aside);
        }
        canvas.line(foot, deed);
    }

    pub(super) fn draw_cup(&self, canvas: &mut Canvas, area: Rect, seat: Seat, around: Around) {
        let (look, now) = (canvas.look, around.now);
        let inner = self.draw_frame(canvas, area, seat, around);
        canvas.lines(inner, beside(self.dice_of(seat, now).iter().map(|die| die.large(look))));
        let mut foot = Line::default();
        let count = self.count_of(look, seat, now, true).into();
        let own = self.own_hand(look, seat).into();
        for part in [count, own, self.deed(look, seat, now), self.standing_of(look, seat, now)] {
            let room = usize::from(area.width) - if self.me.is_some() { 6 } else { 22 };
            if part.width() > 0 && foot.width() + part.width() < room {
                foot.push_span(Span::styled(
                    if foot.width() > 0 { "· " } else { " " },
                    look.faint(),
                ));
                foot.spans.extend(part.spans);
                foot.push_span(" ");
            }
        }
        canvas.line(inset(last_row(area), 1, 0), foot);
    }

    /// The frame of a seat, with its name, clock and connection.
    fn draw_frame(&self, canvas: &mut Canvas, area: Rect, seat: Seat, around: Around) -> Rect {
        let (look, mine) = (canvas.look, self.me == Some(seat));
        let lifting = self.show.as_ref().filter(|show| !show.is_decided(around.now));
        let turn = self.bidder() == Some(seat) && !self.is_you(seat);
        let focus = turn || lifting.is_some_and(|s| s.lifted(around.now).last() == Some(&seat));
        let tag = match self.clock(around.now).filter(|_| turn) {
            Some(left) => Span::styled(words::seconds(left), look.gold()),
            None if self.paused.contains(seat) => Span::styled("paused", look.faint()),
            None if mine && self.cup_hidden => Span::styled("hidden: x shows", look.faint()),
            None => Span::default(),
        };
        let (mark, you) =
            (if turn { "▸ " } else { "" }, if self.is_you(seat) { " (you)" } else { "" });
        let taken = 4 + mark.chars().count() + you.len() + tag.width() + 2 * tag.width().min(1);
        let name = fit(&self.names[seat], usize::from(area.width).saturating_sub(taken));
        let inner =
            canvas.panel(area, Line::styled(format!("{mark}{name}{you}"), look.seat(seat)), focus);
        canvas.tag(area, tag);
        if !mine {
            let (player, me) = (&self.genesis.players[seat], self.me);
            let own_bot = me.is_some_and(|me| player.owner == Some(self.genesis.players[me].key));
            let link = match self.wait {
                Some((Wait::Return(away), _)) if away.contains(seat) => {
                    Span::styled("not back yet", look.faint())
                }
                _ => around.company.link_of(look, player.key, self.is_bot(seat), own_bot),
            };
            canvas.tag(last_row(area), clip(link.into(), area.width - 4));
        }
        inner
    }

    /// The game as far as the screen has told it.
    fn game_at(&self, now: Time) -> &Game {
        match &self.show {
            Some(show) if !show.is_paid(now) => &show.before,
            _ => &self.game,
        }
    }

    /// A seat's dice as they can be seen now, then the places of those that it has lost.
    fn dice_of(&self, seat: Seat, now: Time) -> Vec<Die> {
        let held = self.shown().map_or(self.game.dice()[seat], |round| round.bidding.dice()[seat]);
        let own = self.shown().filter(|_| self.me == Some(seat) && !self.cup_hidden);
        let mut dice: Vec<Die> = match (&self.show, own) {
            (Some(show), _) if show.lifted(now).contains(&seat) => {
                let tone = |face| if show.counts(seat, face) { Tone::Lit } else { Tone::Dull };
                show.cups[seat].iter().map(|&face| self.die(face, tone(face))).collect()
            }
            (_, Some(round)) => round.cup.iter().map(|&face| self.die(face, Tone::Plain)).collect(),
            _ => vec![Die::Hidden(seat); held.into()],
        };
        if let Some(show) = self.show.as_ref().filter(|show| show.is_paid(now)) {
            if show.outcome.loser == Some(seat) && !self.calls_hands() {
                // One that did not count, if there is one, so that the tally still adds up.
                let spare = show.cups[seat].iter().rposition(|&face| !show.counts(seat, face));
                if let Some(die) = dice.get_mut(spare.unwrap_or_default()) {
                    *die = Die::Going;
                }
            } else if show.regains() && show.outcome.challenger == seat {
                dice.push(Die::Hidden(seat));
            }
        }
        dice.resize(self.rules().dice.into(), Die::Gone);
        dice
    }

    /// How many dice a seat holds or, once its cup is lifted, adds to the tally.
    fn count_of(&self, look: Look, seat: Seat, now: Time, long: bool) -> Span<'static> {
        match (&self.show, self.game_at(now).dice()[seat]) {
            _ if self.calls_hands() => Span::default(),
            (Some(show), _) if show.lifted(now).contains(&seat) && show.speaks_of(seat) => {
                let found = show.found_in(seat);
                Span::styled(
                    format!("+{found}"),
                    if found > 0 { look.gold() } else { look.faint() },
                )
            }
            (_, 0) => Span::default(),
            (_, held) if long => Span::styled(words::count(held, "die", "dice"), look.faint()),
            (_, held) => Span::styled(format!("×{held}"), look.faint()),
        }
    }

    fn own_hand(&self, look: Look, seat: Seat) -> Span<'static> {
        let seen = self.calls_hands() && self.me == Some(seat) && !self.cup_hidden;
        match self.round.as_ref().filter(|_| seen && self.show.is_none()) {
            Some(round) => {
                Span::styled(format!("holds {}", words::hand(Hand::of(&round.cup))), look.good())
            }
            None => Span::default(),
        }
    }

    /// The last thing that a seat did, or that befell it.
    fn deed(&self, look: Look, seat: Seat, now: Time) -> Line<'static> {
        let said = |text: &'static str, style| Line::from(Span::styled(text, style));
        let dealt_in = self.shown().is_some_and(|round| round.bidding.dice()[seat] > 0);
        if let Some(show) = self.show.as_ref().filter(|show| show.is_decided(now)) {
            if show.outcome.loser == Some(seat) {
                return said(
                    if self.calls_hands() { "lost the hand" } else { "lost a die" },
                    look.bad(),
                );
            } else if show.regains() && show.outcome.challenger == seat {
                return said("won a die", look.good());
            }
        }
        match self.out.iter().find(|(out, _)| *out == seat).filter(|_| !dealt_in) {
            Some((_, Out::Left)) => said("out: left", look.faint()),
            Some((_, Out::Timeout(_))) => said("out: timed out", look.faint()),
            Some((_, Out::Cheating(_))) => said("out: cheated", look.bad()),
            Some(_) => said("out", look.faint()),
            None if self.bidder() == Some(seat) && !self.is_you(seat) => {
                said("thinking…", look.gold().not_bold())
            }
            None => self.last_move(seat).map(|mv| self.chip(look, mv).into()).unwrap_or_default(),
        }
    }

    fn last_move(&self, seat: Seat) -> Option<Move> {
        self.shown()?.moves.iter().rfind(|(by, _)| *by == seat).map(|&(_, mv)| mv)
    }

    /// A seat's hands won and drinks taken, where those are counted.
    fn standing_of(&self, look: Look, seat: Seat, now: Time) -> Line<'static> {
        let game = self.game_at(now);
        let won =
            game.score().map(|score| format!("won {} of {}", score[seat], self.rules().hands));
        let drinks =
            Some(game.losses()[seat]).filter(|&drinks| drinks > 0 && self.terms().drinking);
        let drinks = drinks.map(|drinks| words::count(drinks, "drink", "drinks"));
        Span::styled(won.into_iter().chain(drinks).collect::<Vec<_>>().join(", "), look.faint())
            .into()
    }
}
