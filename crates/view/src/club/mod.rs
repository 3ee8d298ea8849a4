//! A club in words.

mod applications;
mod change;
pub mod page;

use liars_dice_club::{Belonging, Change, ClubTable, Moving, Obstacle, Progress, Standings};
use liars_dice_language::{t, tn, tp};
use liars_dice_protocol::{Key, Room};
use liars_dice_rules::{Seat, words};

pub use self::{applications::ApplicationQuestion, change::ClubChange};
use crate::{Controls, Offer};

/// The standings that the end of a game names, from the top.
const LEADERS: usize = 3;

/// What is known of the table's club, and how to speak of it.
pub(crate) struct ClubView {
    pub table: ClubTable,
    pub controls: Controls,
}

impl ClubView {
    /// What the player can do about the club, in a lobby or after a game.
    pub fn offers(&self, room: Option<&Room>) -> Vec<Offer> {
        let is_asked = room.is_some_and(|room| self.asks_who(room));
        let offers = [
            (!self.questions().is_empty(), Offer::Approve),
            (is_asked, Offer::Tie),
            (is_asked, Offer::Rename),
            (self.own_application().is_some(), Offer::Withdraw),
            (self.table.standings.is_some(), Offer::Standings),
        ];
        offers.into_iter().filter_map(|(applies, offer)| applies.then_some(offer)).collect()
    }

    /// What the club holds up or asks of the player, which comes before the lobby's own status.
    pub fn status(&self, room: &Room) -> Option<String> {
        let (controls, table) = (self.controls, &self.table);
        if let Some(status) = self.moving().or_else(|| self.application_status(room)) {
            return Some(status);
        }
        match (&table.belonging, &table.obstacle) {
            (Belonging::Unknown, _) if !room.undecided && !room.watching && !room.witnessing => {
                Some(t!("Waiting for the club's records…").to_owned())
            }
            _ if room.undecided => None,
            (_, Some(why @ Obstacle::NeedsWitness)) if room.me == Some(Seat(0)) => {
                let how = match controls {
                    Controls::Lines => t!("type /terms with-witness on").to_owned(),
                    _ => controls.how_to(Offer::ChangeTerms),
                };
                Some(t!("{why} For a witness, {how}.", why = words::sentence(why), how))
            }
            (_, obstacle) => obstacle.as_ref().map(words::sentence),
        }
    }

    fn moving(&self) -> Option<String> {
        let Belonging::Member(name) = &self.table.belonging else { return None };
        Some(match self.table.moving? {
            Moving::Waiting => {
                t!(
                    "Join this table from your new device, and say there that you are {name}. \
                     Show the invite to nobody else.",
                    name
                )
            }
            Moving::Copying => t!("Copying the club to the new device…").to_owned(),
            Moving::Done => {
                t!("Both devices now play as {name}, and hold the whole club. You can leave.", name)
            }
        })
    }

    /// How the player stands with the club, to go with the terms.
    pub fn belonging(&self) -> Option<String> {
        match &self.table.belonging {
            Belonging::Member(name) => Some(t!("The club knows you as {name}.", name)),
            Belonging::Outsider if self.controls != Controls::Buttons => {
                Some(t!("The club has {names}.", names = words::list(&self.table.others)))
            }
            Belonging::Unknown | Belonging::Outsider | Belonging::Removed => None,
        }
    }

    pub fn progress(&self) -> Option<String> {
        let Progress { done, total, .. } = self.table.progress?;
        Some(t!("Fetching the club's games: {done} of {total}.", done, total))
    }

    /// What must be said above the standings.
    pub fn notices(&self) -> Vec<String> {
        let arriving = self
            .table
            .is_provisional
            .then(|| t!("Games are still arriving, so these standings are not final.").to_owned());
        let own = self.table.standings.iter().flat_map(|standings| standings.notices());
        arriving.into_iter().chain(self.progress()).chain(own).collect()
    }

    /// The standings as text, with what their columns mean.
    pub fn standings(&self) -> Option<Vec<String>> {
        let standings = self.table.standings.as_ref()?;
        let head = [standings.headline()].into_iter().chain(self.notices());
        let sections = standings.sections().into_iter();
        let sections =
            sections.flat_map(|(title, lines)| [vec![String::new(), title.to_owned()], lines]);
        let table = [String::new()].into_iter().chain(standings.table());
        let key = [String::new(), Standings::key().to_owned()];
        Some(head.chain(table).chain(key).chain(sections.flatten()).collect())
    }
}

/// "+2 points, rating +23".
pub(crate) fn gain(Change { points, rating, provisional, .. }: &Change) -> String {
    let points = tn!(points.0 - points.1, "{n} point", "{n} points");
    match provisional {
        true => format!("+{points}"),
        false => t!(
            "+{points}, rating {change}",
            points,
            change = format_args!("{:+}", rating.0 - rating.1)
        ),
    }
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
        let name = shorten(&change.name);
        let who = (Some(change.key) != me).then_some(name.as_str());
        let moved = match change.place {
            _ if change.provisional => String::new(),
            (now, was) if now < was => format!(" {}", t!("(up {places})", places = was - now)),
            (now, was) if now > was && change.points.1 > 0 => {
                format!(" {}", t!("(down {places})", places = now - was))
            }
            _ => String::new(),
        };
        tp!(who, "you are {place}", "{name} is {place}", place = ordinal(change.place.0)) + &moved
    };
    let standings = words::list(changes.iter().take(LEADERS).map(standing));
    Some(match changes.first()?.provisional {
        true => {
            t!("Some of the club's games have yet to arrive. Without them, {standings}.", standings)
        }
        false => t!("In the club, {standings}.", standings),
    })
}

pub(crate) fn ordinal(place: usize) -> String {
    match (place % 100, place % 10) {
        _ if place == 1 => t!("1st").to_owned(),
        (11..=13, _) | (_, 0 | 4..) => t!("{place}th", place),
        (_, 1) => t!("{place}st", place),
        (_, 2) => t!("{place}nd", place),
        _ => t!("{place}rd", place),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn places_that_may_be_wrong_say_so_and_give_no_rating() {
        let told = |provisional| {
            let (key, name) = (Key([1; 32]), "Bo".to_owned());
            let change = Change {
                key,
                name,
                place: (1, 3),
                points: (2, 0),
                rating: (1600, 1500),
                provisional,
            };
            (gain(&change), outcome(&[change], Some(key), str::to_owned).unwrap())
        };
        assert_eq!(
            told(false),
            ("+2 points, rating +100".into(), "In the club, you are 1st (up 2).".into())
        );
        assert!(told(true).0 == "+2 points" && told(true).1.contains("yet to arrive"));
    }
}
