//! The lobby: who is here, and what it is waiting for.

use liars_dice_language::{t, tn};
use liars_dice_protocol::{Key, Member, Room, seat_names};
use liars_dice_rules::{Seat, words};

use crate::{Avatar, Contacts, Controls, Mood, Offer, Phrase, evening};

/// A lobby as one visitor sees it.
pub struct LobbyView {
    room: Room,
    pub(crate) names: Vec<String>,
    controls: Controls,
}

/// Someone in a lobby.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MemberView {
    /// Their key.
    pub key: Key,
    /// Their name, numbered if an earlier member has the same.
    pub name: String,
    /// Who they are to this visitor: "you", "Ann's bot", a friend.
    pub note: Phrase,
    /// Their looks.
    pub avatar: Avatar,
    /// That they cannot be reached, if that is so.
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
        if self.room.is_rematch() { t!("Rematch") } else { t!("Lobby") }
    }

    /// "Players: 2 of 3".
    pub fn head_count(&self) -> String {
        let here = self.room.members.len();
        let count = self
            .room
            .seats
            .map_or(here.to_string(), |seats| t!("{part} of {whole}", part = here, whole = seats));
        match self.room.witness {
            Some(_) => t!("Players: {count}, and a witness", count),
            None => t!("Players: {count}", count),
        }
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
    pub fn members(&self, contacts: &Contacts) -> Vec<MemberView> {
        let players = Seat::all(self.room.members.len()).map(|place| self.member(place, contacts));
        players.chain(self.witness(contacts)).collect()
    }

    pub(crate) fn witness(&self, contacts: &Contacts) -> Option<MemberView> {
        let (key, name) = (self.room.witness.as_ref()?.key, self.names.last()?.clone());
        let (note, link) = match self.room.witnessing {
            true => (t!("you, the witness"), Phrase::default()),
            false => (t!("the witness"), contacts.loss_of(key).unwrap_or_default()),
        };
        let (avatar, note) = (Avatar::of(key), Mood::Quiet.say(note));
        Some(MemberView { key, name, avatar, note, link, ready: Phrase::default() })
    }

    fn member(&self, place: Seat, contacts: &Contacts) -> MemberView {
        let (room, member, mine) =
            (&self.room, &self.room.members[place], self.room.me == Some(place));
        let (owner, mark) = (self.owner_of(place), contacts.mark_of(member.key, &member.name));
        let note = match owner {
            _ if mine => Mood::Quiet.say(t!("a note" | "you")),
            Some(owner) if owner == place => Mood::Quiet.say(t!("a bot plays for them")),
            Some(_) if owner == room.me => Mood::Quiet.say(t!("your bot")),
            Some(owner) => Mood::Quiet.say(t!("{name}'s bot", name = self.names[owner])),
            None if mark.is_empty() && place == Seat(0) && room.handovers > 0 => {
                Mood::Quiet.say(t!("took the table over"))
            }
            None if mark.is_empty() && place == Seat(0) => Mood::Quiet.say(t!("opened the table")),
            None => mark,
        };
        let link = match mine || owner.is_some() && owner == room.me {
            true => Phrase::default(),
            false => contacts.loss_of(member.key).unwrap_or_default(),
        };
        let matters = room.seats.is_none() || room.is_rematch() || room.earlier_terms.is_some();
        let ready = Mood::Good.say(if member.ready && matters { t!("✓ ready") } else { "" });
        let (key, name) = (member.key, self.names[place].clone());
        MemberView { key, name, avatar: Avatar::of(key), note, link, ready }
    }

    /// The place of whoever runs the bot at `place`.
    pub(crate) fn owner_of(&self, place: Seat) -> Option<Seat> {
        self.place_of(self.room.members[place].owner?)
    }

    pub(crate) fn place_of(&self, key: Key) -> Option<Seat> {
        self.room.members.iter().position(|member| member.key == key).map(Seat)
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
                .then(|| t!("{was} is now called {name}.", was, name = next.names[place]))
        };
        self.everyone().zip(&self.names).filter_map(renaming).collect()
    }

    /// The members who are no longer in `next`, with their names. A bot that goes with its owner, or
    /// that is on its way to another lobby, is left out.
    pub(crate) fn departures(&self, next: &Self) -> Vec<(Member, String)> {
        let stays = |key| next.everyone().any(|member| member.key == key);
        let is_same_lobby = self.room.members[0].key == next.room.members[0].key;
        let is_news = |it: &Member| {
            it.owner.is_none_or(|owner| owner == it.key || is_same_lobby && stays(owner))
        };
        let mine = self.room.me.map(|me| self.room.members[me].key);
        let mine =
            mine.or(self.room.witness.as_ref().filter(|_| self.room.witnessing).map(|it| it.key));
        let members = self.everyone().zip(&self.names).filter(|(it, _)| Some(it.key) != mine);
        let gone = members.filter(|(member, _)| !stays(member.key) && is_news(member));
        gone.map(|(member, name)| (member.clone(), name.clone())).collect()
    }

    /// Who organises `next`, if they have taken over from this lobby's organiser.
    pub(crate) fn handover(&self, next: &Self) -> Option<String> {
        (next.room.handovers > self.room.handovers).then(|| match next.room.me {
            Some(Seat(0)) => {
                t!("You are now the organiser. The table's link stays the same.").to_owned()
            }
            _ => t!("{name} is now the organiser.", name = next.names[0]),
        })
    }

    /// Whether no more players fit, however many a rematch waits for.
    fn has_no_room(&self) -> bool {
        let most = self.room.terms.rules.set.max_seats();
        self.room.members.len()
            >= self.room.seats.filter(|_| !self.room.is_rematch()).unwrap_or(most)
    }

    fn is_ready(&self) -> bool {
        self.room.me.is_some_and(|me| self.room.members[me].ready)
    }

    pub(crate) fn offers(&self, invites: bool) -> Vec<Offer> {
        let (room, seated) = (&self.room, self.room.me.is_some());
        let may_accept =
            self.is_asked_about_witness() && !room.undecided && !room.awaits_my_ready();
        let holds_up_nobody = room.me == Some(Seat(0))
            && room.seats.is_none()
            && room.members[0].ready
            && room.members[0].owner.is_none();
        let offers = [
            (room.undecided, Offer::SitDown),
            (!room.undecided && room.awaits_my_ready(), Offer::Ready),
            (holds_up_nobody, Offer::NotReady),
            (may_accept, Offer::AcceptWitness),
            (self.wants_witness() && room.me != Some(Seat(0)) && !room.watching, Offer::Witness),
            (room.may_change_place && (room.watching || room.witnessing), Offer::TakeSeat),
            (
                room.may_change_place
                    && !room.watching
                    && !room.witnessing
                    && self.names.len() > usize::from(seated),
                Offer::Watch,
            ),
            (seated && invites, Offer::CopyInvite),
            (seated && invites, Offer::InvitePhones),
            (seated && !self.is_full() && room.terms.club.is_none(), Offer::AddBot),
            (room.me == Some(Seat(0)) && self.names.len() > 1, Offer::Remove),
            (room.me == Some(Seat(0)), Offer::ChangeTerms),
            (room.me == Some(Seat(0)), Offer::SaveTable),
            (seated || room.watching, Offer::Rename),
            (self.is_seated() || room.watching && room.terms.spectator_chat, Offer::Chat),
            (true, Offer::Quit),
            (true, Offer::Help),
        ];
        offers.into_iter().filter_map(|(applies, offer)| applies.then_some(offer)).collect()
    }

    fn is_asked_about_witness(&self) -> bool {
        self.room.me.is_some_and(|me| self.room.yet_to_accept.contains(me))
    }

    /// What the lobby is waiting for, and what to do about it.
    pub fn status(&self) -> String {
        let (room, waiting) = (&self.room, self.waiting());
        let Some(witness) = self.names.get(room.members.len()).filter(|_| !room.organiser_silent)
        else {
            return waiting;
        };
        let others = room.yet_to_accept.iter().map(|place| &self.names[place]);
        match self.is_asked_about_witness() {
            asked if room.undecided || asked && room.awaits_my_ready() => {
                format!("{waiting} {}", t!("That accepts {witness} as the witness.", witness))
            }
            true => {
                let how = self.controls.instruct(Offer::AcceptWitness);
                let choice = match (self.controls, room.me == Some(Seat(0))) {
                    (Controls::Buttons, true) => {
                        t!("Accept this witness, or remove them.").to_owned()
                    }
                    (Controls::Buttons, false) => t!("Accept this witness, or leave.").to_owned(),
                    (_, true) => t!("{Press} to accept this witness, or remove them.", Press = how),
                    (_, false) => t!("{Press} to accept this witness, or leave.", Press = how),
                };
                format!(
                    "{} {choice}",
                    t!("{witness}'s vote and your opponent's could put you out.", witness)
                )
            }
            false if !room.yet_to_accept.is_empty() && !room.awaits_my_ready() => {
                t!(
                    "Waiting for {names} to accept {witness} as the witness.",
                    names = words::list(others),
                    witness
                )
            }
            false => waiting,
        }
    }

    fn waiting(&self) -> String {
        let (room, here, controls) = (&self.room, self.room.members.len(), self.controls);
        let members = self.names.iter().zip(&room.members);
        let late: Vec<_> =
            members.filter(|(_, member)| !member.ready).map(|(name, _)| name).collect();
        let guests = self.names.iter().zip(&room.members).skip(1);
        let unagreed = guests.filter(|(_, member)| !member.ready && room.earlier_terms.is_some());
        let unagreed: Vec<_> = unagreed.map(|(name, _)| name).collect();
        let awaited = words::list(room.missing.iter().map(evening::name_of));
        match room.seats {
            _ if room.organiser_silent && room.may_change_place && !room.watching => {
                t!("The organiser has gone quiet. If they are not back soon, a guest takes over.")
                    .to_owned()
            }
            _ if room.organiser_silent => {
                t!("The organiser has gone quiet. Waiting for them to come back.").to_owned()
            }
            _ if room.watching => t!("You are watching. Waiting for the game to begin.").to_owned(),
            _ if room.undecided && room.earlier_terms.is_some() => {
                t!(
                    "{Press} if you agree to the new terms.",
                    Press = controls.instruct(Offer::SitDown)
                )
            }
            _ if room.undecided && self.is_full() && self.wants_witness() => t!(
                "The seats are taken, but the table needs a witness: {press}.",
                press = controls.how_to(Offer::Witness)
            ),
            _ if room.undecided && controls == Controls::Buttons => {
                t!("Sitting down means that you agree to these terms.").to_owned()
            }
            _ if room.undecided => {
                t!(
                    "{Press} to agree to these terms and sit down.",
                    Press = controls.instruct(Offer::SitDown)
                )
            }
            _ if room.witnessing => t!("You are the witness. Waiting for the players.").to_owned(),
            _ if room.me.is_none() && self.has_no_room() => {
                t!("The table is full. Stay to watch, and you will have the first seat that \
                     comes free.")
                .to_owned()
            }
            _ if room.me.is_none() => t!("Asking for a seat…").to_owned(),
            Some(seats) if here >= seats && !unagreed.is_empty() => {
                t!("Waiting for {names} to agree to the new terms.", names = words::list(unagreed))
            }
            seats
                if self.wants_witness()
                    && seats.map_or(late.is_empty() && here > 1, |n| here >= n) =>
            {
                match controls {
                    Controls::Buttons => t!("Waiting for a witness. Send another friend the link."),
                    _ => t!("Waiting for a witness: a friend runs `liars-dice witness INVITE`."),
                }
                .to_owned()
            }
            Some(seats) if here >= seats => t!("Starting…").to_owned(),
            Some(seats) => {
                let missing = match room.is_rematch() && !room.missing.is_empty() {
                    true => awaited,
                    false => tn!(seats - here, "{n} more player", "{n} more players"),
                };
                let ready = controls.how_to(Offer::Ready);
                match here {
                    _ if !room.is_rematch() => t!("Waiting for {missing}.", missing),
                    1 => t!(
                        "Waiting for {missing}. Once two are seated, they can start without the \
                         rest.",
                        missing
                    ),
                    _ => t!(
                        "Waiting for {missing}; or all {ready} to start without them.",
                        missing,
                        ready
                    ),
                }
            }
            None if !room.missing.is_empty() && !self.is_ready() => {
                t!(
                    "Waiting for {awaited} to sit down; or {press} to start without them.",
                    awaited,
                    press = controls.how_to(Offer::Ready)
                )
            }
            None if !room.missing.is_empty() && late.is_empty() => {
                t!("Waiting for {awaited} to sit down.", awaited)
            }
            None if here < 2 && room.terms.club.is_some() => {
                t!("Send your friends the invite.").to_owned()
            }
            None if here < 2 => {
                t!(
                    "Send a friend the invite, or {press} to add a bot.",
                    press = controls.how_to(Offer::AddBot)
                )
            }
            None if !self.is_ready() => {
                t!("{Press} when everyone is here.", Press = controls.instruct(Offer::Ready))
            }
            None if late.is_empty() => t!("Starting…").to_owned(),
            None => t!("Waiting for {names} to be ready.", names = words::list(late)),
        }
    }
}
