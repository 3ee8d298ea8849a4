//! The pages and questions that lie over the lobby or the table.

use liars_dice_language::{msg, t};
use liars_dice_protocol::Time;
use liars_dice_view::{Offer, QuitChoices, how_to_play, page::label};
use ratatui::{
    layout::Rect,
    style::Style,
    text::{Line, Span},
};

use super::{Overlay, Page, Sitting, key_bar::ARROWS, talk};
use crate::paint::{Canvas, cell, clip, fit, inset, middle, wrap_all};

/// The help page's rows for keys that only the full screen has.
const OWN_KEYS: [(&str, &str); 4] = [
    (ARROWS, msg!("step through the legal bids; or type one: 3x5, 3 5, three fives")),
    ("pg up", msg!("show all that was said")),
    ("ctrl-l", msg!("draw the screen again")),
    ("/", msg!("type a command of plain mode, such as /odds 3x5")),
];

impl Sitting {
    pub(super) fn draw_overlay(&self, canvas: &mut Canvas, area: Rect, now: Time) {
        let (look, table) = (canvas.look, self.visit.table());
        match &self.overlay {
            Some(Overlay::Page(page, pager)) => {
                let (title, lines) = match (page, table.map(|table| self.table_screen(table, now)))
                {
                    (Page::Proof, Some(table)) => (label::proof(), table.proof_page(look)),
                    (Page::Bids, Some(table)) => (t!("This round"), table.bids_page(look)),
                    (Page::Talk, _) => (t!("Table talk"), talk::page(&self.visit, look)),
                    (Page::Standings, _) => (
                        t!("Standings"),
                        self.visit.standings_lines().into_iter().map(Line::from).collect(),
                    ),
                    _ => (t!("How to play"), self.help_page(now)),
                };
                pager.draw(canvas, area, title, lines);
                // The game goes on under the page.
                if table.is_some_and(|table| table.picker().is_some()) {
                    let status = Line::styled(self.visit.status(now).text, look.badge());
                    canvas.right(Rect { y: area.bottom(), ..area }, clip(status, 56));
                }
            }
            Some(Overlay::Review(review)) => review.draw(canvas, area),
            Some(Overlay::Quit(quit)) => {
                let leave = (leave_key(quit), quit.leave);
                let mut answers = match (quit.step_away, quit.warning) {
                    (Some(away), Some(_)) => vec![("y", away), leave],
                    (Some(away), None) => vec![leave, ("s", away)],
                    (None, _) => vec![leave],
                };
                answers.push(("esc", quit.stay));
                ask(canvas, area, quit.question, quit.warning, answers);
            }
            Some(Overlay::PutOut)
                if let Some(question) = table.and_then(|table| table.put_out_question()) =>
            {
                ask(
                    canvas,
                    area,
                    &question,
                    None,
                    vec![("y", t!("Vote to play on without them")), ("esc", t!("Not yet"))],
                );
            }
            Some(Overlay::Approve(asked)) => {
                let answers = vec![("y", t!("Yes")), ("n", t!("No")), ("esc", t!("Not now"))];
                ask(canvas, area, &fit(&asked.question, 54), Some(&asked.warning), answers);
            }
            Some(Overlay::Remove(_, name)) => {
                let answers = vec![
                    ("y", t!("Remove them, with any bots of theirs")),
                    ("esc", t!("Let them stay")),
                ];
                ask(canvas, area, &t!("Remove {name}?", name = fit(name, 32)), None, answers);
            }
            _ => {}
        }
    }

    fn help_page(&self, now: Time) -> Vec<Line<'static>> {
        let (look, table) = (self.look, self.visit.table());
        let Some(terms) = self.visit.terms() else {
            return vec![t!("There is no table yet.").into()];
        };
        let heading = |text| [Line::default(), Line::styled(text, Style::new().bold())];
        let mut lines: Vec<Line> = how_to_play(terms.rules).into_iter().map(Line::from).collect();
        if table.is_some() {
            let [arrows, rest @ ..] =
                OWN_KEYS.map(|(key, what)| (key, liars_dice_language::text(what)));
            let offers = Offer::AT_THE_TABLE.map(|offer| (offer.key(), offer.help()));
            lines.extend(heading(t!("Keys")));
            lines.extend([arrows].into_iter().chain(offers).chain(rest).map(|(key, what)| {
                Line::from(vec![Span::styled(cell(key, 7), look.gold()), what.into()])
            }));
        }
        lines.extend(heading(t!("Terms")));
        lines.extend(terms.describe().into_iter().map(Line::from));
        if table.is_none() {
            lines.extend(heading(t!("Lobby")));
            let all = self.visit.lobby_summary().into_iter().chain(self.visit.who());
            lines.extend(all.map(Line::from));
        }
        if let Some(table) = table {
            lines.extend(heading(t!("Players")));
            lines.extend(self.table_screen(table, now).players_page(look));
            lines.extend(self.visit.audience().map(Line::from));
        }
        lines
    }
}

/// The key that gives up the seat. Where that is a mistake, it is not the usual key for yes.
pub(super) fn leave_key(quit: &QuitChoices) -> &'static str {
    if quit.warning.is_some() { "!" } else { "y" }
}

fn ask(
    canvas: &mut Canvas,
    area: Rect,
    question: &str,
    warning: Option<&str>,
    answers: Vec<(&str, &str)>,
) {
    let look = canvas.look;
    let line =
        |(key, what)| Line::from(vec![Span::styled(cell(key, 5), look.gold()), Span::raw(what)]);
    let warning =
        warning.into_iter().flat_map(|text| [Line::styled(text, look.bad()), Line::default()]);
    let lines = wrap_all(warning.chain(answers.into_iter().map(line)), 52);
    let area = middle(area, 58, lines.len() as u16 + 4);
    canvas.clear(area);
    let inner = canvas.panel(area, Span::styled(question, look.gold()), true);
    canvas.lines(inset(inner, 2, 1), lines);
}
