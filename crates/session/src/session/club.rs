//! A seat at a club's table: keeping the gate, running the swap, and showing the standings.
//!
//! The player signs a club game only when their own records show that it counts. So nobody can
//! void a game afterwards by holding back a record.

use std::{sync::Arc, time::Duration};

use liars_dice_club::{
    Approving, Club, ClubRecord, ClubTable, Holdings, Keeping, Obstacle, Outcome, Standings,
    Statement, Swap, SwapEffect,
};
use liars_dice_protocol::{
    ClubGate, ClubTerm, Hash, Intent, Key, Room, Terms, Time,
    packet::{Request, Response},
    wire,
};
use liars_dice_rules::Seat;

use super::{Approach, RunState, Session, applications::Entrance, traffic::Delivery};
use crate::{Effect, Write, local_seat::LocalSeat};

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
    /// That game, once it has ended.
    last_game: Option<Hash>,
    /// The revision of the club from which the shown standings were made, and whether more was due.
    ranked: (u64, bool),
    is_stale: bool,
}

/// The session's side of clubs.
pub(super) struct Clubs<R> {
    pub role: ClubRole,
    keeping: Keeping,
    pub entrance: Entrance,
    visit: Option<Box<ClubVisit<R>>>,
}

impl<R> Clubs<R> {
    pub fn new(keeping: Keeping, approving: Approving, is_guest: bool) -> Self {
        let entrance = Entrance::new(approving, is_guest);
        Self { role: ClubRole::Player, keeping, entrance, visit: None }
    }

