//! "Who are you?", to a key that the club does not know, and "is that so?", to its members.

use liars_dice_club::{Belonging, OpenApplication};
use liars_dice_language::t;
use liars_dice_protocol::{Hash, Room};
use liars_dice_rules::words;

use super::ClubView;
use crate::{Controls, Offer};

/// An application, as a question for a member who can answer it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ApplicationQuestion {
    /// What the answer must name.
    pub id: Hash,
    /// The question.
    pub question: String,
    /// What to check before saying yes.
    pub warning: String,
}

impl ClubView {
    /// Whether the player has yet to say who they are.
    pub fn asks_who(&self, room: &Room) -> bool {
        self.table.belonging == Belonging::Outsider
            && !(room.witnessing || room.watching)
            && self.own_application().is_none()
    }

    pub(super) fn own_application(&self) -> Option<&OpenApplication> {
        self.table.applications.iter().find(|it| it.own)
    }

    fn answerable(&self) -> impl Iterator<Item = &OpenApplication> {
        self.table.applications.iter().filter(|it| it.may_approve)
    }

    /// The digits that tell an application from another under the same name, if there is one.
    fn digits(&self, application: &OpenApplication) -> Option<String> {
        let name = application.name.to_lowercase();
        let alike = self.table.applications.iter().filter(|it| it.name.to_lowercase() == name);
        (alike.count() > 1).then(|| application.key.fingerprint())
    }

    pub fn questions(&self) -> Vec<ApplicationQuestion> {
        let ask = |it: &OpenApplication| {
            let name = &it.name;
            let question = match it.is_new {
                true => t!("Let {name} join the club?", name),
                false => t!("Is this {name}, on a new device?", name),
            };
            let warning = match self.digits(it) {
                Some(digits) => t!(
                    "Two say that they are {name}. Say yes only if {name}'s screen shows {digits}.",
                    name,
                    digits
                ),
                None => t!("Say yes only if {name} tells you that they are asking.", name),
            };
            ApplicationQuestion { id: it.id, question, warning }
        };
        self.answerable().map(ask).collect()
    }

    /// The one application that waits for the player's answer and has this name, this id, or a key
    /// that begins with these digits.
    pub fn application(&self, typed: &str) -> Result<Hash, String> {
        let (typed, digits) = (typed.to_lowercase(), typed.replace('-', "").to_lowercase());
        let is_meant = |it: &&OpenApplication| {
            typed.is_empty()
                || [it.name.to_lowercase(), it.id.to_string()].contains(&typed)
                || digits.len() >= 4 && it.key.to_string().starts_with(&digits)
        };
        match self.answerable().filter(is_meant).collect::<Vec<_>>()[..] {
            [application] => Ok(application.id),
            _ if self.answerable().next().is_none() => {
                Err(t!("Nobody waits for your answer.").into())
            }
            _ => Err(t!(
                "Name one of {names}.",
                names = words::list(self.answerable().map(|it| self.handle(it)))
            )),
        }
    }

    /// What to type for an application.
    fn handle(&self, application: &OpenApplication) -> String {
        self.digits(application).unwrap_or_else(|| application.name.clone())
    }

    pub(super) fn application_status(&self, room: &Room) -> Option<String> {
        let controls = self.controls;
        if let Some(own) = self.own_application() {
            return Some(self.waiting(own));
        } else if let Some((first, asked)) = self.answerable().zip(self.questions()).next() {
            let ApplicationQuestion { question, warning, .. } = asked;
            return match (controls, self.handle(first)) {
                (Controls::Lines, it) => Some(t!(
                    "{question} {warning} Type /approve {name}, or /refuse {name}.",
                    question,
                    warning,
                    name = it
                )),
                (Controls::Keys, _) => Some(t!(
                    "{question} To answer, {press}.",
                    question,
                    press = controls.how_to(Offer::Approve)
                )),
                (Controls::Buttons, _) => None,
            };
        } else if !self.asks_who(room) {
            return None;
        }
        let refused = if self.table.is_refused {
            format!("{} ", t!("A member said no."))
        } else {
            String::new()
        };
        let claim = match controls {
            Controls::Buttons => return Some(refused + t!("A member must let you in.")),
            Controls::Lines => t!("type /iam and your name").to_owned(),
            Controls::Keys => controls.how_to(Offer::Tie),
        };
        let join = controls.how_to(Offer::SitDown);
        Some(
            refused
                + &t!("Who are you? If a member, {claim}. If someone new, {join}.", claim, join),
        )
    }

    fn waiting(&self, own: &OpenApplication) -> String {
        let who = match &self.table.admitters[..] {
            [] => t!("a member").to_owned(),
            admitters => words::either(admitters),
        };
        let waiting = match own.is_new {
            true => t!("Waiting for {who} to let you join as {name}.", who, name = own.name),
            false => t!("Waiting for {who} to agree that you are {name}.", who, name = own.name),
        };
        let digits = self.digits(own).map(|digits| {
            format!(" {}", t!("Someone else says the same, so show them {digits}.", digits))
        });
        let way_out = match self.controls {
            Controls::Buttons => String::new(),
            controls => format!(
                " {}",
                t!("If that is wrong, {press}.", press = controls.how_to(Offer::Withdraw))
            ),
        };
        format!("{waiting}{}{way_out}", digits.unwrap_or_default())
    }
}

#[cfg(test)]
mod tests {
    use liars_dice_club::ClubTable;
    use liars_dice_protocol::Key;

    use super::*;

    fn asked_about(names: &[&str]) -> ClubView {
        let application = |(at, name): (u8, &&str)| OpenApplication {
            id: Hash([at; 32]),
            key: Key([0xa0 + at; 32]),
            name: (*name).to_owned(),
            may_approve: true,
            ..OpenApplication::default()
        };
        let applications = (0..).zip(names).map(application).collect();
        ClubView {
            table: ClubTable { applications, ..ClubTable::default() },
            controls: Controls::Lines,
        }
    }

    #[test]
    fn digits_are_compared_only_when_two_ask_under_one_name() {
        let club = asked_about(&["Bo", "Cy", "bo"]);
        let has_digits =
            club.questions().into_iter().map(|it| it.warning.contains("screen shows a"));
        assert!(has_digits.eq([true, false, true]));
        assert_eq!(
            ["CY", "a2a2"].map(|it| club.application(it)),
            [1, 2].map(|at| Ok(Hash([at; 32])))
        );
        assert!(["", "bo", "a"].iter().all(|typed| club.application(typed).is_err()));
        assert_eq!(asked_about(&["Bo"]).application(""), Ok(Hash([0; 32])));
    }
}
