//! What the standings need to know of one game. Where a log is not kept, this is.

use liars_dice_protocol::{
    Body, Hash, Key, Ledger, Out, Player, Seats, Status, Text, round::Round, wire,
};
use liars_dice_rules::Seat;
use liars_dice_verify::{GameResult, Judgement, Standstill, Testimony};
use serde::{Deserialize, Serialize};

/// The first version of the log in whose unfinished games the final places count, nobody is
/// named unless they were late, and going home is no walk-out. The tables that older games have
/// given must not change.
const FINAL_PLACES_FROM: u16 = 3;

/// How long the winner lasted, and anyone else who never went out.
const WON: u8 = u8::MAX;
pub(crate) const STILL_IN: u8 = WON - 1;

/// One game of a club, by all of its logs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outcome {
    /// The game's id.
    pub game: Hash,
    /// The club that it names.
    pub club: Hash,
    /// The season that it names.
    pub season: u16,
    /// Which game of the season it says that it is. Those of earlier releases do not say.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub number: Option<u32>,
    /// The name of its rule set.
    pub rules: String,
    /// What was at stake.
    pub wager: Option<Text>,
    /// The one player who owes it, if it falls on the last placed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    debtor: Option<Key>,
    /// Each player, by seat.
    pub places: Vec<Place>,
    /// How it ended.
    pub ending: Ending,
    /// A hash for each way that its logs end it.
    stories: Vec<Hash>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    witness: Option<Participant>,
    /// The wins among which the club's records may choose. There are none if the logs show one
    /// ending and no cheat.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) claims: Vec<Claim>,
}

/// A player, or the appointed witness.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Participant {
    pub key: Key,
    pub cheated: bool,
}

/// One player's claim to have won.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Claim {
    pub winner: Seat,
    /// Where everyone went out, if some log shows this win. Only a player whom that log puts out
    /// for cheating is marked as a cheat.
    pub places: Option<Vec<Place>>,
    /// Whether another log holds their own signature on their going out.
    pub conceded: bool,
}

/// How one player fared.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    /// Their key.
    pub key: Key,
    /// The member whom the genesis names in their seat, by that member's first key.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub member: Option<Key>,
    /// Whether they committed to round 1. If not, the game counts as if they had had no seat.
    pub played: bool,
    /// It is higher for whoever lasted longer. It is 0 for a cheat, and in a game that places nobody.
    pub lasted: u8,
    /// Whether they left as one of the last two, or were put out on a timeout.
    pub walked_out: bool,
    /// Whether their own signature proves that they cheated.
    pub cheated: bool,
}

