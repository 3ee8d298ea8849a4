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

/// Commands that `.ci/run` calls in another form, most often a shorter one, each with that form.
const STAND_INS: [(&str, &str); 14] = [
    ("UPDATE_CATALOGUES=1 cargo test --test catalogues", "cargo test"),
    ("cargo install --path .", INSTALL),
    ("cargo install --git URL", INSTALL),
    ("crates/web/build --install", "crates/web/build --profile test"),
    (
        "cargo run --release -p liars-dice-bots --example measure",
        "GAMES=2 target/debug/examples/measure",
    ),
    (
        "cargo run --release -p liars-dice-bots --example coaching",
        "GAMES=1 target/debug/examples/coaching",
    ),
    (
        "cargo run --release -p liars-dice-sim --example simulate -- 1000000000 200000",
        "target/debug/examples/simulate 0 100",
    ),
    (
        "cargo run --release -p liars-dice-sim --example simulate -- 1000200000 1000 real",
        "target/debug/examples/simulate 1000000 10 real",
    ),
    ("cargo test -p liars-dice-sim model:: -- --include-ignored --nocapture", "cargo test"),
    ("SEEDS=0..5000 cargo test --test table many_evenings -- --ignored --nocapture", "cargo test"),
    ("SEEDS=54 cargo test --test table many_evenings -- --ignored --nocapture", "cargo test"),
    ("SEEDS=0..500 cargo test --test table long_soak -- --ignored --nocapture", "cargo test"),
    ("python3 tests/netlab/bench.py", "python3 tests/netlab/bench.py --debug start delay club"),
    (
        "python3 tests/netlab/run.py --internet",
        "KUBO=$kubo python3 tests/netlab/run.py --short --jobs 1",
    ),
];

const INSTALL: &str =
    r#"cargo install --git "file://$scratch/repository" --debug --root "$scratch""#;

fn pages() -> Vec<(PathBuf, String)> {
    let docs = Path::new(ROOT).join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|ending| ending == "md"));
    let read = |path: PathBuf| (path.clone(), fs::read_to_string(path).unwrap());
    let readmes = ["README.md", "tests/README.md"].map(|page| Path::new(ROOT).join(page));
    pages.chain(readmes).map(read).collect()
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
        let mut organiser = Process::json(home.path(), &table);
        line = line.replace("INVITE", &organiser.invite());
        if looks_on { watched = Some(organiser) } else { company.push(organiser) }
    }

    let binary = Path::new(env!("CARGO_BIN_EXE_liars-dice")).parent().unwrap();
    let mut shell = Command::new("sh");
    shell
        .args(["-c", &if line.contains('|') { line.clone() } else { format!("exec {line}") }])
        .current_dir(folder);
    shell.env("PATH", format!("{}:{}", binary.display(), env::var("PATH").unwrap()));
    let mut process = Process::spawn(
        shell
            .env("LIARS_DICE_NETWORK", "loopback")
            .env("LIARS_DICE_LANG", "en")
            .env("LIARS_DICE_HOME", home.path()),
    );
    process.end_input();
    if needs_page {
        let (_, errors) = process.exit();
        return assert!(errors.contains("crates/web/build"), "`{shown}`: {errors}");
    }
    if line.starts_with("liars-dice relay") {
        return drop(process.line_with("/p2p/"));
    }
    if let Some(mut organiser) = watched {
        process.line_with("Round 1");
        organiser.finish();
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
        if command.split(' ').any(|word| word == "liars-dice")
            || command.starts_with("cargo run -- ")
        {
            try_out(&command, folder);
        } else {
            assert!(is_run_by(&ci, &command), "nothing runs `{command}`");
        }
    }
}

/// Whether a whole line of the script is this command, or its stand-in.
fn is_run_by(script: &str, command: &str) -> bool {
    let command = command.trim_start_matches("sudo ");
    let stand_in = STAND_INS.iter().find(|(shown, _)| *shown == command);
    let called = stand_in.map_or(command, |(_, called)| called);
    script.lines().any(|line| line.trim().replace(" --locked", "") == called)
}

#[test]
fn a_command_does_not_count_as_run_for_being_part_of_a_line() {
    let script = "  cargo test --locked\n# cargo bench\npython3 tests/netlab/run.py --jobs 1";
    assert!(is_run_by(script, "cargo test"));
    for command in ["cargo", "cargo bench", "sudo python3 tests/netlab/run.py --internet"] {
        assert!(!is_run_by(script, command), "{command}");
    }
}

/// Whether a link on the page at `path` has a target. Of the links that leave the repository, only
/// those to a crate's documentation can be checked without a network.
fn leads_somewhere(path: &Path, link: &str) -> bool {
    if let Some(rest) = link.strip_prefix("https://docs.rs/") {
        let entry = format!("name = \"{}\"", rest.split(['/', '#']).next().unwrap());
        let packages = fs::read_to_string(Path::new(ROOT).join("Cargo.lock")).unwrap();
        return packages.lines().any(|line| line == entry);
    }
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let file = if file.is_empty() { path.to_owned() } else { path.with_file_name(file) };
    let slug = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && c != '-', "")
    };
    let has_anchor = || {
        let page = fs::read_to_string(&file).unwrap();
        let mut prose = page.split("```").step_by(2).flat_map(str::lines);
        prose.any(|line| line.starts_with('#') && slug(line) == anchor)
    };
    link.starts_with("https://") || file.exists() && (anchor.is_empty() || has_anchor())
}

#[test]
fn every_link_leads_somewhere() {
    for (path, page) in pages() {
        for link in page.split("](").skip(1).map(|rest| rest.split(')').next().unwrap()) {
            assert!(leads_somewhere(&path, link), "{path:?} links to {link}");
        }
    }
}

#[test]
fn a_link_that_is_only_part_of_a_right_one_leads_nowhere() {
    let readme = Path::new(ROOT).join("README.md");
    for right in ["docs/rules.md", "#liars-dice", "https://docs.rs/liars-dice-rules"] {
        assert!(leads_somewhere(&readme, right), "{right}");
        assert!(!leads_somewhere(&readme, &right[..right.len() - 1]), "{right}");
    }
}
