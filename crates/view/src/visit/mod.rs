//! One visit to a table: looking for it, its lobby, its games and their endings.

mod choices;
mod club;

use std::time::Duration;

use liars_dice_language::t;
use liars_dice_net_status::DirectPath;
use liars_dice_protocol::{
    Event, Intent, Key, NewerTerm, Spectator, Terms, Text, Time, TurnedAway,
};
use liars_dice_rules::{Seat, words};

pub use self::choices::QuitChoices;
use crate::{
    Acquaintance, Action, Avatar, Contacts, Controls, Invitation, Link, LobbyView, Mood, Phrase,
    Picker, Problem, Remark, TableView, club::ClubView, evening, narration::Narration,
    reveal_length, table::Manner, talk::Talk, unusual,
};

/// How a visitor comes to the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrival {
    /// They open it to friends.
    Opening,
    /// They open it for their own bots alone, so there is nobody to invite and no lobby to show.
    AgainstBots,
    /// They sit down at a friend's.
    Joining,
    /// They come to watch.
    Watching,
    /// They return to a saved seat.
    Resuming,
}

impl Arrival {
    /// What to say until there is a lobby or a game to show.
    pub fn waiting(self) -> &'static str {
        match self {
            Self::Opening | Self::AgainstBots => t!("Setting the table…"),
            Self::Joining => t!("Looking for the table…"),
            Self::Watching => t!("Looking for the table, and waiting for its game to begin…"),
            Self::Resuming => t!("Returning to the table…"),
        }
    }
}

/// How far a visit has come.
pub enum Stage {
    /// There is nothing to show yet.
    Outside,
    /// A lobby.
    Lobby(Box<LobbyView>),
    /// A game, or its placings.
    Table(Box<TableView>),
}

/// One visit to a table, as a player or a spectator: everything that may be shown of it.
pub struct Visit {
    arrival: Arrival,
    manner: Manner,
    stage: Stage,
    contacts: Contacts,
    invitation: Option<Invitation>,
    relays: String,
    direct_path: Option<DirectPath>,
    spectators: Vec<Spectator>,
    /// Those who have left the lobby and are still connected, as one is who reloads or only watches.
    unseated: Vec<(Key, String)>,
    club: Option<ClubView>,
    talk: Talk,
    narration: Option<Narration>,
    /// The answer to the last thing that the player did.
    reply: Option<String>,
    /// Whether the bell has rung for the turn in hand.
    rung: bool,
    leaving: bool,
    /// Whether the last thing typed was a `/leave` that drew a warning.
    warned: bool,
    turned_away: Option<TurnedAway>,
    newer_term: Option<NewerTerm>,
    bots_hold: Option<Duration>,
    /// Whether the narration may draw a QR code.
    pictures: bool,
}

impl Visit {
    /// A visit that has heard nothing yet.
    pub fn new(arrival: Arrival, controls: Controls) -> Self {
        Self {
            arrival,
            manner: Manner::new(controls),
            stage: Stage::Outside,
            contacts: Contacts::default(),
            invitation: None,
            relays: String::new(),
            direct_path: None,
            spectators: Vec::new(),
            unseated: Vec::new(),
            club: None,
            talk: Talk::default(),
            narration: None,
            reply: None,
            rung: false,
            leaving: false,
            warned: false,
            turned_away: None,
            newer_term: None,
            bots_hold: None,
            pictures: false,
        }
    }

    /// Has all that happens also told in sentences, for [`take_narration`](Self::take_narration).
    /// With `pictures`, a link comes with its QR code in block characters.
    pub fn narrated(self, pictures: bool) -> Self {
        Self { narration: Some(Narration::default()), pictures, ..self }
    }

    /// Has names cut down with `shorten` wherever they stand in a sentence.
    pub fn with_short_names(mut self, shorten: fn(&str) -> String) -> Self {
        self.manner.shorten = shorten;
        self
    }

    /// Notes whether a bot plays this seat, which is then spoken of by name and never prompted.
    pub fn set_bot_plays(&mut self, bot_plays: bool) {
        self.manner.bot_plays = bot_plays;
    }

