//! Counts what a run of games contained, to show which cases it really reached.

use std::{collections::BTreeMap, fmt};

use liars_dice_protocol::{Body, Dropped, Ending, Seats, Status};
use liars_dice_rules::Seat;

use crate::{
    World,
    check::{self, Breach, PooledEvidence},
    plan::GamePlan,
};

/// Counts by name. It displays one a line, and the counts of separate runs add up.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Coverage {
    counts: BTreeMap<String, u64>,
    /// Faces revealed by players who rolled at random, and by those who picked their rolls.
    faces: [[u64; 6]; 2],
}

impl Coverage {
    /// The count with this name.
    pub fn get(&self, name: &str) -> u64 {
        self.counts.get(name).copied().unwrap_or(0)
    }

    /// Holds all the faces revealed against fair dice.
    pub fn check_dice(&self) -> Result<(), Breach> {
        self.faces.into_iter().try_for_each(check::uniform)
    }

    fn count(&mut self, name: &str, more: usize) {
        match self.counts.get_mut(name) {
            Some(count) => *count += more as u64,
            None => drop(self.counts.insert(name.to_owned(), more as u64)),
        }
    }

    pub(crate) fn add(&mut self, plan: &GamePlan, evidence: &PooledEvidence<'_>) {
        let (world, game) = (&plan.world, &evidence.union);
        let rules = world.terms().rules;
        self.count("games", 1);
        self.count(&format!("games/{}", rules.set), 1);
        self.count(&format!("games/players/{}", plan.players), 1);
        self.count(&format!("games/dice/{}", rules.dice), 1);
        self.count(&format!("games/cheaters/{}", evidence.cheaters.len().min(2)), 1);
        self.count("games/calm", plan.calm.into());
        let end = match game.status() {
            Status::Over(Some(_)) => "end/won",
            Status::Over(None) => "end/no-winner",
            Status::Forked(_) => "end/forked",
            Status::Playing => "end/suspended",
        };
        self.count(end, 1);
        if game.status() == Status::Playing {
            self.count(&format!("end/suspended/{}", why_suspended(world, evidence)), 1);
        }
        self.count("ambushes", world.ambush_was_sprung().into());
        self.count("inputs", world.inputs as usize);
        self.count("frauds", game.frauds().count());
        for node in &world.nodes {
            self.count("restarts", node.life.saturating_sub(1) as usize);
            self.count("torn-writes", node.torn);
            self.count("sleeps", node.sleeps);
            self.count("lost-journals", node.disk_losses);
            self.count("lost-journals/halted", node.superseded.into());
        }
        for round in game.rounds() {
            let name = match round.ending() {
                None => continue,
                Some(Ending::Showdown(_)) => "rounds/showdown",
                Some(Ending::Drop(seat)) => match game.grounds(round, seat) {
                    Some(Dropped::Cheated(_)) => "rounds/cheating",
                    Some(Dropped::Left(_)) => "rounds/left",
                    _ => "rounds/timeout",
                },
            };
            self.count(name, 1);
            if let Some(showdown) = round.showdown() {
                let (outcome, closing) = (&showdown.outcome, &showdown.closing);
                let out = outcome.puts_out(closing, game.game_after(round));
                let several_dice = outcome.losses(closing).iter().any(|&lost| lost > 1);
                self.count("rounds/several-out", (out.len() > 1).into());
                self.count("rounds/several-dice", several_dice.into());
            }
            self.count("rounds/witnessed", round.witness().is_some().into());
            let mut honest = round.messages().filter(|m| !evidence.cheaters.contains(m.seat));
            let late = honest.any(|m| matches!(m.body, Body::Vote { ballot: 2.., .. }));
            self.count("rounds/third-ballot", (late && !round.is_heads_up()).into());
            let is_later =
                |body: &Body| matches!(body, Body::Vote { ballot: 1.., ending: Some(_), .. });
            let relieved =
                round.messages().any(|m| round.witness() == Some(m.seat) && is_later(&m.body));
            self.count("rounds/later-witness", relieved.into());
            let is_drop = round.showdown().is_none();
            self.count("rounds/bots-dropped-too", (is_drop && round.out().len() > 1).into());
            for (seat, cup) in round.showdown().iter().flat_map(|s| Seat::each(&s.cups)) {
                let key = game.genesis().players[seat].key;
                let rigged = world.nodes.iter().any(|node| node.key == key && node.rigged);
                for &face in cup {
                    self.faces[usize::from(rigged)][usize::from(face - 1)] += 1;
                }
            }
        }
    }
}

/// Which limit of the promise of progress left a game unfinished.
fn why_suspended(world: &World, evidence: &PooledEvidence<'_>) -> &'static str {
    let round = evidence.union.current();
    let staying = world.honest().filter(|n| n.is_up() && !n.is_done() && !n.wants_to_leave);
    let staying: Seats = staying.filter_map(|node| node.seat()).collect();
    let players = round.voters();
    let able = players.iter().filter(|&seat| staying.contains(seat)).count();
    let cheated = players.iter().any(|seat| evidence.cheaters.contains(seat));
    match (players.len(), round.witness()) {
        _ if able == 0 => "no-honest-player-left",
        (2, None) if evidence.union.genesis().witness.is_some() => "witness-gone-or-cheating",
        (2, None) => "heads-up-with-no-witness",
        (2, Some(witness)) if !staying.contains(witness) => "witness-gone-or-cheating",
        (2, Some(_)) => "witness-voted-against-the-stayer",
        (voters, _) if able > voters / 2 => "quorum-includes-an-accused",
        _ if cheated => "no-quorum-with-cheaters",
        _ => "no-quorum-by-absence",
    }
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.counts.iter().try_for_each(|(name, count)| writeln!(f, "{name} {count}"))?;
        for (kind, faces) in ["random", "picked"].iter().zip(self.faces) {
            (1..).zip(faces).try_for_each(|(face, n)| writeln!(f, "faces/{kind}/{face} {n}"))?;
        }
        Ok(())
    }
}
