//! The table's code, and the two secrets that are made from it.

use futures::{channel::oneshot, future};

use crate::{Invite, invite::Secret, platform};

pub(super) struct TableSecrets {
    code: Invite,
    stretched: Option<Secret>,
    stretching: Option<oneshot::Receiver<Secret>>,
}

impl TableSecrets {
    pub(super) fn new(invite: &Invite) -> Self {
        Self { code: invite.bare(), stretched: None, stretching: None }
    }

    pub(super) fn get(&mut self, stretched: bool) -> Option<Secret> {
        if stretched { self.stretched() } else { Some(Secret::plain(&self.code)) }
    }

    /// `None` until the work is done. The first call starts it.
    pub(super) fn stretched(&mut self) -> Option<Secret> {
        if self.stretched.is_none() && self.stretching.is_none() {
            let (code, (done, stretching)) = (self.code.clone(), oneshot::channel());
            platform::compute(move || _ = done.send(Secret::stretched(&code)));
            self.stretching = Some(stretching);
        }
        self.stretched
    }

    /// Waits for a stretch that is under way, and for ever if there is none. Safe to cancel.
    pub(super) async fn stretch_ends(&mut self) {
        let Some(work) = &mut self.stretching else {
            return future::pending().await;
        };
        self.stretched = work.await.ok();
        self.stretching = None;
    }
}
