//! The replay as one HTML page, with no script and nothing to fetch.

use std::{cmp::Reverse, io};

use askama::Template;
use liars_dice_language::t;
use liars_dice_protocol::{Text, round::Round};
use liars_dice_rules::{Move, RuleSet, Rules, Seat, words};

use super::{MarkedMove, Replay, ReplayedRound, chart::DiceChart};
use crate::{play::Play, report::Report, verdict::Verdict};

#[derive(Template)]
#[template(path = "replay.html")]
struct ReplayPage<'a> {
    body: ReplayBody<'a>,
}

#[derive(Template)]
#[template(path = "replay_body.html")]
struct ReplayBody<'a> {
    names: &'a [String],
    rounds: RoundCards<'a>,
    headline: String,
    summary: String,
    wager: Option<&'a Text>,
    /// Whether an ace is drawn as a skull.
    skulls: bool,
    standings: Vec<StandingsRow>,
    moments: Vec<Highlight>,
    chart: DiceChart,
    verdict: &'static str,
    report: Report,
    command: String,
}

#[derive(Template)]
#[template(path = "rounds.html")]
struct RoundCards<'a> {
    names: &'a [String],
    scenes: &'a [ReplayedRound],
    rules: Rules,
    skulls: bool,
    anchor: &'a str,
}

struct StandingsRow {
    seat: Seat,
    fingerprint: String,
    fate: String,
    play: Play,
}

/// A bid worth talking about.
struct Highlight {
    title: &'static str,
    round: u32,
    text: String,
}