    /// Has a player who is still outside apply once more, under the name that they now have.
    pub fn ask_again(&mut self) {
        if self.swap().is_some_and(|swap| !swap.is_applying()) {
            self.entrance.has_applied = false;
        }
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
            visit.room = room.cloned();
            visit.game_is_over = None;
            visit.last_game = None;
            visit.is_stale = true;
        }
    }

    fn new_club_visit(&self, id: Hash) -> ClubVisit<R> {
        let mut swap = Swap::new(id, self.key(), self.clubs.keeping);
        self.routes.connections().for_each(|peer| swap.connected(peer));
        if self.clubs.entrance.approving == Approving::OwnDevice {
            swap.set_moving();
        }
        ClubVisit {
            swap,
            room: None,
            gate: ClubGate::default(),
            obstacle_since: None,
            game_is_over: None,
            shown: ClubTable::default(),
            last_game: None,
            ranked: (0, false),
            is_stale: true,
        }
    }

    pub(super) fn on_club_read(&mut self, id: Hash, holdings: Holdings) {
        if self.clubs.role == ClubRole::Witness && holdings.records.is_empty() {
            self.clubs.role = ClubRole::Stranger;
            self.clubs.visit = None;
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
        let (player, is_behind) = (&self.seats[0], visit.swap.is_catching_up());
        let (mut changes, mut endorsements) = (Vec::new(), Vec::new());
        if let Some((club, outcome)) = visit.swap.club().zip(Outcome::of_ledger(ledger)) {
            let (held, missing) = club.games_in(outcome.season);
            let lacks_any = missing > 0 || outcome.number.is_some_and(|it| it as usize > held + 1);
            changes = Standings::changes(club, &outcome, is_behind || lacks_any);
            let players: Vec<Key> = outcome.places.iter().map(|place| place.key).collect();
            endorsements = club.endorsements(player.key, &players);
        }
        player.sign_for_club(&mut visit.swap, endorsements);
        visit.shown.changes = changes;
        visit.last_game = Some(ledger.id());
        visit.swap.set_paused(false);
        visit.swap.add_own_log(ledger.id(), super::saving::log_of(ledger));
        visit.game_is_over = Some(over);
        visit.is_stale = true;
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

    /// Does whatever the club has due, and says whether that left anything to carry out.
    pub(super) fn tend_club(&mut self) -> bool {
        let now = self.now;
        let is_due = |visit: &mut Box<ClubVisit<R>>| {
            visit.is_stale || visit.swap.deadline().is_some_and(|due| due <= now)
        };
        let Some(mut visit) = self.clubs.visit.take_if(is_due) else { return false };
        visit.is_stale = false;
        self.follow_club_wishes(&mut visit.swap);
        self.file_receipts(&mut visit.swap);
        let mut table = ClubTable::default();
        if let Some(room) = visit.room.clone() {
            self.name_founder(&mut visit.swap, &room);
            self.apply_on_sitting(&mut visit.swap, &room);
            self.approve_unasked(&mut visit.swap, &room);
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
        let mut table = visit.describe(self.key(), table);
        self.describe_applications(&visit.swap, visit.room.as_ref(), &mut table);
        if visit.shown != table {
            self.emit(Effect::ShowClub(Box::new(table.clone())));
            visit.shown = table;
        }
        if let Some(room) = &visit.room {
            self.turn_away_outsider(&visit.swap, room);
        }
        self.clubs.visit = Some(visit);
        !(self.effects.is_empty() && self.deliveries.is_empty())
    }

    /// In the lobby of a club's very first game, its founder's name there is the one that they sit
    /// under. Until then it may be no more than the name of their account.
    fn name_founder(&mut self, swap: &mut Swap<R>, room: &Room) {
        let Some((club, me)) = swap.club().zip(room.me.map(|me| &room.members[me])) else { return };
        let is_new = me.key == club.membership().founder() && club.games().len() == 0;
        if is_new && club.membership().find(&me.name.to_string()).is_none() {
            let says = club.naming(&club.membership().members()[0], me.name.clone());
            self.player().sign_for_club(swap, vec![says]);
        }
    }

    /// Tells the peer what it may do in `room`, and returns any obstacle that is worth showing.
    fn keep_gate(&mut self, visit: &mut ClubVisit<R>, room: &Room) -> Option<Obstacle> {
        let (me, club) = (self.key(), visit.swap.club());
        let is_moving = self.clubs.entrance.approving == Approving::OwnDevice;
        let gate = club.filter(|_| !is_moving).map(|club| club.gate(room)).unwrap_or_default();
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
        let is_outside = club.is_none_or(|club| !club.membership().may_sit(me));
        visit.swap.set_urgent(lacks_record || is_outside && !room.witnessing && !room.watching);
        let all_ready = room.members.iter().all(|member| member.ready);
        let obstacle = obstacle.filter(|_| lacks_record || all_ready || room.seats == Some(2));
        visit.obstacle_since = visit.obstacle_since.or(Some(self.now)).filter(|_| lacks_record);
        let has_lasted =
            visit.obstacle_since.is_some_and(|since| self.now >= since + OBSTACLE_TIME);
        obstacle.filter(|_| has_lasted || !lacks_record)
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

impl LocalSeat {
    /// Signs these statements, and adds them to the club.
    pub(super) fn sign_for_club<R>(&self, swap: &mut Swap<R>, statements: Vec<Statement>) {
        let sign = |says| ClubRecord::sign(&self.identity, swap.id(), says);
        let records = statements.into_iter().map(sign).collect();
        swap.add_records(records);
    }
}

impl<R> ClubVisit<R> {
    /// Fills in the rest of what the player `me` is shown.
    fn describe(&mut self, me: Key, mut table: ClubTable) -> ClubTable {
        let Some(club) = self.swap.club() else { return table };
        let membership = club.membership();
        let name_of = |key| membership.member(key).map(|member| member.name.clone());
        let here = self.room.iter().flat_map(|room| room.members.iter().chain(&room.witness));
        table.belonging = membership.belonging(me);
        let members = here.filter(|it| membership.may_sit(it.key));
        table.names = members.filter_map(|it| Some((it.key, name_of(it.key)?))).collect();
        table.progress = self.swap.progress();
        table.standings = self.shown.standings.clone();
        // Ranking takes time in proportion to the games, so it waits for the end of a run of them.
        let is_due = table.progress.is_none() || table.standings.is_none();
        let state = (self.swap.revision(), self.swap.is_catching_up());
        if is_due && membership.may_sit(me) && self.ranked != state {
            table.standings = Some(Arc::new(Standings::of(club, club.season())));
            if let Some(game) = self.last_game.and_then(|game| club.game(game)) {
                let provisional = state.1 || club.games_in(game.season).1 > 0;
                table.changes = Standings::changes(club, game, provisional);
            }
            self.ranked = state;
        }
        table.is_provisional = table.standings.is_some() && (self.ranked.1 || state.1);
        table
    }
}

/// Whether the player has opened `room` for a season that a later one has followed.
fn is_overtaken(room: &Room, latest: &ClubTerm) -> bool {
    room.me == Some(Seat(0))
        && room.terms.club.as_ref().is_some_and(|term| term.season < latest.season)
}
