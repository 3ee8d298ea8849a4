//! A seat at a club's table: admitting, tying keys, keeping the gate, and running the swap.
//!
//! The player signs a club game only when their own records show that it counts. So nobody can
//! void a game afterwards by holding back a record.

use std::{sync::Arc, time::Duration};

use liars_dice_club::{
    Belonging, Club, ClubTable, Holdings, Keeping, Obstacle, Outcome, Record, Standings, Statement,
    Swap, SwapEffect, TieRequest, TieWish,
};
use liars_dice_protocol::{
    ClubGate, ClubTerm, Conduct, Event, Hash, Intent, Key, Room, Terms, Time,
    packet::{Request, Response},
    wire,
};
use liars_dice_rules::words;

use super::{Approach, RunState, Session, traffic::Delivery};
use crate::{Effect, Failure, Write};

/// An obstacle is shown once it has lasted this long. Most pass as soon as a record arrives.
const OBSTACLE_TIME: Duration = Duration::from_secs(1);

/// What a session has to do with clubs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ClubRole {
    /// It came to play, and may join the club here.
    Player,
    /// It came to witness, and takes part only if it is a member already.
    Witness,
    Stranger,
}

/// The club of the table, while it has one.
pub(super) struct ClubVisit<R> {
    swap: Swap<R>,
    /// The lobby, while there is one.
    room: Option<Room>,
    gate: ClubGate,
    obstacle_since: Option<Time>,
    /// Whether the last game has been played to its end, and so whether the others are done too.
    game_is_over: Option<bool>,
    shown: ClubTable,
    /// The revision of the club from which the shown standings were made.
    ranked: u64,
    is_stale: bool,
}

/// The session's side of clubs.
pub(super) struct Clubs<R> {
    pub role: ClubRole,
    keeping: Keeping,
    /// The member whom the player says that they are, until the records are here to look them up.
    claim: Option<String>,
    visit: Option<Box<ClubVisit<R>>>,
}

impl<R> Clubs<R> {
    pub fn new(keeping: Keeping) -> Self {
        Self { role: ClubRole::Player, keeping, claim: None, visit: None }
    }

    /// The swap, to be given something. The session then looks at the club again.
    pub fn swap(&mut self) -> Option<&mut Swap<R>> {
        let visit = self.visit.as_mut()?;
        visit.is_stale = true;
        Some(&mut visit.swap)
    }

    pub fn deadline(&self) -> Option<Time> {
        self.visit.as_ref()?.swap.deadline()
    }

    /// Whether a club's game has ended, and its members may still be swapping.
    pub fn swaps_after_game(&self) -> bool {
        self.visit.as_ref().is_some_and(|visit| visit.game_is_over.is_some())
    }

    /// Whether the player can go without leaving a swap half done.
    pub fn is_settled(&self) -> bool {
        self.visit
            .as_ref()
            .is_none_or(|it| it.game_is_over.is_none_or(|over| it.swap.is_settled(over)))
    }
}

impl<T, R> Session<T, R> {
    /// Notes the lobby that the player is shown or, with no `room`, that a game has begun.
    pub(super) fn enter_club(&mut self, terms: &Terms, room: Option<&Room>) {
        let id = terms.club.as_ref().map(|club| club.id);
        let id = id.filter(|_| self.clubs.role != ClubRole::Stranger);
        if self.clubs.visit.as_ref().map(|visit| visit.swap.id()) != id {
            self.clubs.visit = id.map(|id| Box::new(self.new_club_visit(id)));
            self.effects.extend(id.map(Effect::ReadClub));
        }
        if let Some(visit) = &mut self.clubs.visit {
            visit.swap.set_paused(room.is_none());
            (visit.room, visit.game_is_over, visit.is_stale) = (room.cloned(), None, true);
        }
    }

    fn new_club_visit(&self, id: Hash) -> ClubVisit<R> {
        let mut swap = Swap::new(id, self.key(), self.clubs.keeping);
        self.routes.connections().for_each(|peer| swap.connected(peer));
        ClubVisit {
            swap,
            room: None,
            gate: ClubGate::default(),
            obstacle_since: None,
            game_is_over: None,
            shown: ClubTable::default(),
            ranked: 0,
            is_stale: true,
        }
    }

