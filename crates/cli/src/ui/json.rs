//! `--ui json`: one event a line, for programs. Names and fields here never change.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use liars_dice_club::{Belonging, Change, Progress};
use liars_dice_protocol::{Hash, Out, Score, Spectator, Wait};
use liars_dice_rules::{Bidding, Game, Move, Outcome, Rules, Seat, Tags};
use liars_dice_view::{Arrival, Controls, TableView, Visit};
use serde::Serialize;

use super::line_mode::Printer;
use crate::{
    ClubTable, Event, Key, Reachability, Route, Update,
    outlet::{ERR, OUT},
};

/// One line of the stream. The arena feeds outside bots the same lines.
#[derive(Debug, Serialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub(crate) enum JsonEvent {
    Invite {
        invite: String,
        code: String,
        command: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        url: Option<String>,
    },
    Lobby {
        players: Vec<JsonPlayer>,
        /// Absent if no place is kept for a witness, and null while that place is free.
        #[serde(skip_serializing_if = "Option::is_none")]
        witness: Option<Option<Witness>>,
        terms: Vec<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        score: Option<ScoreLine>,
    },
    Start {
        game: Hash,
        seat: Option<Seat>,
        #[serde(flatten)]
        rules: RulesInForce,
        players: Vec<JsonPlayer>,
        #[serde(skip_serializing_if = "Option::is_none")]
        witness: Option<Witness>,
    },
    Round {
        round: u32,
        dice: Vec<u8>,
        cup: Option<Vec<u8>>,
        special: bool,
    },
    Turn {
        seat: Seat,
        #[serde(skip_serializing_if = "Option::is_none")]
        legal: Option<Vec<String>>,
    },
    Move {
        seat: Seat,
        #[serde(rename = "move")]
        mv: String,
    },
    Rejected {
        reason: String,
    },
    Reveal {
        round: u32,
        cups: Vec<Vec<u8>>,
        count: Option<u8>,
        loser: Option<Seat>,
        losses: Vec<u8>,
        #[serde(flatten)]
        hands: Option<Hands>,
    },
    Out {
        seat: Seat,
        reason: &'static str,
    },
    Chat {
        seat: Seat,
        text: String,
    },
    Reaction {
        seat: Seat,
        reaction: &'static str,
    },
    Spectators {
        spectators: Vec<SpectatorLine>,
    },
    #[serde(rename = "spectator_chat")]
    SpectatorChat {
        name: String,
        key: Key,
        text: String,
    },
    End {
        winner: Option<Seat>,
        log: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        score: Option<ScoreLine>,
    },
    Suspended {
        reason: String,
        log: Option<String>,
    },
    Accused {
        seat: Seat,
        by: Vec<Seat>,
        needed: usize,
    },
    Cheated {
        seat: Seat,
        reason: String,
    },
    Paused {
        seat: Seat,
        paused: bool,
    },
    #[serde(rename = "table_pause")]
    TablePause {
        /// `paused`, `ending` or `over`.
        state: &'static str,
        by: Option<Seat>,
        counting: Vec<Seat>,
    },
    Shortage {
        missing: Vec<Seat>,
    },
    Absent {
        seats: Vec<Seat>,
    },
    Gone {
        seats: Vec<Seat>,
    },
    Unheard {
        seats: Vec<Seat>,
    },
    Link {
        key: Key,
        route: Option<&'static str>,
        rtt_ms: Option<f64>,
    },
    Notice {
        text: String,
    },
    Reachability {
        state: Reachability,
        text: String,
    },
    Club {
        /// The player's name in the club, if they are a member.
        member: Option<String>,
        obstacle: Option<String>,
        ties: Vec<TieLine>,
        newcomers: Vec<NewcomerLine>,
        progress: Option<Progress>,
        changes: Vec<Change>,
    },
}

#[derive(Debug, Serialize)]
pub(crate) struct TieLine {
    key: Key,
    member: String,
    may_approve: bool,
}

#[derive(Debug, Serialize)]
pub(crate) struct NewcomerLine {
    key: Key,
    name: String,
    may_approve: bool,
}

