//! A review as lines of text, for every interface in a terminal. Sentences are left whole, for the
//! interface to wrap.

use super::{MoveRow, ReviewPage};
use crate::{Mood, Phrase};

impl ReviewPage {
    /// The costliest moments, and then luck and play.
    pub fn lead(&self) -> Vec<Phrase> {
        let mut lines = vec![Mood::Strong.say(&self.moments_heading)];
        let numbered = |(place, moment)| Mood::Plain.say(format!("   {place}. {moment}"));
        lines.extend((1..).zip(&self.moments).map(numbered));
        lines.extend(self.no_moments.iter().map(|none| Mood::Plain.say(format!("   {none}"))));
        if !self.luck.is_empty() {
            lines.extend([Phrase::default(), Mood::Strong.say(Self::luck_heading())]);
            lines.extend(self.luck.iter().map(set_in));
        }
        lines
    }

    /// Every round, with a table of its moves. It is empty if there are none.
    pub fn every_move(&self) -> Vec<Phrase> {
        let mut lines = Vec::new();
        if !self.rounds.is_empty() {
            lines.extend([Phrase::default(), Mood::Strong.say(Self::moves_heading())]);
            lines.extend(Self::legend().map(|line| set_in(&Mood::Quiet.say(line))));
        }
        let rows = || self.rounds.iter().flat_map(|round| &round.rows);
        let longest = rows().flat_map(|row| [&row.cells[1], &row.cells[4]]).map(String::len).max();
        let width = longest.unwrap_or_default().max(self.columns[4].chars().count());
        let is_one_player = self.columns[0] == Self::facing();
        let line = |[first, mv, chance, read, best, cost]: &[String; 6]| {
            let figures = format!("{mv:<width$} {chance:>7} {read:>9}  {best:<width$} {cost:>4}");
            // A name goes last, where its width cannot upset the columns.
            match is_one_player {
                true => format!("   {first:<width$} {figures}"),
                false => format!("   {figures}  {first}"),
            }
        };
        for round in &self.rounds {
            let heading = format!("{} {}", round.heading, round.setting);
            lines.extend([Phrase::default(), Mood::Strong.say(heading.trim_end())]);
            lines.extend(round.rows.first().map(|_| Mood::Quiet.say(line(&self.columns))));
            lines.extend(round.rows.iter().map(|MoveRow { cells, mood }| mood.say(line(cells))));
            lines.push(set_in(&Mood::Plain.say(&round.ending)));
            lines.extend((!round.fortune.is_empty()).then(|| set_in(&round.fortune)));
        }
        lines
    }
}

fn set_in(phrase: &Phrase) -> Phrase {
    phrase.mood.say(format!("   {}", phrase.text))
}