    pub(super) fn on_club_read(&mut self, id: Hash, holdings: Holdings) {
        if self.clubs.role == ClubRole::Witness && holdings.records.is_empty() {
            (self.clubs.role, self.clubs.visit) = (ClubRole::Stranger, None);
        } else if let Some(swap) = self.clubs.swap().filter(|swap| swap.id() == id) {
            swap.load(holdings);
        }
    }

    /// Adds the game that has just ended to the club, and shows what it changes.
    pub(super) fn end_club_game(&mut self, over: bool) {
        let Some((visit, ledger)) = self.clubs.visit.as_mut().zip(self.seats[0].peer.ledger())
        else {
            return;
        };
        let outcome = visit.swap.club().zip(Outcome::of_ledger(ledger));
        let changes = outcome.map(|(club, outcome)| Standings::changes(club, &outcome));
        visit.shown.changes = changes.unwrap_or_default();
        visit.swap.set_paused(false);
        visit.swap.add_own_log(ledger.id(), super::saving::log_of(ledger));
        (visit.game_is_over, visit.is_stale) = (Some(over), true);
        self.effects.push_back(Effect::ShowClub(Box::new(visit.shown.clone())));
    }

    pub(super) fn on_club_request(&mut self, peer: Key, request: &[u8], reply: R) {
        let never = self.clubs.role == ClubRole::Stranger || self.arrival == Approach::Arrived;
        match self.clubs.swap() {
            Some(swap) => swap.asked(peer, request, reply),
            None => {
                let answer = Response::Club(Swap::<R>::idle_answer(never));
                self.emit(Effect::Answer(reply, wire::encode(&answer)));
            }
        }
    }

    /// Takes an answer if it is about the club, and says whether it was.
    pub(super) fn on_club_answer(&mut self, peer: Key, answer: &[u8]) -> bool {
        let Some(Ok(Response::Club(answer))) =
            self.clubs.visit.as_ref().map(|_| wire::decode(answer))
        else {
            return false;
        };
        self.clubs.swap().into_iter().for_each(|swap| swap.answered(self.now, peer, &answer));
        true
    }

    /// The player says that they are this member, on another key.
    pub(super) fn claim_membership(&mut self, name: String) {
        if self.clubs.swap().is_none() && self.arrival == Approach::Arrived {
            return self.refuse("This table has no club".to_owned());
        }
        self.clubs.claim = Some(name);
    }

    /// The player approves the request of this key.
    pub(super) fn approve_tie(&mut self, key: Key) {
        let identity = self.player().identity.clone();
        let approved = self.clubs.swap().and_then(|swap| {
            let wish = swap.wishes().into_iter().find(|wish| wish.key == key)?.clone();
            may_approve(swap.club()?, self.seats[0].key, &wish).then(|| {
                swap.add_records(vec![Record::sign(&identity, swap.id(), Statement::Tie(wish))]);
            })
        });
        if approved.is_none() {
            self.refuse("There is no such request for you to approve".to_owned());
        }
    }

    fn refuse(&mut self, why: String) {
        self.emit(Effect::Show(Event::Rejected(words::sentence(why))));
    }

    /// Does whatever the club has due, and says whether that left anything to carry out.
    pub(super) fn tend_club(&mut self) -> bool {
        let now = self.now;
        let is_due = |visit: &mut Box<ClubVisit<R>>| {
            visit.is_stale || visit.swap.deadline().is_some_and(|due| due <= now)
        };
        let Some(mut visit) = self.clubs.visit.take_if(is_due) else { return false };
        visit.is_stale = false;
        self.sign_claim(&mut visit.swap);
        let mut table = ClubTable::default();
        if let Some(room) = visit.room.clone() {
            self.name_founder(&mut visit.swap, &room);
            self.admit_newcomers(&mut visit.swap, &room);
            table.obstacle = self.keep_gate(&mut visit, &room);
        } else {
            visit.swap.set_urgent(matches!(self.stage, RunState::Closing(_)));
            table.changes =
                visit.game_is_over.map(|_| visit.shown.changes.clone()).unwrap_or_default();
        }
        visit.swap.step(now);
        while let Some(effect) = visit.swap.poll() {
            self.carry_out_swap(visit.swap.id(), effect);
        }
        let table = visit.describe(self.key(), table);
        if visit.shown != table {
            self.emit(Effect::ShowClub(Box::new(table.clone())));
            visit.shown = table;
        }
        self.turn_away_outsider(&visit);
        self.clubs.visit = Some(visit);
        !(self.effects.is_empty() && self.deliveries.is_empty())
    }

