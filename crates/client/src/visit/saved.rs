//! Choosing among a store's saved games, and opening one.

use liars_dice_net::Invite;
use liars_dice_protocol::{Hash, Ledger, journal::Entry};
use liars_dice_session::SavedGame;
use liars_dice_view::{Problem, Reader};

use super::{network::NetworkSettings, writing::SeatFiles};
use crate::{
    Options, Result, Store, logs,
    seats::{self, SavedSeat},
};

/// The most other unfinished games that a notice names.
const OTHERS_NAMED: usize = 3;

/// Which saved game is to be opened, and what for.
pub(super) struct Wanted {
    /// The start of its id.
    pub game: Option<String>,
    /// Fresh addresses for its table.
    pub invite: Option<Invite>,
    pub to_concede: bool,
}

/// A saved game whose journals are open.
pub(super) struct Opened<S: Store> {
    pub game: SavedGame,
    pub network: NetworkSettings,
    pub needs_network: bool,
    pub files: SeatFiles<S>,
    pub notices: Vec<String>,
}

pub(super) async fn open<S: Store>(
    options: &Options<S>,
    wanted: Wanted,
    reader: &Reader,
) -> Result<Opened<S>> {
    let store = &options.home;
    let (saved, unreadable) = seats::all(store).await;
    let mut notices: Vec<String> = unreadable.iter().map(|why| why.explain(reader)).collect();
    let seat = choose(options, &saved, &wanted).map_err(|problem| match problem {
        Problem::NothingToResume(..) => unreadable.into_iter().next().unwrap_or(problem),
        other => other,
    })?;
    if wanted.game.is_none() {
        let idle = saved.iter().filter(|it| it.owner().is_none() && !it.journal.is_held);
        let others = idle.map(SavedSeat::game).filter(|&game| game != seat.game());
        let others: Vec<Hash> = others.take(OTHERS_NAMED).collect();
        notices.extend(reader.passed_over(seat.game(), &others));
    }

    let finished = logs::finished(store, seat.game()).await;
    let needs_network = !seat.is_alone() && !wanted.to_concede && finished.is_none();
    let network = match (serde_json::from_value(seat.network.clone()), wanted.invite) {
        (Ok(kept), fresh) => network_again(kept, fresh, options, seat.is_private())?,
        (Err(_), Some(invite)) => NetworkSettings::new(invite, options),
        (Err(_), None) if !needs_network => NetworkSettings::loopback(Invite::generate()),
        (Err(_), None) => {
            return Err(Problem::NoWayBack(seats::name_of(store, seat.game(), seat.key()).await));
        }
    };

    let mut files = SeatFiles::new(store.clone(), seat.key());
    let mut game =
        SavedGame { player: files.open(seat, reader, &mut notices).await?, bots: Vec::new() };
    game.player.0.bot = options.bot.or(game.player.0.bot);
    for bot in &saved {
        if bot.game() == seat.game() && bot.owner() == Some(seat.key()) {
            game.bots.push(files.open(bot, reader, &mut notices).await?);
        }
    }
    if let Some(ledger) = finished {
        game.bots.iter_mut().chain([&mut game.player]).for_each(|it| catch_up(&mut it.1, &ledger));
    }
    Ok(Opened { game, network, needs_network, files, notices })
}

/// Has a journal hold a game that is known to be over, whatever it held before. Its seat then only
/// shows the end: it waits for nobody, and signs nothing that the finished game lacks.
fn catch_up(journal: &mut Vec<Entry>, finished: &Ledger) {
    journal.retain(|entry| matches!(entry, Entry::Proposal(_) | Entry::Secrets(..)));
    journal.push(Entry::Founding((**finished.founding()).clone()));
    journal.extend(finished.messages().into_iter().map(|it| Entry::Message(it.signed().clone())));
}

/// The first of the `saved` seats that fits and is not being played.
fn choose<'a, S>(
    options: &Options<S>,
    saved: &'a [SavedSeat],
    wanted: &Wanted,
) -> Result<&'a SavedSeat> {
    let folded = |text: &dyn ToString| text.to_string().trim().to_lowercase();
    let (name, game) = (options.name.as_ref(), wanted.game.as_ref());
    let fits = |seat: &&SavedSeat| {
        seat.owner().is_none()
            && name
                .is_none_or(|name| seat.player().is_some_and(|p| folded(&p.name) == folded(name)))
            && game.is_none_or(|id| seat.game().to_string().starts_with(&folded(id)))
    };
    let (running, idle): (Vec<_>, Vec<_>) =
        saved.iter().filter(fits).partition(|seat| seat.journal.is_held);
    match idle[..] {
        // Conceding cannot be undone, so it never guesses.
        [_, _, ..] if wanted.to_concede => Err(Problem::SeveralSeats),
        [seat, ..] => Ok(seat),
        [] if !running.is_empty() => Err(Problem::Running),
        [] => Err(Problem::NothingToResume(game.cloned(), name.cloned())),
    }
}

/// The settings that a game was saved with, and whatever the player has given anew.
fn network_again<S>(
    kept: NetworkSettings,
    fresh: Option<Invite>,
    options: &Options<S>,
    is_private: bool,
) -> Result<NetworkSettings> {
    // A game against bots never leaves loopback.
    let reach = options.reach.filter(|_| !is_private).unwrap_or(kept.reach);
    let mut network = kept.overridden(options, reach);
    if let Some(fresh) = fresh {
        if !fresh.same_table(&network.invite) {
            return Err(Problem::OtherTable);
        }
        network.invite = fresh.with_addresses(network.invite.addresses().to_vec());
    }
    Ok(network)
}
