//! Players of different languages at one table.

use std::{collections::BTreeSet, fs, path::Path};

use crate::support::{Process, command, refuses, run, verify};

/// The text of every file in a home.
fn stored(folder: &Path) -> String {
    let read = |path: &Path| match fs::read(path) {
        Ok(bytes) => String::from_utf8_lossy(&bytes).into_owned(),
        Err(_) => stored(path),
    };
    folder.read_dir().unwrap().map(|file| read(&file.unwrap().path())).collect()
}

#[test]
fn nothing_that_is_stored_or_sent_or_json_changes_with_the_language() {
    let homes = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let bot = ["--bot", "bosun"];
    let mut ann = Process::start(
        homes[0].path(),
        &[&["new", "--players", "2", "--dice", "2", "--lang", "xx"], &bot[..]].concat(),
    );
    let invite = ann.line_with("liars-dice join");
    let args: Vec<&str> = invite.split_whitespace().skip(1).chain(bot).collect();
    let mut bob = Process::start(homes[1].path(), &args);
    assert_eq!([ann.exit().0, bob.exit().0], [Some(0); 2]);
    let [pseudo, english] = [ann, bob].map(|player| player.said.join("\n"));
    assert!(english.contains("wins the game") && english.is_ascii(), "{english}");
    assert!(pseudo.contains("ŵîîñš ţĥéé ğààɱéé") && !pseudo.contains(" the "), "{pseudo}");

    let history = |lang, json: &[&str]| {
        let said = run(homes[0].path(), &[&["history", "--lang", lang], json].concat()).stdout;
        String::from_utf8(said).unwrap()
    };
    assert!(history("xx", &[]).contains("[þààšţ ğààɱééš]"));
    assert_eq!(history("xx", &["--json"]), history("en", &["--json"]));
    let [one, other] = homes.each_ref().map(|home| {
        assert!(!stored(home.path()).contains("éé"));
        let log = home.path().join("logs").read_dir().unwrap().next().unwrap().unwrap().path();
        assert_eq!(verify(&log)["verdict"], "valid");
        let log = fs::read_to_string(log).unwrap();
        let is_play = |line: &&str| line.contains("liars-dice-log") || line.contains("\"turn\"");
        log.lines().filter(is_play).map(str::to_owned).collect::<BTreeSet<_>>()
    });
    assert!(one.len() > 2 && one == other, "{one:#?}\n{other:#?}");
}

#[test]
fn moves_and_commands_are_typed_in_the_players_language_or_in_english() {
    let home = tempfile::tempdir().unwrap();
    for (lang, odds, bids, challenges) in [
        (
            "es",
            "/probabilidad",
            ["tres quinas", "Dos ASES", "dieciseis trenes"],
            ["¡Dudo!", "calzo"],
        ),
        ("fr", "/chances", ["trois cinq", "deux as", "seize trois"], ["Menteur !", "pile"]),
        ("de", "/chance", ["drei Fünfen", "zwei einsen", "sechzehn dreien"], ["lugner", "genau"]),
    ] {
        let flags = ["play", "--bots", "3", "--rules", "perudo", "--lang", lang];
        let mut player = Process::start(home.path(), &flags);
        player.line_with(" 20 ");
        for (typed, bid) in
            bids.into_iter().chain(["nine sixes"]).zip(["3x5", "2x1", "16x3", "9x6"])
        {
            player.send(&format!("{odds} {typed}"));
            while !player.line_with(bid).contains('%') {}
        }
        // A challenge has no odds, so the answer shows how to name a bid. A mistake gets another.
        for typed in challenges {
            player.send(&format!("{odds} {typed}"));
            while !player.line_with(" 3x5").trim_end_matches('.').ends_with("3x5") {}
        }
    }
}

#[test]
fn a_language_that_declines_you_lists_the_player_by_name() {
    let home = tempfile::tempdir().unwrap();
    for (lang, between) in [("en", "between you, "), ("es", "entre Zoe, ")] {
        let mut player = Process::start(home.path(), &["play", "--name", "Zoe", "--lang", lang]);
        player.line_with(between);
    }
}

#[test]
fn the_flag_wins_over_the_settings_and_they_over_the_locale() {
    let home = tempfile::tempdir().unwrap();
    let is_pseudo = |locale: &str, args: &[&str]| {
        let mut command = command(home.path());
        let said = command.env("LIARS_DICE_LANG", "").env("LANGUAGE", locale).args(args).output();
        String::from_utf8(said.unwrap().stdout).unwrap().contains("éé")
    };
    assert!(is_pseudo("en", &["join", "--help", "--lang=xx"]) && !is_pseudo("pt_BR", &["rules"]));
    assert!(is_pseudo("xx_XX.UTF-8", &["rules"]) || !cfg!(target_os = "linux"));
    fs::write(home.path().join("settings.toml"), "lang = \"XX\"").unwrap();
    assert!(is_pseudo("en", &["rules"]) && !is_pseudo("xx", &["rules", "--lang", "en"]));
    refuses(home.path(), &["rules", "--lang", "tlh"], 2, &["es (Español)", "de (Deutsch)"]);
}
