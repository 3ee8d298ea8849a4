//! Between games there is no saved seat. A note of where the player was brings them back after a
//! reload.

use liars_dice_net::{Invite, Saved};
use liars_dice_protocol::{
    Event, Hash, Identity, Key, LobbyPlan, Recollection, Room, Signer, Terms, Text, wire,
};
use liars_dice_rules::Seat;
use liars_dice_session::{Newcomer, Session};
use serde::{Deserialize, Serialize};

use crate::{Result, Store, files, logs};

/// What a later visit to one table needs, apart from the seats.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct LobbyNote {
    pub network: Option<Saved>,
    /// While the player sits in a lobby, the terms that they have accepted.
    pub agreed: Option<Terms>,
    /// The witness whom they accepted with those.
    pub witness: Option<Key>,
    /// The rest of that lobby. The notes of earlier releases have only its terms.
    pub lobby: Option<LobbyPlan>,
    /// Whether they are its organiser.
    pub opened: bool,
    /// The last game that they began, or watched, at this table.
    pub last_game: Option<Hash>,
    /// Whether they have chosen only to watch.
    pub only_watches: bool,
    /// The table's games that a later one has followed.
    pub bygone: Vec<Hash>,
    pub bots: Vec<NotedBot>,
}

/// One of the player's bots. It keeps its key, and so its place in the score.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct NotedBot {
    #[serde(with = "crate::identity::secret")]
    secret: Identity,
    name: Text,
    level: String,
}

impl PartialEq for NotedBot {
    fn eq(&self, other: &Self) -> bool {
        self.secret.key() == other.secret.key()
    }
}

/// The code is a secret, so it is no part of the name.
pub(crate) fn name(invite: &Invite) -> String {
    format!("lobbies/{:.32}.json", wire::sha256(invite.code().as_bytes()))
}

impl LobbyNote {
    /// Without its note, the player is only asked again. Of a note from before `evening_began`,
    /// only the way to the table and a first lobby still hold.
    pub async fn load(store: &impl Store, invite: &Invite, evening_began: u64) -> Self {
        let name = name(invite);
        let note: Self = files::load_json(store, &name).await.ok().flatten().unwrap_or_default();
        let notes = store.list("lobbies", ".json").await.unwrap_or_default();
        if notes.iter().all(|file| file.name != name || file.modified >= evening_began) {
            return note;
        }
        let is_first = note.lobby.as_ref().is_none_or(|it| it.after.is_none() && it.handovers == 0);
        let lobby = if is_first { note.clone() } else { Self::default() };
        Self { network: note.network, last_game: None, only_watches: false, ..lobby }
    }

    pub async fn save(&self, store: &impl Store, invite: &Invite) -> Result<()> {
        files::save_json(store, &name(invite), |_| self.clone()).await
    }

    pub async fn recollection(&self, store: &impl Store) -> Recollection {
        let last_game = match self.last_game {
            Some(game) => logs::finished(store, game).await,
            None => None,
        };
        let lobby = self.lobby.clone().or_else(|| Some(LobbyPlan::new(self.agreed.clone()?, None)));
        Recollection { last_game, lobby, organised: self.opened, only_watches: self.only_watches }
    }

    pub fn bots(&self) -> Vec<Newcomer> {
        let bot = |NotedBot { secret, name, level }| {
            Some(Newcomer { identity: secret, name, bot: Some(level.parse().ok()?) })
        };
        self.bots.iter().cloned().filter_map(bot).collect()
    }

    /// Whether the player has accepted all that `room` asks them to.
    pub fn covers(&self, room: &Room) -> bool {
        self.agreed.as_ref() == Some(&room.terms) && self.witness == witness_of(room)
    }

    /// The note as it is after `event` in `session`, unless that leaves it as it was.
    pub fn after<T, R>(&self, event: &Event, session: &Session<T, R>) -> Option<Self> {
        let outside =
            Self { agreed: None, witness: None, lobby: None, opened: false, ..self.clone() };
        let next = match event {
            Event::Lobby(room) if room.me.is_some() && !room.undecided => Self {
                agreed: Some(room.terms.clone()),
                witness: witness_of(room),
                lobby: Some(room.plan()),
                opened: room.me == Some(Seat(0)),
                ..outside
            },
            Event::Lobby(room) if room.me != Some(Seat(0)) => {
                Self { opened: false, ..self.clone() }
            }
            Event::Start(start) if self.last_game != Some(start.id) => {
                Self { last_game: Some(start.id), ..outside }
            }
            Event::WantsSeat(true) => Self { only_watches: false, ..self.clone() },
            Event::WantsSeat(false) => Self { only_watches: true, ..outside },
            Event::TurnedAway(_) => Self { only_watches: false, ..outside },
            Event::Lobby(_) | Event::End(_) => self.clone(),
            _ => return None,
        };
        let noted = |Newcomer { identity, name, bot }| {
            Some(NotedBot { secret: identity, name, level: bot?.to_string() })
        };
        let stays = !matches!(event, Event::TurnedAway(_));
        let bots = session.bots_to_bring_back().into_iter().filter(|_| stays).filter_map(noted);
        let next = Self { bygone: session.bygone_games().to_vec(), bots: bots.collect(), ..next };
        (next != *self).then_some(next)
    }
}

fn witness_of(room: &Room) -> Option<Key> {
    room.witness.as_ref().map(|witness| witness.key)
}
