//! The plain interface.

use crate::support::{Process, Table};

/// Reads up to the next prompt and answers it. `false` once the game is over.
fn take_turn(player: &mut Process) -> bool {
    while let Some(line) = player.line() {
        if line.starts_with("Your turn") {
            player.send(if line.contains("to open") { "1x6" } else { "liar" });
            return true;
        }
    }
    false
}

#[test]
fn a_game_is_told_in_sentences() {
    let home = tempfile::tempdir().unwrap();
    let mut player =
        Process::start(home.path(), &["play", "--drinking", "--wager", "the \u{1b}[31mrum"]);
    let round = player.line_with("Round 1. 15 dice in play: you 5, Bosun ");
    assert!(round.ends_with(" 5. Skulls (ones) are wild."), "{round}");
    let cup = player.line_with("Your dice: ");
    let faces: Vec<char> = cup.chars().filter(char::is_ascii_digit).collect();
    assert!(faces.len() == 5 && faces.is_sorted(), "{cup}");
    while take_turn(&mut player) {}
    assert_eq!(player.exit().0, Some(0));

    let said = player.said.join("\n");
    for words in
        ["That makes", " a die and drink", "Placings: 1. ", " the wager: the ", "liars-dice verify"]
    {
        assert!(said.contains(words), "no {words:?} in:\n{said}");
    }
    assert!(!said.contains('\u{1b}'));

    // The challenger shows first and the bidder last.
    let challenge = player.said.iter().position(|line| line.ends_with("liar!")).unwrap();
    let who = |at: usize| {
        player.said[at]
            .trim()
            .split(' ')
            .take_while(|word| word.starts_with(char::is_uppercase))
            .collect::<Vec<_>>()
    };
    let bid = player.said[..challenge].iter().rposition(|line| line.ends_with(").")).unwrap();
    assert_eq!((who(challenge + 1), who(challenge + 3)), (who(challenge), who(bid)));
}

#[test]
fn a_typo_is_explained_and_hints_follow_the_terms() {
    for (flags, odds) in [(&[][..], "% likely"), (&["--no-hints"], "allow no odds")] {
        let home = tempfile::tempdir().unwrap();
        let mut player = Process::start(home.path(), &[&["play"], flags].concat());
        player.line_with("Your turn");
        player.send("3 fvies\n/odds 4x6\n/who");
        player.line_with("That is not a move");
        player.line_with(odds);
        player.line_with("dice; bot");
    }
}

#[test]
fn new_prints_a_command_that_seats_a_friend_who_is_known_next_time() {
    let [ann, bob, impostor] = [(); 3].map(|()| tempfile::tempdir().unwrap());
    for (home, remark) in
        [(&bob, "Bob is here"), (&bob, "a friend) is here"), (&impostor, "another device) is here")]
    {
        let mut organiser = Process::start(ann.path(), &["new", "--players", "2"]);
        let command = organiser.line_with("liars-dice join");
        assert!(command.ends_with("--network loopback"), "{command}");
        let args: Vec<&str> = command.split_whitespace().skip(1).chain(["--name", "Bob"]).collect();
        let mut friend = Process::start(home.path(), &args);
        friend.line_with("Rules: pirates");
        assert!(organiser.line_with("Bob ").contains(remark));
        organiser.line_with("Round 1.");
        friend.send("/say ahoy");
        organiser.line_with("Bob says: ahoy");
    }
}

#[test]
fn a_resumed_seat_that_a_bot_plays_is_not_asked_to_move() {
    let mut table = Table::start(&["--turn-time", "0", "--dice", "2"], &[None, Some("bosun")]);
    table.players[1].kill();
    let mut back = Process::start(&table.home(1), &["resume"]);
    table.finish(&[0]);
    assert_eq!(back.exit().0, Some(0));
    let said = back.said.join("\n");
    assert!(said.contains("P1's dice") && !said.contains("Your turn"), "{said}");
}
