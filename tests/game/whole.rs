//! Whole games, in which nothing goes wrong.

use liars_dice::rules::RuleSet;

use crate::support::{Process, Table, agree, run};

fn play(terms: &[&str], players: usize) {
    let bots: Vec<_> =
        ["bosun", "deckhand", "captain"].map(Some).into_iter().cycle().take(players).collect();
    let verdict = Table::start(terms, &bots).finish(&(0..players).collect::<Vec<_>>());
    assert_eq!(verdict["cheaters"], serde_json::json!([]));
}

#[test]
fn every_rule_set_is_played_to_one_winner() {
    for set in RuleSet::KNOWN {
        play(&["--rules", set.name()], set.max_seats().min(3));
    }
}

#[test]
fn two_play_with_every_option() {
    play(&["--any-face", "--drinking", "--no-witness", "--no-hints", "--wager", "a bottle"], 2);
}

#[test]
fn eight_play() {
    play(&["--rules", "perudo", "--dice", "3"], 8);
}

#[test]
#[ignore = "slow: .ci/run calls it"]
fn two_hundred_games_in_a_row_finish() {
    for game in 0..200 {
        let set = RuleSet::KNOWN[game % RuleSet::KNOWN.len()];
        let dice = if set == RuleSet::CommonHand { "5" } else { "2" };
        play(
            &["--rules", set.name(), "--dice", dice],
            set.max_seats().min(2 + game / RuleSet::KNOWN.len() % 3),
        );
    }
}

#[test]
fn three_share_one_home_and_the_later_two_are_guests() {
    let home = tempfile::tempdir().unwrap();
    let mut organiser =
        Process::json(home.path(), &["new", "--players", "3", "--dice", "2", "--bot", "bosun"]);
    let invite = organiser.invite();
    let join = || Process::json(home.path(), &["join", &invite, "--bot", "bosun"]);
    let mut players = [organiser, join(), join()];
    agree(&players.each_mut().map(Process::finish));
    let guest = |player: &Process| {
        player.seen("notice").iter().any(|n| n["text"].as_str().unwrap().contains("guest"))
    };
    assert_eq!(players.each_ref().map(guest), [false, true, true]);
    assert_eq!(home.path().join("logs").read_dir().unwrap().count(), 3);
    assert_eq!(home.path().join("games").read_dir().unwrap().count(), 0);
}

#[test]
fn guests_of_one_home_have_names_by_which_each_can_resume() {
    let home = tempfile::tempdir().unwrap();
    let mut organiser = Process::json(home.path(), &["new", "--players", "3"]);
    let invite = organiser.invite();
    let _guests = [(); 2].map(|()| Process::json(home.path(), &["join", &invite]));
    let players = organiser.event("start")["players"].clone();
    for guest in &players.as_array().unwrap()[1..] {
        assert_eq!(guest["name"], format!("Guest {:.4}", guest["key"].as_str().unwrap()));
    }
}

#[test]
fn an_organisers_bots_play_with_a_friend_and_are_marked_as_the_organisers() {
    let (mine, theirs) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let mut organiser = Process::json(
        mine.path(),
        &["new", "--players", "4", "--bots", "2", "--dice", "2", "--bot", "bosun"],
    );
    let mut friend = Process::json(theirs.path(), &["join", &organiser.invite()]);
    let players = friend.event("start")["players"].as_array().unwrap().clone();
    assert_eq!(
        players[1..].iter().filter(|player| player["owner"] == players[0]["key"]).count(),
        2
    );
    agree(&[friend.finish(), organiser.finish()]);
}

#[test]
fn play_seats_two_bots_under_a_lasting_private_identity() {
    let home = tempfile::tempdir().unwrap();
    let game = || {
        let mut player = Process::json(home.path(), &["play", "--dice", "1"]);
        let start = player.event("start");
        agree(&[player.finish()]);
        assert_eq!(
            (start["seat"].as_u64(), start["players"].as_array().unwrap().len()),
            (Some(0), 3)
        );
        start["players"][0]["key"].clone()
    };
    assert_eq!(game(), game());
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        let mode = home.path().join("identity.json").metadata().unwrap().permissions().mode();
        assert_eq!(mode & 0o077, 0);
    }
}

#[test]
fn demo_needs_no_terminal_and_verifies_its_log() {
    let home = tempfile::tempdir().unwrap();
    let output = run(home.path(), &["demo"]);
    let said = String::from_utf8(output.stdout).unwrap();
    assert!(
        output.status.success() && said.contains("wins the game") && said.contains("log is valid"),
        "{said}"
    );
}
