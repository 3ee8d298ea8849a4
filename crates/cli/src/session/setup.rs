//! Makes seats ready to run: who they are, what they remember, and their way to the table.

use std::{sync::Arc, time::Duration};

use liars_dice_protocol::{Identity, Peer, Profile, Randomness, Signer};
use liars_dice_store::{Claim, SavedSeat};
use rand::rngs::StdRng;
use tokio::time::Instant;

use super::{autopilot::Autopilot, keeper::Keeper, node::Node, update::Cause, way::Way};
use crate::{Home, Invite, Key, Level, Multiaddr, Options, Reach, Role, Text};

const BOT_NAMES: [&str; 8] = ["Wren", "Salt", "Grog", "Tern", "Kelp", "Gale", "Pike", "Reef"];

/// The player's seat, and what goes with it.
pub(super) struct Seats {
    pub own: Node,
    pub crew: Vec<Node>,
    pub claim: Option<Claim>,
    pub notices: Vec<String>,
}

pub(super) async fn seats(options: &Options, role: Role) -> Result<Seats, Cause> {
    let (invite, spectator) = match role {
        Role::Resume { game, invite } => return resume(options, game, invite).await,
        Role::Open { .. } => (Invite::generate(), false),
        Role::Join { ref invite, .. } => (invite.clone(), false),
        Role::Watch { ref invite } => (invite.clone(), true),
    };
    let fresh = Identity::generate(&mut randomness());
    let claim = if spectator { None } else { options.home.claim_identity(&fresh)? };
    let identity = claim.as_ref().map_or(fresh, |claim| claim.identity().clone());
    let guest = claim.is_none() && !spectator;
    let name = options.name.clone().unwrap_or_else(|| match (options.bot, &options.usual_name) {
        (Some(level), _) => bot_name(level, if guest { identity.key().0[0].into() } else { 0 }),
        (None, Some(name)) if !guest => name.clone(),
        // `resume` tells one home's seats apart by name.
        (None, _) if guest => text(&format!("Guest {:.4}", identity.key())),
        (None, _) => text("Player"),
    });
    let notices = guest.then(|| {
        format!(
            "Another liars-dice is using this home's identity, so you play as a guest ({name}), \
             under a key that is saved with this game."
        )
    });

    let mut profile = Profile::new(Arc::new(identity.clone()), name);
    profile.owner = options.bot.map(|_| identity.key());
    let mut crew = Vec::new();
    let peer = match role {
        Role::Open { terms, seats, bots, .. } => {
            for (number, level) in (1..).zip(bots) {
                crew.push(bot(options, &invite, identity.key(), level, number).await?);
            }
            profile.bots = crew.iter().map(|bot| bot.keeper.identity.key()).collect();
            Peer::open(profile, terms, seats, randomness())?
        }
        Role::Join { ask_first, .. } => Peer::join(profile, ask_first, randomness()),
        _ => Peer::watch(profile, randomness()),
    };
    let bot = options.bot.filter(|_| !spectator);
    let keeper = Keeper::new(options.home.clone(), identity, bot, Way::new(invite, options));
    let own = node(peer, keeper, &options.listen, options.pace).await?;
    Ok(Seats { own, crew, claim, notices: notices.into_iter().collect() })
}

/// A new bot for the lobby that `owner` is in.
pub(super) async fn bot(
    options: &Options,
    invite: &Invite,
    owner: Key,
    level: Level,
    number: usize,
) -> Result<Node, Cause> {
    let identity = Identity::generate(&mut randomness());
    let mut profile = Profile::new(Arc::new(identity.clone()), bot_name(level, number));
    profile.owner = Some(owner);
    let keeper =
        Keeper::new(options.home.clone(), identity, Some(level), Way::local(invite.clone()));
    node(Peer::join(profile, false, randomness()), keeper, &[], options.pace).await
}

