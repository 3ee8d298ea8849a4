//! Makes a session ready to run: who its player is, and how it comes to its table.

use liars_dice_language::t;
use liars_dice_net::Invite;
use liars_dice_protocol::{Identity, Recollection, Signer, Text};
use liars_dice_session::{Newcomer, Session, Setup, bot_name};
use liars_dice_view::{Arrival, Problem};

use super::{
    lobby_note::LobbyNote,
    network::NetworkSettings,
    saved::{self, Wanted},
    writing::SeatFiles,
};
use crate::{Network, Options, Result, Role, Runtime, Store, clubs, identity, seats};

pub(super) type SessionOn<R> = Session<
    <<R as Runtime>::Network as Network>::Ticket,
    <<R as Runtime>::Network as Network>::Reply,
>;

/// All that a driver starts from.
pub(super) struct Prepared<S: Store, R: Runtime> {
    pub session: SessionOn<R>,
    pub arrival: Arrival,
    pub identity: Identity,
    pub network: NetworkSettings,
    /// Whether the session is of no use if the network cannot start.
    pub needs_network: bool,
    pub files: SeatFiles<S>,
    /// The sole use of the lasting identity.
    pub claim: Option<S::Lock>,
    pub note: Option<LobbyNote>,
    pub notices: Vec<String>,
}

pub(super) async fn prepare<S: Store, R: Runtime>(
    runtime: &mut R,
    options: &Options<S>,
    role: Role,
) -> Result<Prepared<S, R>> {
    seats::tidy(&options.home).await;
    let (store, mut note, mut past) = (&options.home, LobbyNote::default(), None);
    let mut role = role;
    if let Role::Return { invite } | Role::Join { invite, ask_first: true } = &role {
        let mut seats = seats::resumable(store).await.into_iter();
        let seat = seats.find(|seat| seat.invite().is_some_and(|its| its.same_table(invite)));
        let returns = matches!(role, Role::Return { .. });
        if returns {
            note = LobbyNote::load(store, invite, options.evening_began).await;
        }
        match seat {
            Some(seat) if returns => {
                let (game, invite) = (Some(seat.game().to_string()), Some(invite.clone()));
                role = Role::Resume { game, invite };
            }
            Some(_) => {}
            None => past = Some((note.recollection(store).await, note.bots())),
        }
    }
    let mut prepared = match role {
        Role::Resume { game, invite } => {
            resume(runtime, options, Wanted { game, invite, to_concede: false }).await?
        }
        Role::Concede { game, invite } => {
            resume(runtime, options, Wanted { game: Some(game), invite, to_concede: true }).await?
        }
        role => arrive(runtime, options, role, past).await?,
    };
    prepared.session.recall_bygone_games(&note.bygone);
    prepared.network.saved = prepared.network.saved.or(note.network.clone());
    let has_lobby = !matches!(prepared.arrival, Arrival::AgainstBots | Arrival::Watching);
    prepared.note = (options.notes_lobby && has_lobby).then_some(note);
    Ok(prepared)
}

