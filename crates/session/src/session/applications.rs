//! Who gets into a club. A key that it does not know says who it is, and a member agrees.

use liars_dice_club::{
    Applicant, Application, Approving, Barred, Club, ClubRequest, ClubTable, Moving,
    OpenApplication, Statement, Swap,
};
use liars_dice_language::t;
use liars_dice_protocol::{Conduct, Event, Hash, Intent, Nonce, Room, Text};
use liars_dice_rules::{Seat, words};

use super::{Approach, RunState, Session, club::ClubRole, traffic::Delivery};
use crate::{Effect, Failure};

/// The most requests that wait for the club's records.
const WAITING: usize = 16;

/// The player's part in letting people in, themselves included.
pub(super) struct Entrance {
    pub approving: Approving,
    is_guest: bool,
    /// What they have asked, until the records are here.
    requests: Vec<ClubRequest>,
    /// Whether they have said who they are, so that sitting down does not say it for them.
    pub has_applied: bool,
    /// Whether they have let in the device for which they opened this table.
    has_moved: bool,
}

impl Entrance {
    pub fn new(approving: Approving, is_guest: bool) -> Self {
        Self { approving, is_guest, requests: Vec::new(), has_applied: false, has_moved: false }
    }
}

impl<T, R> Session<T, R> {
    pub(super) fn on_club_wish(&mut self, request: ClubRequest) {
        if self.clubs.swap().is_none() && self.arrival == Approach::Arrived {
            self.refuse(t!("This table has no club"));
        } else if self.clubs.entrance.requests.len() < WAITING {
            self.clubs.entrance.requests.push(request);
        }
    }

    pub(super) fn follow_club_wishes(&mut self, swap: &mut Swap<R>) {
        if swap.club().is_none() {
            return;
        }
        for request in std::mem::take(&mut self.clubs.entrance.requests) {
            let done = match request {
                ClubRequest::Claim(name) => self.claim(swap, &name),
                ClubRequest::Join(name) => self.join_as(swap, name),
                ClubRequest::Withdraw if !swap.is_applying() => {
                    Err(t!("Nothing of yours waits for an answer").to_owned())
                }
                ClubRequest::Withdraw => {
                    swap.apply(None);
                    Ok(())
                }
                ClubRequest::Approve(id) => {
                    self.answerable(swap, id).map(|it| self.approve(swap, it))
                }
                ClubRequest::Refuse(id) => self.answerable(swap, id).map(|_| swap.refuse(id)),
            };
            done.unwrap_or_else(|why| self.refuse(&why));
        }
    }

    fn claim(&mut self, swap: &mut Swap<R>, name: &str) -> Result<(), String> {
        let Some(club) = swap.club() else { return Ok(()) };
        let (membership, me) = (club.membership(), self.key());
        let Some(member) = membership.find(name).filter(|it| membership.may_sit(it.keys[0])) else {
            let members = membership.members().iter().filter(|it| membership.may_sit(it.keys[0]));
            let names = words::list(members.map(|member| &member.name));
            return Err(t!("No member has that name. The club has {names}", names));
        };
        if member.keys.contains(&me) {
            return Err(t!("You are {name} already", name = member.name));
        } else if let Some(own) =
            membership.member(me).filter(|_| membership.may_sit(me) && club.has_played(me))
        {
            let (own, other) = (&own.name, &member.name);
            return Err(t!(
                "You have played as {own}. If you are {other} too, ask an admin to merge the two",
                own,
                other
            ));
        }
        let name = Text::name(&member.name).ok();
        self.apply(swap, Applicant::Member(member.keys[0]), name);
        Ok(())
    }

    fn join_as(&mut self, swap: &mut Swap<R>, name: Text) -> Result<(), String> {
        let namesake = swap.club().and_then(|club| club.membership().called(&name.to_string()));
        if let Some(member) = namesake.filter(|it| !it.keys.contains(&self.key())) {
            let name = &member.name;
            return Err(t!(
                "The club has a {name} already. If you are someone else, choose another name",
                name
            ));
        }
        self.apply(swap, Applicant::Newcomer(name.clone()), Some(name));
        Ok(())
    }

    /// A person who says who they are sits down under that name, as soon as they are let in.
    fn apply(&mut self, swap: &mut Swap<R>, who: Applicant, name: Option<Text>) {
        if let Some(name) = name.filter(|_| self.conduct != Conduct::Program) {
            let intents =
                [Intent::Rename(name)].into_iter().chain(self.undecided.then_some(Intent::Ready));
            let me = self.key();
            self.deliveries.extend(intents.map(|intent| (me, Delivery::Intent(intent))));
        }
        self.clubs.entrance.has_applied = true;
        if !self.clubs.entrance.is_guest {
            let nonce = Nonce::random(&mut self.rng);
            swap.apply(Some(Application::sign(&self.player().identity, swap.id(), who, nonce)));
        }
    }

    /// Whether the player asks for a seat, and has all the records that the organiser has.
    fn waits_for_seat(&self, swap: &Swap<R>, room: &Room) -> bool {
        self.clubs.role == ClubRole::Player
            && self.stage == RunState::Running
            && !(room.witnessing || room.watching)
            && (room.me == Some(Seat(0)) || swap.has_records_of(room.members[0].key))
    }