    /// Folds in an event from the peer.
    pub fn event(&mut self, event: &Event, now: Time) {
        let (mut news, mut left_behind) = (Vec::new(), None);
        match (event, &mut self.stage) {
            (Event::Lobby(room), _) => {
                let next = LobbyView::new(room.clone(), self.manner.controls);
                let departures = self.lobby().map(|lobby| lobby.departures(&next));
                for (member, name) in departures.unwrap_or_default() {
                    match member.owner.is_some_and(|owner| owner != member.key) {
                        true => news.push(t!("{name} has gone.", name)),
                        false => self.unseated.push((member.key, name)),
                    }
                }
                self.unseated.retain(|(key, _)| next.everyone().all(|member| member.key != *key));
                news.extend(self.take_departures());
                news.extend(self.lobby().and_then(|lobby| lobby.handover(&next)));
                news.extend(self.lobby().iter().flat_map(|lobby| lobby.renamings(&next)));
                let before = self.lobby().map(LobbyView::room);
                if self.arrival != Arrival::AgainstBots {
                    if before.is_none_or(|before| before.score != room.score) {
                        news.extend(evening::score(&room.score, self.manner.shorten));
                    }
                    news.extend(
                        room.gone
                            .iter()
                            .filter(|_| before.is_none())
                            .map(|name| t!("{name} has gone.", name)),
                    );
                }
                let changed = self.terms().filter(|terms| **terms != room.terms);
                news.extend(changed.map(|terms| evening::change_of_terms(terms, &room.terms)));
                left_behind = Some(self.enter(Stage::Lobby(Box::new(next))));
            }
            (Event::Start(start), _) => {
                let (genesis, game, out) =
                    (start.genesis.clone(), start.game.clone(), start.out.clone());
                let mut table = TableView::new(genesis, start.me, game, out, self.manner);
                table.wants_seat = start.may_sit.then_some(start.late);
                news.extend(start.last_reveal.as_ref().map(|last| table.recall_reveal(last, now)));
                left_behind = Some(self.enter(Stage::Table(Box::new(table))));
                self.unseated.clear();
                if start.late {
                    news.push(evening::wish(true).to_owned());
                }
                news.extend(self.audience());
            }
            (Event::Spectators(spectators), _) => {
                let before = self.onlookers();
                self.spectators = spectators.clone();
                news.extend(evening::arrivals(&before, &self.onlookers()));
            }
            (Event::SpectatorChat(who, text), _) => {
                news.push(t!("{name} says: {text}", name = evening::spectator(who), text));
            }
            (Event::TurnedAway(why), _) => self.turned_away = Some(*why),
            (Event::NewerTerm(term), _) => self.newer_term = Some(*term),
            (Event::Rejected(why), _) => self.reply(why),
            (Event::Chat(seat, text), _) => {
                let speaker = (self.avatar_of(*seat), (self.manner.shorten)(self.name_of(*seat)));
                self.talk.push(Some(speaker), &text.to_string(), false);
                self.table_mut().and_then(|table| table.apply(event, now));
            }
            (_, Stage::Table(table)) => {
                if matches!(event, Event::Move(..) | Event::Round { .. } | Event::End(_)) {
                    self.reply = None;
                    self.rung = false;
                }
                if let Event::Reveal(reveal) = event {
                    let cups = reveal.showdown.opening.players();
                    self.bots_hold = Some(reveal_length(table.terms(), cups));
                }
                news.extend(table.apply(event, now));
            }
            _ => {}
        }
        let spoiler = matches!(event, Event::Reveal(_) | Event::Out(..) | Event::SideScore(..));
        news.iter().for_each(|news| self.talk.push(None, news, spoiler));
        self.narrate(|narration, visit| narration.event(visit, event, news, left_behind, now));
    }

