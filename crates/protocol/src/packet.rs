//! Everything that crosses the network. The order of fields and variants is the encoding.

use serde::{Deserialize, Serialize};

use crate::{
    Founding, Hash, Key, Nonce, Player, Scheme, Score, Signature, Signed, Signer, Step, Terms,
    Text, wire,
};

/// Gossip.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Packet {
    /// Messages of the game.
    Messages(Vec<Signed>),
    /// Chat, or notice of a pause.
    Note(Sealed<Note>),
    /// The opener's account of the lobby.
    Roster(Sealed<Roster>),
    /// A member's word to the opener.
    Presence(Sealed<Presence>),
    /// The game exists.
    Founding(Founding),
    /// The opener's account of a lobby in which someone has the place of the witness.
    WitnessedRoster(Sealed<WitnessedRoster>),
    /// The word to the opener of someone who has that place, or asks for it.
    WitnessPresence(Sealed<WitnessPresence>),
    /// A spectator's word to the table.
    Wave(Sealed<Wave>),
    /// A player's count of the evening, for those who missed its start.
    Tally(Sealed<Tally>),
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

/// The score before a game, or in a lobby.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tally {
    /// The id of the game or the lobby.
    pub(crate) place: Hash,
    /// Keeps the network from taking a repeat for a copy.
    pub(crate) nonce: Nonce,
    pub(crate) score: Score,
}

/// A direct request.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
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
}

/// The answer to a [`Request`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(clippy::large_enum_variant, reason = "`Founding` is unboxed in the released API")]
pub enum Response {
    /// This peer has no such game.
    Unknown,
    /// The game, and whether it is over.
    Founding(Founding, bool),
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
    pub(crate) game: Hash,
    pub(crate) round: u32,
    pub(crate) state: Hash,
    /// Which quarter of each id `have` shows. It changes with every request, so that two messages
    /// made to collide in one quarter cannot pass for each other.
    pub(crate) quarter: u8,
    pub(crate) have: Vec<[u8; 8]>,
    /// The seat and round of each fraud proof held.
    pub(crate) frauds: Vec<(usize, u32)>,
}

/// The messages that a [`Summary`] lacks.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Answer {
    pub(crate) progress: Progress,
    /// Whether the answerer never stopped, or has seen every other player come back since it did.
    pub(crate) playing: bool,
    /// A round that the two peers started from different states.
    pub(crate) diverged: Option<u32>,
    /// Whether there is more than fitted.
    pub(crate) more: bool,
    /// The messages.
    pub messages: Vec<Signed>,
}

/// Something said at a table that is no part of its game.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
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
#[non_exhaustive]
pub enum Said {
    /// Chat.
    Chat(Text),
    /// The signer's clock is stopped, or running again.
    Paused(bool),
    /// The signer asks every seat to stop its clock. The note's nonce names this call.
    PauseTable,
    /// The signer ends or refuses the call with this nonce.
    EndPause(Nonce),
    /// The signer's clock is stopped for the call with this nonce.
    Holding(Nonce),
    /// The signer has chosen to wait for a player whose time is up.
    StillWaiting,
}

/// The whole lobby. The opener sends it on every change, and once a second.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Roster {
    /// The lobby's random id.
    pub(crate) lobby: Hash,
    /// Rises with every roster.
    pub serial: u64,
    /// For a rematch, the game that it follows.
    pub(crate) after: Option<Hash>,
    /// How the table will play.
    pub terms: Terms,
    /// The number of players at which it starts.
    pub(crate) seats: Option<usize>,
    /// The players and whether each is ready, the opener first.
    pub members: Vec<(Player, bool)>,
    /// Who was last refused a seat, and whether by the opener's choice rather than for want of room.
    pub(crate) refused: Vec<(Key, bool)>,
    /// Rises when a proposal fails; every member then draws a new nonce.
    pub(crate) attempt: u32,
    /// Whether the terms and the members are a genesis, to be signed.
    pub proposed: bool,
    /// Whether the opener is leaving.
    pub(crate) closed: bool,
    /// Who has the place of the witness. It travels in a [`WitnessedRoster`].
    #[serde(skip)]
    pub(crate) witness: Option<Player>,
}

/// A roster with its witness, for which version 1 has no field.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WitnessedRoster {
    pub(crate) roster: Roster,
    pub(crate) witness: Player,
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
    /// Whether the member wants the place of the witness, and so sends a [`WitnessPresence`].
    #[serde(skip)]
    pub(crate) witnesses: bool,
}

/// The presence of someone who wants the place of the witness, and no seat.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WitnessPresence(pub(crate) Presence);

/// A kind of value that is signed apart from the game's messages.
pub trait Sealable: Serialize {
    /// The label under which it is signed.
    const LABEL: &str;

    /// The label for this value, which is another if it belongs to a later version.
    fn label(&self) -> &'static str {
        Self::LABEL
    }
}

impl Sealable for Note {
    const LABEL: &str = "note";
}

impl Sealable for Roster {
    const LABEL: &str = "roster";

    fn label(&self) -> &'static str {
        if self.terms.version() == 1 { Self::LABEL } else { "roster-2" }
    }
}

impl Sealable for Wave {
    const LABEL: &str = "wave";
}

impl Sealable for Tally {
    const LABEL: &str = "tally";
}

impl Sealable for Presence {
    const LABEL: &str = "presence";
}

impl Sealable for WitnessedRoster {
    const LABEL: &str = "witnessed-roster";
}

impl Sealable for WitnessPresence {
    const LABEL: &str = "witness-presence";
}

/// A value with its signer's key and signature.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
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
        Self { key, signature: signer.sign(&wire::labelled(value.label(), &(key, &value))), value }
    }

    pub(crate) fn holds(&self, scheme: Scheme) -> bool {
        let bytes = wire::labelled(self.value.label(), &(self.key, &self.value));
        scheme(&self.key).is_some_and(|verifier| verifier.verify(&bytes, &self.signature))
    }
}
