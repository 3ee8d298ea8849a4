//! Everything that crosses the network. The order of fields and variants is the encoding.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use liars_dice_rules::Seat;

use crate::{
    Founding, Hash, Key, Nonce, PauseAccount, Player, Scheme, Signature, Signed, Signer, Standing,
    Step, Terms, Text, lobby::WitnessChoice, wire,
};

/// Gossip.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Packet {
    /// Messages of the game.
    Messages(Vec<Signed>),
    /// Chat, or notice of a pause.
    Note(Sealed<Note>),
    /// The organiser's account of the lobby.
    Roster(Sealed<Roster>),
    /// A member's word to the organiser.
    Presence(Sealed<Presence>),
    /// The game exists.
    Founding(Founding),
    /// A spectator's word to the table.
    Wave(Sealed<Wave>),
    /// A player's word that they are going.
    Farewell(Sealed<Farewell>),
}

/// Tells a player who has gone from one whose phone has fallen asleep.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Farewell {
    /// The last game that they played.
    pub(crate) game: Hash,
}

/// A spectator's whole state, sent every few seconds and with each line of their chat.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Wave {
    /// The id of the game or the lobby.
    pub(crate) place: Hash,
    pub(crate) nonce: Nonce,
    pub(crate) name: Text,
    pub(crate) wants_seat: bool,
    pub(crate) said: Option<Text>,
}

/// A direct request.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Request {
    /// Which game is being played here?
    Founding,
    /// What do I lack?
    Sync(Summary),
    /// May I have your log of an earlier game that we both played?
    Log {
        /// The game.
        game: Hash,
        /// How many of its bytes I have so far.
        offset: u64,
    },
    /// A request about a club, in the club's own encoding.
    Club(Vec<u8>),
    /// Take my receipts for this club game, each of which is the text of a club's record.
    Receipts(Vec<String>),
}

/// The answer to a [`Request`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Response {
    /// This peer has no such game.
    Unknown,
    /// The game, whether it is over or set aside, and the table's games before it.
    Founding(Box<Founding>, bool, Vec<Hash>),
    /// What the asker lacks.
    Sync(Answer),
    /// A piece of a log.
    Log {
        /// The game.
        game: Hash,
        /// The bytes, of which there are none if there is no log to give.
        piece: Vec<u8>,
        /// Whether more follow.
        more: bool,
    },
    /// An answer about a club, in the club's own encoding.
    Club(Vec<u8>),
    /// The receipts have arrived.
    ReceiptsTaken,
    /// This peer has gone on from that game, and no longer holds it.
    GivenUp(Hash),
}

/// How far a peer's game has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Progress {
    pub(crate) over: bool,
    pub(crate) round: u32,
}

/// What a peer holds, from one round on.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Summary {
    pub(crate) progress: Progress,
    /// The step in hand, from which a peer that is being waited for learns that it is behind.
    pub(crate) step: Step,
    /// The game's id.
    pub game: Hash,
    pub(crate) round: u32,
    pub(crate) state: Hash,
    /// Which quarter of each id `have` shows. It changes with every request, so that two messages
    /// made to collide in one quarter cannot pass for each other.
    pub(crate) quarter: u8,
    pub(crate) have: Vec<[u8; 8]>,
    /// The seat and round of each fraud proof held.
    pub(crate) frauds: Vec<(Seat, u32)>,
    /// Whether it is sent only because the table is quiet, with no sign that anything is missing.
    pub(crate) is_probe: bool,
}

/// The messages that a [`Summary`] lacks.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Answer {
    pub(crate) progress: Progress,
    /// The seats that the answerer has not heard from since it, or the table, last stopped.
    pub(crate) unheard: Vec<Seat>,
    /// A round that the two peers started from different states.
    pub(crate) diverged: Option<u32>,
    /// The round and the step in hand, and the time left for it by the answerer's clock.
    pub(crate) clock: Option<((u32, Step), Duration)>,
    /// The game, if it is not over and the answerer will sign nothing more in it.
    pub(crate) given_up: Option<Hash>,
    /// Whether there is more than fitted.
    pub(crate) more: bool,
    /// The messages.
    pub messages: Vec<Signed>,
}

