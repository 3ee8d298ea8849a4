//! A table's club in words.

use liars_dice_club::{Belonging, Change, ClubTable, Obstacle, Progress, Standings, TieWish};
use liars_dice_protocol::{Key, Room};
use liars_dice_rules::words;

use crate::{Controls, Offer};

/// The standings that the end of a game names, from the top.
const LEADERS: usize = 3;

/// A request for a tie, as a question for whoever can approve it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TieQuestion {
    /// The key that asks.
    pub key: Key,
    /// The question.
    pub question: String,
    /// What to check before saying yes.
    pub warning: String,
}

/// What is known of the table's club, and how to speak of it.
pub(crate) struct ClubView {
    pub table: ClubTable,
    pub controls: Controls,
}

impl ClubView {
    /// What the player can do about the club, in a lobby or after a game.
    pub fn offers(&self, room: Option<&Room>) -> Vec<Offer> {
        let me = room.and_then(|room| room.members.get(room.me?));
        // Someone who has just been admitted under a member's name is likely to be that member.
        let is_namesake = me.is_some_and(|me| {
            let name = me.name.to_string().to_lowercase();
            self.table.others.iter().any(|other| other.to_lowercase() == name)
        });
        let is_new = matches!(self.table.belonging, Belonging::Outsider | Belonging::Welcome);
        let has_asked = self.table.wishes.iter().any(|wish| wish.own);
        let offers = [
            (self.approvable().next().is_some(), Offer::Approve),
            (room.is_some() && (is_new || is_namesake) && !has_asked, Offer::Tie),
            (self.table.standings.is_some(), Offer::Standings),
        ];
        offers.into_iter().filter_map(|(applies, offer)| applies.then_some(offer)).collect()
    }

    fn approvable(&self) -> impl Iterator<Item = &TieWish> {
        self.table.wishes.iter().filter(|wish| wish.may_approve)
    }

    pub fn tie_question(&self) -> Option<TieQuestion> {
        let TieWish { key, member, has_played_as, .. } = self.approvable().next()?;
        let merger =
            has_played_as.as_ref().map(|other| format!(" {other}'s games become {member}'s."));
        Some(TieQuestion {
            key: *key,
            question: format!("Is this key {member}'s?"),
            warning: format!(
                "Check that {member}'s own screen shows {}. The key can then play as {member}.{}",
                key.fingerprint(),
                merger.unwrap_or_default()
            ),
        })
    }

    /// The one key that waits for the player's approval and begins with these digits.
    pub fn asker(&self, digits: &str) -> Result<Key, String> {
        let digits = digits.replace('-', "").to_lowercase();
        let keys = self.approvable().map(|wish| wish.key);
        let keys: Vec<Key> = keys.filter(|key| key.to_string().starts_with(&digits)).collect();
        match keys[..] {
            [key] if digits.len() >= 4 => Ok(key),
            _ if self.approvable().next().is_none() => {
                Err("Nobody waits for your approval.".into())
            }
            _ => {
                let lines =
                    self.approvable().map(|it| format!("/approve {}", it.key.fingerprint()));
                Err(format!("Name the key, as in {}.", words::list(lines)))
            }
        }
    }

    /// What the club holds up or asks of the player, which comes before the lobby's own status.
    pub fn status(&self, room: &Room) -> Option<String> {
        let (controls, table) = (self.controls, &self.table);
        let wants_seat = room.me.is_none() && !room.witnessing && !room.watching;
        if let Some(TieWish { key, member, .. }) = table.wishes.iter().find(|wish| wish.own) {
            return Some(format!(
                "Waiting for {member}, or someone who may admit, to approve your key {}.",
                key.fingerprint()
            ));
        }
        if let Some(TieWish { key, member, .. }) = self.approvable().next() {
            let how = match controls {
                Controls::Lines => format!("type /approve {:.4}", key.fingerprint()),
                _ => controls.how_to(Offer::Approve),
            };
            return Some(format!(
                "The key {} says that it is {member}. If so, {how}.",
                key.fingerprint()
            ));
        }
        match (&table.belonging, &table.obstacle) {
            (Belonging::Unknown, _) if !room.undecided && !room.watching && !room.witnessing => {
                Some("Waiting for the club's records…".to_owned())
            }
            (Belonging::Outsider, _) if wants_seat => {
                let how = match controls {
                    Controls::Lines => "type /iam and your name there".to_owned(),
                    _ => controls.how_to(Offer::Tie),
                };
                Some(format!("This table seats members only. If you are one on a new key, {how}."))
            }
            _ if room.undecided => None,
            (_, Some(why @ Obstacle::NeedsWitness)) if room.me == Some(0) => {
                let how = match controls {
                    Controls::Lines => "type /terms with-witness on".to_owned(),
                    _ => controls.how_to(Offer::ChangeTerms),
                };
                Some(format!("{} For a witness, {how}.", words::sentence(why)))
            }
            (_, obstacle) => obstacle.as_ref().map(words::sentence),
        }
    }

    /// How the player stands with the club, to go with the terms.
    pub fn belonging(&self) -> Option<String> {
        match &self.table.belonging {
            Belonging::Member(name) => Some(format!("The club knows you as {name}.")),
            Belonging::Welcome => Some("Sitting down makes you a member of the club.".to_owned()),
            _ => None,
        }
    }

    pub fn progress(&self) -> Option<String> {
        let Progress { done, total, .. } = self.table.progress?;
        Some(format!("Fetching the club's games: {done} of {total}."))
    }

    /// The standings as text, with what their columns mean.
    pub fn standings(&self) -> Option<Vec<String>> {
        let standings = self.table.standings.as_ref()?;
        let head = [standings.headline()].into_iter().chain(self.progress());
        let sections = standings.sections().into_iter();
        let sections =
            sections.flat_map(|(title, lines)| [vec![String::new(), title.to_owned()], lines]);
        let table = [String::new()].into_iter().chain(standings.table());
        let key = [String::new(), Standings::KEY.to_owned()];
        Some(head.chain(table).chain(key).chain(sections.flatten()).collect())
    }
}

/// "+2 points, rating +23".
pub(crate) fn gain(Change { points, rating, .. }: &Change) -> String {
    let points = words::count((points.0 - points.1) as usize, "point");
    format!("+{points}, rating {:+}", rating.0 - rating.1)
}

/// Where a game has left its players in the club: the player `me` first, then the highest placed.
pub(crate) fn outcome(
    changes: &[Change],
    me: Option<Key>,
    shorten: fn(&str) -> String,
) -> Option<String> {
    let mut changes: Vec<&Change> = changes.iter().collect();
    changes.sort_by_key(|change| (Some(change.key) != me, change.place));
    let standing = |change: &&Change| {
        let who = match Some(change.key) == me {
            true => "you are".to_owned(),
            false => format!("{} is", shorten(&change.name)),
        };
        let moved = match change.place {
            (now, was) if now < was => format!(" (up {})", was - now),
            (now, was) if now > was && change.points.1 > 0 => format!(" (down {})", now - was),
            _ => String::new(),
        };
        format!("{who} {}{moved}", ordinal(change.place.0))
    };
    let standings = words::list(changes.iter().take(LEADERS).map(standing));
    (!changes.is_empty()).then(|| format!("In the club, {standings}."))
}

fn ordinal(place: usize) -> String {
    let ending = match (place % 100, place % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format!("{place}{ending}")
}