    /// A sentence for each who has left the lobby, and is no longer connected either.
    fn take_departures(&mut self) -> Vec<String> {
        let links = &self.contacts.links;
        let has_gone = |key: &Key| links.get(key).is_none_or(|link| *link == Link::Lost);
        let gone = self.unseated.extract_if(.., |(key, _)| has_gone(key));
        gone.map(|(_, name)| t!("{name} has gone.", name)).collect()
    }

    /// Moves to `stage`, and returns the stage before.
    fn enter(&mut self, stage: Stage) -> Stage {
        if self.table().is_some() {
            self.talk.forget_news();
        }
        if self.table().is_some() || matches!(stage, Stage::Table(_)) {
            self.reply = None;
            self.rung = false;
        }
        std::mem::replace(&mut self.stage, stage)
    }

    fn narrate(&mut self, tell: impl FnOnce(&mut Narration, &Self)) {
        if let Some(mut narration) = self.narration.take() {
            tell(&mut narration, self);
            self.narration = Some(narration);
        }
    }

    fn avatar_of(&self, seat: Seat) -> Avatar {
        let member = self.lobby().and_then(|lobby| lobby.everyone().nth(seat.index()));
        let in_lobby = || Avatar::of(member.map(|member| member.key).unwrap_or_default());
        self.table().map_or_else(in_lobby, |table| table.avatar(seat))
    }

    pub(crate) fn name_of(&self, seat: Seat) -> &str {
        let name = match &self.stage {
            Stage::Lobby(lobby) => lobby.names.get(seat.index()),
            Stage::Table(table) => table.names.get(seat.index()),
            Stage::Outside => None,
        };
        name.map_or("?", String::as_str)
    }

    /// Gives the visit something to send to friends: the short `code` in words, the `command` that
    /// joins by the full invite, and the `url` for browsers if there is one.
    pub fn invite(&mut self, code: String, command: String, url: Option<String>) {
        let before = self.invitation.take();
        let reach = before.as_ref().map(|before| before.reach.clone()).unwrap_or_default();
        let invitation = Invitation { code, command, url, reach };
        self.narrate(|narration, visit| narration.invite(visit, before.as_ref(), &invitation));
        self.invitation = Some(invitation).filter(|_| self.arrival != Arrival::AgainstBots);
    }

    /// Notes in a sentence whether friends elsewhere can reach the table yet.
    pub fn reach(&mut self, reachable: bool, words: &str) {
        let phrase = if reachable { Mood::Good } else { Mood::Notable }.say(words::sentence(words));
        if let Some(invitation) = self.invitation.as_mut().filter(|known| known.reach != phrase) {
            invitation.reach = phrase.clone();
            self.narrate(|narration, _| narration.say(phrase.text));
        }
    }

    /// Notes which of the table's Nostr relays carry its messages, and which do not.
    pub fn note_relays(&mut self, answering: &[String], failing: &[String]) {
        let lists =
            [(t!("Relays that answer"), answering), (t!("Relays that do not answer"), failing)];
        let lists = lists.into_iter().filter(|(_, relays)| !relays.is_empty());
        let lines: Vec<_> =
            lists.map(|(title, all)| format!("{title}: {}.", all.join(", "))).collect();
        self.relays = lines.join(" ");
    }

    /// Notes whether a tab is likely to reach other tabs without the relays.
    pub fn note_direct_path(&mut self, path: DirectPath) {
        self.direct_path = Some(path);
    }

    /// Which Nostr relays answer and whether a direct path is likely, in sentences. It is empty at a
    /// table that has no such relays.
    pub fn relays(&self) -> String {
        let path = self.direct_path.map(crate::describe_direct_path).unwrap_or_default();
        format!("{} {path}", self.relays).trim().to_owned()
    }

    /// Notes how a player is reached, and says whether that changes the picture.
    pub fn link(&mut self, key: Key, link: Link) -> bool {
        self.narrate(|narration, visit| narration.link(visit, key, link));
        let has_changed = self.contacts.link(key, link);
        self.take_departures().iter().for_each(|news| self.notice(news));
        has_changed
    }

