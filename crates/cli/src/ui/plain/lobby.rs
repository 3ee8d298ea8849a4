//! The lobby in sentences.

use liars_dice_protocol::{Member, Room, seat_names};
use liars_dice_rules::Seat;

use super::{Links, link};
use crate::{Acquaintance, Key, Reach, Role};

pub(super) struct Lobby {
    /// What to say with the first invite.
    greeting: Option<Greeting>,
    reach: Reach,
    /// Against bots alone there is nobody to invite or wait for.
    quiet: bool,
    room: Option<Room>,
    pub known: Vec<(Key, Acquaintance)>,
}

#[derive(Clone, Copy)]
enum Greeting {
    Opened,
    Moved,
    Resumed,
    Joining,
    Watching,
}

impl Lobby {
    pub fn new(role: &Role, reach: Reach) -> Self {
        let greeting = match role {
            _ if role.is_against_bots() => None,
            Role::Open { .. } => Some(Greeting::Opened),
            Role::Resume { .. } => Some(Greeting::Resumed),
            Role::Join { .. } => Some(Greeting::Joining),
            Role::Watch { .. } => Some(Greeting::Watching),
        };
        Self { greeting, reach, quiet: role.is_against_bots(), room: None, known: Vec::new() }
    }

    pub fn invite(&mut self, code: &str, command: &str, said: &mut Vec<String>) {
        let Some(greeting) = self.greeting.take() else { return };
        said.push(match greeting {
            Greeting::Opened => format!("Your table is open. Send your friends this command:\n\n  {command}\n\nOr read them the code: {code}"),
            Greeting::Moved => format!("Your table has a new address. This command finds it sooner:\n\n  {command}\n"),
            Greeting::Resumed => format!("Any turn clock ran on while you were away. If the others cannot find you, send them this command:\n\n  {command}\n"),
            Greeting::Joining => "Looking for the table...".to_owned(),
            Greeting::Watching => "Looking for the table. You will see its game once it has begun.".to_owned(),
        });
        // Only on the internet does a table go on to learn addresses that matter.
        if matches!(greeting, Greeting::Opened) && self.reach == Reach::Internet {
            self.greeting = Some(Greeting::Moved);
        }
    }

    /// Ends the lobby, and says whether it has told the terms.
    pub fn close(&mut self) -> bool {
        self.room.take().is_some_and(|room| room.rematch || !self.quiet)
    }

    pub fn name(&self, place: Seat) -> String {
        self.room.as_ref().and_then(|room| names(room).into_iter().nth(place)).unwrap_or_default()
    }

    /// Says what has changed.
    pub fn show(&mut self, room: &Room, said: &mut Vec<String>) {
        let before = self.room.replace(room.clone());
        if self.quiet {
            return;
        }
        if before.is_none() && !room.rematch {
            said.extend(room.terms.describe());
        }
        let was = |key| before.as_ref()?.members.iter().find(|member| member.key == key);
        if let Some(before) = &before {
            let gone = before.members.iter().zip(names(before));
            let gone =
                gone.filter(|(old, _)| room.members.iter().all(|member| member.key != old.key));
            said.extend(gone.map(|(_, name)| format!("{name} has gone.")));
        }
        for (place, (member, name)) in room.members.iter().zip(names(room)).enumerate() {
            match was(member.key) {
                None if room.me == Some(place) => {
                    said.push(format!("You are seated as {}.", self.introduce(room, member, &name)))
                }
                None => said.push(format!("{} is here.", self.introduce(room, member, &name))),
                Some(old) if member.ready && !old.ready => said.push(format!("{name} is ready.")),
                Some(_) => {}
            }
        }
        if room.undecided && before.is_none() {
            said.push("Type /ready to agree to these terms and sit down, or /leave.".to_owned());
        }
        let here = room.members.len();
        if room.me.is_some() && before.is_none_or(|before| before.members.len() != here) {
            said.extend(match room.seats.map(|seats| seats.saturating_sub(here)) {
                Some(0) => None,
                Some(more) if room.rematch => Some(format!(
                    "Waiting for {more} more; or all type /ready to start without them."
                )),
                Some(more) => Some(format!("Waiting for {more} more.")),
                None => Some(
                    "The game starts when two or more are here and all have typed /ready."
                        .to_owned(),
                ),
            });
        }
    }

    pub fn who(&self, links: &Links, said: &mut Vec<String>) {
        let Some(room) = &self.room else {
            return said.push("The table has not been found yet.".to_owned());
        };
        for (place, (member, name)) in room.members.iter().zip(names(room)).enumerate() {
            let way =
                if room.me == Some(place) { "you".to_owned() } else { link(links, member.key) };
            let ready = if member.ready { "ready" } else { "not ready" };
            said.push(format!("{}: {ready}; {way}.", self.introduce(room, member, &name)));
        }
    }

    fn introduce(&self, room: &Room, member: &Member, name: &str) -> String {
        let owner = member.owner.and_then(|owner| room.members.iter().position(|m| m.key == owner));
        let known = self.known.iter().find(|(key, _)| *key == member.key).map(|(_, known)| known);
        let remark = match (owner, known) {
            (Some(_), _) if member.owner == Some(member.key) => ", a bot".to_owned(),
            (Some(owner), _) => format!(", {}'s bot", self.name(owner)),
            (_, Some(Acquaintance::Friend(old))) if *old != member.name => {
                format!(", a friend you knew as {old}")
            }
            (_, Some(Acquaintance::Friend(_))) => ", a friend".to_owned(),
            (_, Some(Acquaintance::NewKey)) => {
                "; careful: you know this name with another key".to_owned()
            }
            _ => String::new(),
        };
        format!("{name} ({}{remark})", member.key.fingerprint())
    }
}

fn names(room: &Room) -> Vec<String> {
    seat_names(room.members.iter().map(|member| &member.name))
}
