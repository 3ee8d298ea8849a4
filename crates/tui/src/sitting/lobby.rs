//! The lobby: what to send a friend, the terms, and who is here.

use liars_dice_bots::Level;
use liars_dice_protocol::{Key, Member, Room, seat_names};
use liars_dice_rules::Seat;
use ratatui::{
    crossterm::event::KeyCode,
    layout::Rect,
    style::Style,
    text::{Line, Span},
};

use super::{Invitation, Talk};
use crate::{
    Look,
    company::Company,
    keys,
    paint::{Canvas, Hint, cell, head, inset, last_row, row, rows, wrap_all},
    words,
};

pub(super) struct Lobby {
    pub room: Room,
    pub names: Vec<String>,
    /// Whom the opener points at. A key, since places shift as people come and go.
    cursor: Option<Key>,
    /// The place in [`Level::ALL`] of the next bot to add.
    level: usize,
}

impl Lobby {
    pub fn new(room: Room) -> Self {
        let names = seat_names(room.members.iter().map(|member| &member.name));
        Self { room, names, cursor: None, level: 1 }
    }

    pub fn update(&mut self, room: Room, talk: &mut Talk) {
        for (member, name) in self.room.members.iter().zip(&self.names) {
            if room.members.iter().all(|other| other.key != member.key) {
                talk.news(&format!("{name} has gone."), false);
            }
        }
        *self = Self { cursor: self.cursor, level: self.level, ..Self::new(room) };
    }

    pub fn level(&self) -> Level {
        Level::ALL[self.level]
    }

    /// The place of whoever the opener would remove.
    fn pointed(&self) -> Option<Seat> {
        let members = &self.room.members;
        let found = members.iter().position(|member| Some(member.key) == self.cursor);
        (self.room.me == Some(0) && members.len() > 1).then(|| found.unwrap_or(members.len() - 1))
    }

    pub fn selected(&self) -> Option<(Key, String)> {
        self.pointed().map(|place| (self.room.members[place].key, self.names[place].clone()))
    }

    pub fn arrow(&mut self, key: KeyCode) {
        match (key, self.pointed()) {
            (KeyCode::Left | KeyCode::Right, _) => {
                self.level = keys::step(self.level, Level::ALL.len(), key == KeyCode::Right);
            }
            (KeyCode::Up | KeyCode::Down, Some(place)) => {
                let others = &self.room.members[1..];
                self.cursor =
                    Some(others[keys::step(place - 1, others.len(), key == KeyCode::Down)].key);
            }
            _ => {}
        }
    }

    /// The seats to show: those taken, and those that are or could be waited for.
    pub fn places(&self) -> usize {
        let (room, here) = (&self.room, self.room.members.len());
        room.seats.unwrap_or(here + 1).min(room.terms.rules.set.max_seats()).max(here)
    }

    fn is_ready(&self) -> bool {
        self.room.me.is_some_and(|me| self.room.members[me].ready)
    }

    pub fn hints(&self, invites: bool) -> Vec<Hint> {
        let seated = self.room.me.is_some();
        let hints = [
            (self.room.undecided, ("enter", "agree and sit down")),
            (seated && !self.is_ready() && self.room.seats.is_none(), ("enter", "ready")),
            (seated && invites, ("c", "copy invite")),
            (seated, ("b", "add bot")),
            (self.pointed().is_some(), ("↑↓ x", "remove")),
            (seated, ("tab", "chat")),
            (true, ("q", "leave")),
            (true, ("?", "rules")),
        ];
        hints.into_iter().filter(|(applies, _)| *applies).map(|(_, hint)| hint).collect()
    }

    pub fn status(&self) -> String {
        let (room, here) = (&self.room, self.room.members.len());
        let late = self.names.iter().zip(&room.members).filter(|(_, member)| !member.ready);
        match room.seats {
            _ if room.undecided => "Press enter to agree to these terms and sit down.".to_owned(),
            _ if room.me.is_none() => "Asking for a seat…".to_owned(),
            Some(seats) if here >= seats => "Starting…".to_owned(),
            Some(seats) => {
                let missing = words::count((seats - here) as u64, "more player", "more players");
                format!("Waiting for {missing}{}.", if room.rematch { " to press r" } else { "" })
            }
            None if here < 2 => "Send a friend the invite, or press b to add a bot.".to_owned(),
            None if !self.is_ready() => "Press enter when everyone is here.".to_owned(),
            None => match words::list(late.map(|(name, _)| name.clone())) {
                names if names.is_empty() => "Starting…".to_owned(),
                names => format!("Waiting for {names} to be ready."),
            },
        }
    }

