//! A home's history, as lines of text.

use std::time::SystemTime;

use liars_dice_client::{Store, history::StoredHistory};
use liars_dice_language::t;
use liars_dice_verify::history::History;

use crate::{Home, logs::shown};

/// At most so many rows of each list. Each of `conditions` is one that a game had to meet.
pub(crate) fn lines(
    found: &StoredHistory,
    home: &Home,
    conditions: &[String],
    most: usize,
) -> Vec<String> {
    let StoredHistory { history, skipped, .. } = found;
    let now = SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_secs());
    let mut lines = match conditions.join(", ") {
        which if which.is_empty() => history.lines(now, most),
        which if history.games.is_empty() => {
            History::note(&t!("No games {which}. `liars-dice history` shows them all.", which))
        }
        which => [History::note(&t!("Games {which}.", which)), history.lines(now, most)].concat(),
    };
    if history.games.iter().any(|past| past.log.is_some()) {
        lines.extend([String::new(), t!("Each log is named after its game, in").to_owned()]);
        lines.extend(History::note(&shown(&home.locate(liars_dice_client::logs::FOLDER))));
    }
    lines.extend(skipped.iter().flat_map(|why| History::note(&t!("Left out: {why}", why))));
    lines
}