/// Something said at a table that is no part of its game.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Note {
    /// The id of the game or the lobby.
    pub(crate) place: Hash,
    /// Tells a repeated line from a replayed one.
    pub nonce: Nonce,
    /// What is said.
    pub said: Said,
}

/// The content of a [`Note`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Said {
    /// Chat.
    Chat(Text),
    /// The signer's clock is stopped, or running again.
    Paused(bool),
    /// What the signer knows of each seat's pauses. Its clock is stopped for those that stand.
    Pauses(Vec<PauseAccount>),
    /// The signer has chosen to wait for a player whose time is up.
    StillWaiting,
    /// A feeling.
    Reaction(crate::Reaction),
    /// How the signer's calls of true or bluff went.
    SideScore(crate::SideScore),
}

/// The whole lobby. The organiser sends it on every change, and once a second.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Roster {
    /// The lobby's random id.
    pub(crate) lobby: Hash,
    /// Rises with every roster.
    pub serial: u64,
    /// For a rematch, the game that it follows.
    pub(crate) after: Option<Hash>,
    /// How many times a guest has taken the lobby over from an organiser who had gone.
    pub(crate) handovers: u32,
    /// For a rematch, the wins with which it starts.
    pub standings: Vec<Standing>,
    /// How the table will play.
    pub terms: Terms,
    /// The number of players at which it starts.
    pub(crate) seats: Option<usize>,
    /// The players and whether each is ready, the organiser first.
    pub members: Vec<(Player, bool)>,
    /// Who was last refused a seat, and whether by the organiser's choice rather than for want of room.
    pub(crate) refused: Vec<(Key, bool)>,
    /// Rises when a proposal fails; every member then draws a new nonce.
    pub(crate) attempt: u32,
    /// Whether the terms and the members are a genesis, to be signed.
    pub proposed: bool,
    /// Whether the organiser is leaving.
    pub(crate) closed: bool,
    /// Who has the place of the witness.
    pub(crate) witness: Option<Player>,
    /// The members who have yet to accept that witness.
    pub(crate) yet_to_accept: Vec<Key>,
    /// At a club table, the entry of the game that is proposed.
    pub(crate) club_entry: Option<crate::ClubEntry>,
}

/// A member's whole state, sent on every change, and once a second.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Presence {
    pub(crate) lobby: Hash,
    /// The last roster heard and a count of presences, which together order them across restarts.
    pub(crate) serial: (u64, u64),
    pub(crate) name: Text,
    pub(crate) owner: Option<Key>,
    pub(crate) bots: Vec<Key>,
    pub(crate) ready: bool,
    pub(crate) attempt: u32,
    pub(crate) nonce: Nonce,
    /// The signature on this attempt's genesis.
    pub(crate) consent: Option<Signature>,
    pub(crate) leaving: bool,
    /// Whether the member wants the place of the witness, and no seat.
    pub(crate) witnesses: bool,
    pub(crate) witness: WitnessChoice,
}

/// A kind of value that is signed apart from the game's messages.
pub trait Sealable: Serialize {
    /// The label under which it is signed.
    const LABEL: &str;
}

impl Sealable for Note {
    const LABEL: &str = "note";
}

impl Sealable for Roster {
    const LABEL: &str = "roster";
}

impl Sealable for Wave {
    const LABEL: &str = "wave";
}

impl Sealable for Farewell {
    const LABEL: &str = "farewell";
}

impl Sealable for Presence {
    const LABEL: &str = "presence";
}

/// A value with its signer's key and signature.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sealed<T> {
    /// Who claims to have signed it.
    pub key: Key,
    /// The value, not yet checked.
    pub value: T,
    signature: Signature,
}

impl<T: Sealable> Sealed<T> {
    /// Signs `value`.
    pub fn new(signer: &dyn Signer, value: T) -> Self {
        let key = signer.key();
        Self { key, signature: signer.sign(&wire::labelled(T::LABEL, &(key, &value))), value }
    }

    pub(crate) fn holds(&self, scheme: Scheme) -> bool {
        let bytes = wire::labelled(T::LABEL, &(self.key, &self.value));
        scheme(&self.key).is_some_and(|verifier| verifier.verify(&bytes, &self.signature))
    }
}