    /// Notes what earlier games say of a player.
    pub fn recognise(&mut self, key: Key, known: Acquaintance) {
        self.contacts.known.insert(key, known);
    }

    /// Adds a line of news to the table talk.
    pub fn notice(&mut self, text: &str) {
        self.talk.push(None, text, false);
        self.narrate(|narration, _| narration.say(words::sentence(text)));
    }

    /// Answers the last thing that the player did. The answer stays until play moves on.
    pub fn reply(&mut self, text: &str) {
        self.reply = Some(Text::harmless(text));
        self.narrate(|narration, _| narration.say(Text::harmless(text)));
    }

    /// Takes the last answer off the screen.
    pub fn dismiss_reply(&mut self) {
        self.reply = None;
    }

    /// Does what is due. Call it before drawing, until it returns nothing or [`Action::Close`].
    pub fn tick(&mut self, now: Time) -> Option<Action> {
        if self.turned_away.is_some() {
            return Some(Action::Close);
        }
        self.narrate(|narration, visit| narration.tick(visit, now));
        let Stage::Table(table) = &mut self.stage else { return None };
        if self.leaving && table.finish().is_some() {
            return Some(Action::Close);
        }
        table.tick(now);
        if !table.is_revealing() {
            self.talk.release();
            self.narration.iter_mut().for_each(Narration::release);
        }
        if let Some((score, news)) = table.take_side_score() {
            self.notice(&news);
            return Some(Action::Send(Intent::TellSideScore(score)));
        }
        (table.picker().is_some() && !std::mem::replace(&mut self.rung, true))
            .then_some(Action::Bell)
    }

    /// When [`tick`](Self::tick) is next due, or the picture next changes by itself.
    pub fn deadline(&self, now: Time) -> Option<Time> {
        let table = self.table()?;
        let picture = table.deadline(now).filter(|_| self.manner.controls != Controls::Lines);
        picture.into_iter().chain(self.narration.as_ref().and_then(Narration::deadline)).min()
    }

    /// The sentences that have been told since the last call.
    pub fn take_narration(&mut self) -> Vec<String> {
        self.narration.as_mut().map(Narration::take).unwrap_or_default()
    }

    /// How long from now the player's own bots should keep still for a reveal, if that has changed
    /// since the last call.
    pub fn take_bots_hold(&mut self) -> Option<Duration> {
        self.bots_hold.take()
    }

    /// How the visitor came.
    pub fn arrival(&self) -> Arrival {
        self.arrival
    }

    pub(crate) fn controls(&self) -> Controls {
        self.manner.controls
    }

    pub(crate) fn shows_pictures(&self) -> bool {
        self.pictures
    }

    /// What to show. The lobby of a game against one's own bots is not worth showing.
    pub fn stage(&self) -> &Stage {
        match self.stage {
            Stage::Lobby(_) if self.arrival == Arrival::AgainstBots => &Stage::Outside,
            _ => &self.stage,
        }
    }

    /// The lobby that the visitor is in, whether it is shown or not.
    pub fn lobby(&self) -> Option<&LobbyView> {
        match &self.stage {
            Stage::Lobby(lobby) => Some(lobby),
            _ => None,
        }
    }

    /// The game, if one has begun.
    pub fn table(&self) -> Option<&TableView> {
        match &self.stage {
            Stage::Table(table) => Some(table),
            _ => None,
        }
    }

    fn table_mut(&mut self) -> Option<&mut TableView> {
        match &mut self.stage {
            Stage::Table(table) => Some(table),
            _ => None,
        }
    }

    /// The move being chosen, when the player is being asked for one.
    pub fn picker_mut(&mut self) -> Option<&mut Picker> {
        self.table_mut()?.picker_mut()
    }

    /// The terms of the lobby or the game.
    pub fn terms(&self) -> Option<&Terms> {
        self.table().map(TableView::terms).or(self.lobby().map(|lobby| &lobby.room().terms))
    }