/// How a game ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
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
        let (mut ending, shown_by, claims) = settle(&judgement, ledgers);
        let is_recent = genesis.version() >= FINAL_PLACES_FROM;
        // A log may stop only because its writer went home.
        if let Ending::Unfinished(stop) = &mut ending {
            stop.awaited.retain(|_| stop.overdue || !is_recent);
        }
        let places_anyone = match ending {
            Ending::Over(_) => true,
            Ending::Unfinished(_) => is_recent && final_exits(shown_by).next().is_some(),
            Ending::Disputed => false,
        };
        let winner = if let Ending::Over(winner) = ending { winner } else { None };
        let place = |(seat, shown): (Seat, Place)| {
            let cheated = judgement.cheaters.contains(&seat);
            let is_placed = places_anyone && !cheated;
            Place {
                key: shown.key,
                member: shown.member,
                played: ledgers.iter().any(|ledger| has_committed(ledger, seat)),
                lasted: if is_placed { shown.lasted } else { 0 },
                walked_out: is_placed && shown.walked_out,
                cheated,
            }
        };
        let places = places_in(shown_by, winner, matches!(ending, Ending::Over(_)));
        let witness = genesis.witness.as_ref().map(|witness| Participant {
            key: witness.key,
            cheated: judgement.cheaters.contains(&Seat(genesis.players.len())),
        });
        let debtor = genesis.terms.sole_debtor(final_exits(shown_by).map(|exit| exit.seat));
        let over = ledgers.iter().filter(|ledger| ledger.status() != Status::Playing);
        let mut stories: Vec<Hash> = over.map(|ledger| story_of(ledger)).collect();
        stories.sort_unstable();
        stories.dedup();
        Some(Self {
            game: judgement.game,
            club: club.id,
            season: club.season,
            number: genesis.club_entry.as_ref().map(|entry| entry.number),
            rules: genesis.terms.rules.set.to_string(),
            wager: genesis.terms.wager.clone(),
            debtor: debtor.map(|seat| genesis.players[seat].key),
            places: Seat::each(places).map(place).collect(),
            ending,
            stories,
            witness,
            claims,
        })
    }

    /// Whether there is a wager that falls on this player, unless they won.
    pub fn wager_falls_on(&self, key: Key) -> bool {
        self.wager.is_some() && self.debtor.is_none_or(|debtor| debtor == key)
    }

    /// The winner's key.
    pub fn winner(&self) -> Option<Key> {
        let Ending::Over(winner) = self.ending else { return None };
        self.key_of(winner?)
    }

    pub(crate) fn key_of(&self, seat: Seat) -> Option<Key> {
        self.places.get(seat.index()).map(|place| place.key)
    }

    /// Those whose receipts count.
    pub(crate) fn receipt_signers(&self) -> impl Iterator<Item = Participant> {
        let players = self.places.iter().map(|it| Participant { key: it.key, cheated: it.cheated });
        players.chain(self.witness)
    }

    /// An organiser can finish a genesis that its signers have given up, so a game that got nowhere
    /// says nothing against anyone.
    pub(crate) fn has_begun(&self) -> bool {
        !matches!(&self.ending, Ending::Unfinished(stop) if stop.round == 1)
            || self.places.iter().all(|place| place.played)
    }

    /// A hash that is the same for two members exactly when they agree on the game.
    pub fn mark(&self) -> Hash {
        let witness = self.witness.filter(|witness| witness.cheated);
        wire::hash("club-outcome", &(self.game, &self.places, &self.ending, &self.claims, witness))
    }

    /// The outcome for someone who has kept this one but not its logs, and now verifies `later`.
    /// They cannot judge the two together, so a conflict is a dispute until they are shown both sides.
    pub fn updated_by(&self, later: Self) -> Self {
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
                let claims = self.wins().zip(later.wins()).map(|(old, new)| [old, new].concat());
                let mut claims = claims.unwrap_or_default();
                claims.sort_by_key(|claim| claim.winner);
                claims.dedup_by_key(|claim| claim.winner);
                Self { ending: Ending::Disputed, stories, claims, ..self.clone() }
            }
        }
    }

    /// Its claims, or else its one plain win.
    fn wins(&self) -> Option<Vec<Claim>> {
        match self.ending {
            _ if !self.claims.is_empty() => Some(self.claims.clone()),
            Ending::Over(Some(winner)) => {
                Some(vec![Claim { winner, places: Some(self.places.clone()), conceded: false }])
            }
            _ => None,
        }
    }
}

