//! Records, wagers and dice over several games.

use liars_dice_protocol::Step;
use liars_dice_rules::{Move, RuleSet, Seat};
use liars_dice_verify::history::{Digest, History, Past, Selection};
use unicode_width::UnicodeWidthStr;

use crate::{
    audit,
    scenarios::terms,
    stage::{Stage, raw_text},
};

/// One die each: the opener bids two of a face that nobody holds, is challenged, and loses.
fn bluffed_away(
    seeds: std::ops::Range<u64>,
    names: [&str; 2],
    loser: Seat,
) -> (Stage, Vec<Vec<u8>>) {
    let mut terms = terms(RuleSet::Classic, 1);
    terms.wager = Some(raw_text("the rum"));
    let deal = |seed| {
        let mut stage = Stage::named(seed, terms.clone(), &names);
        stage.reach(Step::Turn(0));
        stage
    };
    let mut stage = seeds.map(deal).find(|stage| stage.bidding().turn() == loser).unwrap();
    let cups = stage.cups();
    stage.play(Move::bid(2, (1..=6).find(|face| !cups.concat().contains(face)).unwrap()));
    stage.play(Move::Liar);
    (stage.finish(), cups)
}

fn past(log: &str, seat: Option<Seat>, played: u64) -> Past {
    Past::new(Digest::of(&audit(log)).unwrap(), seat, played, Some(format!("log{played}")), false)
}

#[test]
fn games_add_up_to_records_wagers_and_faces() {
    let games = [
        bluffed_away(0..50, ["Ann", "Bo"], Seat(1)),
        bluffed_away(50..100, ["Ann", "Bo"], Seat(1)),
        bluffed_away(100..150, ["Ann", "Bob"], Seat(0)),
        bluffed_away(150..200, ["Ann", "bosun"], Seat(1)),
    ];
    let history =
        History::new((0..).zip(&games).map(|(at, game)| past(&game.0.log(), Some(Seat(0)), at)));
    let rows = history
        .players
        .iter()
        .map(|r| (&r.name[..], r.games, r.wins, r.your_wins, r.bluff_rate, r.challenge_accuracy));
    let expected = [
        ("Ann", 4, 3, 3, Some(1.0), Some(1.0)),
        ("Bob", 3, 1, 2, Some(1.0), Some(1.0)),
        ("bosun", 1, 0, 1, Some(1.0), None),
    ];
    assert_eq!(rows.collect::<Vec<_>>(), expected);
    let rolled = |face| games.iter().filter(|(_, cups)| cups[0] == [face]).count() as u32;
    assert_eq!(history.players[0].play.faces, [1, 2, 3, 4, 5, 6].map(rolled));

    let text = history.lines(7200, 3).join("\n");
    let parts =
        ["won 3 of 4", "You owe Bob: the rum", "Bo owes you: the rum", "1 hour ago", "and 1 more"];
    for part in parts {
        assert!(text.contains(part), "{part} in {text}");
    }
}

#[test]
fn a_game_counts_once_by_its_finished_log_and_not_at_all_if_only_watched() {
    let log = bluffed_away(0..50, ["Ann", "Bo"], Seat(1)).0.log();
    let mut short = past(&log[..log.len() / 2], Some(Seat(1)), 1);
    let left = History::new([short.clone()]).lines(1, 9).join("\n");
    assert!(
        left.contains("you were gone before the end") && !left.contains("Unfinished"),
        "{left}"
    );
    short.resumable = true;
    assert!(History::new([short.clone()]).lines(1, 9).join("\n").contains("liars-dice resume"));

    let watched = past(&bluffed_away(50..100, ["Cy", "Dee"], Seat(1)).0.log(), None, 0);
    let history = History::new([short, past(&log, Some(Seat(0)), 2), watched]);
    let latest = &history.games[0];
    assert_eq!((history.games.len(), latest.seat, latest.resumable), (2, Some(Seat(1)), false));
    assert_eq!((latest.digest.winner, latest.log.as_deref()), (Some(Seat(0)), Some("log2")));
    assert_eq!((history.players.len(), history.players[0].games, history.wagers.len()), (2, 1, 1));
}

#[test]
fn a_selection_leaves_games_out_of_every_part() {
    let game = |seed: u64, names: &[&str], bots: usize| {
        let mut terms = terms(RuleSet::Classic, 1);
        terms.wager = Some(raw_text("the rum"));
        let mut past =
            past(&Stage::named(seed, terms, names).finish().log(), Some(Seat(0)), 10 * seed);
        past.digest.players.iter_mut().rev().take(bots).for_each(|entrant| entrant.bot = true);
        past
    };
    let games = [
        game(1, &["Ann", "Bo"], 0),
        game(2, &["Ann", "mate"], 1),
        game(3, &["Ann", "Bo", "mate"], 1),
    ];
    let counted = |choose: &dyn Fn(&mut Selection)| {
        let mut selection = Selection::default();
        choose(&mut selection);
        let history = History::selected(games.clone(), &selection);
        let played: Vec<_> = history.games.iter().map(|past| past.played).collect();
        assert_eq!([history.wagers.len(), history.players[0].games as usize], [played.len(); 2]);
        (played, history.players.iter().any(|record| record.bot))
    };
    assert_eq!(counted(&|_| {}), (vec![30, 20, 10], true));
    assert_eq!(counted(&|s| s.without_bots = true), (vec![30, 10], false));
    assert_eq!(counted(&|s| (s.since, s.before) = (Some(20), Some(30))), (vec![20], true));
    assert_eq!(counted(&|s| s.among = Some([games[0].digest.game].into())), (vec![10], false));
}

#[test]
fn no_line_is_wider_than_74_columns_and_no_name_is_lost() {
    for letter in ["W", "海", "🦜", "❤\u{fe0f}", "a b"] {
        let long = |seat: usize| format!("{seat}{}", letter.repeat(31 / letter.chars().count()));
        let names: Vec<String> = (0..8).map(long).collect();
        let mut terms = terms(RuleSet::DeadMansChest, 1);
        terms.wager = Some(raw_text(&letter.repeat(200 / letter.chars().count())));
        let mut stage = Stage::named(1, terms, &names.iter().map(|n| &n[..]).collect::<Vec<_>>());
        stage.accuse(Seat(7), &stage.voters_but(Some(Seat(7))));
        stage.drop_seat(Seat(7));
        let (open, over) =
            (past(&stage.log(), Some(Seat(0)), 0), past(&stage.finish().log(), Some(Seat(0)), 0));
        let (mut resumable, mut veteran) = (open.clone(), over.clone());
        resumable.resumable = true;
        veteran.digest.players[1].play.faces = [1_000_000, 1, 1, 1, 1, 1];
        for past in [open, resumable, over, veteran] {
            let lines = History::new([past]).lines(364 * 86_400, 99);
            assert!(lines.iter().all(|line| line.width() <= 74), "{}", lines.join("\n"));
            let text = lines.concat().replace(' ', "");
            assert!(names[1..].iter().all(|name| text.contains(&name.replace(' ', ""))), "{text}");
        }
    }
}
