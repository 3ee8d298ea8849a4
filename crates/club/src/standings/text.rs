//! The standings as lines of text, none of which is wider than a narrow screen unless a name is.

use liars_dice_language::{t, tn};
use liars_dice_rules::words::{self, list};
use liars_dice_verify::Standstill;
use unicode_width::UnicodeWidthStr;

use super::{GameLine, Row, Standings};

/// The columns for a name. A longer one gets a line of its own.
const NAME_WIDTH: usize = 20;

impl Standings {
    /// "Friday, season 1: 12 games."
    pub fn headline(&self) -> String {
        t!(
            "{club}, season {season}: {games}.",
            club = self.club,
            season = self.season,
            games = words::games(self.games)
        )
    }

    /// What must be said above the table: that it lacks games, and who is champion.
    pub fn notices(&self) -> Vec<String> {
        let lack = (self.missing > 0).then(|| {
            tn!(self.missing, "These standings are incomplete: {n} more game will come from a member's table \
                 or export.", "These standings are incomplete: {n} more games will come from a member's table or export.")
});
        let title = |champions: &[String], season| match champions {
            [] => None,
            [one] => Some(t!("{one} is the champion of season {season}.", one, season)),
            _ => Some(t!(
                "{names} are the champions of season {season}.",
                names = list(champions),
                season
            )),
        };
        let title = title(&self.champions, self.season)
            .or_else(|| title(&self.last_champions, self.season.saturating_sub(1)));
        lack.into_iter().chain(title).collect()
    }

    /// The table alone, under a line of headings.
    pub fn table(&self) -> Vec<String> {
        let headings = format!(
            "{:>6}  {:>5}  {:>4}  {:>10}  {:>9}",
            t!("6 columns" | "points"),
            t!("5 columns" | "games"),
            t!("4 columns" | "wins"),
            t!("10 columns" | "rating"),
            t!("9 columns" | "walk-outs")
        );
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
        let wagers = self.earlier_wagers.iter().chain(&self.results);
        let sections = [
            (t!("Head to head (games ahead-behind)"), met.map(Row::record).collect()),
            (t!("Remarks"), self.members.iter().filter_map(Row::remark).collect()),
            (t!("Wagers owed"), wagers.filter_map(GameLine::debt).collect()),
            (t!("Disputed, and not counted"), self.disputed.iter().map(GameLine::doubt).collect()),
            (t!("Unfinished"), self.unfinished.iter().map(GameLine::doubt).collect()),
        ];
        sections.into_iter().filter(|(_, lines): &(_, Vec<String>)| !lines.is_empty()).collect()
    }

    /// What the columns mean.
    pub fn key() -> &'static str {
        t!(
            "A point is a member outlasted in a game. A rating starts at 1500, and a lead of 400 means \
             odds of ten to one. The true rating is within its ± about two times in three."
        )
    }
}

impl Row {
    fn record(&self) -> String {
        let each =
            self.head_to_head.iter().map(|it| format!("{} {}-{}", it.name, it.ahead, it.behind));
        format!("{}: {}", self.name, each.collect::<Vec<_>>().join(", "))
    }

    fn remark(&self) -> Option<String> {
        let remarks = [
            self.removed.then(|| t!("is no longer a member").to_owned()),
            (!self.merged.is_empty())
                .then(|| t!("also played as {names}", names = list(&self.merged))),
            (self.cheated > 0).then(|| {
                tn!(self.cheated, "is a proven cheat in {n} game", "is a proven cheat in {n} games")
            }),
            (self.owes > 0).then(|| {
                tn!(
                    self.owes,
                    "owes the next message in {n} game",
                    "owes the next message in {n} games"
                )
            }),
        ];
        let remarks: Vec<String> = remarks.into_iter().flatten().collect();
        (!remarks.is_empty()).then(|| format!("{} {}.", self.name, list(remarks)))
    }
}

impl GameLine {
    /// "Ann beat Bo and Cy".
    pub fn result(&self) -> String {
        let others = self.players.iter().filter(|name| Some(*name) != self.winner.as_ref());
        match &self.winner {
            Some(winner) => t!("{winner} beat {names}", winner, names = list(others)),
            None => t!("Nobody won, of {names}", names = list(others)),
        }
    }

    fn debt(&self) -> Option<String> {
        let (wager, winner) = (self.wager.as_ref()?, self.winner.as_ref()?);
        let names = list(&self.unpaid);
        let debt = tn!(
            self.unpaid.len(),
            "{names} owes {winner}: {wager}",
            "{names} owe {winner}: {wager}",
            names,
            winner,
            wager
        );
        (!self.unpaid.is_empty()).then(|| format!("{:.8}  {debt}", self.game))
    }

    fn doubt(&self) -> String {
        let why = self.stopped.as_deref().unwrap_or(t!("It has rival endings."));
        let cheated = match self.cheaters[..] {
            [] => String::new(),
            _ => format!(
                " {}",
                tn!(
                    self.cheaters.len(),
                    "{names} cheated.",
                    "{names} cheated.",
                    names = list(&self.cheaters)
                )
            ),
        };
        let counted = match self.placed.len() {
            0 if self.stopped.is_some() => format!(" {}", t!("It does not count yet.")),
            0 => String::new(),
            count => format!(
                " {}",
                tn!(
                    count,
                    "So far only the place of {names} counts.",
                    "So far only the places of {names} count.",
                    names = list(&self.placed)
                )
            ),
        };
        format!("{:.8}  {}. {why}{cheated}{counted}", self.game, list(&self.players))
    }
}

/// Where a game stopped, given who owes its next message.
pub(super) fn stop(Standstill { round, step, .. }: &Standstill, owing: &[String]) -> String {
    match owing.len() {
        0 => t!("Its logs stop in round {round}.", round),
        count => tn!(
            count,
            "{names} has yet to {step} in round {round}.",
            "{names} have yet to {step} in round {round}.",
            names = list(owing),
            step = words::step(step),
            round
        ),
    }
}
