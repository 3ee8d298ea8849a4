//! What two members say to each other. The order of fields and variants is the encoding.

use liars_dice_protocol::{Hash, wire};
use serde::{Deserialize, Serialize};

use crate::{Application, Club, ClubRecord};

/// Records and games are sorted by their ids into this many buckets, each with a hash of its own,
/// so that two members list only the buckets in which they differ.
const BUCKETS: usize = 32;

/// About the most bytes in one answer.
pub(super) const PIECE: usize = 64 << 10;

/// The most applications in one status, and the most refusals.
pub(super) const MAX_APPLICATIONS: usize = 8;
pub(super) const MAX_REFUSED: usize = 16;

pub(super) type Buckets = [Hash; BUCKETS];

#[derive(Serialize, Deserialize)]
pub(super) enum Ask {
    /// What do you hold? I have taken all that I want of what you held when it was `seen`.
    Status { seen: Option<Digest> },
    /// Your records in the buckets that differ from these, but for the first `skip`.
    Records { buckets: Box<Buckets>, skip: u32 },
    /// The same for the games of which you have logs.
    Games { buckets: Box<Buckets>, skip: u32 },
    /// Your logs of a game, from this byte on.
    Logs { game: Hash, offset: u32 },
}

/// What a peer holds, and who is asking to be let in.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Status {
    pub holds: Digest,
    pub applications: Vec<Application>,
    /// The ids of applications that members have refused.
    pub refused: Vec<Hash>,
    /// Whether the peer has opened this table to move to another device.
    pub is_moving: bool,
}

/// Each piece says where it starts, since a request that is sent again may be answered twice.
#[derive(Serialize, Deserialize)]
pub(super) enum Answer {
    /// I have nothing to do with this club.
    Absent,
    /// Ask again later: I am playing, or still reading my own files.
    Busy,
    Status(Status),
    /// Each record has an encoding of its own, so that one of a newer kind can be passed over.
    Records {
        skip: u32,
        records: Vec<Vec<u8>>,
        more: bool,
    },
    /// Each game's id, and the mark of its outcome.
    Games {
        skip: u32,
        games: Vec<(Hash, Hash)>,
        more: bool,
    },
    Logs {
        game: Hash,
        offset: u32,
        piece: Vec<u8>,
        more: bool,
    },
}

/// A hash of all of someone's records, and one of all their outcomes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Digest {
    pub records: Hash,
    pub games: Hash,
}

/// What one member holds, as hashes.
#[derive(Default)]
pub(super) struct Inventory {
    pub records: Buckets,
    pub games: Buckets,
    pub digest: Digest,
}

impl Inventory {
    pub fn of(club: &Club, marks: impl Iterator<Item = (Hash, Hash)>) -> Self {
        let records = buckets(club.records().map(ClubRecord::id).map(|id| (id, id)));
        let games = buckets(marks);
        let [of_records, of_games] = [&records, &games].map(|all| wire::hash("club-buckets", all));
        Self { records, games, digest: Digest { records: of_records, games: of_games } }
    }
}

/// The buckets of some marks, which must come in the order of their ids.
fn buckets(marks: impl Iterator<Item = (Hash, Hash)>) -> Buckets {
    let mut sorted: [Vec<u8>; BUCKETS] = Default::default();
    let mut last = None;
    for (id, mark) in marks {
        debug_assert!(last.replace(id) <= Some(id));
        sorted[bucket_of(id)].extend_from_slice(&mark.0);
    }
    sorted.map(|marks| wire::sha256(&marks))
}

pub(super) fn bucket_of(id: Hash) -> usize {
    usize::from(id.0[0]) % BUCKETS
}

/// Whether a request is the one that is asked over and over, to notice a change.
pub fn is_poll(request: &[u8]) -> bool {
    matches!(wire::decode::<(Hash, Ask)>(request), Ok((_, Ask::Status { .. })))
}
