//! The standings as lines of text, none of which is wider than a narrow screen unless a name is.

use liars_dice_rules::words::{count, list};
use liars_dice_verify::Standstill;
use unicode_width::UnicodeWidthStr;

use super::{GameLine, Row, Standings};

/// The columns for a name. A longer one gets a line of its own.
const NAME_WIDTH: usize = 20;

impl Standings {
    /// "Friday, season 1: 12 games."
    pub fn headline(&self) -> String {
        format!("{}, season {}: {}.", self.club, self.season, count(self.games, "game"))
    }

    /// The table alone, under a line of headings.
    pub fn table(&self) -> Vec<String> {
        let headings = "points  games  wins      rating  walk-outs";
        let mut lines = vec![format!("{:1$}{headings}", "", NAME_WIDTH + 5)];
        for row in &self.members {
            let Row { points, games, wins, rating, uncertainty, walkouts, .. } = row;
            let (mut name, rating) = (row.name.as_str(), format!("{rating} ±{uncertainty:<3}"));
            let mut place = if row.removed { String::new() } else { row.place.to_string() };
            if name.width() > NAME_WIDTH {
                lines.push(format!(
                    "{:>3} {}",
                    std::mem::take(&mut place),
                    std::mem::take(&mut name)
                ));
            }
            let gap = " ".repeat(NAME_WIDTH - name.width());
            lines.push(format!(
                "{place:>3} {name}{gap} {points:>6}  {games:>5}  {wins:>4}  {rating:>10}  {walkouts:>9}"
            ));
        }
        lines
    }

    /// Everything else, in paragraphs under titles. They may need wrapping.
    pub fn sections(&self) -> Vec<(&'static str, Vec<String>)> {
        let met = self.members.iter().filter(|row| !row.head_to_head.is_empty());
        let sections = [
            ("Head to head (games ahead-behind)", met.map(Row::record).collect()),
            ("Remarks", self.members.iter().filter_map(Row::remark).collect()),
            ("Wagers owed", self.results.iter().filter_map(GameLine::debt).collect()),
            ("Disputed, and not counted", self.disputed.iter().map(GameLine::doubt).collect()),
            ("Unfinished, and not counted", self.unfinished.iter().map(GameLine::doubt).collect()),
        ];
        sections.into_iter().filter(|(_, lines): &(_, Vec<String>)| !lines.is_empty()).collect()
    }

    /// The columns of the table on a page.
    pub const HEADINGS: [&str; 7] =
        ["#", "Member", "Points", "Games", "Wins", "Rating", "Walk-outs"];

    /// What the columns mean.
    pub const KEY: &str = "A point is a member outlasted in a game. A rating starts at 1500, and a \
        lead of 400 means odds of ten to one. The true rating is within its ± about two times in three.";
}

impl Row {
    fn record(&self) -> String {
        let each =
            self.head_to_head.iter().map(|it| format!("{} {}-{}", it.name, it.ahead, it.behind));
        format!("{}: {}", self.name, each.collect::<Vec<_>>().join(", "))
    }

    fn remark(&self) -> Option<String> {
        let games = |number: u32| count(number as usize, "game");
        let remarks = [
            self.removed.then(|| "is no longer a member".to_owned()),
            (self.cheated > 0).then(|| format!("is a proven cheat in {}", games(self.cheated))),
            (self.owes > 0).then(|| format!("owes the next message in {}", games(self.owes))),
        ];
        let remarks: Vec<String> = remarks.into_iter().flatten().collect();
        (!remarks.is_empty()).then(|| format!("{} {}.", self.name, list(remarks)))
    }
}

impl GameLine {
    /// "Ann beat Bo and Cy".
    pub(super) fn result(&self) -> String {
        let others = self.players.iter().filter(|name| Some(*name) != self.winner.as_ref());
        match &self.winner {
            Some(winner) => format!("{winner} beat {}", list(others)),
            None => format!("Nobody won, of {}", list(others)),
        }
    }

    fn debt(&self) -> Option<String> {
        let (wager, winner) = (self.wager.as_ref()?, self.winner.as_ref()?);
        let owe = if self.unpaid.len() == 1 { "owes" } else { "owe" };
        (!self.unpaid.is_empty())
            .then(|| format!("{:.8}  {} {owe} {winner}: {wager}", self.game, list(&self.unpaid)))
    }

    fn doubt(&self) -> String {
        let why = self.stopped.as_deref().unwrap_or("It has rival endings.");
        let cheated = match self.cheaters[..] {
            [] => String::new(),
            _ => format!(" {} cheated.", list(&self.cheaters)),
        };
        format!("{:.8}  {}. {why}{cheated}", self.game, list(&self.players))
    }
}

/// Where a game stopped, given who owes its next message.
pub(super) fn stop(Standstill { round, step, .. }: &Standstill, owing: &[String]) -> String {
    match owing.len() {
        0 => format!("The votes on round {round} are missing."),
        1 => format!("{} has yet to {step} in round {round}.", list(owing)),
        _ => format!("{} have yet to {step} in round {round}.", list(owing)),
    }
}
