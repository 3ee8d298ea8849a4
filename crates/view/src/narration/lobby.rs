//! The lobby in sentences.

use liars_dice_rules::Seat;

use crate::{Company, Known, LobbyView, Visit};

/// What is new in `lobby`, apart from who has gone.
pub(super) fn changes(before: Option<&LobbyView>, lobby: &LobbyView, visit: &Visit) -> Vec<String> {
    let (room, company) = (lobby.room(), visit.company());
    let is_new_here = !room.rematch || room.watching || room.undecided;
    let mut said = if before.is_none() && is_new_here { room.terms.describe() } else { Vec::new() };
    let was = |key| before.and_then(|before| before.room().members.get(before.place_of(key)?));
    for (place, member) in room.members.iter().enumerate() {
        let introduction = || introduce(lobby, place, company);
        said.extend(match was(member.key) {
            None if room.me == Some(place) => {
                Some(format!("You are seated as {}.", introduction()))
            }
            None => Some(format!("{} is here.", introduction())),
            Some(old) if member.ready && !old.ready => {
                Some(format!("{} is ready.", lobby.names[place]))
            }
            Some(_) => None,
        });
    }
    let witness_before = before.and_then(|before| before.room().witness.as_ref()).map(|w| w.key);
    let newcomer = lobby.witness(company).filter(|w| Some(w.key) != witness_before);
    said.extend(newcomer.filter(|_| !room.witnessing).as_ref().map(introduce_witness));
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

pub(super) fn who(lobby: &LobbyView, company: &Company) -> Vec<String> {
    let line = |(place, view): (Seat, crate::MemberView)| {
        let ready = if lobby.room().members[place].ready { "ready" } else { "not ready" };
        let way = if view.link.is_empty() { view.note } else { view.link };
        format!("{}: {ready}; {}.", introduce(lobby, place, company), way.text)
    };
    let players = lobby.members(company).into_iter().take(lobby.room().members.len());
    let witness = lobby.witness(company).as_ref().map(introduce_witness);
    players.enumerate().map(line).chain(witness).collect()
}

fn introduce_witness(witness: &crate::MemberView) -> String {
    format!("{} ({}) is the witness.", witness.name, witness.key.fingerprint())
}

fn introduce(lobby: &LobbyView, place: Seat, company: &Company) -> String {
    let member = &lobby.room().members[place];
    let remark = match (lobby.owner_of(place), company.known.get(&member.key)) {
        (Some(owner), _) if owner == place => ", a bot".to_owned(),
        (Some(owner), _) => format!(", {}'s bot", lobby.names[owner]),
        (_, Some(Known::Friend(old))) if *old != member.name => {
            format!(", a friend you knew as {old}")
        }
        (_, Some(Known::Friend(_))) => ", a friend".to_owned(),
        (_, Some(Known::NewKey)) => "; careful: you know this name with another key".to_owned(),
        _ => String::new(),
    };
    format!("{} ({}{remark})", lobby.names[place], member.key.fingerprint())
}
