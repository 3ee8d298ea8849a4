//! Choosing among a home's saved games, and making one ready to run again.

use liars_dice_protocol::{BadJournal, Signer};
use liars_dice_session::{SavedGame, Setup};
use liars_dice_store::SavedSeat;

use super::{
    PureSession,
    advice::Advice,
    files::SeatFiles,
    network::NetworkSettings,
    setup::{Prepared, machine_setup},
    update::Cause,
};
use crate::{Invite, Options, Reach, Text};

/// The most other unfinished games that a notice names.
const OTHERS_NAMED: usize = 3;

/// What a saved game is opened for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Resume,
    Concede,
}

pub(super) fn resume(
    options: &Options,
    game: Option<&str>,
    invite: Option<Invite>,
) -> Result<Prepared, Cause> {
    open(options, game, invite, Purpose::Resume)
}

pub(super) fn concede(
    options: &Options,
    game: &str,
    invite: Option<Invite>,
) -> Result<Prepared, Cause> {
    options.home.tidy();
    open(options, Some(game), invite, Purpose::Concede)
}

fn open(
    options: &Options,
    game: Option<&str>,
    invite: Option<Invite>,
    purpose: Purpose,
) -> Result<Prepared, Cause> {
    let home = &options.home;
    let (saved, unreadable) = home.saved_seats();
    let mut notices: Vec<String> = unreadable.iter().map(ToString::to_string).collect();
    let seat = choose(options, &saved, game, purpose).map_err(|cause| match cause {
        Cause::NothingToResume(_) => unreadable.into_iter().next().map_or(cause, Cause::Store),
        _ => cause,
    })?;
    notices.extend(other_games(options, &saved, seat).filter(|_| game.is_none()));

    let is_mine = |owner| owner == Some(seat.key());
    let is_alone = seat.genesis.signers().all(|p| p.key == seat.key() || is_mine(p.owner));
    let needs_network = !is_alone && purpose == Purpose::Resume;
    let network = match (serde_json::from_value(seat.network.clone()), invite) {
        (Ok(kept), fresh) => network_again(kept, fresh, options, is_alone)?,
        (Err(_), Some(invite)) => NetworkSettings::new(invite, options),
        (Err(_), None) if !needs_network => NetworkSettings::loopback(Invite::generate()),
        (Err(_), None) => {
            let advice = Advice::new(home.clone(), seat.key());
            return Err(Cause::NoWayBack(advice.leave_command(seat.game())));
        }
    };

    let mut files = SeatFiles::new(home.clone(), seat.key());
    let mut player = files.open(seat, &mut notices)?;
    player.0.bot = options.bot.or(player.0.bot);
    let bots = saved.iter().filter(|bot| bot.game() == seat.game() && is_mine(bot.owner()));
    let bots = bots.map(|bot| files.open(bot, &mut notices)).collect::<Result<_, _>>()?;
    let start: fn(Setup, SavedGame) -> Result<PureSession, BadJournal> =
        if purpose == Purpose::Resume { PureSession::resume } else { PureSession::concede };
    let machine = start(machine_setup(options), SavedGame::new(player, bots))?;

    // So that a process started later from this home comes as a guest.
    let is_lasting = home.identity().is_ok_and(|own| is_mine(own.map(|own| own.key())));
    let claim = if is_lasting { home.claim_identity(&seat.identity)? } else { None };
    let identity = seat.identity.clone();
    Ok(Prepared { machine, identity, network, needs_network, files, claim, notices })
}

/// The first of the `saved` seats that fits and is not being played.
fn choose<'a>(
    options: &Options,
    saved: &'a [SavedSeat],
    game: Option<&str>,
    purpose: Purpose,
) -> Result<&'a SavedSeat, Cause> {
    let folded = |text: &dyn ToString| text.to_string().trim().to_lowercase();
    let name = options.name.as_ref();
    let fits = |seat: &&SavedSeat| {
        seat.owner().is_none()
            && name
                .is_none_or(|name| seat.player().is_some_and(|p| folded(&p.name) == folded(name)))
            && game.is_none_or(|id| seat.game().to_string().starts_with(&folded(&id)))
    };
    let (running, idle): (Vec<_>, Vec<_>) =
        saved.iter().filter(fits).partition(|seat| options.home.is_running(seat));
    match idle[..] {
        // Conceding cannot be undone, so it never guesses.
        [_, _, ..] if purpose == Purpose::Concede => Err(Cause::SeveralSeats),
        [seat, ..] => Ok(seat),
        [] if !running.is_empty() => Err(liars_dice_store::Error::Running.into()),
        [] => {
            let id = game.map(|id| format!(" {}", Text::harmless(id))).unwrap_or_default();
            let name = name.map(|name| format!(" for {name}")).unwrap_or_default();
            Err(Cause::NothingToResume(id + &name))
        }
    }
}

/// A notice of the games that a bare `resume` has passed over.
fn other_games(options: &Options, saved: &[SavedSeat], chosen: &SavedSeat) -> Option<String> {
    let others = saved.iter().filter(|seat| {
        seat.owner().is_none() && seat.game() != chosen.game() && !options.home.is_running(seat)
    });
    let ids: Vec<_> = others.take(OTHERS_NAMED).map(|seat| format!("{:.8}", seat.game())).collect();
    (!ids.is_empty()).then(|| {
        format!(
            "This is game {:.8}. For another unfinished one, give `liars-dice resume` its id: {}.",
            chosen.game(),
            ids.join(", ")
        )
    })
}

/// The settings that a game was saved with, and whatever the player has given anew.
fn network_again(
    kept: NetworkSettings,
    fresh: Option<Invite>,
    options: &Options,
    is_alone: bool,
) -> Result<NetworkSettings, Cause> {
    // A game of `play` never leaves loopback.
    let is_private = is_alone && kept.reach == Reach::Loopback;
    let reach = options.reach.filter(|_| !is_private).unwrap_or(kept.reach);
    let mut network = kept.overridden(options, reach);
    if let Some(fresh) = fresh {
        if !fresh.same_table(&network.invite) {
            return Err(Cause::OtherTable);
        }
        network.invite = fresh.with_addresses(network.invite.addresses().to_vec());
    }
    Ok(network)
}
