//! A visit to a club's table.

use std::sync::Arc;

use liars_dice_club::{ClubRequest, ClubTable, Standings};
use liars_dice_language::t;

use super::{Stage, Visit};
use crate::{Action, ApplicationQuestion, LobbyView, Offer, club::ClubView};

/// A long fetch of games is mentioned each time that so many more have come.
const REPORTED_GAMES: usize = 25;

impl Visit {
    /// Folds in what the session says of the table's club.
    pub fn club_news(&mut self, table: ClubTable) {
        let (told, progress) =
            (self.club_sentences(), self.club().and_then(|it| it.table.progress));
        let mut correction = None;
        if let Stage::Table(game) = &mut self.stage {
            let was_provisional = game.club_changes.iter().any(|it| it.provisional);
            game.club_changes = table.changes.clone();
            if was_provisional && table.changes.iter().all(|it| !it.provisional) {
                correction = game.finish().and(game.club_outcome());
            }
        }
        let club = ClubView { table, controls: self.manner.controls };
        let mut news = Vec::from_iter(match (progress, club.table.progress) {
            (Some(was), None) if was.total > 1 && was.done + 1 >= was.total => {
                Some(t!("The club's games have been fetched.").to_owned())
            }
            (Some(was), None) if was.total > 1 => Some(
                t!("The rest of the club's games will be fetched at the next chance.").to_owned(),
            ),
            (None, Some(now)) if now.total > 1 => club.progress(),
            (Some(was), Some(now)) if now.done / REPORTED_GAMES > was.done / REPORTED_GAMES => {
                club.progress()
            }
            _ => None,
        });
        if let Stage::Table(_) = self.stage {
            news.iter().for_each(|news| self.talk.push(None, news, false));
        }
        self.contacts.club_names = club.table.names.clone();
        self.club = Some(club);
        news.extend(correction);
        news.extend(self.club_sentences().into_iter().filter(|it| !told.contains(it)));
        self.narrate(|narration, _| news.into_iter().for_each(|news| narration.say(news)));
    }

    /// What a lobby says of its club. A status that ends in an ellipsis is not worth reading out.
    fn club_sentences(&self) -> Vec<String> {
        let Some((club, lobby)) = self.club().zip(self.lobby()) else { return Vec::new() };
        let status = club.status(lobby.room()).filter(|status| !status.ends_with('…'));
        club.belonging().into_iter().chain(status).collect()
    }

    /// The club, unless the terms no longer name one.
    pub(crate) fn club(&self) -> Option<&ClubView> {
        self.club.as_ref().filter(|_| self.terms().is_some_and(|terms| terms.club.is_some()))
    }

    pub(super) fn club_offers(&self) -> Vec<Offer> {
        let is_playing = self.table().is_some_and(|table| !table.is_over());
        let club = self.club().filter(|_| !is_playing);
        let mut offers =
            club.map(|it| it.offers(self.lobby().map(LobbyView::room))).unwrap_or_default();
        offers.retain(|&offer| offer == Offer::Standings || self.lobby().is_some());
        offers
    }

    /// The club's standings, for a member.
    pub fn standings(&self) -> Option<&Arc<Standings>> {
        self.club()?.table.standings.as_ref()
    }

    /// What must be said above them.
    pub fn standings_notices(&self) -> Vec<String> {
        self.club().map(ClubView::notices).unwrap_or_default()
    }

    /// The same as lines of text.
    pub fn standings_lines(&self) -> Vec<String> {
        let lines = self.club().and_then(ClubView::standings);
        lines.unwrap_or_else(|| {
            vec![t!("Only a member at a club's table has standings to see.").into()]
        })
    }

    /// The members whom the player could say that they are, for [`Offer::Tie`].
    pub fn other_members(&self) -> &[String] {
        self.club().map_or(&[], |club| &club.table.others)
    }

    /// What the player is asked, for [`Offer::Approve`].
    pub fn application_questions(&self) -> Vec<ApplicationQuestion> {
        self.club().map(ClubView::questions).unwrap_or_default()
    }

    /// Whether this table is only for the player's move to another device.
    pub fn is_moving(&self) -> bool {
        self.club().is_some_and(|club| club.table.moving.is_some())
    }

    pub(super) fn answer_application(&self, whom: &str, approves: bool) -> Result<Action, String> {
        let id = self.club().ok_or(t!("This table has no club."))?.application(whom)?;
        Ok(Action::Club(if approves { ClubRequest::Approve(id) } else { ClubRequest::Refuse(id) }))
    }
}