async fn resume(
    options: &Options,
    game: Option<String>,
    invite: Option<Invite>,
) -> Result<Seats, Cause> {
    let (saved, unreadable) = options.home.saved_seats();
    let notices = unreadable.iter().map(ToString::to_string).collect();
    let seat = match choose(&options.home, &saved, game.as_deref(), options.name.as_ref()) {
        Ok(seat) => seat,
        Err(none) => return Err(unreadable.into_iter().next().map_or(none, Cause::Store)),
    };
    let bots: Vec<_> =
        saved.iter().filter(|s| s.game() == seat.game() && s.owner() == Some(seat.key())).collect();

    let mut way = saved_way(seat)?;
    let alone = bots.len() + 1 == seat.genesis.players.len();
    let reach =
        options.reach.filter(|_| !(alone && way.reach == Reach::Loopback)).unwrap_or(way.reach);
    way = way.overridden(options, reach);
    if let Some(fresh) = invite {
        if !fresh.same_table(&way.invite) {
            return Err(Cause::OtherTable);
        }
        way.invite = fresh.with_addresses(way.invite.addresses().to_vec());
    }
    let keys = bots.iter().map(|bot| bot.key()).collect();
    let own = restore(options, seat, keys, way, true).await?;
    let mut crew = Vec::new();
    for bot in bots {
        crew.push(restore(options, bot, Vec::new(), saved_way(bot)?, false).await?);
    }
    // So that a process started later from this home comes as a guest.
    let lasting =
        options.home.identity().is_ok_and(|own| own.is_some_and(|own| own.key() == seat.key()));
    let claim = if lasting { options.home.claim_identity(&seat.identity)? } else { None };
    Ok(Seats { own, crew, claim, notices })
}

fn choose<'a>(
    home: &Home,
    saved: &'a [SavedSeat],
    game: Option<&str>,
    name: Option<&Text>,
) -> Result<&'a SavedSeat, Cause> {
    let folded = |text: &dyn ToString| text.to_string().trim().to_lowercase();
    let mut fitting = saved.iter().filter(|seat| {
        let named =
            name.is_none_or(|name| seat.player().is_some_and(|p| folded(&p.name) == folded(name)));
        seat.owner().is_none()
            && named
            && game.is_none_or(|id| seat.game().to_string().starts_with(&folded(&id)))
    });
    match fitting.clone().find(|seat| !home.is_running(seat)) {
        Some(seat) => Ok(seat),
        None if fitting.next().is_some() => Err(liars_dice_store::Error::Running.into()),
        None => {
            let id = game.map(|id| format!(" {}", Text::harmless(id))).unwrap_or_default();
            Err(Cause::NothingToResume(
                id + &name.map(|name| format!(" for {name}")).unwrap_or_default(),
            ))
        }
    }
}

fn saved_way(seat: &SavedSeat) -> Result<Way, Cause> {
    serde_json::from_value(seat.network.clone()).map_err(|_| Cause::NoWayBack)
}

async fn restore(
    options: &Options,
    seat: &SavedSeat,
    bots: Vec<Key>,
    way: Way,
    own: bool,
) -> Result<Node, Cause> {
    let player = seat.player().ok_or(liars_dice_protocol::BadJournal::NoSeat)?;
    let mut profile = Profile::new(Arc::new(seat.identity.clone()), player.name.clone());
    (profile.owner, profile.bots) = (player.owner, bots);
    let level =
        options.bot.filter(|_| own).or(seat.bot.as_deref().and_then(|name| name.parse().ok()));
    let mut keeper = Keeper::new(options.home.clone(), seat.identity.clone(), level, way);
    let mut records = keeper.open(seat.genesis.clone())?;
    // The card says as much, and a crash may have come between it and the journal.
    records.insert(0, liars_dice_protocol::journal::Record::Proposal(seat.genesis.clone()));
    let peer = Peer::resume(Duration::ZERO, profile, records, randomness())?;
    node(peer, keeper, if own { &options.listen } else { &[] }, options.pace).await
}

async fn node(
    peer: Peer,
    keeper: Keeper,
    listen: &[Multiaddr],
    pace: Duration,
) -> Result<Node, Cause> {
    let net = keeper.way.start(&keeper.identity, listen).await?;
    let pilot = keeper.bot.map(|level| Autopilot::new(level, pace));
    Ok(Node { peer, net, keeper, pilot, player: None, epoch: Instant::now(), ended: false })
}

/// A generator for secrets, seeded by the operating system.
fn randomness() -> Randomness {
    Box::new(rand::make_rng::<StdRng>())
}

fn bot_name(level: Level, number: usize) -> Text {
    let (initial, rest) = level.name().split_at(1);
    text(&format!("{}{rest} {}", initial.to_uppercase(), BOT_NAMES[number % BOT_NAMES.len()]))
}

fn text(name: &str) -> Text {
    Text::name(name).expect("the built-in names are short")
}
