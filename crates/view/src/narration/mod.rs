//! A visit told in ordinary sentences, one thing after another, for plain mode and for screen
//! readers. It keeps no table of its own, and only describes the visit's.

mod game;
mod lobby;

use std::time::Duration;

use liars_dice_language::t;
use liars_dice_protocol::{Event, Key, Step, Time, TurnedAway, Wait};
use liars_dice_rules::{Seat, words};

use crate::{
    Arrival, Controls, Invitation, Link, Question, Stage, TableView, Visit, command::HELP,
};

/// How long a step that needs no thought may take before it is remarked on.
const NOTICEABLE: Duration = Duration::from_secs(3);

/// A clock is read out when this much is left.
const WARNINGS: [Duration; 2] = [Duration::from_secs(30), Duration::from_secs(10)];

#[derive(Default)]
pub(crate) struct Narration {
    said: Vec<String>,
    /// How many sentences of `said` came before a reveal that is still playing.
    before_reveal: Option<usize>,
    /// When next to say who is being waited for.
    reminder: Option<Time>,
    /// When to say that a pause has not stopped every clock, if it still has not.
    pause_reminder: Option<Time>,
}

impl Narration {
    pub fn say(&mut self, sentence: String) {
        self.said.push(sentence);
    }

    /// What has been said, but for anything that would give away a reveal.
    pub fn take(&mut self) -> Vec<String> {
        let ready = self.before_reveal.as_mut().map_or(self.said.len(), std::mem::take);
        self.said.drain(..ready).collect()
    }

    pub fn release(&mut self) {
        self.before_reveal = None;
    }

    /// Tells of an event that `visit` has just folded in. `news` is what the table talk made of it,
    /// and `left_behind` is the stage that it replaced.
    pub fn event(
        &mut self,
        visit: &Visit,
        event: &Event,
        news: Vec<String>,
        left_behind: Option<Stage>,
        now: Time,
    ) {
        let lobby_before = match &left_behind {
            Some(Stage::Lobby(lobby)) => Some(&**lobby),
            _ => None,
        };
        if visit.table().is_some_and(TableView::is_revealing) {
            self.before_reveal.get_or_insert(self.said.len());
        }
        match (event, visit.stage()) {
            (Event::TurnedAway(why @ TurnedAway::Left), _) => self.say(words::sentence(why)),
            (Event::Lobby(_), Stage::Lobby(lobby)) => {
                self.release();
                self.said.extend(news);
                self.said.extend(lobby::changes(lobby_before, lobby, visit));
            }
            (Event::Start(start), Stage::Table(table)) => {
                let terms_told = lobby_before.is_some_and(|lobby| {
                    lobby.room().is_rematch() || visit.arrival() != Arrival::AgainstBots
                });
                self.release();
                self.said.extend(game::start(table, start.id, terms_told));
                self.said.extend(news);
            }
            (Event::Spectators(_) | Event::SpectatorChat(..) | Event::WantsSeat(_), _) => {
                self.said.extend(news)
            }
            (Event::Waiting(wait), Stage::Table(table)) => {
                let thinking = matches!(wait, Wait::For { step: Step::Turn(_), .. });
                let (soon, due) = (now + NOTICEABLE, table.time_left(now).map(|left| now + left));
                // With a short clock or none, a person who is thinking is still mentioned once.
                let later = next_warning(table, now).or(due.map(|due| soon.min(due)));
                self.reminder =
                    Some(if thinking { later.unwrap_or(soon + WARNINGS[0]) } else { soon });
            }
            (_, Stage::Table(table)) => {
                if let Event::TablePause(Some(pause)) = event {
                    let unconfirmed = !pause.ending && !pause.counting.is_empty();
                    self.pause_reminder = unconfirmed.then_some(now + NOTICEABLE);
                }
                self.said.extend(game::event(table, event, news, now));
            }
            (Event::Chat(seat, text), _) => {
                self.say(t!("{name} says: {text}", name = visit.name_of(*seat), text))
            }
            _ => {}
        }
    }

    pub fn deadline(&self) -> Option<Time> {
        self.reminder.into_iter().chain(self.pause_reminder).min()
    }