    /// Whoever sits down without saying who they are is taken at their name. A program is not
    /// taken for the member of that name.
    pub(super) fn apply_on_sitting(&mut self, swap: &mut Swap<R>, room: &Room) {
        let Some(membership) = swap.club().map(Club::membership) else { return };
        let (me, name) = (self.key(), self.player().peer.name().clone());
        if membership.may_sit(me) {
            // If that is undone, they are asked afresh.
            self.clubs.entrance.has_applied = true;
        }
        if self.clubs.entrance.has_applied || room.undecided || !self.waits_for_seat(swap, room) {
            return;
        }
        match membership.called(&name.to_string()).filter(|it| !it.keys.contains(&me)) {
            Some(_) if self.conduct == Conduct::Program => self.clubs.entrance.has_applied = true,
            Some(member) => self.apply(swap, Applicant::Member(member.keys[0]), None),
            None => self.apply(swap, Applicant::Newcomer(name), None),
        }
    }

    fn answerable(&self, swap: &Swap<R>, id: Hash) -> Result<Application, String> {
        let may_approve = |it: &Application| {
            swap.club().is_some_and(|club| club.membership().may_approve(self.key(), it))
        };
        let found = swap.applications().into_iter().find(|it| it.id() == id && may_approve(it));
        found.cloned().ok_or_else(|| t!("They no longer wait for your answer").to_owned())
    }

    fn approve(&mut self, swap: &mut Swap<R>, application: Application) {
        let mut statements =
            swap.club().map(|it| it.endorsements(self.key(), &[])).unwrap_or_default();
        statements.push(Statement::Approval(application));
        self.player().sign_for_club(swap, statements);
    }

    pub(super) fn approve_unasked(&mut self, swap: &mut Swap<R>, room: &Room) {
        let Some(membership) = swap.club().map(Club::membership) else { return };
        let (me, Entrance { approving, has_moved, .. }) = (self.key(), &self.clubs.entrance);
        let is_moving = *approving == Approving::OwnDevice;
        let is_due = |it: &&Application| {
            let is_wanted = match it.who {
                Applicant::Member(member) => {
                    is_moving && !has_moved && membership.same_member(me, member)
                }
                Applicant::Newcomer(_) => {
                    !is_moving
                        && (*approving == Approving::Newcomers || self.conduct == Conduct::Program)
                }
            };
            // They may hold an admission, a tie or a removal that this player has yet to hear of.
            let is_heard =
                swap.has_records_of(it.key) || self.routes.connection_to(it.key).is_none();
            is_wanted && is_heard && room.me == Some(Seat(0)) && membership.may_approve(me, it)
        };
        let Some(application) = swap.applications().into_iter().find(is_due).cloned() else {
            return;
        };
        if is_moving && membership.is_admin(me) {
            self.player()
                .sign_for_club(swap, vec![Statement::Appointment { keys: vec![application.key] }]);
        }
        self.clubs.entrance.has_moved = is_moving;
        self.approve(swap, application);
    }

    /// A person can answer for themselves and try again, but a program would wait for ever.
    pub(super) fn turn_away_outsider(&mut self, swap: &Swap<R>, room: &Room) {
        let Some(club) = swap.club().filter(|_| self.waits_for_seat(swap, room)) else { return };
        let (membership, me, entrance) = (club.membership(), self.key(), &self.clubs.entrance);
        let is_new = |it: &&Application| it.key == me && matches!(it.who, Applicant::Newcomer(_));
        let cannot_wait = self.conduct == Conduct::Program && entrance.has_applied;
        let is_shut_out =
            !membership.may_admit(room.members[0].key) && swap.applications().iter().any(is_new);
        let reasons = [
            (membership.is_removed(me), Barred::Removed),
            (entrance.is_guest && !room.undecided, Barred::GuestKey),
            (cannot_wait && swap.is_refused(), Barred::Refused),
            (cannot_wait && !swap.is_applying(), Barred::NameTaken),
            (cannot_wait && is_shut_out, Barred::DoorClosed),
        ];
        let reason = reasons.into_iter().find(|&(holds, _)| holds && !membership.may_sit(me));
        let Some((_, why)) = reason else { return };
        self.deliver(me, Delivery::Intent(Intent::Leave));
        self.effects.retain(|it| !matches!(it, Effect::Show(Event::TurnedAway(_))));
        self.stop(Err(Failure::NotMember { club: club.name().clone(), why }));
    }

    pub(super) fn describe_applications(
        &self,
        swap: &Swap<R>,
        room: Option<&Room>,
        table: &mut ClubTable,
    ) {
        let Some((membership, room)) = swap.club().map(Club::membership).zip(room) else { return };
        let me = self.key();
        for member in membership.members().iter().filter(|it| membership.may_sit(it.keys[0])) {
            let may_admit = member.keys.iter().any(|&key| membership.may_admit(key));
            table
                .admitters
                .extend((may_admit && !membership.is_door_open()).then(|| member.name.clone()));
            table.others.extend((!member.keys.contains(&me)).then(|| member.name.clone()));
        }
        let describe = |application: &Application| OpenApplication {
            id: application.id(),
            key: application.key,
            own: application.key == me,
            name: match &application.who {
                Applicant::Member(key) => {
                    membership.member(*key).map(|it| it.name.clone()).unwrap_or_default()
                }
                Applicant::Newcomer(name) => name.to_string(),
            },
            is_new: matches!(application.who, Applicant::Newcomer(_)),
            may_approve: membership.may_approve(me, application),
        };
        table.applications = swap.applications().into_iter().map(describe).collect();
        table.is_refused = swap.is_refused();
        let (organiser, entrance) = (room.members[0].key, &self.clubs.entrance);
        let is_taking = swap.is_moving(organiser) && membership.same_member(me, organiser);
        table.moving = if entrance.has_moved || is_taking {
            Some(if swap.is_settled(true) { Moving::Done } else { Moving::Copying })
        } else {
            (entrance.approving == Approving::OwnDevice).then_some(Moving::Waiting)
        };
    }

    fn refuse(&mut self, why: &str) {
        self.emit(Effect::Show(Event::Rejected(words::sentence(why))));
    }
}
