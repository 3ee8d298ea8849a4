//! The peer's own seat. It holds the secrets, and signs the commit, the cut and the reveal. Every
//! other message is signed here too, so that no slot is ever used twice.

use std::{collections::BTreeMap, sync::Arc};

use liars_dice_rules::Seat;

use crate::{
    Body, Hash, Ledger, Randomness, Signed, Signer, Slot, Step,
    dice::{Context, Secrets},
    journal::Entry,
    round::Round,
};

pub(super) struct OwnSeat {
    pub seat: Seat,
    signer: Arc<dyn Signer>,
    pub secrets: BTreeMap<u32, Secrets>,
    /// What must reach the journal before `unsent` may leave.
    pub unsaved: Vec<Entry>,
    pub unsent: Vec<Signed>,
}

impl OwnSeat {
    pub fn new(seat: Seat, signer: Arc<dyn Signer>) -> Self {
        Self { seat, signer, secrets: BTreeMap::new(), unsaved: Vec::new(), unsent: Vec::new() }
    }

    pub fn has_signed(&self, ledger: &Ledger, round: u32, slot: Slot) -> bool {
        ledger.slot(round, slot, self.seat).next().is_some()
    }

    /// Takes back those of a journal's secrets that open this seat's own commitments. Any others
    /// come from another seat's journal or another copy's, and opening them would be a fraud.
    pub fn restore(&mut self, ledger: &Ledger, secrets: impl IntoIterator<Item = (u32, Secrets)>) {
        let (seat, key) = (self.seat, self.signer.key());
        self.secrets.extend(secrets.into_iter().filter(|(round, secrets)| {
            let commit = secrets.commit(&Context::new(ledger.id(), *round, key));
            ledger.slot(*round, commit.slot(), seat).any(|signed| signed.body == commit)
        }));
    }

    /// Whether this seat has committed to dice in the round in play, and no longer has them.
    pub fn lacks_secrets(&self, ledger: &Ledger) -> bool {
        let round = ledger.current();
        !self.secrets.contains_key(&round.number())
            && round.players().contains(self.seat)
            && self.has_signed(ledger, round.number(), Slot::Play(Step::Commit))
    }

    /// Signs `body` unless its slot is taken, and says whether it did.
    pub fn sign(&mut self, ledger: &mut Ledger, round: u32, body: Body) -> bool {
        if self.has_signed(ledger, round, body.slot()) {
            return false;
        }
        let signed = ledger.sign(&*self.signer, round, self.seat, body);
        self.unsaved.push(Entry::Message(signed.clone()));
        self.unsent.push(signed);
        true
    }

    /// Takes the step of play that needs no decision, if one is due, and says whether it did.
    pub fn play(&mut self, ledger: &mut Ledger, rng: &mut Randomness) -> bool {
        let round = ledger.current();
        let (number, step, head) = (round.number(), round.line().step, round.line().head);
        if !round.players().contains(self.seat) {
            return false;
        }
        if self.commit(ledger, number, rng) {
            return true;
        }
        let Some(secrets) = self.secrets.get(&number) else { return false };
        match step {
            Step::Cut => self.sign(ledger, number, secrets.cut(head)),
            Step::Reveal => {
                let revealed = self.sign(ledger, number, secrets.reveal(head));
                // Committing now saves the next round a trip over the network. That round's cut
                // must still wait until this round is final.
                self.commit(ledger, number + 1, rng) || revealed
            }
            Step::Commit | Step::Turn(_) => false,
        }
    }

    fn commit(&mut self, ledger: &mut Ledger, round: u32, rng: &mut Randomness) -> bool {
        if self.has_signed(ledger, round, Slot::Play(Step::Commit)) {
            return false;
        }
        let secrets = Secrets::draw(ledger.game().rules().dice, rng);
        let commit = secrets.commit(&Context::new(ledger.id(), round, self.signer.key()));
        self.unsaved.push(Entry::Secrets(round, secrets.clone()));
        self.secrets.insert(round, secrets);
        self.sign(ledger, round, commit)
    }

    pub fn cup(&self, round: &Round, beacon: Hash) -> Vec<u8> {
        let held = round.game().dice()[self.seat];
        let secrets = self.secrets.get(&round.number());
        secrets.map(|secrets| secrets.cup(beacon, self.signer.key(), held)).unwrap_or_default()
    }
}
