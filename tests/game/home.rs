//! The home folder stays true and tidy, and every step that a message advises works.

use std::{
    fs,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use serde_json::{Value, json};

use crate::support::{Process, Table, agree, refuses, run};

/// The files in a home's folder of unfinished games.
fn games(home: &Path) -> Vec<PathBuf> {
    home.join("games").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect()
}

#[track_caller]
fn assert_no_games(home: &Path) {
    assert_eq!(games(home), Vec::<PathBuf>::new());
}

fn with_ending(home: &Path, ending: &str) -> PathBuf {
    games(home).into_iter().find(|path| path.extension().is_some_and(|its| its == ending)).unwrap()
}

/// Leaves a game against bots unfinished, and returns its id.
fn unfinished_game(home: &Path) -> Value {
    let mut player = Process::json(home, &["play", "--dice", "1"]);
    let game = player.event("start")["game"].clone();
    player.turn();
    game
}

/// Runs the `resume GAME --leave` that a message advises, and returns what it prints.
#[track_caller]
fn leave_as_advised(home: &Path, message: &str) -> String {
    let before = message.split_once(" --leave").unwrap_or_else(|| panic!("{message}")).0;
    let game = &before.rsplit_once("liars-dice resume ").unwrap().1[..8];
    let output = run(home, &["resume", game, "--leave"]);
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// Has a guest in `home` sign a proposal that a frozen player never will. Returns the organiser, the
/// guest and the frozen player.
#[cfg(unix)]
fn half_signed(home: &Path, elsewhere: &Path) -> [Process; 3] {
    let mut organiser = Process::json(elsewhere, &["new", "--players", "3"]);
    let invite = organiser.invite();
    let frozen = Process::json(elsewhere, &["join", &invite]);
    organiser.until(|event| event["players"][1].is_object());
    frozen.signal("STOP");
    let mut guest = Process::json(home, &["join", &invite]);
    // The roster that fills the table is the proposal, and is shown once its signature is stored.
    guest.until(|event| event["players"][2].is_object());
    [organiser, guest, frozen]
}

#[cfg(unix)]
#[test]
fn a_signed_seat_is_cleared_when_the_organiser_closes_the_lobby() {
    let (home, elsewhere) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let [organiser, mut guest, _frozen] = half_signed(home.path(), elsewhere.path());
    assert_eq!(games(home.path()).len(), 2);
    organiser.signal("INT");
    let (_, said) = guest.exit();
    assert!(said.contains("the organiser left") && !said.contains("resume"), "{said}");
    assert_no_games(home.path());
}

#[cfg(unix)]
#[test]
fn a_game_that_never_began_hides_no_real_one_and_can_be_cleared() {
    let (home, elsewhere) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let real = unfinished_game(home.path());
    drop(half_signed(home.path(), elsewhere.path()));

    let mut back = Process::json(home.path(), &["resume"]);
    assert!(back.event("notice")["text"].to_string().contains("another unfinished"));
    assert_eq!(back.event("start")["game"], real);
    back.finish();

    let (status, said) = Process::json(home.path(), &["resume"]).exit();
    assert!(status == Some(1) && said.contains("never have begun"), "{said}");
    leave_as_advised(home.path(), &said);
    assert_no_games(home.path());
}

#[cfg(unix)]
#[test]
fn a_game_that_ended_while_one_was_away_says_so_steps_aside_and_can_be_cleared() {
    let (home, elsewhere) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let real = unfinished_game(home.path());
    let mut ann = Process::json(elsewhere.path(), &["new", "--players", "2", "--turn-time", "0"]);
    let mut away = Process::json(home.path(), &["join", &ann.invite()]);
    let lost = away.event("start")["game"].clone();
    drop((away, ann));

    let mut back = Process::json(home.path(), &["resume"]);
    assert_eq!(back.event("start")["game"], lost);
    back.line_with("may be over");
    back.signal("INT");
    let reason = back.event("suspended")["reason"].as_str().unwrap().to_owned();
    assert!(back.exit().0 == Some(3) && reason.contains("may be over"), "{reason}");

    let mut back = Process::json(home.path(), &["resume"]);
    assert_eq!(back.event("start")["game"], real);
    back.finish();
    assert!(leave_as_advised(home.path(), &reason).contains("nobody was told"));
    assert_no_games(home.path());
    assert_eq!(home.path().join("logs").read_dir().unwrap().count(), 2);
}

#[test]
fn a_lost_zeroed_or_damaged_journal_leads_to_a_clean_concession() {
    let harms: [fn(&Path); 4] = [
        |journal| fs::remove_file(journal).unwrap(),
        |journal| fs::write(journal, []).unwrap(),
        |journal| fs::write(journal, vec![0; fs::read(journal).unwrap().len()]).unwrap(),
        |journal| {
            let mut bytes = fs::read(journal).unwrap();
            bytes[40] ^= 1;
            fs::write(journal, bytes).unwrap();
        },
    ];
    for harm in harms {
        let mut table = Table::start(&["--turn-time", "0"], &[Some("bosun"), None, Some("bosun")]);
        table.players[1].turn();
        table.players[1].kill();
        let home = table.home(1);
        harm(&with_ending(&home, "journal"));

        let (status, said) = table.resume(1, &[]).exit();
        assert!(status == Some(1) && !said.contains("move it away"), "{said}");
        assert!(!leave_as_advised(&home, &said).contains("nobody was told"));
        assert_no_games(&home);
        assert_eq!(table.finish(&[0, 2])["cheaters"], json!([]));
        assert_eq!(table.players[0].seen("out")[0]["reason"], "left");
    }
}

#[cfg(unix)]
#[test]
fn a_seat_that_could_not_be_saved_leaves_nothing_and_does_not_advise_resuming() {
    let (home, elsewhere) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let mut ann = Process::json(elsewhere.path(), &["new", "--players", "2"]);
    // No file may pass 512 bytes, which an identity fits and a seat's card does not.
    let mut cramped = std::process::Command::new("sh");
    cramped.args(["-c", r#"trap "" XFSZ; ulimit -f 1; exec "$@""#, "sh"]);
    cramped.args([env!("CARGO_BIN_EXE_liars-dice"), "join", &ann.invite(), "--ui", "json"]);
    cramped.args(["--network", "loopback", "--home"]).arg(home.path());
    let (status, said) = Process::spawn(&mut cramped).exit();
    assert!(
        status == Some(1) && said.contains("disk is full") && !said.contains("resume"),
        "{said}"
    );
    assert_no_games(home.path());
}

#[test]
fn a_card_that_cannot_be_replaced_does_not_end_the_game() {
    let mut table = Table::start(&["--dice", "1", "--turn-time", "0"], &[None, None]);
    let card = with_ending(&table.home(0), "json");
    // No file can be renamed over a folder. The player may be replacing the card just now.
    while fs::remove_file(&card).and_then(|()| fs::create_dir(&card)).is_err() {}
    // A player who comes back at a new address is something to note in the card.
    table.players[1].kill();
    table.resume(1, &["--listen", "/ip4/127.0.0.1/tcp/0"]);
    assert!(table.players[0].event("notice")["text"].to_string().contains("Is a directory"));
    if let Some(turn) = table.players[0].seen("turn").iter().find(|turn| turn["legal"].is_array()) {
        table.players[0].answer(turn);
    }
    table.finish(&[0, 1]);
}

#[test]
fn what_a_kill_leaves_behind_is_gone_after_the_next_start() {
    let home = tempfile::tempdir().unwrap();
    let game = unfinished_game(home.path());
    let seats = crate::support::saved_seats(home.path());
    let owner = seats.iter().find(|seat| seat.owner().is_none()).unwrap().key();
    let stem = home.path().join(format!("games/{:.16}-{owner:.16}", game.as_str().unwrap()));
    // Killed while replacing a card or the identity, or after clearing a seat but not its bots'.
    fs::rename(stem.with_extension("json"), home.path().join("games/.tmpAb12Cd")).unwrap();
    fs::copy(home.path().join("identity.json"), home.path().join(".tmpZz99Zz")).unwrap();
    let journal = fs::File::create(stem.with_extension("journal")).unwrap();
    journal.set_modified(SystemTime::now() - Duration::from_secs(3600)).unwrap();

    refuses(home.path(), &["resume"], 1, &["no unfinished game"]);
    assert_no_games(home.path());
    assert!(!home.path().join(".tmpZz99Zz").exists());
}

#[test]
fn resume_takes_the_id_that_history_prints_and_passes_over_litter() {
    let home = tempfile::tempdir().unwrap();
    let first = unfinished_game(home.path());
    unfinished_game(home.path());
    let card = with_ending(home.path(), "json");
    let stem = card.file_stem().unwrap().to_str().unwrap();
    let copies = [format!("{stem} (conflicted copy).json"), format!("{stem}.sync-conflict-1.json")];
    for copy in &copies {
        fs::copy(&card, card.with_file_name(copy)).unwrap();
    }
    let junk = [format!("._{stem}.json"), ".DS_Store".into(), "desktop.ini".into()];
    for name in &junk {
        fs::write(card.with_file_name(name), b"\0\x05\x16\x07").unwrap();
    }

    let history = String::from_utf8(run(home.path(), &["history"]).stdout).unwrap();
    assert!(!history.contains("Left out"), "{history}");
    let is_id = |word: &&str| word.len() >= 6 && first.as_str().unwrap().starts_with(word);
    let id = history.split_whitespace().find(is_id).unwrap().to_uppercase();
    refuses(home.path(), &["resume", "", "--leave"], 1, &["more than one"]);
    let mut back = Process::json(home.path(), &["resume", &format!(" {id} ")]);
    assert_eq!(back.event("start")["game"], first);
    agree(&[back.finish()]);
    assert_eq!(back.seen("notice"), Vec::<Value>::new());

    Process::json(home.path(), &["resume"]).finish();
    refuses(home.path(), &["resume"], 1, &["no unfinished game"]);
    assert_eq!(games(home.path()).len(), copies.len() + junk.len());
}
