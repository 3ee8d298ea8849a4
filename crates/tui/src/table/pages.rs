//! The table at length: every bid of the round, who is playing, and what was checked.

use liars_dice_protocol::{Body, Player, Time, dice, round::Showdown};
use liars_dice_rules::{Move, Seat};
use ratatui::text::{Line, Span};

use super::Table;
use crate::{Look, company::Company, paint::cell};

impl Table {
    pub fn bids_page(&self, look: Look, now: Time) -> Vec<Line<'static>> {
        let moves = self.shown().map_or(&[][..], |round| &round.moves);
        if moves.is_empty() {
            return vec![Line::styled("No bids yet.", look.faint())];
        }
        let open = self.show.as_ref().filter(|show| show.is_decided(now));
        let line = |&(seat, mv): &(Seat, Move)| {
            let said = match mv {
                Move::Bid(_) | Move::Call(_) => {
                    format!("{:<6} ", mv.to_string().replace('x', "×")).into()
                }
                _ => Span::styled(format!("{mv}!").to_uppercase(), look.bad()),
            };
            let truth = match open.filter(|_| !mv.is_challenge()) {
                Some(show) if show.round.bidding.holds(&show.cups, seat, mv) => {
                    Span::styled("true", look.good())
                }
                Some(_) => Span::styled("bluff", look.bad()),
                None => Span::default(),
            };
            Line::from(vec![self.column(look, seat), said, truth])
        };
        moves.iter().map(line).collect()
    }

    pub fn players_page(&self, look: Look, company: &Company) -> Vec<Line<'static>> {
        let line = |(seat, player): (Seat, &Player)| {
            let print = Span::styled(format!("{}  ", player.key.fingerprint()), look.faint());
            let link = company.link_of(look, player.key, self.is_bot(seat), false);
            let link = if self.me == Some(seat) { "you".into() } else { link };
            vec![
                self.column(look, seat),
                print,
                link,
                "  ".into(),
                company.mark_of(look, player.key, &player.name),
            ]
            .into()
        };
        self.genesis.players.iter().enumerate().map(line).collect()
    }

    pub fn proof_page(&self, look: Look) -> Vec<Line<'static>> {
        let Some((round, showdown, _)) = &self.proof else { return Vec::new() };
        let tick = |text: String| Line::from(vec![Span::styled("✓ ", look.good()), text.into()]);
        let mut lines = vec![
            format!("Your own copy of the game checked round {round}:").into(),
            tick(format!(
                "All {} messages bear their player's signature.",
                showdown.messages.len()
            )),
            tick("Every roll was sealed before the cut, and opened to match its seal.".into()),
            tick(format!(
                "The cut, {:.8}, mixes a secret from each player, and turns every die.",
                showdown.beacon
            )),
            tick("Every bid was legal and in turn, and the table agreed on the result.".into()),
            Line::default(),
            Line::styled(format!("{:14}seal      rolled     + turned by  = cup", ""), look.faint()),
        ];
        lines
            .extend((0..self.names.len()).filter_map(|seat| self.arithmetic(look, showdown, seat)));
        let moral = "Past 6, a die wraps round to 1. If your own secret was random, nobody could \
                     choose a face. No check can show that players kept their cups to themselves.";
        lines.extend([Line::default(), Line::styled(moral, look.faint())]);
        lines
    }

    /// From one seat's sealed rolls to its faces.
    fn arithmetic(&self, look: Look, showdown: &Showdown, seat: Seat) -> Option<Line<'static>> {
        let bodies = || showdown.messages.iter().filter(|m| m.seat == seat).map(|m| &m.body);
        let seal = bodies().find_map(|body| match body {
            Body::Commit { rolls, .. } => Some(rolls),
            _ => None,
        })?;
        let rolls = bodies().find_map(|body| match body {
            Body::Reveal { rolls, .. } => Some(rolls),
            _ => None,
        })?;
        let turn = |index| dice::offset(showdown.beacon, self.genesis.players[seat].key, index);
        let held = showdown.opening.dice()[seat];
        let dice = || (0..held).zip(rolls).map(|(index, roll)| (roll % 6, turn(index)));
        let rolled: String = dice().map(|(roll, _)| format!("{} ", roll + 1)).collect();
        let turned: String = dice().map(|(_, turn)| format!("{turn} ")).collect();
        let sums = format!("{seal:.8}  {rolled:<10} + {turned:<10} =");
        let faces: String =
            dice().map(|(roll, turn)| format!(" {}", (roll + turn) % 6 + 1)).collect();
        Some(vec![self.column(look, seat), sums.into(), Span::styled(faces, look.gold())].into())
    }

    fn column(&self, look: Look, seat: Seat) -> Span<'static> {
        Span::styled(cell(&self.names[seat], 13) + " ", look.seat(seat))
    }
}
