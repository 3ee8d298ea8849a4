//! Makes a session ready to run: who its player is, and how it comes to its table.

use liars_dice_protocol::{Identity, Randomness, Signer};
use liars_dice_session::{Newcomer, Setup, bot_name};
use liars_dice_store::Claim;
use rand::rngs::StdRng;

use super::{PureSession, files::SeatFiles, network::NetworkSettings, saved, update::Cause};
use crate::{Invite, Options, Role, Text};

/// All that a driver starts from.
pub(super) struct Prepared {
    pub machine: PureSession,
    pub identity: Identity,
    pub network: NetworkSettings,
    /// Whether the session is of no use if the network cannot start.
    pub needs_network: bool,
    pub files: SeatFiles,
    pub claim: Option<Claim>,
    pub notices: Vec<String>,
}

pub(super) fn prepare(options: &Options, role: Role) -> Result<Prepared, Cause> {
    options.home.tidy();
    let (invite, is_spectator) = match role {
        Role::Resume { game, invite } => return saved::resume(options, game.as_deref(), invite),
        Role::Open { .. } => (Invite::generate(), false),
        Role::Join { ref invite, .. } | Role::Witness { ref invite } => (invite.clone(), false),
        Role::Watch { ref invite } => (invite.clone(), true),
    };
    let mut network = NetworkSettings::new(invite, options);
    if let (Role::Open { .. }, Some(standing)) = (&role, &options.standing_invite) {
        network.reopen(standing);
    }
    let fresh = Identity::generate(&mut randomness());
    let claim = if is_spectator { None } else { options.home.claim_identity(&fresh)? };
    let identity = claim.as_ref().map_or(fresh, |claim| claim.identity().clone());
    let is_guest = claim.is_none() && !is_spectator;
    let mut player = Newcomer::new(identity.clone(), name(options, &identity, is_guest));
    player.bot = options.bot;
    let notice = is_guest.then(|| {
        format!(
            "Another liars-dice is using this home's identity, so you play as a guest ({}), under \
             a key that is saved with this game.",
            player.name
        )
    });

    let (mut setup, needs_network) = (machine_setup(options), !role.is_against_bots());
    let machine = match role {
        Role::Open { terms, seats, bots, listed } => {
            setup.listed = listed;
            PureSession::open(setup, player, terms, seats, &bots)?
        }
        Role::Join { ask_first, .. } => PureSession::join(setup, player, ask_first),
        Role::Witness { .. } => PureSession::witness(setup, player),
        _ => PureSession::watch(setup, player),
    };
    Ok(Prepared {
        files: SeatFiles::new(options.home.clone(), identity.key()),
        network,
        notices: notice.into_iter().collect(),
        machine,
        identity,
        needs_network,
        claim,
    })
}

pub(super) fn machine_setup(options: &Options) -> Setup {
    let mut setup = Setup::new(randomness());
    (setup.pace, setup.conduct) = (options.pace, options.conduct);
    setup
}

fn name(options: &Options, identity: &Identity, is_guest: bool) -> Text {
    let text = |name: &str| Text::name(name).expect("the built-in names are short");
    options.name.clone().unwrap_or_else(|| match (options.bot, &options.usual_name) {
        (Some(level), _) => bot_name(level, if is_guest { identity.key().0[0].into() } else { 0 }),
        (None, Some(name)) if !is_guest => name.clone(),
        // `resume` tells one home's seats apart by name.
        (None, _) if is_guest => text(&format!("Guest {:.4}", identity.key())),
        (None, _) => text("Player"),
    })
}

/// A generator for secrets, seeded by the operating system.
fn randomness() -> Randomness {
    Box::new(rand::make_rng::<StdRng>())
}