/// The ending that stands by the logs, the log that shows it, and the claims that are left.
///
/// The verifier calls it a dispute when two players who never signed twice each have a win. But
/// whoever took part in a round on one side of a fork has accepted that side, so their win on the
/// other side is void. An honest player only ever follows one side.
fn settle<'a>(judgement: &Judgement, ledgers: &[&'a Ledger]) -> (Ending, &'a Ledger, Vec<Claim>) {
    let best = ledgers[judgement.best_log];
    let win_in = |ledger: &&'a Ledger| match ledger.status() {
        Status::Over(Some(seat)) if !judgement.cheaters.contains(&seat) => Some((seat, *ledger)),
        Status::Playing | Status::Over(_) | Status::Forked(_) => None,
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
    let (ending, shown_by) = match (judgement.result, &claimants[..]) {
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
    };
    let claim = |winner: Seat, ledger: Option<&Ledger>| Claim {
        winner,
        places: ledger.map(|ledger| places_in(ledger, Some(winner), true)),
        conceded: ledgers
            .iter()
            .any(|ledger| final_exits(ledger).any(|exit| exit.seat == winner && exit.is_signed)),
    };
    let claims = match ending {
        Ending::Disputed => claimants.iter().map(|&winner| claim(winner, shown(winner))).collect(),
        Ending::Over(winner) if !judgement.cheaters.is_empty() => {
            let survivor = winner.or(shown_by.game().winner());
            survivor.map(|survivor| claim(survivor, Some(shown_by))).into_iter().collect()
        }
        Ending::Over(_) | Ending::Unfinished(_) => Vec::new(),
    };
    (ending, shown_by, claims)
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

/// A player's going out, in a round that is final.
struct Exit {
    seat: Seat,
    why: Out,
    /// Whether they signed it themselves: by leaving, by cheating, or by a vote for the showdown.
    is_signed: bool,
    /// Whether they left while there were more than two, which is on good terms.
    went_home: bool,
}

fn final_exits(ledger: &Ledger) -> impl Iterator<Item = Exit> {
    ledger.rounds().iter().flat_map(|round| {
        ledger.put_out(round).into_iter().map(|(seat, why)| {
            let has_voted = round.messages().any(|message| {
                message.seat == seat
                    && matches!(message.body, Body::Vote { state, ending, .. }
                        if state == round.state() && ending == round.ending())
            });
            let is_signed = match why {
                Out::Left | Out::Cheating(_) => true,
                Out::Dice => has_voted,
                Out::Timeout(_) => false,
            };
            let is_recent = ledger.genesis().version() >= FINAL_PLACES_FROM;
            let went_home = why == Out::Left && !round.is_heads_up() && is_recent;
            Exit { seat, why, is_signed, went_home }
        })
    })
}

/// The players who have gone out with no signature of their own on it. They could
/// sign another ending without being caught, so those who saw them go give a receipt.
pub fn unsigned_exits(ledger: &Ledger) -> Vec<(Key, Out)> {
    let genesis = ledger.genesis();
    let unsigned = final_exits(ledger).filter(|exit| !exit.is_signed);
    unsigned.map(|exit| (genesis.players[exit.seat].key, exit.why)).collect()
}

/// Where one log puts each player, cheats included.
fn places_in(ledger: &Ledger, winner: Option<Seat>, is_over: bool) -> Vec<Place> {
    let (mut exits, mut gone_home) = (Vec::new(), Seats::default());
    for (turn, exit) in (1u8..).zip(final_exits(ledger)) {
        exits.push((exit.seat, turn, exit.why));
        if exit.went_home {
            gone_home = gone_home.with(exit.seat);
        }
    }
    // The last two may both have gone, with no vote on it. They share a place.
    let last = ledger.current();
    let turn = exits.len() as u8 + 1;
    for seat in last.players().iter().filter(|_| is_over && last.ending().is_none()) {
        exits.extend(ledger.grounds(last, seat).map(|grounds| (seat, turn, Out::from(&grounds))));
    }
    let place = |(seat, player): (Seat, &Player)| {
        let exit = exits.iter().find(|exit| exit.0 == seat && winner != Some(seat));
        let stayed = if winner == Some(seat) { WON } else { STILL_IN };
        Place {
            key: player.key,
            member: ledger.genesis().member_of(player.key),
            played: has_committed(ledger, seat),
            lasted: exit.map_or(stayed, |exit| exit.1),
            walked_out: matches!(exit, Some((.., Out::Left | Out::Timeout(_))))
                && !gone_home.contains(seat),
            cheated: matches!(exit, Some((.., Out::Cheating(_)))),
        }
    };
    Seat::each(&ledger.genesis().players).map(place).collect()
}

fn has_committed(ledger: &Ledger, seat: Seat) -> bool {
    let mut first = ledger.rounds()[0].messages();
    first.any(|message| message.seat == seat && matches!(message.body, Body::Commit { .. }))
}

/// A hash of the way that a log's game went.
pub(crate) fn story_of(ledger: &Ledger) -> Hash {
    wire::hash("club-story", &(ledger.current().state(), ledger.current().ending()))
}
