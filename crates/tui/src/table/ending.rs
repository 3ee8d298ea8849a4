//! The placings, and who owes what.

use liars_dice_protocol::{Finish, Out};
use liars_dice_rules::Seat;
use ratatui::{
    layout::Rect,
    style::Style,
    text::{Line, Span},
};

use super::Table;
use crate::{
    Look,
    paint::{Canvas, beside, big, cell, clip, dice::Die, middle, row, rows, wrap_all},
    words,
};

const PLACES: [&str; 8] = ["1st", "2nd", "3rd", "4th", "5th", "6th", "7th", "8th"];

impl Table {
    /// How the game ended for this player, a sentence a line.
    pub fn result(&self) -> Vec<String> {
        let Some(finish) = &self.finish else {
            return self.halt.iter().map(|halt| format!("The game has halted: {halt}.")).collect();
        };
        let own = finish.out.iter().find(|(seat, why)| Some(*seat) == self.me && *why != Out::Dice);
        let own = own.map(|&(me, why)| format!("{} {why}.", self.who(me)));
        let headline = match finish.winner {
            Some(winner) => format!("{} the game.", self.does(winner, "win")),
            None if finish.over => "The game ends with no winner.".to_owned(),
            None => "The game goes on without you.".to_owned(),
        };
        let headline = own.into_iter().chain([headline]).collect::<Vec<_>>().join(" ");
        let debt = self.terms().wager.as_ref().zip(finish.winner).map(|(wager, winner)| {
            let losers: Vec<Seat> = (0..self.names.len()).filter(|&seat| seat != winner).collect();
            let debtors = match losers[..] {
                [only] => self.does(only, "owe"),
                _ if losers.len() > 3 => "Everyone else owes".to_owned(),
                _ => {
                    let name = |(n, &seat)| if n == 0 { self.who(seat) } else { self.whom(seat) };
                    format!("{} owe", words::list(losers.iter().enumerate().map(name)))
                }
            };
            format!("{debtors} {} the wager: {wager}", self.whom(winner))
        });
        std::iter::once(headline).chain(debt).collect()
    }

    /// Draws the end of the game, and returns the rows left below it.
    pub fn draw_ending(&self, canvas: &mut Canvas, area: Rect) -> Rect {
        let (look, Some(finish)) = (canvas.look, &self.finish) else { return area };
        let won = finish.winner.is_some_and(|winner| self.is_you(winner));
        let (banner, style) =
            if won { ("YOU WIN!", look.gold()) } else { ("GAME OVER", Style::new()) };
        canvas.lines(area, beside([big(look, banner, style)]));
        let result = wrap_all(self.result(), area.width - 2);
        let (told, placings) = (result.len() as u16, self.placings(look, finish));
        for (index, line) in (0..).zip(result) {
            let style = if index == 0 { Style::new().bold() } else { look.gold().not_bold() };
            canvas.centre(row(area, 4 + index), line.style(style));
        }
        let height = placings.len() as u16 + 2;
        let width = placings.iter().map(Line::width).max().unwrap_or_default() as u16 + 3;
        let top = 4 + told + u16::from(told + height < 12);
        let panel = middle(rows(area, top, height), width.max(44), height);
        let inner = canvas.panel(panel, Span::styled("Placings", Style::new().bold()), false);
        canvas.lines(inner, placings);
        rows(area, top + height, area.height)
    }

    fn placings(&self, look: Look, finish: &Finish) -> Vec<Line<'static>> {
        let still_in =
            (0..self.names.len()).filter(|seat| finish.out.iter().all(|(s, _)| s != seat));
        let order = still_in.map(|seat| (seat, None));
        let order = order.chain(finish.out.iter().rev().map(|&(seat, why)| (seat, Some(why))));
        let widest =
            self.names.iter().map(|name| Span::raw(name).width()).max().unwrap_or_default();
        let line = |((seat, why), place): ((Seat, Option<Out>), &'static str)| {
            let won = finish.winner == Some(seat);
            let place = match why {
                _ if won => Span::styled(format!(" ★ {place}  "), look.gold()),
                Some(_) => Span::raw(format!("   {place}  ")),
                None => Span::raw("        "),
            };
            let name =
                Span::styled(cell(&self.names[seat], widest.min(16)) + "  ", look.seat(seat));
            let mut line = Line::from(vec![place, name]);
            if self.terms().drinking {
                let drinks = words::count(self.game.losses()[seat], "drink", "drinks");
                line.push_span(format!("{drinks:<10}"));
            }
            match (self.game.score(), why) {
                (Some(score), None | Some(Out::Dice)) => {
                    line.push_span(format!("won {}", words::count(score[seat], "hand", "hands")))
                }
                (_, Some(why)) => line.push_span(Span::styled(why.to_string(), look.faint())),
                (_, None) => {
                    let held = self.game.dice()[seat];
                    line.push_span(format!("{} left ", words::count(held, "die", "dice")));
                    line.spans.extend((0..held).flat_map(|_| Die::Hidden(seat).small(look)));
                }
            }
            clip(line, 76)
        };
        order.zip(PLACES).map(line).collect()
    }
}
