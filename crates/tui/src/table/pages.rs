//! The table at length: every bid of the round, who is playing, and what was checked.

use liars_dice_rules::{
    Move, Seat,
    words::{spaced, written},
};
use liars_dice_view::{BidView, PlayerView, ProofRow, TableView, fair_play};
use ratatui::text::{Line, Span};

use super::TableScreen;
use crate::{Look, paint::cell};

impl TableScreen<'_> {
    pub fn bids_page(&self, look: Look) -> Vec<Line<'static>> {
        let line = |BidView { seat, name, mv, truth, .. }| {
            let said = match mv.is_challenge() {
                true => self.chip(look, mv),
                false => vec![
                    format!(
                        "{:<6} ",
                        if let Move::Bid(bid) = mv {
                            format!("{}×{}", bid.quantity, bid.face)
                        } else {
                            written(mv)
                        }
                    )
                    .into(),
                ],
            };
            [vec![self.column(look, seat, &name)], said, vec![look.span(&truth)]].concat().into()
        };
        match self.table.bids(self.now) {
            none if none.is_empty() => vec![Line::styled(TableView::no_bids(), look.faint())],
            bids => bids.into_iter().map(line).collect(),
        }
    }

    pub fn players_page(&self, look: Look) -> Vec<Line<'static>> {
        let line = |PlayerView { seat, name, fingerprint, link, mark, .. }| {
            let (name, print) =
                (self.column(look, seat, &name), Span::styled(fingerprint + "  ", look.faint()));
            vec![name, print, look.span(&link), "  ".into(), look.span(&mark)].into()
        };
        self.table.players(self.contacts).into_iter().map(line).collect()
    }

    pub fn proof_page(&self, look: Look) -> Vec<Line<'static>> {
        let step = |(picture, (title, text)): (&'static str, (&'static str, &'static str))| {
            let head = vec![Span::styled(picture, look.good()), Span::styled(title, look.gold())];
            [head.into(), text.into(), Line::default()]
        };
        let pictures = ["[?][?][?]  ", "[?]→[?]←[?]  ", "[3][5][1] ✓  "];
        let mut lines: Vec<Line> = pictures.into_iter().zip(fair_play()).flat_map(step).collect();
        let Some(proof) = self.table.proof() else { return lines };
        let tick = |check: String| Line::from(vec![Span::styled("✓ ", look.good()), check.into()]);
        let sums = |ProofRow { seat, name, commit, rolled, turned, faces, .. }| {
            let sums = format!("{commit}  {:<10} + {:<10} = ", spaced(rolled), spaced(turned));
            vec![
                self.column(look, seat, &name),
                sums.into(),
                Span::styled(spaced(faces), look.gold()),
            ]
            .into()
        };
        let [commit, rolled, turned, cup] = ProofRow::headings();
        let headings = format!("{:14}{commit:<10}{rolled:<11}{turned:<13}{cup}", "");
        lines.push(proof.introduction.into());
        lines.extend(proof.checks.into_iter().map(tick));
        lines.extend([Line::default(), Line::styled(headings, look.faint())]);
        lines.extend(proof.rows.into_iter().map(sums));
        lines.extend([Line::default(), Line::styled(proof.conclusion, look.faint())]);
        lines
    }

    fn column(&self, look: Look, seat: Seat, name: &str) -> Span<'static> {
        Span::styled(cell(name, 13) + " ", self.style_of(look, seat))
    }
}