/// Comes to a table with no saved seat.
async fn arrive<S: Store, R: Runtime>(
    runtime: &mut R,
    options: &Options<S>,
    role: Role,
    past: Option<(Recollection, Vec<Newcomer>)>,
) -> Result<Prepared<S, R>> {
    let (store, reopens) = (&options.home, past.as_ref().is_some_and(|(past, _)| past.organised));
    let arrival = if reopens { Arrival::Opening } else { role.arrival() };
    let fresh = Identity::generate(&mut runtime.randomness());
    let is_spectator = arrival == Arrival::Watching;
    let claim = if is_spectator { None } else { identity::claim(store).await? };
    let identity = if claim.is_some() { identity::lasting(store, fresh).await? } else { fresh };
    let is_guest = claim.is_none() && !is_spectator;
    let name = name(options, &identity, is_guest);
    let notices = Vec::from_iter(is_guest.then(|| {
        t!(
            "Another liars-dice is using this home's identity, so you play as a guest ({name}), \
             under a key that is saved with this game.",
            name
        )
    }));

    let player = Newcomer { identity: identity.clone(), name, bot: options.bot };
    let (setup, at) = (Setup { is_guest, ..setup(runtime, options) }, |invite| {
        NetworkSettings::new(invite, options)
    });
    let (session, network) = match (role, past) {
        (Role::Join { invite, .. } | Role::Return { invite }, Some((past, bots))) => {
            (Session::come_back(setup, player, past, bots), at(invite))
        }
        (Role::Open { terms, seats, bots, listed }, _) => {
            bots.iter().for_each(|&level| runtime.expect_bot(level));
            let mut network = at(Invite::generate());
            clubs::usual_invite(options, &terms).await.iter().for_each(|link| network.reopen(link));
            options.standing_invite.iter().for_each(|standing| network.reopen(standing));
            let session = Session::open(Setup { listed, ..setup }, player, terms, seats, &bots);
            (session.map_err(|why| Problem::BadTerms(why.to_string()))?, network)
        }
        (Role::Join { invite, ask_first }, _) => {
            (Session::join(setup, player, ask_first), at(invite))
        }
        (Role::Witness { invite }, _) => (Session::witness(setup, player), at(invite)),
        (Role::Watch { invite }, _) => (Session::watch(setup, player), at(invite)),
        (Role::Resume { .. } | Role::Concede { .. } | Role::Return { .. }, _) => {
            unreachable!("`prepare` takes those who may have a seat")
        }
    };
    let files = SeatFiles::new(store.clone(), identity.key());
    let needs_network = arrival != Arrival::AgainstBots;
    Ok(Prepared {
        session,
        arrival,
        identity,
        network,
        needs_network,
        files,
        claim,
        note: None,
        notices,
    })
}

async fn resume<S: Store, R: Runtime>(
    runtime: &mut R,
    options: &Options<S>,
    wanted: Wanted,
) -> Result<Prepared<S, R>> {
    let (store, to_concede) = (&options.home, wanted.to_concede);
    let saved::Opened { game, network, needs_network, files, notices } =
        saved::open(options, wanted, &runtime.reader()).await?;
    game.bots.iter().filter_map(|(card, _)| card.bot).for_each(|level| runtime.expect_bot(level));
    let (identity, id) = (game.player.0.identity.clone(), game.player.0.genesis.id());
    let start = if to_concede { Session::concede } else { Session::resume };
    let session = match start(setup(runtime, options), game) {
        Ok(session) => session,
        Err(why) => {
            let seat = seats::name_of(store, id, identity.key()).await;
            return Err(Problem::ForeignSeat(seat, why.to_string()));
        }
    };
    // So that a process started later from this home comes as a guest.
    let lasting = identity::stored(store).await.ok().flatten().map(|own| own.key());
    let claim = if lasting == Some(identity.key()) { identity::claim(store).await? } else { None };
    let arrival = Arrival::Resuming;
    Ok(Prepared {
        session,
        arrival,
        identity,
        network,
        needs_network,
        files,
        claim,
        note: None,
        notices,
    })
}

fn setup<S>(runtime: &mut impl Runtime, options: &Options<S>) -> Setup {
    let &Options { pace, conduct, keeping, approving, waits_for_table, .. } = options;
    Setup { pace, conduct, keeping, approving, waits_for_table, ..Setup::new(runtime.randomness()) }
}

fn name<S>(options: &Options<S>, identity: &Identity, is_guest: bool) -> Text {
    let text = |name: &str| Text::name(name).expect("the built-in names are short");
    options.name.clone().unwrap_or_else(|| match (options.bot, &options.usual_name) {
        (Some(level), _) => bot_name(level, if is_guest { identity.key().0[0].into() } else { 0 }),
        (None, Some(name)) if !is_guest => name.clone(),
        // `resume` tells one home's seats apart by name.
        (None, _) if is_guest => text(&format!("Guest {:.4}", identity.key())),
        (None, _) => text("Player"),
    })
}