impl Replay<'_> {
    /// The page's style sheet.
    pub const STYLE: &'static str = include_str!("../../templates/replay.css");

    /// The drawings of dice to which the page's rounds refer.
    pub const DICE: &'static str = include_str!("../../templates/dice.html");

    /// The rounds alone, for another page that holds [`STYLE`](Self::STYLE) and [`DICE`](Self::DICE).
    pub fn rounds_html(&self) -> String {
        self.round_cards(&format!("g{:.16}", self.ledger.id())).to_string()
    }

    /// The id of each round's card is `anchor` and its number.
    fn round_cards<'a>(&'a self, anchor: &'a str) -> RoundCards<'a> {
        let rules = self.ledger.genesis().terms.rules;
        let skulls = rules.set == RuleSet::Pirates;
        RoundCards { names: &self.names, scenes: &self.scenes, rules, skulls, anchor }
    }

    /// Writes the page. `log` is the file name that its readers are told to verify.
    pub fn write_page(&self, log: &str, mut to: impl io::Write) -> io::Result<()> {
        ReplayPage { body: self.body(log) }.write_into(&mut to)?;
        to.flush()
    }

    /// What [`write_page`](Self::write_page) puts in the page's body. It has no inline style, and
    /// suits a shadow root that holds [`STYLE`](Self::STYLE).
    pub fn body_html(&self, log: &str) -> String {
        self.body(log).to_string()
    }

    fn body(&self, log: &str) -> ReplayBody<'_> {
        let terms = &self.ledger.genesis().terms;
        let headline = match (self.audit.winner(), &self.audit.verdict) {
            (Some(winner), _) if !self.audit.timed_out().is_empty() => {
                t!("{name} wins on a timeout", name = self.names[winner])
            }
            (Some(winner), _) => t!("{name} wins", name = self.names[winner]),
            (None, Verdict::Valid) => t!("Nobody wins").to_owned(),
            _ => t!("An unfinished game").to_owned(),
        };
        let (players, rounds) =
            (self.ledger.genesis().players.len(), words::rounds(self.audit.rounds()));
        ReplayBody {
            names: &self.names,
            rounds: self.round_cards("round"),
            headline,
            summary: t!(
                "{rules} · {players} players · {rounds}",
                rules = terms.rules.set,
                players,
                rounds
            ),
            wager: terms.wager.as_ref(),
            skulls: terms.rules.set == RuleSet::Pirates,
            standings: self.standings(),
            moments: self.moments(),
            chart: DiceChart::new(self.ledger),
            verdict: self.audit.verdict.name(),
            report: self.audit.report(),
            command: format!("liars-dice verify {}", shell_word(log)),
        }
    }

    /// The players, from the winner to the first one out.
    fn standings(&self) -> Vec<StandingsRow> {
        let (winner, cheaters) = (self.audit.winner(), self.audit.cheaters());
        let out_in = |seat: Seat| {
            let mut rounds = self.ledger.rounds().iter();
            rounds.find(|round| self.ledger.game_after(round).dice()[seat] == 0).map(|r| r.number())
        };
        let standing = |(seat, play): (Seat, Play)| StandingsRow {
            seat,
            fingerprint: self.ledger.genesis().players[seat].key.fingerprint(),
            fate: match out_in(seat) {
                _ if winner == Some(seat) => t!("how a player ended" | "winner").to_owned(),
                _ if cheaters.contains(&seat) => t!("caught cheating").to_owned(),
                Some(round) => t!("out in round {round}", round),
                None if self.audit.verdict == Verdict::Valid => {
                    t!("how a player ended" | "left").to_owned()
                }
                None => t!("still in").to_owned(),
            },
            play,
        };
        let showdowns = self.ledger.rounds().iter().filter_map(Round::showdown);
        let plays = Play::of(self.ledger.genesis().players.len(), showdowns);
        let mut all: Vec<_> = Seat::each(plays).map(standing).collect();
        let place_among_losers = |seat| {
            self.ledger.rounds().iter().find_map(|round| {
                self.ledger.put_out(round).iter().position(|&(out, _)| out == seat)
            })
        };
        all.sort_by_key(|&StandingsRow { seat, .. }| {
            Reverse((
                winner == Some(seat),
                out_in(seat).unwrap_or(u32::MAX),
                place_among_losers(seat),
            ))
        });
        all
    }

    fn moments(&self) -> Vec<Highlight> {
        let rules = self.ledger.game().rules();
        // This picks the bid with the lowest score. `score` is given each bid, its odds and the
        // move that answered it, and returns `None` for a bid that does not qualify.
        let pick = |title,
                    tell: fn(&str, &str, &str) -> String,
                    score: fn(&MarkedMove, f64, Move) -> Option<f64>| {
            let pairs = self.scenes.iter().flat_map(|s| s.calls.windows(2).map(|p| (s.number, p)));
            let scored = pairs.filter_map(|(round, pair)| {
                Some((score(&pair[0], pair[0].odds?, pair[1].mv)?, round, &pair[0]))
            });
            let (_, round, call) = scored.min_by(|a, b| a.0.total_cmp(&b.0))?;
            let (name, bid, odds) = (&self.names[call.seat], call.spoken(&rules), call.percent());
            Some(Highlight { title, round, text: tell(name, &bid, &odds) })
        };
        let moments = [
            pick(
                t!("Slyest bluff"),
                |name, bid, odds| {
                    t!("{name} bid {bid} at odds of {odds}, and got away with it.", name, bid, odds)
                },
                |call, odds, reply| {
                    (call.good == Some(false) && !reply.is_challenge() && odds < 0.5)
                        .then_some(odds)
                },
            ),
            pick(
                t!("Luckiest bid"),
                |name, bid, odds| {
                    t!("{name} bid {bid} at odds of {odds}, and it was true.", name, bid, odds)
                },
                |call, odds, _| (call.good == Some(true) && odds < 0.5).then_some(odds),
            ),
            pick(
                t!("Cruellest roll"),
                |name, bid, odds| {
                    t!("{name} bid {bid} at odds of {odds}, and still lost.", name, bid, odds)
                },
                |call, odds, reply| {
                    (call.good == Some(false) && reply == Move::Liar && odds > 0.5).then_some(-odds)
                },
            ),
        ];
        moments.into_iter().flatten().collect()
    }
}

/// What stands on a player's badge: the initials of the name's first and last words.
fn initials(name: &str) -> String {
    let mut all = name.split(' ').filter_map(|word| word.chars().find(|c| c.is_alphanumeric()));
    [all.next(), all.next_back()].into_iter().flatten().flat_map(char::to_uppercase).collect()
}

/// A file name that is safe to paste into any shell, or a stand-in for one that is not.
fn shell_word(name: &str) -> String {
    let plain = |c: char| c.is_alphanumeric() || "._- ".contains(c);
    match name {
        _ if name.is_empty() || name.starts_with('-') || !name.chars().all(plain) => "LOG".into(),
        _ if name.contains(' ') => format!("\"{name}\""),
        _ => name.to_owned(),
    }
}
