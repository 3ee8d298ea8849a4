//! Mistakes get a plain message, and junk harms nothing.

use std::{
    io::Write,
    net::{TcpStream, UdpSocket},
};

use liars_dice::{Invite, Reach};
use liars_dice_net::{Config, Net};
use liars_dice_protocol::VERSION;
use rand::{Rng, SeedableRng, rngs::StdRng};

use crate::support::{Process, Table, refuses, run};

#[test]
fn impossible_terms_are_wrong_usage() {
    let home = tempfile::tempdir().unwrap();
    for (args, words) in [
        (&["play", "--dice", "7"][..], "1 to 6 dice"),
        (&["play", "--bots", "8"], "2 to 8 players"),
        (&["play", "--bots", "0"], "2 to 8 players"),
        (&["play", "--rules", "poker"], "choose pirates"),
        (&["play", "--hands", "2"], "common-hand"),
        (&["play", "--name", " "], "1 to 32 characters"),
        (&["new", "--rules", "common-hand", "--players", "3"], "exactly two"),
        (&["new", "--players", "3", "--bots", "3"], "at most 2 bots"),
        (&["demo", "--players", "1"], "--players"),
    ] {
        refuses(home.path(), args, 2, &[words]);
    }
}

#[test]
fn the_bare_command_prints_help_on_a_pipe() {
    let output = run(tempfile::tempdir().unwrap().path(), &[]);
    assert!(
        output.status.success() && String::from_utf8_lossy(&output.stdout).contains("Examples:")
    );
}

#[test]
fn a_mistyped_word_of_a_code_is_named() {
    let code = Invite::generate().code();
    let word = code.split('-').next_back().unwrap();
    refuses(
        tempfile::tempdir().unwrap().path(),
        &["join", &format!("{code}qq")],
        2,
        &[&format!("{word}qq")],
    );
}

#[test]
fn an_invite_survives_being_pasted() {
    let home = tempfile::tempdir().unwrap();
    let mut organiser = Process::json(home.path(), &["new", "--players", "2"]);
    let invite = organiser.invite().to_uppercase();
    let (start, end) = invite.split_at(invite.len() - 20);
    Process::json(home.path(), &["join", &format!(" \"{start}\r\n"), &format!("{end}\" ")])
        .event("start");
}

#[test]
fn an_unreachable_table_is_said_to_be_so() {
    let home = tempfile::tempdir().unwrap();
    let invite = Process::json(home.path(), &["new"]).invite();
    // The port may since have gone to another test's table, which is as unreachable.
    let output = run(home.path(), &["join", &invite]);
    let said = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(1));
    assert!(said.contains("--network internet") || said.contains("another table"), "{said}");
}

#[test]
fn a_latecomer_is_told_that_the_game_has_begun_and_a_player_to_resume() {
    let mut table = Table::start(&[], &[None, None]);
    refuses(
        tempfile::tempdir().unwrap().path(),
        &["join", &table.invite],
        1,
        &["already begun", "watch"],
    );
    table.players[1].kill();
    refuses(&table.home(1), &["join", &table.invite], 1, &["resume"]);
}

/// Tries to join a peer that holds an invite and says nothing.
async fn joining_a_silent_peer_fails(version: u16, words: &'static str) {
    let config = Config::new((&[7; 32]).into(), Invite::generate(), Reach::Loopback, version);
    let peer = Net::start(config).await.unwrap();
    let (home, invite) = (tempfile::tempdir().unwrap(), peer.invite().to_string());
    let join = move || refuses(home.path(), &["join", &invite], 1, &[words]);
    tokio::task::spawn_blocking(join).await.unwrap();
}

#[tokio::test]
async fn a_table_of_another_release_says_who_must_upgrade() {
    joining_a_silent_peer_fails(VERSION + 1, "You must install the latest").await;
    for released in [1, 2] {
        joining_a_silent_peer_fails(released, "Ask your friend to install the latest").await;
    }
}

#[tokio::test]
async fn a_table_with_no_lobby_does_not_keep_a_newcomer_waiting_for_ever() {
    joining_a_silent_peer_fails(VERSION, "no open lobby").await;
}

#[test]
fn an_unwritable_home_is_named() {
    let file = tempfile::NamedTempFile::new().unwrap();
    refuses(&file.path().join("home"), &["new"], 1, &["cannot write", "--home"]);
}

#[test]
fn a_damaged_identity_is_named_and_kept() {
    let home = tempfile::tempdir().unwrap();
    let path = home.path().join("identity.json");
    for (content, words) in [
        (&b"{\"format\": 1, \"sec"[..], "damaged"),
        (b"\xff\xfe", "damaged"),
        (b"{\"format\": 2}", "newer"),
    ] {
        std::fs::write(&path, content).unwrap();
        refuses(home.path(), &["play"], 1, &["identity.json", words]);
        assert_eq!(std::fs::read(&path).unwrap(), content);
    }
}

#[test]
fn junk_sent_to_the_ports_harms_nothing() {
    let mut table = Table::start(&["--dice", "2"], &[None, Some("bosun")]);
    let mut junk = vec![0; 1200];
    let mut rng = StdRng::seed_from_u64(1);
    let mut ports = 0;
    for address in table.invite.parse::<Invite>().unwrap().addresses() {
        let text = address.to_string();
        let ["", "ip4", host, transport, port, ..] = text.split('/').collect::<Vec<_>>()[..] else {
            continue;
        };
        let target = (host, port.parse::<u16>().unwrap());
        ports += 1;
        for _ in 0..100 {
            rng.fill_bytes(&mut junk);
            if transport == "udp" {
                UdpSocket::bind("127.0.0.1:0").unwrap().send_to(&junk, target).unwrap();
            } else {
                let _ = TcpStream::connect(target).unwrap().write_all(&junk);
            }
        }
    }
    assert_eq!(ports, 2);
    table.finish(&[0, 1]);
}
