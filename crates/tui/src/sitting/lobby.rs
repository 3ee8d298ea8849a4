//! The lobby: what to send a friend, the terms, and who is here.

use liars_dice_bots::Level;
use liars_dice_language::t;
use liars_dice_protocol::Key;
use liars_dice_view::{LobbyView, MemberView, Offer, Visit, skill};
use ratatui::{
    crossterm::event::KeyCode,
    layout::Rect,
    style::Style,
    text::{Line, Span},
};

use super::invitation;
use crate::{
    Look, keys,
    paint::{Canvas, cell, column_width, face, inset, last_row, rows, wrap_all},
};

/// What the arrow keys have picked in a lobby.
pub(super) struct LobbyCursor {
    /// Whom the organiser points at. It is a key because places shift as people come and go.
    pointed: Option<Key>,
    /// The place in [`Level::ALL`] of the next bot to add.
    level: usize,
}

impl Default for LobbyCursor {
    fn default() -> Self {
        Self { pointed: None, level: 1 }
    }
}

impl LobbyCursor {
    pub fn level(&self) -> Level {
        Level::ALL[self.level]
    }

    /// Whom the organiser would remove.
    pub fn member(&self, visit: &Visit) -> Option<MemberView> {
        let (mut others, at) = self.removable(visit)?;
        Some(others.swap_remove(at))
    }

    /// Everyone whom this player can remove, and the place among them of the one pointed at.
    fn removable(&self, visit: &Visit) -> Option<(Vec<MemberView>, usize)> {
        let lobby = visit.lobby().filter(|_| visit.offers().contains(&Offer::Remove))?;
        let others = lobby.members(visit.contacts()).split_off(1);
        let at = others.iter().position(|member| Some(member.key) == self.pointed);
        let at = at.unwrap_or(others.len() - 1);
        Some((others, at))
    }

    pub fn arrow(&mut self, visit: &Visit, key: KeyCode) {
        match (key, self.removable(visit)) {
            (KeyCode::Left | KeyCode::Right, _) => {
                self.level = keys::step(self.level, Level::ALL.len(), key == KeyCode::Right);
            }
            (KeyCode::Up | KeyCode::Down, Some((others, at))) => {
                self.pointed = Some(others[keys::step(at, others.len(), key == KeyCode::Down)].key);
            }
            _ => {}
        }
    }

    /// Draws the lobby's panels, and returns the rows left below them.
    pub fn draw(
        &self,
        canvas: &mut Canvas,
        mut area: Rect,
        visit: &Visit,
        lobby: &LobbyView,
    ) -> Rect {
        let (look, room, places) = (canvas.look, lobby.room(), lobby.places());
        let title = |text: String| Span::styled(text, Style::new().bold());
        let (width, mut spare) =
            (area.width - 4, usize::from(area.height).saturating_sub(places + 4));
        let mut take = |height: usize| {
            let taken = rows(area, 0, height as u16);
            area = rows(area, taken.height, area.height);
            taken
        };
        if let Some(invitation) =
            visit.invitation().filter(|_| room.me.is_some() && !room.is_rematch())
        {
            let lines = invitation::summary(look, invitation, width);
            let inner = canvas.box_of(take(lines.len() + 2), t!("Invite your friends"));
            spare = spare.saturating_sub(lines.len() + 2);
            canvas.lines(inner, lines);
        }

        let terms = wrap_all(visit.lobby_summary(), width);
        let panel = take(spare.min(terms.len() + 2));
        let inner = canvas.panel(panel, title(t!("Terms").into()), room.undecided);
        canvas.tag(panel, Span::styled(t!("? shows them all"), look.faint()));
        if terms.len() > inner.height.into() {
            canvas.tag(last_row(panel), Span::styled(t!("? shows the rest"), look.gold()));
        } else {
            let offers = visit.offers().into_iter();
            let own = offers.filter(|it| {
                matches!(
                    it,
                    Offer::ChangeTerms
                        | Offer::SaveTable
                        | Offer::Rename
                        | Offer::Watch
                        | Offer::Standings
                )
            });
            let keys: Vec<_> =
                own.map(|offer| format!("{} {}", offer.key(), offer.label())).collect();
            if !keys.is_empty() {
                canvas.tag(last_row(panel), Span::styled(keys.join("  "), look.faint()));
            }
        }
        canvas.lines(inset(inner, 1, 0), terms);

        let panel = take(places + 2);
        let inner = canvas.panel(panel, title(lobby.head_count()), false);
        let pointed = self.member(visit).map(|member| member.key);
        let members = lobby.members(visit.contacts());
        let widths = [
            column_width(members.iter().map(|it| it.note.text.as_str()), 21).min(28),
            column_width(members.iter().map(|it| it.link.text.as_str()), 13),
        ];
        let members = members.iter().map(|member| line(look, member, pointed, widths));
        let empty =
            std::iter::repeat(Line::styled(format!("  ○ {}", t!("empty seat")), look.faint()));
        canvas.lines(inner, members.chain(empty));
        if visit.offers().contains(&Offer::AddBot) {
            let level = Span::styled(format!("‹ {} ›", skill(self.level())), look.gold());
            canvas.tag(
                last_row(panel),
                vec![Span::styled(format!("{} ", t!("b adds")), look.faint()), level],
            );
        }
        area
    }
}

fn line(
    look: Look,
    member: &MemberView,
    pointed: Option<Key>,
    [note, link]: [usize; 2],
) -> Line<'static> {
    Line::from(vec![
        Span::styled(if pointed == Some(member.key) { "▸ " } else { "  " }, look.gold()),
        face(look, member.avatar),
        Span::styled(format!(" {} ", cell(&member.name, 20)), look.player(member.avatar.colour)),
        Span::styled(cell(&member.note.text, note) + " ", look.mood(member.note.mood)),
        Span::styled(cell(&member.link.text, link) + " ", look.mood(member.link.mood)),
        look.span(&member.ready),
    ])
}