    /// Whether the visitor has a seat, as a player or as the appointed witness.
    pub fn is_seated(&self) -> bool {
        self.table().is_some_and(TableView::is_seated)
            || self.lobby().is_some_and(LobbyView::is_seated)
    }

    /// Who else is watching, in a sentence.
    pub fn audience(&self) -> Option<String> {
        evening::audience(&self.onlookers())
    }

    /// In a lobby, those who want a seat are about to take one, and its status names them.
    fn onlookers(&self) -> Vec<Spectator> {
        let looks_on = |it: &&Spectator| !it.wants_seat || self.lobby().is_none();
        self.spectators.iter().filter(looks_on).cloned().collect()
    }

    /// The evening's score as the game in hand began, a sentence a line. It is empty at first.
    pub fn score(&self) -> Vec<String> {
        let table = self.table().filter(|table| !table.is_over());
        table.map(|it| evening::score(&it.genesis.score(), self.manner.shorten)).unwrap_or_default()
    }

    /// What a lobby shows of its terms, a line each: any change in them, its club, what is unusual,
    /// the score, and who is watching.
    pub fn lobby_summary(&self) -> Vec<String> {
        let Some(lobby) = self.lobby() else { return Vec::new() };
        let (change, room) = (lobby.change_of_terms().into_iter(), lobby.room());
        let score = evening::score(&room.score, self.manner.shorten);
        let of_club = room.terms.describe().into_iter().take(room.terms.club.iter().len());
        let mut terms: Vec<_> = of_club.chain(unusual::lines(&room.terms)).collect();
        if let Some(club) = self.club() {
            // The club's own line comes first, and is the one that a short panel must not lose.
            club.progress()
                .or(club.belonging())
                .iter()
                .for_each(|it| terms[0] += &format!(" {it}"));
        }
        change.chain(terms).chain(score).chain(self.audience()).collect()
    }

    /// How the others are reached.
    pub fn contacts(&self) -> &Contacts {
        &self.contacts
    }

    /// What to send a friend.
    pub fn invitation(&self) -> Option<&Invitation> {
        self.invitation.as_ref()
    }

    /// Chat and news, from the earliest.
    pub fn talk(&self) -> impl DoubleEndedIterator<Item = &Remark> {
        self.talk.shown()
    }

    /// The answer to the last thing that the player did.
    pub fn last_reply(&self) -> Option<&str> {
        self.reply.as_deref()
    }

    /// The same in place of the status, unless that is a warning, which then stays before it.
    pub fn reply_or_status(&self, now: Time) -> Phrase {
        match (self.status(now), self.last_reply()) {
            (status, None) => status,
            (status, Some(reply)) if status.mood == Mood::Bad => {
                Mood::Bad.say(format!("{} {reply}", status.text))
            }
            (_, Some(reply)) => Mood::Notable.say(reply),
        }
    }

    /// What the visit is waiting for, and what to do about it.
    pub fn status(&self, now: Time) -> Phrase {
        match self.stage() {
            Stage::Outside => Mood::Strong.say(self.arrival.waiting()),
            _ if self.leaving => Mood::Strong.say(t!("Telling the table that you are leaving…")),
            Stage::Lobby(lobby) => {
                let of_club = self.club().and_then(|club| club.status(lobby.room()));
                Mood::Strong.say(of_club.unwrap_or_else(|| lobby.status()))
            }
            Stage::Table(table) => table.status(now),
        }
    }

    /// Why the lobby ended with no game, if it did.
    pub fn turned_away(&self) -> Option<TurnedAway> {
        self.turned_away
    }

    /// The same, unless the visitor left of their own accord.
    pub fn refusal(&self) -> Option<Problem> {
        let turned_away = self.turned_away.filter(|&why| why != TurnedAway::Left);
        self.newer_term.map(Problem::NewerTerm).or(turned_away.map(Problem::TurnedAway))
    }

    /// Why this peer stopped signing, if it did and has not since left the game.
    pub fn halt(&self) -> Option<liars_dice_protocol::Halt> {
        self.table().filter(|table| table.finish().is_none())?.halt
    }
}