#[derive(Debug, Serialize)]
pub(crate) struct JsonPlayer {
    pub name: String,
    pub key: Key,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ready: Option<bool>,
    /// For a bot, the key of whoever runs it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub owner: Option<Key>,
}

/// What `start` says of the rules.
#[derive(Debug, Serialize)]
pub(crate) struct RulesInForce {
    rules: &'static str,
    starting_dice: u8,
    any_face: bool,
    house_rules: Tags,
}

impl From<Rules> for RulesInForce {
    fn from(rules: Rules) -> Self {
        let Rules { set, dice, any_face, .. } = rules;
        Self { rules: set.name(), starting_dice: dice, any_face, house_rules: rules.tags() }
    }
}

#[derive(Debug, Serialize)]
pub(crate) struct Witness {
    name: String,
    key: Key,
    seat: Seat,
}

#[derive(Debug, Serialize)]
pub(crate) struct SpectatorLine {
    name: String,
    key: Key,
    wants_seat: bool,
}

impl SpectatorLine {
    fn of(Spectator { name, key, wants_seat, .. }: &Spectator) -> Self {
        Self { name: name.to_string(), key: *key, wants_seat: *wants_seat }
    }
}

#[derive(Debug, Serialize)]
pub(crate) struct ScoreLine {
    games: u32,
    best_of: Option<u8>,
    match_winner: Option<Key>,
    standings: Vec<StandingLine>,
}

#[derive(Debug, Serialize)]
struct StandingLine {
    name: String,
    key: Key,
    wins: u32,
}

impl ScoreLine {
    fn of(score: &Score) -> Option<Self> {
        let standings = score.standings.iter();
        let standings = standings.map(|it| StandingLine {
            name: it.name.to_string(),
            key: it.key,
            wins: it.wins,
        });
        (score.games > 0).then(|| Self {
            games: score.games,
            best_of: score.best_of,
            match_winner: score.match_winner().map(|winner| winner.key),
            standings: standings.collect(),
        })
    }
}

/// What a reveal adds in `common-hand`.
#[derive(Debug, Serialize)]
pub(crate) struct Hands {
    hand: Option<&'static str>,
    score: [u32; 2],
}

impl JsonEvent {
    pub fn round(round: u32, opening: &Bidding, cup: Option<&[u8]>) -> Self {
        Self::Round {
            round,
            dice: opening.dice().to_vec(),
            cup: cup.map(<[u8]>::to_vec),
            special: opening.is_special(),
        }
    }

    pub fn turn(bidding: &Bidding, me: Option<Seat>) -> Self {
        let legal = || bidding.legal().iter().map(Move::to_string).collect();
        Self::Turn { seat: bidding.turn(), legal: (me == Some(bidding.turn())).then(legal) }
    }

    /// `outcome` settled the round that began as `opening`, and `after` is the game that it left.
    pub fn reveal(
        round: u32,
        opening: &Bidding,
        cups: &[Vec<u8>],
        outcome: &Outcome,
        after: &Game,
    ) -> Self {
        let hands =
            after.score().map(|score| Hands { hand: outcome.hand.map(|hand| hand.name()), score });
        Self::Reveal {
            round,
            cups: cups.to_vec(),
            count: outcome.count,
            loser: outcome.loser,
            losses: outcome.losses(opening),
            hands,
        }
    }

    pub fn out(seat: Seat, why: Out) -> Self {
        let reason = match why {
            Out::Dice => "dice",
            Out::Timeout(_) => "timeout",
            Out::Cheating(_) => "cheating",
            _ => "left",
        };
        Self::Out { seat, reason }
    }