    pub fn tick(&mut self, visit: &Visit, now: Time) {
        if let Some((_, table)) = self.reminder.take_if(|at| *at <= now).zip(visit.table()) {
            self.said.extend(table.awaited(now).filter(|_| table.trouble(now).is_none()));
            self.reminder = next_warning(table, now);
        }
        if let Some((_, table)) = self.pause_reminder.take_if(|at| *at <= now).zip(visit.table()) {
            self.said.extend(table.trouble(now).map(|trouble| trouble.text));
        }
    }

    /// Tells of the first invitation, and of whatever is new in a later one.
    pub fn invite(&mut self, visit: &Visit, before: Option<&Invitation>, invitation: &Invitation) {
        let Invitation { code, command, url, .. } = invitation;
        if visit.controls() != Controls::Lines {
            return;
        }
        self.said.extend(match (visit.arrival(), before) {
            (Arrival::Opening, None) => Some(t!("Your table is open. Send your friends this command:\n\n  {command}\n\nOr read them the code: {code}", command, code)),
            // Only on the internet does a table go on to learn addresses that matter.
            (Arrival::Opening, Some(before)) if before.command != *command && !before.reach.is_empty() => {
                Some(format!("{}\n", t!("Your table has a new address. This command finds it sooner:\n\n  {command}", command)))
            }
            (Arrival::Resuming, None) => Some(format!(
                "{}\n", t!("Any turn clock ran on while you were away. If the others cannot find you, send them this command:\n\n  {command}", command))),
            (arrival @ (Arrival::Joining | Arrival::Watching), None) => Some(arrival.waiting().replace('…', "...")),
            _ => None,
        });
        if before.map_or(url.is_some(), |before| before.url != *url) {
            self.url_for_phones(visit, invitation);
        }
    }

    pub fn url_for_phones(&mut self, visit: &Visit, invitation: &Invitation) {
        let Some(url) = &invitation.url else { return };
        self.say(format!(
            "{}\n",
            t!("Friends with a phone or a browser open this link:\n\n  {url}", url)
        ));
        self.said
            .extend(invitation.qr_lines().filter(|_| visit.shows_pictures()).into_iter().flatten());
    }

    /// Tells of a player whose connection breaks or mends, before `visit` takes note of it.
    pub fn link(&mut self, visit: &Visit, key: Key, link: Link) {
        let Some(table) = visit.table().filter(|table| table.finish().is_none()) else { return };
        let matters = |seat: &Seat| table.game.dice().get(seat.index()) != Some(&0);
        let Some(seat) = table.genesis.seat_of(key).filter(matters) else {
            return;
        };
        let name = &table.names[seat];
        match (visit.contacts().links.get(&key) == Some(&Link::Lost), link == Link::Lost) {
            (true, false) => self.say(t!("{name} is back.", name)),
            (false, true) => {
                self.say(t!("The connection to {name} is lost. They may still come back.", name))
            }
            _ => {}
        }
    }
}

/// The answer to a question, a sentence a line.
pub(crate) fn answer(visit: &Visit, question: Question) -> Vec<String> {
    match (question, visit.table(), visit.lobby()) {
        (Question::Help, ..) => {
            HELP.iter().map(|line| liars_dice_language::text(line).to_owned()).collect()
        }
        (Question::Standings, ..) => visit.standings_lines(),
        (Question::Table, Some(table), _) => game::recap(table),
        (Question::Who, Some(table), _) => {
            game::who(table, visit.contacts()).into_iter().chain(visit.audience()).collect()
        }
        (Question::Odds(bid), Some(table), _) => vec![table.odds_sentence(bid)],
        (_, None, Some(lobby)) => {
            lobby::who(lobby, visit.contacts()).into_iter().chain(visit.audience()).collect()
        }
        (_, None, None) => vec![t!("The table has not been found yet.").to_owned()],
    }
}

fn next_warning(table: &TableView, now: Time) -> Option<Time> {
    let due = now + table.time_left(now)?;
    let mut warnings = WARNINGS.iter().filter_map(|&left| due.checked_sub(left));
    warnings.find(|&at| at > now + Duration::from_secs(1))
}
