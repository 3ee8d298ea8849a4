//! The applications at a table. They are passed on with each status, and are never stored.

use std::collections::BTreeSet;

use liars_dice_protocol::{Hash, Key};

use super::{
    Swap,
    talk::{MAX_APPLICATIONS, MAX_REFUSED, Status},
};
use crate::{Applicant, Application};

impl<R> Swap<R> {
    /// Has the others told who the player says that they are or, with `None`, that they take it back.
    pub fn apply(&mut self, application: Option<Application>) {
        self.application = application;
    }

    /// Has the others told that the player refuses the application with this id.
    pub fn refuse(&mut self, id: Hash) {
        if !self.refused.contains(&id) {
            self.refused.truncate(MAX_REFUSED - 1);
            self.refused.insert(0, id);
        }
    }

    /// Whether the player's own waits for an answer.
    pub fn is_applying(&self) -> bool {
        self.application.as_ref().is_some_and(|own| self.is_open(own))
    }

    /// Whether a member has refused the player's own.
    pub fn is_refused(&self) -> bool {
        self.application.as_ref().is_some_and(|own| self.refused.contains(&own.id()))
    }

    /// The applications that wait for an answer: the player's own, and those heard of.
    pub fn applications(&self) -> Vec<&Application> {
        // Whoever speaks for themselves may have taken back what others still pass on.
        let speaks =
            |key: Key| key == self.me || self.partners.get(&key).is_some_and(|it| it.speaks());
        let passed_on = self.partners.values().flat_map(|partner| &partner.applications);
        let all = self.heard_directly().chain(passed_on.filter(|it| !speaks(it.key)));
        let mut keys = BTreeSet::new();
        all.filter(|it| self.is_open(it) && keys.insert(it.key)).take(MAX_APPLICATIONS).collect()
    }

    /// Tells the others that this table is for the player's move to another device.
    pub fn set_moving(&mut self) {
        self.is_moving = true;
    }

    /// Whether this table is for such a move of `peer`'s.
    pub fn is_moving(&self, peer: Key) -> bool {
        self.partners.get(&peer).is_some_and(|partner| partner.is_moving)
    }

    fn heard_directly(&self) -> impl Iterator<Item = &Application> {
        let theirs = self.partners.iter().flat_map(|(peer, partner)| {
            partner.applications.iter().find(|application| application.key == *peer)
        });
        self.application.iter().chain(theirs)
    }

    fn is_open(&self, application: &Application) -> bool {
        let Some(club) = &self.club else { return false };
        let (membership, key) = (club.membership(), application.key);
        let is_possible = match &application.who {
            Applicant::Member(member) => {
                membership.may_sit(*member)
                    && !membership.same_member(key, *member)
                    && !(membership.may_sit(key) && club.has_played(key))
            }
            Applicant::Newcomer(name) => {
                let namesake = membership.called(&name.to_string());
                !membership.may_sit(key) && namesake.is_none_or(|it| it.keys.contains(&key))
            }
        };
        is_possible && !membership.is_removed(key) && !self.refused.contains(&application.id())
    }

    /// Only those who are here are spoken for, so that an application goes when its key does.
    pub(super) fn status(&self) -> Status {
        let applications = self.heard_directly().filter(|it| self.is_open(it));
        Status {
            holds: self.inventory().digest,
            applications: applications.take(MAX_APPLICATIONS).cloned().collect(),
            refused: self.refused.clone(),
            is_moving: self.is_moving,
        }
    }

    pub(super) fn on_status(&mut self, peer: Key, status: Status) {
        let Status { holds, mut applications, refused, is_moving } = status;
        let is_member = self.club.as_ref().is_some_and(|club| club.membership().may_sit(peer));
        if is_member {
            refused.into_iter().take(MAX_REFUSED).for_each(|id| self.refuse(id));
        }
        let Some(partner) = self.partners.get_mut(&peer) else { return };
        applications.truncate(MAX_APPLICATIONS);
        applications
            .retain(|it| partner.applications.contains(it) || it.fits() && it.holds(self.id));
        partner.hear(holds);
        partner.applications = applications;
        partner.is_moving = is_moving;
        partner.is_outsider = !is_member;
    }
}