    fn club(table: &ClubTable) -> Self {
        let asking = |is_new| table.applications.iter().filter(move |it| it.is_new == is_new);
        let ties = asking(false).map(|it| TieLine {
            key: it.key,
            member: it.name.clone(),
            may_approve: it.may_approve,
        });
        let newcomers = asking(true).map(|it| NewcomerLine {
            key: it.key,
            name: it.name.clone(),
            may_approve: it.may_approve,
        });
        Self::Club {
            member: if let Belonging::Member(name) = &table.belonging {
                Some(name.clone())
            } else {
                None
            },
            obstacle: table.obstacle.as_ref().map(ToString::to_string),
            ties: ties.collect(),
            newcomers: newcomers.collect(),
            progress: table.progress,
            changes: table.changes.clone(),
        }
    }

    fn print(self) -> io::Result<()> {
        let mut line = Vec::new();
        self.write(&mut line)?;
        OUT.send(line)
    }

    /// Writes the line whole, and flushes it.
    pub fn write(&self, to: &mut impl Write) -> io::Result<()> {
        let mut line = serde_json::to_vec(self)?;
        line.push(b'\n');
        to.write_all(&line)?;
        to.flush()
    }
}

#[derive(Default)]
pub(super) struct Json {
    log: Option<PathBuf>,
}

impl Json {
    fn line(&self, event: &Event, me: Option<Seat>) -> Option<JsonEvent> {
        Some(match event {
            Event::Lobby(room) => {
                let players = room.members.iter().map(|member| JsonPlayer {
                    name: member.name.to_string(),
                    key: member.key,
                    ready: Some(member.ready),
                    owner: member.owner,
                });
                let witness = room.witness.as_ref().map(|witness| Witness {
                    name: witness.name.to_string(),
                    key: witness.key,
                    seat: Seat(room.members.len()),
                });
                let witness = room.terms.witness_seat.then_some(witness);
                JsonEvent::Lobby {
                    players: players.collect(),
                    witness,
                    terms: room.terms.describe(),
                    score: ScoreLine::of(&room.score),
                }
            }
            Event::Start(seating) => {
                let players = seating.genesis.players.iter().map(|player| JsonPlayer {
                    name: player.name.to_string(),
                    key: player.key,
                    ready: None,
                    owner: player.owner,
                });
                let rules = seating.genesis.terms.rules.into();
                JsonEvent::Start {
                    game: seating.id,
                    seat: seating.me,
                    rules,
                    players: players.collect(),
                    witness: seating.genesis.witness.as_ref().map(|witness| Witness {
                        name: witness.name.to_string(),
                        key: witness.key,
                        seat: Seat(seating.genesis.players.len()),
                    }),
                }
            }
            Event::Round { number, opening, cup } => {
                JsonEvent::round(*number, opening, cup.as_deref())
            }
            Event::Turn(bidding) => JsonEvent::turn(bidding, me),
            Event::Move(seat, mv) => JsonEvent::Move { seat: *seat, mv: mv.to_string() },
            Event::Rejected(reason) => JsonEvent::Rejected { reason: reason.clone() },
            Event::Reveal(reveal) => JsonEvent::reveal(
                reveal.round,
                &reveal.showdown.opening,
                &reveal.showdown.cups,
                &reveal.showdown.outcome,
                &reveal.game,
            ),
            Event::Out(seat, why) => JsonEvent::out(*seat, *why),
            Event::Chat(seat, text) => JsonEvent::Chat { seat: *seat, text: text.to_string() },
            &Event::Reaction(seat, it) => JsonEvent::Reaction { seat, reaction: it.name() },
            Event::Spectators(all) => {
                JsonEvent::Spectators { spectators: all.iter().map(SpectatorLine::of).collect() }
            }
            Event::SpectatorChat(who, text) => JsonEvent::SpectatorChat {
                name: who.name.to_string(),
                key: who.key,
                text: text.to_string(),
            },
            Event::End(finish) => JsonEvent::End {
                score: ScoreLine::of(&finish.score),
                winner: finish.winner.filter(|_| !finish.departed),
                log: self.log.as_deref().map(shown),
            },
            Event::Accused { seat, by, needed } => {
                JsonEvent::Accused { seat: *seat, by: by.iter().collect(), needed: *needed }
            }
            Event::Cheated(seat, kind) => {
                JsonEvent::Cheated { seat: *seat, reason: kind.to_string() }
            }
            Event::Paused(seat, paused) => JsonEvent::Paused { seat: *seat, paused: *paused },
            Event::TablePause(pause) => JsonEvent::TablePause {
                state: pause.map_or("over", |pause| if pause.ending { "ending" } else { "paused" }),
                by: pause.map(|pause| pause.by),
                counting: pause.iter().flat_map(|pause| pause.counting.iter()).collect(),
            },
            Event::Shortage(shortage) => JsonEvent::Shortage {
                missing: shortage.iter().flat_map(|s| s.missing.iter()).collect(),
            },
            Event::Overdue(Some(overdue)) if overdue.unheard.is_empty() => {
                JsonEvent::Gone { seats: overdue.seats.iter().collect() }
            }
            Event::Overdue(Some(overdue)) => {
                JsonEvent::Unheard { seats: overdue.unheard.iter().collect() }
            }
            Event::Waiting(Wait::Return(seats)) => {
                JsonEvent::Absent { seats: seats.iter().collect() }
            }
            Event::TurnedAway(_)
            | Event::NewerTerm(_)
            | Event::Waiting(_)
            | Event::Stalled
            | Event::Stuck(_)
            | Event::Halted(_)
            | Event::RematchOffered(_)
            | Event::WantsSeat(_)
            | Event::SideScore(..)
            | Event::Witness(_)
            | Event::Overdue(None) => return None,
        })
    }
}

