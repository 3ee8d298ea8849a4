//! What the standings need to know of one game. It is all that a browser keeps of others' games.

use liars_dice_protocol::{Body, Hash, Key, Ledger, Out, Status, Text, round::Round, wire};
use liars_dice_rules::Seat;
use liars_dice_verify::{GameResult, Judgement, Standstill, Testimony};
use serde::{Deserialize, Serialize};

/// One game of a club, by all of its logs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Outcome {
    /// The game's id.
    pub game: Hash,
    /// The club that it names.
    pub club: Hash,
    /// The season that it names.
    pub season: u16,
    /// The name of its rule set.
    pub rules: String,
    /// What was at stake.
    pub wager: Option<Text>,
    /// Each player, by seat.
    pub places: Vec<Place>,
    /// How it ended.
    pub ending: Ending,
    /// A hash for each way that its logs end it.
    stories: Vec<Hash>,
}

/// How one player fared.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Place {
    /// Their key.
    pub key: Key,
    /// Whether they committed to round 1. If not, the game counts as if they had had no seat.
    pub played: bool,
    /// In a game that is over, this is higher for whoever lasted longer. It is 0 for a cheat.
    pub lasted: u8,
    /// Whether they left, or were put out on a timeout.
    pub walked_out: bool,
    /// Whether their own signature proves that they cheated.
    pub cheated: bool,
}

/// How a game ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Ending {
    /// It is over, with this winner if it has one.
    Over(Option<Seat>),
    /// It has rival endings, and none can be preferred.
    Disputed,
    /// Its logs stop here.
    Unfinished(Standstill),
}

impl Outcome {
    /// The outcome by one log, if that is of a club's game.
    pub fn of_ledger(ledger: &Ledger) -> Option<Self> {
        Self::of(&[ledger])
    }

    /// The outcome by these logs of one game.
    pub(crate) fn of(ledgers: &[&Ledger]) -> Option<Self> {
        let genesis = ledgers.first()?.genesis();
        let club = genesis.terms.club.as_ref()?;
        let testify = |ledger: &&Ledger| Testimony::of(story_of(ledger).to_string(), ledger);
        let testimonies: Vec<Testimony> = ledgers.iter().map(testify).collect();
        let judgement = Judgement::new(&testimonies.iter().collect::<Vec<_>>())?;
        let (ending, shown_by) = settle(&judgement, ledgers);
        let exits = exits(shown_by);
        let place = |(seat, player): (Seat, &liars_dice_protocol::Player)| {
            let (cheated, exit) =
                (judgement.cheaters.contains(&seat), exits.iter().find(|exit| exit.0 == seat));
            let lasted = match (&ending, exit) {
                (Ending::Over(_), _) if cheated => 0,
                (Ending::Over(winner), _) if *winner == Some(seat) => u8::MAX,
                (Ending::Over(_), exit) => exit.map_or(u8::MAX - 1, |exit| exit.1),
                _ => 0,
            };
            let walked_out = (1..u8::MAX).contains(&lasted)
                && exit.is_some_and(|exit| matches!(exit.2, Out::Left | Out::Timeout(_)));
            let played = ledgers.iter().any(|ledger| has_committed(ledger, seat));
            Place { key: player.key, played, lasted, walked_out, cheated }
        };
        let over = ledgers.iter().filter(|ledger| ledger.status() != Status::Playing);
        let mut stories: Vec<Hash> = over.map(|ledger| story_of(ledger)).collect();
        stories.sort_unstable();
        stories.dedup();
        Some(Self {
            game: judgement.game,
            club: club.id,
            season: club.season,
            rules: genesis.terms.rules.set.to_string(),
            wager: genesis.terms.wager.clone(),
            places: genesis.players.iter().enumerate().map(place).collect(),
            ending,
            stories,
        })
    }

    /// The winner's key.
    pub fn winner(&self) -> Option<Key> {
        let Ending::Over(winner) = self.ending else { return None };
        self.places.get(winner?).map(|place| place.key)
    }

    /// An opener can finish a genesis that its signers have given up, so a game that got nowhere
    /// says nothing against anyone.
    pub(crate) fn has_begun(&self) -> bool {
        !matches!(&self.ending, Ending::Unfinished(stop) if stop.round == 1)
            || self.places.iter().all(|place| place.played)
    }

    /// A hash that is the same for two members exactly when they agree on the game.
    pub fn mark(&self) -> Hash {
        wire::hash("club-outcome", &(self.game, &self.places, &self.ending))
    }