    /// Draws the panels, and returns the rows left below them.
    pub fn draw(
        &self,
        canvas: &mut Canvas,
        mut area: Rect,
        invitation: Option<&Invitation>,
        company: &Company,
    ) -> Rect {
        let (look, room) = (canvas.look, &self.room);
        let title = |text: String| Span::styled(text, Style::new().bold());
        let invitation = invitation.filter(|_| room.me.is_some() && !room.rematch);
        let (width, spare) = (area.width - 4, usize::from(area.height) - 2);
        let mut take = |height: usize| {
            let taken = rows(area, 0, height as u16);
            area = rows(area, taken.height, area.height);
            taken
        };
        let places = self.places();
        let mut spare = spare.saturating_sub(places + 2);
        if let Some(invitation) = invitation {
            draw_invitation(canvas, take(5), invitation);
            spare = spare.saturating_sub(5);
        }

        let terms = wrap_all(room.terms.describe(), width);
        let panel = take(spare.min(terms.len() + 2));
        let inner = canvas.panel(panel, title("Terms".into()), room.undecided);
        if terms.len() > inner.height.into() {
            canvas.tag(last_row(panel), Span::styled("? shows the rest", look.gold()));
        }
        canvas.lines(inset(inner, 1, 0), terms);

        let panel = take(places + 2);
        let of = room.seats.map(|seats| format!(" of {seats}")).unwrap_or_default();
        let inner =
            canvas.panel(panel, title(format!("Players: {}{of}", room.members.len())), false);
        for (place, line) in inner.rows().enumerate() {
            match room.members.get(place) {
                Some(member) => canvas.line(line, self.member(look, place, member, company)),
                None => canvas.line(line, Span::styled("  ○ empty seat", look.faint())),
            }
        }
        if room.me.is_some() && room.members.len() < places {
            let level = Span::styled(format!("‹ {} ›", words::level(self.level())), look.gold());
            canvas.tag(last_row(panel), vec![Span::styled("b adds ", look.faint()), level]);
        }
        area
    }

    fn member(&self, look: Look, place: Seat, member: &Member, company: &Company) -> Line<'static> {
        let (room, mine) = (&self.room, self.room.me == Some(place));
        let owner = member.owner.and_then(|key| room.members.iter().position(|m| m.key == key));
        let mark = company.mark_of(look, member.key, &member.name);
        let note = match owner {
            _ if mine => Span::styled("you", look.faint()),
            Some(owner) if owner == place => Span::styled("a bot plays for them", look.faint()),
            Some(_) if owner == room.me => Span::styled("your bot", look.faint()),
            Some(owner) => Span::styled(format!("{}'s bot", self.names[owner]), look.faint()),
            None if mark.width() == 0 && place == 0 => {
                Span::styled("opened the table", look.faint())
            }
            None => mark,
        };
        let link = match mine || owner.is_some() && owner == room.me {
            true => Span::default(),
            false => company.link_of(look, member.key, false, false),
        };
        let ready = if member.ready && room.seats.is_none() { "✓ ready" } else { "" };
        Line::from(vec![
            Span::styled(if self.pointed() == Some(place) { "▸ " } else { "  " }, look.gold()),
            Span::styled(cell(&self.names[place], 12) + " ", look.seat(place)),
            Span::styled(member.key.fingerprint() + " ", look.faint()),
            Span::styled(cell(&note.content, 21) + " ", note.style),
            Span::styled(cell(&link.content, 13) + " ", link.style),
            Span::styled(ready, look.good()),
        ])
    }
}

fn draw_invitation(canvas: &mut Canvas, area: Rect, invitation: &Invitation) {
    let look = canvas.look;
    let inner = canvas.box_of(area, "Invite your friends");
    let label = |text| Span::styled(text, look.faint());
    canvas.line(inner, vec![label("Read out  "), Span::styled(&invitation.code, look.gold())]);
    let command = match head(&invitation.command, usize::from(inner.width) - 12) {
        whole if whole == invitation.command => whole.to_owned(),
        start => format!("{start} …"),
    };
    canvas.line(row(inner, 1), vec![label("or send   "), command.into()]);
    let key = |key| Span::styled(key, look.gold());
    let keys = vec![
        label("          "),
        key("c"),
        label(" copies the whole command, "),
        key("i"),
        label(" shows it"),
    ];
    canvas.line(row(inner, 2), keys);
}
