//! The lobby: who is here, and what it is waiting for.

use liars_dice_protocol::{Key, Member, Room, seat_names};
use liars_dice_rules::{Seat, words};

use crate::{Company, Controls, Mood, Offer, Phrase, evening};

/// A lobby as one visitor sees it.
pub struct LobbyView {
    room: Room,
    pub(crate) names: Vec<String>,
    controls: Controls,
}

/// Someone in a lobby.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MemberView {
    /// Their key.
    pub key: Key,
    /// Their name, numbered if an earlier member has the same.
    pub name: String,
    /// Who they are to this visitor: "you", "Ann's bot", a friend.
    pub note: Phrase,
    /// How they are reached.
    pub link: Phrase,
    /// Whether they are ready, where the table waits for that.
    pub ready: Phrase,
}

impl LobbyView {
    pub(crate) fn new(room: Room, controls: Controls) -> Self {
        let names = seat_names(room.members.iter().chain(&room.witness).map(|member| &member.name));
        Self { room, names, controls }
    }

    /// The lobby as the protocol has it.
    pub fn room(&self) -> &Room {
        &self.room
    }

    /// "Lobby", or "Rematch".
    pub fn title(&self) -> &'static str {
        if self.room.rematch { "Rematch" } else { "Lobby" }
    }

    /// "Players: 2 of 3".
    pub fn head_count(&self) -> String {
        let of = self.room.seats.map(|seats| format!(" of {seats}")).unwrap_or_default();
        let witness = if self.room.witness.is_some() { ", and a witness" } else { "" };
        format!("Players: {}{of}{witness}", self.room.members.len())
    }

    /// The seats to show: those taken, and those that are or could be waited for. The place that
    /// is kept for a witness counts as one.
    pub fn places(&self) -> usize {
        self.seats() + usize::from(self.room.terms.witness_seat)
    }

    fn seats(&self) -> usize {
        let (room, here) = (&self.room, self.room.members.len());
        room.seats.unwrap_or(here + 1).min(room.terms.rules.set.max_seats()).max(here)
    }

    /// Whether every seat is taken.
    pub fn is_full(&self) -> bool {
        self.room.members.len() >= self.seats()
    }

    /// The players, and then the witness.
    pub(crate) fn everyone(&self) -> impl Iterator<Item = &Member> {
        self.room.members.iter().chain(&self.room.witness)
    }

    /// Whether the visitor has a seat, or the place of the witness.
    pub(crate) fn is_seated(&self) -> bool {
        self.room.me.is_some() || self.room.witnessing
    }

    fn wants_witness(&self) -> bool {
        self.room.terms.witness_seat && self.room.witness.is_none()
    }

    /// Everyone here, in seat order. A witness comes last.
    pub fn members(&self, company: &Company) -> Vec<MemberView> {
        let players = (0..self.room.members.len()).map(|place| self.member(place, company));
        players.chain(self.witness(company)).collect()
    }

    pub(crate) fn witness(&self, company: &Company) -> Option<MemberView> {
        let (key, name) = (self.room.witness.as_ref()?.key, self.names.last()?.clone());
        let (note, link) = match self.room.witnessing {
            true => ("you, the witness", Phrase::default()),
            false => ("the witness", company.link_of(key, false, false)),
        };
        Some(MemberView { key, name, note: Mood::Quiet.say(note), link, ready: Phrase::default() })
    }

    fn member(&self, place: Seat, company: &Company) -> MemberView {
        let (room, member, mine) =
            (&self.room, &self.room.members[place], self.room.me == Some(place));
        let (owner, mark) = (self.owner_of(place), company.mark_of(member.key, &member.name));
        let note = match owner {
            _ if mine => Mood::Quiet.say("you"),
            Some(owner) if owner == place => Mood::Quiet.say("a bot plays for them"),
            Some(_) if owner == room.me => Mood::Quiet.say("your bot"),
            Some(owner) => Mood::Quiet.say(format!("{}'s bot", self.names[owner])),
            None if mark.is_empty() && place == 0 => Mood::Quiet.say("opened the table"),
            None => mark,
        };
        let link = match mine || owner.is_some() && owner == room.me {
            true => Phrase::default(),
            false => company.link_of(member.key, false, false),
        };
        let matters = room.seats.is_none() || room.rematch || room.earlier_terms.is_some();
        let ready = Mood::Good.say(if member.ready && matters { "✓ ready" } else { "" });
        MemberView { key: member.key, name: self.names[place].clone(), note, link, ready }
    }

    /// The place of whoever runs the bot at `place`.
    pub(crate) fn owner_of(&self, place: Seat) -> Option<Seat> {
        self.place_of(self.room.members[place].owner?)
    }

    pub(crate) fn place_of(&self, key: Key) -> Option<Seat> {
        self.room.members.iter().position(|member| member.key == key)
    }

    pub(crate) fn key_of(&self, name: &str) -> Option<Key> {
        let place = self.names.iter().position(|n| n.to_lowercase() == name.to_lowercase())?;
        self.everyone().nth(place).map(|member| member.key)
    }

    /// What has changed in the terms, if anything has.
    pub(crate) fn change_of_terms(&self) -> Option<String> {
        Some(evening::change_of_terms(self.room.earlier_terms.as_ref()?, &self.room.terms))
    }

    /// A sentence for each member who has another name in `next`.
    pub(crate) fn renamings(&self, next: &Self) -> Vec<String> {
        let renaming = |(member, was): (&Member, &String)| {
            let place = next.everyone().position(|now| now.key == member.key)?;
            (next.everyone().nth(place)?.name != member.name)
                .then(|| format!("{was} is now called {}.", next.names[place]))
        };
        self.everyone().zip(&self.names).filter_map(renaming).collect()
    }

    /// A sentence for each member who is no longer in `next`.
    pub(crate) fn departures(&self, next: &Self) -> Vec<String> {
        let members = self.everyone().zip(&self.names);
        let gone = members.filter(|(member, _)| next.everyone().all(|m| m.key != member.key));
        gone.map(|(_, name)| format!("{name} has gone.")).collect()
    }

    fn is_ready(&self) -> bool {
        self.room.me.is_some_and(|me| self.room.members[me].ready)
    }

    pub(crate) fn offers(&self, invites: bool) -> Vec<Offer> {
        let (room, seated) = (&self.room, self.room.me.is_some());
        let starts_when_ready = room.seats.is_none() || room.rematch && room.members.len() > 1;
        let offers = [
            (room.undecided, Offer::SitDown),
            (seated && !room.undecided && !self.is_ready() && starts_when_ready, Offer::Ready),
            (self.wants_witness() && room.me != Some(0), Offer::Witness),
            (seated && invites, Offer::CopyInvite),
            (seated && invites, Offer::InvitePhones),
            (seated && !self.is_full() && room.terms.club.is_none(), Offer::AddBot),
            (room.me == Some(0) && self.names.len() > 1, Offer::Remove),
            (room.me == Some(0), Offer::ChangeTerms),
            (room.me == Some(0), Offer::SaveTable),
            (seated || room.watching, Offer::Rename),
            (self.is_seated() || room.watching && room.terms.spectator_chat, Offer::Chat),
            (true, Offer::Quit),
            (true, Offer::Help),
        ];
        offers.into_iter().filter_map(|(applies, offer)| applies.then_some(offer)).collect()
    }

    /// What the lobby is waiting for, and what to do about it.
    pub fn status(&self) -> String {
        let (room, here, controls) = (&self.room, self.room.members.len(), self.controls);
        let members = self.names.iter().zip(&room.members);
        let late: Vec<_> =
            members.filter(|(_, member)| !member.ready).map(|(name, _)| name).collect();
        let guests = self.names.iter().zip(&room.members).skip(1);
        let unagreed = guests.filter(|(_, member)| !member.ready && room.earlier_terms.is_some());
        let unagreed: Vec<_> = unagreed.map(|(name, _)| name).collect();
        match room.seats {
            _ if room.opener_silent => {
                "The opener has gone quiet. Waiting for them to come back.".to_owned()
            }
            _ if room.watching => "You are watching. Waiting for the game to begin.".to_owned(),
            _ if room.undecided && room.earlier_terms.is_some() => {
                format!("{} if you agree to the new terms.", controls.instruct(Offer::SitDown))
            }
            _ if room.undecided && self.is_full() && self.wants_witness() => format!(
                "The seats are taken, but the table needs a witness: {}.",
                controls.how_to(Offer::Witness)
            ),
            _ if room.undecided && controls == Controls::Buttons => {
                "Sitting down means that you agree to these terms.".to_owned()
            }
            _ if room.undecided => {
                format!(
                    "{} to agree to these terms and sit down.",
                    controls.instruct(Offer::SitDown)
                )
            }
            _ if room.witnessing => "You are the witness. Waiting for the players.".to_owned(),
            _ if room.me.is_none() => "Asking for a seat…".to_owned(),
            Some(seats) if here >= seats && !unagreed.is_empty() => {
                format!("Waiting for {} to agree to the new terms.", words::list(unagreed))
            }
            seats
                if self.wants_witness()
                    && seats.map_or(late.is_empty() && here > 1, |n| here >= n) =>
            {
                match controls {
                    Controls::Buttons => "Waiting for a witness. Send another friend the link.",
                    _ => "Waiting for a witness: a friend runs `liars-dice witness INVITE`.",
                }
                .to_owned()
            }
            Some(seats) if here >= seats => "Starting…".to_owned(),
            Some(seats) => {
                let missing = match room.rematch && !room.missing.is_empty() {
                    true => words::list(&room.missing),
                    false => words::count(seats - here, "more player"),
                };
                let ready = controls.how_to(Offer::Ready);
                match here {
                    _ if !room.rematch => format!("Waiting for {missing}."),
                    1 => format!(
                        "Waiting for {missing}. Once two are seated, they can start without the rest."
                    ),
                    _ => format!("Waiting for {missing}; or all {ready} to start without them."),
                }
            }
            None if here < 2 && room.terms.club.is_some() => {
                "Send your friends the invite.".to_owned()
            }
            None if here < 2 => {
                format!(
                    "Send a friend the invite, or {} to add a bot.",
                    controls.how_to(Offer::AddBot)
                )
            }
            None if !self.is_ready() => {
                format!("{} when everyone is here.", controls.instruct(Offer::Ready))
            }
            None if late.is_empty() => "Starting…".to_owned(),
            None => format!("Waiting for {} to be ready.", words::list(late)),
        }
    }
}
