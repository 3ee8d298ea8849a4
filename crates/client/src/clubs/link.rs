//! A club's one link. It is the invite of every table that the club opens.

use std::{collections::BTreeSet, ops::ControlFlow, time::Duration};

use futures::future::{self, Either};
use liars_dice_club::{Approving, Club};
use liars_dice_net::Invite;
use liars_dice_protocol::{Event, Hash, Key, Signer, Terms, Text};
use liars_dice_view::{ClubProblem, club_page::Sighting};

use super::{all, open_membership, records};
use crate::{Backlog, Client, Options, Result, Role, Runtime, Store, Update, identity};

/// The link of a club, with no addresses.
pub async fn link(store: &impl Store, id: Hash) -> Result<Invite> {
    let charter = records::read(store, &records::name(&records::folder(id), id)).await;
    let club =
        Club::new(id, Vec::from_iter(charter)).ok_or_else(|| super::lost_charter(store, id))?;
    Ok(Invite::derived_from(&club.secret().0))
}

/// The stored club whose link this is.
pub async fn behind_link(store: &impl Store, invite: &Invite) -> Option<Hash> {
    for (id, _) in all(store).await.0 {
        if link(store, id).await.is_ok_and(|link| link.same_table(invite)) {
            return Some(id);
        }
    }
    None
}

/// The invite of a table on these terms, unless it is to have another.
pub(crate) async fn usual_invite<S: Store>(options: &Options<S>, terms: &Terms) -> Option<Invite> {
    let is_usual = options.standing_invite.is_none() && options.approving != Approving::OwnDevice;
    link(&options.home, terms.club.as_ref().filter(|_| is_usual)?.id).await.ok()
}

/// These terms for the latest season of a club, and what the club calls the player, who must be a
/// member.
pub async fn table_terms(
    store: &impl Store,
    id: Hash,
    mut terms: Terms,
) -> Result<(Terms, Option<Text>)> {
    let club = open_membership(store, id).await?;
    let me = identity::stored(store).await?.map(|identity| identity.key());
    let me = me.filter(|&me| club.membership().may_sit(me)).ok_or(ClubProblem::NotMember)?;
    terms.club = Some(club.term());
    Ok((terms, club.membership().member(me).and_then(|it| Text::name(&it.name).ok())))
}

/// What is learnt at a club's link.
pub enum Found {
    /// The link, as a browser would open its table.
    Url(String),
    /// What is now going on there, if anything.
    Table(Option<Sighting>),
}

/// Watches `link` until `tell` breaks off, a lobby there closes, or `patience` runs out.
pub async fn look<S: Store, R: Runtime>(
    runtime: R,
    options: Options<S>,
    link: Invite,
    patience: Duration,
    tell: impl FnMut(Found) -> ControlFlow<()>,
) {
    let timer = runtime.sleep(patience);
    let Ok((client, mut task)) =
        Client::start(runtime, options, Role::Watch { invite: link }).await
    else {
        return;
    };
    let updates = client.updates().clone();
    let watching = future::select(Box::pin(report(&updates, tell)), timer);
    if matches!(future::select(watching, &mut task).await, Either::Left(_)) {
        drop(client);
        task.await;
    }
}

async fn report(updates: &Backlog, mut tell: impl FnMut(Found) -> ControlFlow<()>) {
    let (mut people, mut connected) = (Vec::<(Key, String)>::new(), BTreeSet::new());
    let (mut is_playing, mut told) = (false, None);
    while let Some(update) = updates.next().await {
        match update {
            Update::Invite { url: Some(url), .. } => _ = tell(Found::Url(url)),
            Update::Link { key, .. } => _ = connected.insert(key),
            Update::Lost(key) => _ = connected.remove(&key),
            Update::Game(Event::Lobby(room)) => {
                people = room.members.iter().map(|it| (it.key, it.name.to_string())).collect();
                is_playing = false;
            }
            Update::Game(Event::Start(seating)) => {
                people = seating
                    .genesis
                    .players
                    .iter()
                    .map(|it| (it.key, it.name.to_string()))
                    .collect();
                is_playing = true;
            }
            Update::Game(Event::End(_)) => is_playing = false,
            Update::Game(Event::TurnedAway(_)) => return,
            _ => {}
        }
        let here = people.iter().filter(|(key, _)| connected.contains(key));
        let names: Vec<String> = here.map(|(_, name)| name.clone()).collect();
        let seen = (!names.is_empty()).then_some(Sighting { names, is_playing });
        if seen != told && tell(Found::Table(seen.clone())).is_break() {
            return;
        }
        told = seen;
    }
}
