//! The ways to come to a table.

use std::{collections::VecDeque, time::Duration};

use liars_dice_bots::Level;
use liars_dice_protocol::{
    BadGenesis, BadJournal, Conduct, Identity, Intent, Key, Peer, Randomness, Recollection, Terms,
};

use super::{
    Approach, RunState, Session,
    club::{ClubRole, Clubs},
    saving::Storage,
    traffic::Delivery,
};
use crate::{
    Newcomer, SavedGame, Setup, bot_name,
    comeback::Comeback,
    local_seat::{LocalSeat, profile, split},
    routes::Routes,
};

impl<T, R> Session<T, R> {
    /// Opens a table, and seats these bots beside the player. It starts when `seats` are filled or,
    /// with none given, when all are ready.
    pub fn open(
        mut setup: Setup,
        player: Newcomer,
        terms: Terms,
        seats: Option<usize>,
        bots: &[Level],
    ) -> Result<Self, BadGenesis> {
        let mut profile = profile(&player);
        let (owner, rng) = (profile.signer.key(), &mut setup.rng);
        let bots: Vec<LocalSeat> = (1..)
            .zip(bots)
            .map(|(number, &level)| {
                let (identity, name) = (Identity::generate(rng), bot_name(level, number));
                bot_seat(owner, Newcomer { identity, name, bot: Some(level) }, setup.pace, rng)
            })
            .collect();
        profile.bots = bots.iter().map(|bot| bot.key).collect();
        let peer = Peer::open(profile, terms, seats, split(rng))?;
        let player = LocalSeat::new(player, peer, setup.pace);
        let mut session = Self::new(setup, player, bots);
        session.arrival = Approach::Arrived;
        session.connect_seats();
        Ok(session)
    }

    /// Sits down in the first lobby heard. If `ask_first`, the player takes no seat until
    /// [`Intent::Ready`](liars_dice_protocol::Intent::Ready) accepts the terms.
    pub fn join(mut setup: Setup, player: Newcomer, ask_first: bool) -> Self {
        let peer = Peer::join(profile(&player), ask_first, split(&mut setup.rng));
        let player = LocalSeat::new(player, peer, setup.pace);
        Self::new(setup, player, Vec::new())
    }

    /// Comes to a table at which the player has no saved seat, and goes on with what they remember.
    /// Their [`bots`](Self::bots_to_bring_back) sit down in the first lobby in which they do.
    pub fn come_back(
        mut setup: Setup,
        player: Newcomer,
        past: Recollection,
        bots: Vec<Newcomer>,
    ) -> Self {
        let recalled = past.last_game.as_ref().map(|game| game.id());
        let peer = Peer::come_back(profile(&player), past, split(&mut setup.rng));
        let player = LocalSeat::new(player, peer, setup.pace);
        Self { recalled, unseated_bots: bots, ..Self::new(setup, player, Vec::new()) }
    }

    /// Takes the place that the first lobby heard keeps for a witness.
    pub fn witness(mut setup: Setup, witness: Newcomer) -> Self {
        let witness = Newcomer { bot: None, ..witness };
        let peer = Peer::witness(profile(&witness), split(&mut setup.rng));
        let witness = LocalSeat::new(witness, peer, setup.pace);
        let mut session = Self::new(setup, witness, Vec::new());
        session.clubs.role = ClubRole::Witness;
        session
    }

    /// Watches the first game heard of.
    pub fn watch(mut setup: Setup, spectator: Newcomer) -> Self {
        let spectator = Newcomer { bot: None, ..spectator };
        let peer = Peer::watch(profile(&spectator), split(&mut setup.rng));
        let spectator = LocalSeat::new(spectator, peer, setup.pace);
        let mut session = Self::new(setup, spectator, Vec::new());
        session.arrival = Approach::AwaitingGame;
        session.clubs.role = ClubRole::Stranger;
        session
    }

    /// Returns to a saved game, however little of its journals is left. The driver must already be
    /// keeping other sessions from its seats. It fails only if a card has no seat in its own game.
    pub fn resume(mut setup: Setup, saved: SavedGame) -> Result<Self, BadJournal> {
        let (pace, rng) = (setup.pace, &mut setup.rng);
        let genesis = saved.player.0.genesis.clone();
        let bots = saved.bots.into_iter().map(|bot| LocalSeat::restore(bot, Vec::new(), pace, rng));
        let bots: Vec<LocalSeat> = bots.collect::<Result<_, _>>()?;
        let keys = bots.iter().map(|bot| bot.key).collect();
        let player = LocalSeat::restore(saved.player, keys, pace, rng)?;
        Ok(Self {
            comeback: Some(Comeback::new(&genesis, player.key, player.peer.ledger())),
            storage: Storage::holding(genesis.id()),
            ..Self::new(setup, player, bots)
        })
    }

    /// Returns to a saved game only to give it up. Whoever can be reached is told, the seats are
    /// forgotten, and the session stops by itself within half a minute.
    pub fn concede(setup: Setup, saved: SavedGame) -> Result<Self, BadJournal> {
        let mut session = Self { conceding: true, ..Self::resume(setup, saved)? };
        session.tell_all(&Delivery::Intent(Intent::Leave));
        Ok(session)
    }

    fn new(
        Setup { rng, pace, listed, conduct, keeping, approving, is_guest, waits_for_table }: Setup,
        player: LocalSeat,
        bots: Vec<LocalSeat>,
    ) -> Self {
        let conduct = if player.autopilot.is_some() { Conduct::Program } else { conduct };
        let mut seats: Vec<LocalSeat> = std::iter::once(player).chain(bots).collect();
        seats.iter_mut().for_each(|seat| seat.peer.set_conduct(conduct));
        Self {
            deliveries: seats.iter().map(|seat| (seat.key, Delivery::Tick)).collect(),
            seats,
            rng,
            pace,
            listed,
            waits_for_table,
            conduct,
            now: Duration::ZERO,
            inputs: VecDeque::new(),
            effects: VecDeque::new(),
            routes: Routes::default(),
            storage: Storage::default(),
            missed: Default::default(),
            clubs: Clubs::new(keeping, approving, is_guest),
            receipts: Default::default(),
            arrival: Approach::Searching,
            comeback: None,
            conceding: false,
            recalled: None,
            unseated_bots: Vec::new(),
            may_seat_bots: false,
            last_roster: None,
            undecided: false,
            stage: RunState::Running,
        }
    }
}

/// A bot that joins the lobby in which `owner` sits.
pub(super) fn bot_seat(
    owner: Key,
    bot: Newcomer,
    pace: Duration,
    rng: &mut Randomness,
) -> LocalSeat {
    let mut profile = profile(&bot);
    profile.owner = Some(owner);
    LocalSeat::new(bot, Peer::join(profile, false, split(rng)), pace)
}
