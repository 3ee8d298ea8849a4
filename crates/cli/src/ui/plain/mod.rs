//! `--ui plain`: the game as lines of ordinary sentences, which a screen reader can follow.

mod lobby;
mod table;

use std::{
    collections::BTreeMap,
    io::{self, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use liars_dice_protocol::TurnedAway;
use tokio::time::Instant;

use self::{lobby::Lobby, table::Table};
use super::{
    driver::{Voice, sentence},
    input::Question,
};
use crate::{Event, Key, Options, Role, Route, Update};

const HELP: &str = "\
On your turn, type a bid such as 3x5 or \"three fives\", or liar to challenge the last one.
In common-hand, call a hand such as two-pair. In perudo, exact claims that the bid is just right.
/table repeats your dice and the bids. /odds 3x5 gives a bid's chances. /who lists the players.
/say TEXT chats. /pause stops your clock, and /ready starts it. /leave gives up your seat.
In a lobby: /ready, /bot to add a bot, and /remove NAME. After a game: /rematch.";

/// How each peer is reached.
type Links = BTreeMap<Key, (Route, Option<Duration>)>;

pub(super) struct Plain {
    lobby: Lobby,
    table: Option<Table>,
    links: Links,
    log: Option<PathBuf>,
    /// Whether a bot plays this seat, which is then told of by name.
    bot: bool,
    /// Lines waiting to be printed.
    said: Vec<String>,
}

impl Plain {
    pub fn new(options: &Options, role: &Role) -> Self {
        let lobby = Lobby::new(role, options.reach.unwrap_or_default());
        Self { lobby, table: None, links: Links::new(), log: None, bot: false, said: Vec::new() }
    }

    fn on_event(&mut self, event: &Event) {
        let said = &mut self.said;
        match (event, &mut self.table) {
            (Event::Rejected(reason), _) => said.push(reason.clone()),
            (Event::Lobby(room), table) => {
                *table = None;
                self.lobby.show(room, said);
            }
            (Event::TurnedAway(why @ TurnedAway::Left), _) => said.push(sentence(&why.to_string())),
            (Event::Start(seating), table) => {
                let terms_told = self.lobby.close();
                *table = Some(Table::new(seating, self.bot, terms_told, said));
            }
            (Event::Chat(seat, text), None) => {
                said.push(format!("{} says: {text}", self.lobby.name(*seat)))
            }
            (_, Some(table)) => table.tell(event, said),
            (_, None) => {}
        }
        if let (Event::End(_), Some(log)) = (event, &self.log) {
            said.push(check(log));
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        let text: String = self.said.drain(..).map(|line| line + "\n").collect();
        io::stdout().write_all(text.as_bytes())
    }
}

impl Voice for Plain {
    fn seated(&mut self, bot: bool) {
        self.bot = bot;
    }

    fn tell(&mut self, update: &Update) -> io::Result<()> {
        match update {
            Update::Game(event) => self.on_event(event),
            Update::Invite { code, command, .. } => {
                self.lobby.invite(code, command, &mut self.said)
            }
            Update::Friends(known) => self.lobby.known = known.clone(),
            Update::Notice(text) => self.said.push(sentence(text)),
            Update::Logged(path) => self.log = Some(path.clone()),
            Update::Link { key, route, rtt } => {
                let before = self.links.insert(*key, (*route, *rtt));
                if let Some(table) = self.table.as_mut().filter(|_| before.is_none()) {
                    table.connection(*key, true, &mut self.said);
                }
            }
            Update::Lost(key) => {
                self.links.remove(key);
                if let Some(table) = &mut self.table {
                    table.connection(*key, false, &mut self.said);
                }
            }
            _ => {}
        }
        self.flush()
    }

    fn answer(&mut self, question: Question) -> io::Result<()> {
        match (question, &self.table) {
            (Question::Help, _) => self.said.push(HELP.to_owned()),
            (Question::Table, Some(table)) => table.recap(&mut self.said),
            (Question::Who, Some(table)) => table.who(&self.links, &mut self.said),
            (Question::Odds(bid), Some(table)) => self.said.push(table.odds(bid)),
            (_, None) => self.lobby.who(&self.links, &mut self.said),
        }
        self.flush()
    }

    fn suspend(&mut self, reason: &str, log: Option<&Path>) -> io::Result<()> {
        self.said.push(sentence(reason).trim_end_matches('.').to_owned());
        self.said.extend(log.map(|log| format!("The log so far: {}", log.display())));
        self.flush()
    }

    fn offer_rematch(&mut self) -> io::Result<bool> {
        self.said.push("Type /rematch to play again at this table, or /leave.".to_owned());
        self.flush().map(|()| true)
    }

    fn reminder(&self) -> Option<Instant> {
        self.table.as_ref()?.reminder()
    }

    fn remind(&mut self) -> io::Result<()> {
        self.said.extend(self.table.as_mut().and_then(Table::remind));
        self.flush()
    }
}

fn check(log: &Path) -> String {
    format!(
        "Anyone can check this game: liars-dice verify {}",
        shell_escape::escape(log.to_string_lossy())
    )
}

/// How a peer is reached, in words.
fn link(links: &Links, key: Key) -> String {
    let Some((route, rtt)) = links.get(&key) else { return "no direct connection".to_owned() };
    let route = if *route == Route::Direct { "direct" } else { "through a relay" };
    rtt.map_or(route.to_owned(), |rtt| format!("{route}, {} ms", rtt.as_millis()))
}

/// "a", "a and b", "a, b and c".
fn list(items: impl IntoIterator<Item = String>) -> String {
    let mut items: Vec<String> = items.into_iter().collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}
