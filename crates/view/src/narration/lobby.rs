//! The lobby in sentences.

use liars_dice_language::t;
use liars_dice_rules::Seat;

use crate::{Acquaintance, Contacts, LobbyView, Visit};

/// What is new in `lobby`, apart from who has gone.
pub(super) fn changes(before: Option<&LobbyView>, lobby: &LobbyView, visit: &Visit) -> Vec<String> {
    let (room, contacts) = (lobby.room(), visit.contacts());
    let is_new_here = !room.is_rematch() || room.watching || room.undecided;
    let mut said = if before.is_none() && is_new_here { room.terms.describe() } else { Vec::new() };
    let was =
        |key| before.and_then(|before| before.room().members.get(before.place_of(key)?.index()));
    for (place, member) in Seat::each(&room.members) {
        let introduction = || introduce(lobby, place, contacts);
        said.extend(match was(member.key) {
            None if room.me == Some(place) => {
                Some(t!("You are seated as {name}.", name = introduction()))
            }
            None => Some(t!("{name} is here.", name = introduction())),
            Some(old) if member.ready && !old.ready => {
                Some(t!("{name} is ready.", name = lobby.names[place]))
            }
            Some(_) => None,
        });
    }
    let witness_before = before.and_then(|before| before.room().witness.as_ref()).map(|w| w.key);
    let newcomer = lobby.witness(contacts).filter(|w| Some(w.key) != witness_before);
    said.extend(
        newcomer
            .filter(|_| !room.witnessing)
            .map(|it| t!("{name} is the witness.", name = it.name)),
    );
    // A status that ends in an ellipsis passes in a moment, and is not worth reading out.
    let status = lobby.status();
    let is_overruled =
        visit.club().is_some_and(|club| club.status(room).is_some_and(|it| !it.ends_with('…')));
    if !status.ends_with('…')
        && !is_overruled
        && before.is_none_or(|before| before.status() != status)
    {
        said.push(status);
    }
    said
}

pub(super) fn who(lobby: &LobbyView, contacts: &Contacts) -> Vec<String> {
    let line = |(place, view): (Seat, crate::MemberView)| {
        let state = match lobby.room().members.get(place.index()) {
            Some(member) if member.ready => t!("a member" | "ready"),
            Some(_) => t!("a member" | "not ready"),
            None => t!("the witness"),
        };
        let route = contacts.links.contains_key(&view.key).then(|| contacts.route_to(view.key));
        let way = route.unwrap_or(view.note).text;
        format!("{} ({}): {state}; {way}.", view.name, view.key.fingerprint())
    };
    Seat::each(lobby.members(contacts)).map(line).collect()
}

fn introduce(lobby: &LobbyView, place: Seat, contacts: &Contacts) -> String {
    let member = &lobby.room().members[place];
    let name = &lobby.names[place];
    match (lobby.owner_of(place), contacts.known.get(&member.key)) {
        (Some(owner), _) if owner == place => t!("{name} (a bot)", name),
        (Some(owner), _) => t!("{name} ({owner}'s bot)", owner = lobby.names[owner], name),
        (_, Some(Acquaintance::Friend(old))) if *old != member.name => {
            t!("{name} (a friend you knew as {old})", name, old)
        }
        (_, Some(Acquaintance::Friend(_))) => t!("{name} (a friend)", name),
        (_, Some(Acquaintance::NewKey)) => {
            t!("{name} (careful: you know this name from another device)", name)
        }
        _ => name.clone(),
    }
}
