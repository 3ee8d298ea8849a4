//! Absence between real processes: people in plain mode, and programs on the JSON stream.

use crate::support::{Process, Table, run, verify};

/// The seat that is to move first, and the other of two.
fn mover_and_other(table: &mut Table) -> (usize, usize) {
    let mover = table.players[0].event("turn")["seat"].as_u64().unwrap() as usize;
    (mover, 1 - mover)
}

/// Brings a program's seat back as a person in plain mode.
fn as_a_person(table: &mut Table, seat: usize) -> Process {
    table.players[seat].kill();
    Process::start(&table.home(seat), &["resume", "--ui", "plain"])
}

#[test]
fn the_end_of_input_concedes_nothing_to_a_staller() {
    let mut table = Table::start(&["--turn-time", "1"], &[None, None]);
    let (_, waiter) = mover_and_other(&mut table);
    let waiter = &mut table.players[waiter];
    waiter.event("shortage");
    waiter.end_input();
    let log = waiter.event("suspended")["log"].as_str().unwrap().to_owned();
    assert_eq!(waiter.exit().0, Some(3));
    assert_eq!(verify(log)["verdict"], "unfinished");
}

#[test]
fn a_person_is_warned_before_conceding_to_a_staller() {
    let mut table = Table::start(&["--turn-time", "1"], &[None, None]);
    let (staller, waiter) = mover_and_other(&mut table);
    let mut person = as_a_person(&mut table, waiter);
    person.line_with("no witness, nobody can be put out");
    person.send("/leave");
    person.line_with("type /leave again");
    person.send("/leave");
    assert_eq!(table.players[staller].event("end")["winner"], staller);
}

#[test]
fn a_person_is_asked_and_can_pause_the_programs_too() {
    let home = tempfile::tempdir().unwrap();
    let mut ann = Process::start(home.path(), &["new", "--players", "3", "--turn-time", "3"]);
    let command = ann.line_with("liars-dice join");
    let invite = command.split_whitespace().nth(2).unwrap();
    let homes = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let mut bot = Process::json(homes[0].path(), &["join", invite, "--bot", "bosun"]);
    let _late = Process::json(homes[1].path(), &["join", invite, "--name", "Cy"]);
    let next = |ann: &mut Process| loop {
        let line = ann.line().unwrap();
        if line.starts_with("Your turn") {
            let (_, advice) = line.split_once("lowest").unwrap_or_default();
            let lowest = advice.split([' ', '.']).find(|word| word.contains('x'));
            ann.send(lowest.unwrap_or("liar"));
        } else if line.contains("Time is up for Cy") {
            break line;
        }
    };
    assert!(next(&mut ann).contains("Type /wait to wait, or /out to put them out."));
    ann.send("/pause");
    ann.line_with("You paused the table");
    assert_eq!(bot.event("table_pause")["state"], "paused");
    ann.send("/ready");
    bot.until(|event| event["state"] == "over");
    next(&mut ann);
    ann.send("/out");
    assert_eq!(bot.event("out")["reason"], "timeout");
}

#[test]
fn history_says_where_a_stalled_game_stopped() {
    let mut table = Table::start(&["--turn-time", "1", "--wager", "the rum"], &[None, None]);
    let (staller, waiter) = mover_and_other(&mut table);
    table.players[waiter].event("accused");
    table.players[waiter].end_input();
    table.players[waiter].exit();
    let history = run(&table.home(waiter), &["history"]).stdout;
    let history =
        String::from_utf8(history).unwrap().split_whitespace().collect::<Vec<_>>().join(" ");
    for words in [
        &format!("Round 1 stopped when P{staller} did not bid in time."),
        "you 5",
        "Wager: the rum",
    ] {
        assert!(history.contains(words), "{history}");
    }
}

#[test]
fn one_who_missed_the_end_learns_it_at_the_next_table() {
    let mut table =
        Table::start(&["--turn-time", "1", "--dice", "1"], &[Some("bosun"), Some("bosun"), None]);
    table.players[2].kill();
    let winner = table.finish(&[0, 1])["winner"].clone();

    let mut next_week = Process::json(&table.home(0), &["new"]);
    let mut back = Process::json(&table.home(2), &["join", &next_week.invite()]);
    assert!(back.event("notice")["text"].to_string().contains("ended while you were away"));
    let history = run(&table.home(2), &["history", "--json"]).stdout;
    let history: serde_json::Value = serde_json::from_slice(&history).unwrap();
    assert_eq!(
        (&history["games"][0]["winner"], &history["games"][0]["seat"]),
        (&winner, &2.into())
    );
}
