//! Every command that the README, the docs and `--help` show is run here, or by `.ci/run`.

use std::{
    collections::BTreeSet,
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

use crate::{
    clubs::won_wager,
    support::{Process, run},
};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

const CLUB: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/vectors/clubs/friday.club");

/// A key of that club whose tie its founder can undo.
const TIED_KEY: &str = "7318eab7";

/// Commands that take too long for every change, and the short form of each that `.ci/run` calls.
const LONG: [(&str, &str); 7] = [
    ("crates/web/build", "crates/web/build --profile dev"),
    ("--example measure", "examples/measure"),
    ("--example coaching", "examples/coaching"),
    ("--example simulate", "examples/simulate"),
    ("bench.py", "bench.py --debug"),
    // These two only add slow cases to a run of tests.
    ("run.py --internet", "run.py"),
    ("--include-ignored", "cargo test"),
];

fn pages() -> Vec<(PathBuf, String)> {
    let docs = Path::new(ROOT).join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|ending| ending == "md"));
    let read = |path: PathBuf| (path.clone(), fs::read_to_string(path).unwrap());
    pages.chain([Path::new(ROOT).join("README.md")]).map(read).collect()
}

/// The lines of `sh` blocks, and the spans of code that begin with the program's name.
fn shown_in(page: &str) -> impl Iterator<Item = String> {
    let parts = page.split("```").enumerate();
    parts.flat_map(|(place, part)| match part.strip_prefix("sh\n") {
        _ if place % 2 == 0 => {
            let spans = part.split('`').skip(1).step_by(2);
            spans
                .filter(|span| span.starts_with("liars-dice "))
                .map(|span| span.replace('\n', " "))
                .collect()
        }
        Some(block) => block
            .replace("\\\n", " ")
            .lines()
            .map(|line| line.split(" #").next().unwrap().trim().to_owned())
            .collect(),
        None => Vec::new(),
    })
}

/// The examples in the help of the program and of each command.
fn shown_in_help(home: &Path) -> Vec<String> {
    let help = |args: &[&str]| String::from_utf8(run(home, args).stdout).unwrap();
    let main = help(&["--help"]);
    let listed = main
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let commands = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let mut shown = Vec::new();
    // `man` is not listed.
    for command in commands.filter(|name| !["", "help"].contains(name)).chain(["man", "help"]) {
        let text = if command == "help" { main.clone() } else { help(&[command, "--help"]) };
        let (_, examples) =
            text.split_once("Example").unwrap_or_else(|| panic!("{command} has no example"));
        let lines = examples.lines().filter(|line| line.contains("liars-dice"));
        shown.extend(lines.map(|line| line.trim().split("  ").next().unwrap().to_owned()));
    }
    shown
}