impl Printer for Json {
    const FOR_PEOPLE: bool = false;

    fn visit(&self, arrival: Arrival) -> Visit {
        Visit::new(arrival, Controls::Lines)
    }

    fn print(&mut self, visit: &mut Visit, update: Option<&Update>) -> io::Result<()> {
        let Some(update) = update else { return Ok(()) };
        let me = visit.table().and_then(TableView::me);
        let invites = !matches!(visit.arrival(), Arrival::Joining | Arrival::Watching);
        let line = match update {
            Update::Invite { invite, code, command, url } if invites || url.is_some() => {
                Some(JsonEvent::Invite {
                    invite: invite.clone(),
                    code: code.clone(),
                    command: command.clone(),
                    url: url.clone(),
                })
            }
            Update::Game(event) => self.line(event, me),
            Update::Reachability(state) if visit.arrival() == Arrival::Opening => {
                Some(JsonEvent::Reachability { state: *state, text: state.to_string() })
            }
            Update::Link { key, route, rtt } => {
                let route = Some(if *route == Route::Direct { "direct" } else { "relayed" });
                Some(JsonEvent::Link {
                    key: *key,
                    route,
                    rtt_ms: rtt.map(|rtt| rtt.as_micros() as f64 / 1000.0),
                })
            }
            Update::Club(table) => Some(JsonEvent::club(table)),
            Update::Lost(key) => Some(JsonEvent::Link { key: *key, route: None, rtt_ms: None }),
            Update::Notice(text) => {
                // A program that has closed standard error still gets the event.
                let _ = ERR.send(format!("liars-dice: {text}\n"));
                Some(JsonEvent::Notice { text: text.clone() })
            }
            Update::Logged(path) => {
                self.log = Some(path.clone());
                None
            }
            Update::TableSaved(..)
            | Update::Invite { .. }
            | Update::Reachability(_)
            | Update::Nostr(_)
            | Update::DirectPath(_)
            | Update::Friends(_)
            | Update::Failed(_) => None,
        };
        line.map_or(Ok(()), JsonEvent::print)?;
        // A player who comes back is told if they are out.
        if let Update::Game(Event::Start(seating)) = update
            && let Some(&(seat, why)) =
                seating.out.iter().find(|(seat, why)| Some(*seat) == me && *why != Out::Dice)
        {
            JsonEvent::out(seat, why).print()?;
        }
        Ok(())
    }

    fn suspend(&mut self, reason: &str, log: Option<&Path>) -> io::Result<()> {
        JsonEvent::Suspended { reason: reason.to_owned(), log: log.map(shown) }.print()
    }
}

fn shown(path: &Path) -> String {
    path.display().to_string()
}