    fn sign_claim(&mut self, swap: &mut Swap<R>) {
        let Some(club) = swap.club() else { return };
        let Some(name) = self.clubs.claim.take() else { return };
        match club.roll().find(&name).filter(|member| club.roll().may_sit(member.keys[0])) {
            Some(member) if member.keys.contains(&self.key()) => {
                self.refuse(format!("You are {} already", member.name));
            }
            Some(member) => {
                swap.wish_for(TieRequest::sign(&self.player().identity, club.id(), member.keys[0]));
            }
            None => {
                let members = club.roll().members().iter();
                let members = members.filter(|member| club.roll().may_sit(member.keys[0]));
                let names = words::list(members.map(|member| &member.name));
                self.refuse(format!("No member has that name. The club has {names}"));
            }
        }
    }

    /// In the lobby of a club's very first game, its founder's name there is the one that they sit
    /// under. Until then it may be no more than the name of their account.
    fn name_founder(&mut self, swap: &mut Swap<R>, room: &Room) {
        let Some((club, me)) = swap.club().zip(room.me.map(|me| &room.members[me])) else { return };
        let is_new = me.key == club.roll().founder() && club.games().len() == 0;
        if is_new && club.roll().find(&me.name.to_string()).is_none() {
            let says = club.naming(&club.roll().members()[0], me.name.clone());
            swap.add_records(vec![Record::sign(&self.player().identity, club.id(), says)]);
        }
    }

    /// Whoever sits down at the table of someone who may admit is admitted.
    fn admit_newcomers(&mut self, swap: &mut Swap<R>, room: &Room) {
        let Some(club) = swap.club().filter(|club| club.roll().may_admit(self.key())) else {
            return;
        };
        let newcomers = room.members.iter().filter(|it| {
            // They may hold an admission, a tie or a removal that this player has yet to hear of.
            let is_heard =
                swap.has_records_of(it.key) || self.routes.connection_to(it.key).is_none();
            let is_person = it.owner.is_none_or(|owner| owner == it.key);
            room.me == Some(0) && is_person && is_heard && club.roll().member(it.key).is_none()
        });
        let admit = |it: &liars_dice_protocol::Member| {
            let says = Statement::Admission { key: it.key, name: it.name.clone() };
            Record::sign(&self.player().identity, club.id(), says)
        };
        let admissions: Vec<Record> = newcomers.map(admit).collect();
        if !admissions.is_empty() {
            swap.add_records(admissions);
        }
    }

    /// Tells the peer what it may do in `room`, and returns any obstacle that is worth showing.
    fn keep_gate(&mut self, visit: &mut ClubVisit<R>, room: &Room) -> Option<Obstacle> {
        let (me, club) = (self.key(), visit.swap.club());
        let gate = club.map(|club| club.gate(me, room)).unwrap_or_default();
        if visit.gate != gate {
            self.seats[0].peer.set_club_gate(gate.clone());
            self.deliveries.push_back((me, Delivery::Tick));
            visit.gate = gate;
        }
        let obstacle = club.and_then(|club| club.obstacle(room));
        if let Some(term) = club.map(Club::term).filter(|term| is_overtaken(room, term)) {
            let mut terms = room.terms.clone();
            terms.club = Some(term);
            self.deliveries.push_back((me, Delivery::Intent(Intent::ChangeTerms(terms))));
        }
        let lacks_record = !matches!(obstacle, None | Some(Obstacle::NeedsWitness));
        let is_outside = club.is_none_or(|club| !club.roll().may_sit(me));
        visit.swap.set_urgent(lacks_record || is_outside && !room.undecided && !room.witnessing);
        let all_ready = room.members.iter().all(|member| member.ready);
        let obstacle = obstacle.filter(|_| lacks_record || all_ready || room.seats == Some(2));
        visit.obstacle_since = visit.obstacle_since.or(Some(self.now)).filter(|_| lacks_record);
        let has_lasted =
            visit.obstacle_since.is_some_and(|since| self.now >= since + OBSTACLE_TIME);
        obstacle.filter(|_| has_lasted || !lacks_record)
    }