/// Runs one command in a shell, with real things in place of its placeholders.
fn try_out(shown: &str, folder: &Path) {
    // These need a program that holds the page, as in `page.rs`. Without it, they must say so.
    let needs_page = shown.contains(" --web") || shown.contains(" web ");
    if needs_page && option_env!("LIARS_DICE_PAGE").is_some() {
        return;
    }
    let home = tempfile::tempdir().unwrap();
    let mut line = shown.replace("cargo run --", "liars-dice");
    // The lab tests what lies beyond loopback, and long runs say nothing that short ones do not.
    line = line.replace("--network internet", "").replace("LOG", "game.jsonl");
    line = line.replace("0.0.0.0", "127.0.0.1").replace("203.0.113.7", "127.0.0.1");
    // A real relay may be running on this machine.
    line = line.replace("/4747", "/0");
    let games = line
        .split(' ')
        .skip_while(|word| *word != "--games")
        .nth(1)
        .map(|n| format!("--games {n}"));
    line = games.map_or(line.clone(), |games| line.replace(&games, "--games 4"));

    let mut company = Vec::new();
    if line.contains("ADDRESS") {
        let mut relay = Process::start(home.path(), &["relay", "--listen", "/ip4/127.0.0.1/tcp/0"]);
        line = line.replace("ADDRESS", &relay.line().unwrap());
        company.push(relay);
    }
    if line.contains("resume") {
        let mut player = Process::json(home.path(), &["play", "--name", "Ann"]);
        line = line.replace("INVITE", &player.invite()).replace("NAME", "Ann");
        line = line.replace("GAME", player.event("start")["game"].as_str().unwrap());
    }
    if line.contains("Friday") && line.contains("club") && !line.contains("club new") {
        run(home.path(), &["club", "import", CLUB]);
        // The founder of that club has the first of the tests' keys.
        fs::copy(Path::new(CLUB).with_file_name("founder.json"), home.path().join("identity.json"))
            .unwrap();
    }
    line = line.replace("FINGERPRINT", TIED_KEY);
    if line.contains(" paid ") {
        line = line.replace("GAME", &won_wager(home.path())).replace("Bob", "'bosun salt'");
    }
    let mut watched = None;
    if line.contains("INVITE") {
        let looks_on = line.contains("watch") || line.contains("witness");
        let bots = if looks_on { "1" } else { "0" };
        let mut table = vec!["new", "--players", "2", "--bots", bots, "--dice", "1"];
        table.extend(line.contains("witness").then_some("--with-witness"));
        let mut opener = Process::json(home.path(), &table);
        line = line.replace("INVITE", &opener.invite());
        if looks_on { watched = Some(opener) } else { company.push(opener) }
    }

    let binary = Path::new(env!("CARGO_BIN_EXE_liars-dice")).parent().unwrap();
    let mut shell = Command::new("sh");
    shell
        .args(["-c", &if line.contains('|') { line.clone() } else { format!("exec {line}") }])
        .current_dir(folder);
    shell.env("PATH", format!("{}:{}", binary.display(), env::var("PATH").unwrap()));
    let mut process = Process::spawn(
        shell.env("LIARS_DICE_NETWORK", "loopback").env("LIARS_DICE_HOME", home.path()),
    );
    process.end_input();
    if needs_page {
        let (_, errors) = process.exit();
        return assert!(errors.contains("crates/web/build"), "`{shown}`: {errors}");
    }
    if line.starts_with("liars-dice relay") {
        return drop(process.line_with("/p2p/"));
    }
    if let Some(mut opener) = watched {
        process.line_with("Round 1");
        opener.finish();
    }
    let (status, errors) = process.exit();
    // Loopback has no LAN to list.
    let expected = if shown == "liars-dice join" {
        errors.contains("no open table")
    } else {
        status == Some(0)
    };
    assert!(expected, "`{shown}` exited with {status:?}: {errors}");
}

#[test]
fn every_command_shown_works() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let log = Process::json(folder, &["play", "--dice", "1"]).finish()["log"].clone();
    for name in ["game.jsonl", "mine.jsonl", "theirs.jsonl"] {
        fs::copy(log.as_str().unwrap(), folder.join(name)).unwrap();
    }
    fs::copy(CLUB, folder.join("friday.club")).unwrap();
    std::os::unix::fs::symlink(Path::new(ROOT).join("examples"), folder.join("examples")).unwrap();

    let mut shown: BTreeSet<String> = shown_in_help(folder).into_iter().collect();
    shown.extend(
        pages().iter().flat_map(|(_, page)| shown_in(page)).filter(|line| !line.is_empty()),
    );
    assert!(shown.len() > 40, "{shown:?}");
    let ci = fs::read_to_string(Path::new(ROOT).join(".ci/run")).unwrap();
    for command in shown {
        let long = LONG.iter().find(|(words, _)| command.contains(words));
        if command.split(' ').any(|word| word == "liars-dice")
            || command.starts_with("cargo run -- ")
        {
            try_out(&command, folder);
        } else {
            let called = long.map_or(command.trim_start_matches("sudo "), |(_, short)| short);
            assert!(ci.contains(called), "nothing runs `{command}`");
        }
    }
}

#[test]
fn every_link_leads_somewhere() {
    for (path, page) in pages() {
        for target in page.split("](").skip(1).map(|rest| rest.split(')').next().unwrap()) {
            let (file, anchor) = target.split_once('#').unwrap_or((target, ""));
            let file = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            assert!(target.starts_with("https:") || file.exists(), "{path:?} links to {target}");
            let slug = |heading: &str| {
                let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
                words.replace(|c: char| !c.is_alphanumeric() && c != '-', "")
            };
            let has_anchor = || {
                fs::read_to_string(&file)
                    .unwrap()
                    .lines()
                    .any(|l| l.starts_with('#') && slug(l) == anchor)
            };
            assert!(anchor.is_empty() || has_anchor(), "{path:?} links to {target}");
        }
    }
}