    /// The outcome for someone who has kept this one but not its logs, and now verifies `later`.
    /// They cannot judge the two together, so a conflict is a dispute until they are shown both sides.
    pub(crate) fn updated_by(&self, later: Self) -> Self {
        let covers = self.stories.iter().all(|story| later.stories.contains(story))
            && self
                .places
                .iter()
                .zip(&later.places)
                .all(|(old, new)| new.cheated >= old.cheated && new.played >= old.played);
        match (&self.ending, &later.ending) {
            (Ending::Unfinished(old), Ending::Unfinished(new)) if new.round < old.round => {
                self.clone()
            }
            (Ending::Unfinished(_), _) => later,
            _ if covers => later,
            _ if later.stories.iter().all(|story| self.stories.contains(story)) => self.clone(),
            _ => {
                let mut stories = [&self.stories[..], &later.stories].concat();
                stories.sort_unstable();
                stories.dedup();
                Self { ending: Ending::Disputed, stories, ..self.clone() }
            }
        }
    }
}

/// The ending that stands, and the log that shows it.
///
/// The verifier calls it a dispute when two players who never signed twice each have a win. But
/// whoever took part in a round on one side of a fork has accepted that side, so their win on the
/// other side is void. An honest player only ever follows one side.
fn settle<'a>(judgement: &Judgement, ledgers: &[&'a Ledger]) -> (Ending, &'a Ledger) {
    let best = ledgers[judgement.best_log];
    let win_in = |ledger: &&'a Ledger| match ledger.status() {
        Status::Over(Some(seat)) if !judgement.cheaters.contains(&seat) => Some((seat, *ledger)),
        _ => None,
    };
    let (void, sound): (Vec<_>, Vec<_>) = (ledgers.iter().filter_map(win_in))
        .partition(|&(seat, own)| ledgers.iter().any(|rival| plays_on_in(rival, own, seat)));
    let showdowns = |ledger: &Ledger| ledger.rounds().iter().filter_map(Round::showdown).count();
    let shown = |winner: Seat| {
        let theirs = sound.iter().filter(|(seat, _)| *seat == winner).map(|(_, ledger)| *ledger);
        theirs.max_by_key(|ledger| (showdowns(ledger), std::ptr::eq(*ledger, best)))
    };
    let is_void = |seat: Seat| shown(seat).is_none() && void.iter().any(|win| win.0 == seat);
    let claimants = judgement.claimants.iter().copied();
    let claimants: Vec<Seat> =
        claimants.filter(|seat| !judgement.cheaters.contains(seat) && !is_void(*seat)).collect();
    match (judgement.result, &claimants[..]) {
        (GameResult::Won(_), &[winner]) => {
            (Ending::Over(Some(winner)), shown(winner).unwrap_or(best))
        }
        (GameResult::Disputed, &[winner]) if let Some(ledger) = shown(winner) => {
            (Ending::Over(Some(winner)), ledger)
        }
        (GameResult::NoWinner, _) => (Ending::Over(None), best),
        (GameResult::Unfinished, _) => {
            let stop = judgement.standstill.clone().or_else(|| Standstill::of(best));
            (stop.map_or(Ending::Disputed, Ending::Unfinished), best)
        }
        _ => (Ending::Disputed, best),
    }
}

/// Whether `seat` cut the dice of some round of `rival` after the point where it forks from `own`.
fn plays_on_in(rival: &Ledger, own: &Ledger, seat: Seat) -> bool {
    let differ = |(one, other): (&Round, &Round)| {
        one.ending().zip(other.ending()).is_some_and(|(one, other)| one != other)
    };
    let fork = rival.rounds().iter().zip(own.rounds()).position(differ);
    fork.is_some_and(|fork| {
        let is_dealt = |round: &Round| round.showdown().is_some() || round.line().dealt.is_some();
        rival.rounds()[fork + 1..].iter().any(|it| is_dealt(it) && it.players().contains(seat))
    })
}

/// Each seat that went out, with its turn in going, from 1, and the reason.
fn exits(ledger: &Ledger) -> Vec<(Seat, u8, Out)> {
    let out = ledger.rounds().iter().flat_map(|round| ledger.put_out(round));
    let mut exits: Vec<_> = (1..).zip(out).map(|(turn, (seat, why))| (seat, turn, why)).collect();
    // The last two may both have gone, with no vote on it. They share a place.
    let (last, turn) = (ledger.current(), exits.len() as u8 + 1);
    for seat in last.players().iter().filter(|_| last.ending().is_none()) {
        exits.extend(ledger.grounds(last, seat).map(|grounds| (seat, turn, Out::from(&grounds))));
    }
    exits
}

fn has_committed(ledger: &Ledger, seat: Seat) -> bool {
    let mut first = ledger.rounds()[0].messages();
    first.any(|message| message.seat == seat && matches!(message.body, Body::Commit { .. }))
}

/// A hash of the way that a log's game went.
pub(crate) fn story_of(ledger: &Ledger) -> Hash {
    wire::hash("club-story", &(ledger.current().state(), ledger.current().ending()))
}