    /// A person can still ask for a tie, but a program that has not done so would wait for ever.
    fn turn_away_outsider(&mut self, visit: &ClubVisit<R>) {
        let (Some(room), Some(club)) = (&visit.room, visit.swap.club()) else { return };
        let is_barred = match visit.shown.belonging {
            Belonging::Removed => true,
            Belonging::Outsider => {
                self.conduct == Conduct::Program && !visit.shown.wishes.iter().any(|it| it.own)
            }
            _ => false,
        };
        let is_sure = room.me == Some(0) || visit.swap.has_records_of(room.members[0].key);
        let wants_seat = self.clubs.role == ClubRole::Player && !room.witnessing && !room.watching;
        if is_barred && is_sure && wants_seat && self.stage == RunState::Running {
            let removed = visit.shown.belonging == Belonging::Removed;
            self.deliver(self.key(), Delivery::Intent(Intent::Leave));
            self.effects.retain(|it| !matches!(it, Effect::Show(Event::TurnedAway(_))));
            self.stop(Err(Failure::NotMember { club: club.name().clone(), removed }));
        }
    }

    fn carry_out_swap(&mut self, club: Hash, effect: SwapEffect<R>) {
        self.emit(match effect {
            SwapEffect::Ask(peer, bytes) => Effect::Ask(peer, wire::encode(&Request::Club(bytes))),
            SwapEffect::Answer(reply, bytes) => {
                Effect::Answer(reply, wire::encode(&Response::Club(bytes)))
            }
            SwapEffect::ReadLogs(game) => Effect::ReadClubLogs(club, game),
            SwapEffect::StoreRecords(records) => Effect::Write(Write::ClubRecords(club, records)),
            SwapEffect::StoreGame(outcome, logs) => Effect::Write(Write::ClubGame(outcome, logs)),
        });
    }
}

impl<R> ClubVisit<R> {
    /// Fills in the rest of what the player `me` is shown.
    fn describe(&mut self, me: Key, mut table: ClubTable) -> ClubTable {
        let Some(club) = self.swap.club() else { return table };
        let roll = club.roll();
        let name_of = |key| roll.member(key).map(|member| member.name.clone());
        let here = self.room.iter().flat_map(|room| room.members.iter().chain(&room.witness));
        table.belonging = roll.belonging(me, here.clone().next().map(|opener| opener.key));
        let members = here.filter(|it| roll.may_sit(it.key));
        table.names = members.filter_map(|it| Some((it.key, name_of(it.key)?))).collect();
        let others = roll.members().iter().filter(|it| roll.may_sit(it.keys[0]));
        table.others =
            others.filter(|it| !it.keys.contains(&me)).map(|it| it.name.clone()).collect();
        let wish = |request: &TieRequest| {
            let mut wish = TieWish::new(request.key, name_of(request.member).unwrap_or_default());
            wish.has_played_as = name_of(request.key).filter(|_| club.has_played(request.key));
            (wish.own, wish.may_approve) = (request.key == me, may_approve(club, me, request));
            wish
        };
        table.wishes = self.swap.wishes().into_iter().map(wish).collect();
        table.progress = self.swap.progress();
        table.standings = self.shown.standings.clone();
        // Ranking takes time in proportion to the games, so it waits for the end of a run of them.
        let is_due = table.progress.is_none() || table.standings.is_none();
        if is_due && roll.may_sit(me) && self.ranked != self.swap.revision() {
            table.standings = Some(Arc::new(Standings::of(club, club.season())));
            self.ranked = self.swap.revision();
        }
        table
    }
}

fn may_approve(club: &Club, me: Key, request: &TieRequest) -> bool {
    club.roll().may_admit(me) || club.roll().same_member(me, request.member)
}

/// Whether the player has opened `room` for a season that a later one has followed.
fn is_overtaken(room: &Room, latest: &ClubTerm) -> bool {
    room.me == Some(0) && room.terms.club.as_ref().is_some_and(|term| term.season < latest.season)
}
