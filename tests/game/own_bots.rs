//! Players who bring bots.

use std::thread;

use serde_json::{Value, json};

use crate::support::{Process, agree};

/// The guest is killed on their first turn and comes back, and the game is played out.
#[test]
fn two_owners_and_their_bots_play_through_a_crash() {
    let homes = [tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap()];
    let open = ["new", "--players", "4", "--bots", "1", "--dice", "2", "--turn-time", "0"];
    let mut ann = Process::json(homes[0].path(), &open);
    let mut bob = Process::json(homes[1].path(), &["join", &ann.invite()]);
    bob.send("/bot deckhand");
    let (ends, outs): (Vec<Value>, _) = thread::scope(|scope| {
        let ann = scope.spawn(|| (ann.finish(), ann.seen("out")));
        bob.turn();
        bob.kill();
        let end = Process::json(homes[1].path(), &["resume"]).finish();
        let (anns_end, outs) = ann.join().unwrap();
        (vec![anns_end, end], outs)
    });
    assert_eq!(agree(&ends)["cheaters"], json!([]));
    assert!(outs.len() == 3 && outs.iter().all(|out| out["reason"] == "dice"), "{outs:?}");
}

#[cfg(target_os = "linux")]
#[test]
fn bots_open_no_files_or_sockets_in_a_lobby_and_a_refused_one_is_rejected() {
    let home = tempfile::tempdir().unwrap();
    let mut ann = Process::json(home.path(), &["new"]);
    ann.event("lobby");
    let open_files = |id| std::fs::read_dir(format!("/proc/{id}/fd")).unwrap().count();
    let before = open_files(ann.id());
    ann.send(&["/bot"; 32].join("\n"));
    (0..25).for_each(|_| drop(ann.event("rejected")));
    assert_eq!(ann.seen("lobby").pop().unwrap()["players"].as_array().unwrap().len(), 8);
    assert_eq!(open_files(ann.id()), before);
}

/// A new network namespace has no interface that is up, not even loopback.
#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs the right to make a network namespace"]
fn a_game_against_bots_needs_no_network_at_all() {
    let home = tempfile::tempdir().unwrap();
    let offline = |verb| {
        let mut unshare = std::process::Command::new("unshare");
        unshare.args(["--map-root-user", "--net", env!("CARGO_BIN_EXE_liars-dice"), verb]);
        Process::spawn(unshare.args(["--ui", "json", "--home"]).arg(home.path()))
    };
    offline("play").turn();
    agree(&[offline("resume").finish()]);
}

#[tokio::test]
async fn a_session_whose_updates_are_never_read_plays_on_and_rejects_a_flood_aloud() {
    use liars_dice::{Event, Home, Intent, Level, Options, Reach, Role, Session, Terms, Update};

    let home = tempfile::tempdir().unwrap();
    let options = |name| {
        let mut options = Options::new(Home::at(home.path().join(name)));
        options.reach = Some(Reach::Loopback);
        options.bot = Some(Level::Deckhand);
        options
    };
    let terms = Terms::new(liars_dice::rules::Rules::default().with_dice(1));
    let open = Role::Open { terms, seats: Some(3), bots: vec![Level::Bosun], listed: false };
    let mut unread = Session::start(options("unread"), open).await.unwrap();
    let Some(Update::Invite { invite, .. }) = unread.next().await else { panic!("no invite") };
    let flood = 10_000;
    (0..flood).for_each(|_| unread.send(Intent::Pause));

    let join = Role::Join { invite: invite.parse().unwrap(), ask_first: false };
    let mut guest = Session::start(options("guest"), join).await.unwrap();
    while !matches!(guest.next().await.unwrap(), Update::Game(Event::End(_))) {}

    let mut answered = 0;
    loop {
        match unread.next().await.unwrap() {
            Update::Game(Event::Rejected(_)) => answered += 1,
            Update::Notice(text) => {
                answered += text.split(' ').find_map(|w| w.parse().ok()).unwrap_or(0)
            }
            Update::Game(Event::End(finish)) => break assert!(finish.winner.is_some()),
            _ => {}
        }
    }
    assert_eq!(answered, flood);
}
