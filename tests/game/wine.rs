//! The Windows program, under Wine and beside Linux peers. `.ci/run windows` runs these.
//!
//! `LIARS_DICE_EXE` names the program, which must hold the page.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

use serde_json::Value;
use tempfile::TempDir;

use crate::{
    page::{get, url},
    support::{Process, agree},
};

/// A folder as people name theirs.
fn folder() -> TempDir {
    tempfile::Builder::new().prefix("Zoë's dés 骰子 ").tempdir().unwrap()
}

/// Wine shows the whole of Linux's files as drive Z.
fn on_windows(path: &Path) -> String {
    format!("Z:{}", path.display()).replace('/', "\\")
}

fn on_linux(path: &Value) -> PathBuf {
    path.as_str().unwrap().strip_prefix("Z:").unwrap().replace('\\', "/").into()
}

fn wine(args: &[&str]) -> Command {
    let mut command = Command::new("wine");
    command.arg(env::var_os("LIARS_DICE_EXE").expect("LIARS_DICE_EXE names the program"));
    command.args(args).env("LIARS_DICE_NETWORK", "loopback").env("LIARS_DICE_LANG", "en");
    command.env_remove("LIARS_DICE_HOME").env_remove("LIARS_DICE_PAGE");
    command
}

fn windows(home: &Path, args: &[&str]) -> Process {
    Process::spawn(wine(args).args(["--ui", "json", "--home", &on_windows(home)]))
}

/// Plays to the end, and has the Windows program verify its own log.
fn finish(player: &mut Process) -> Value {
    let mut end = player.finish();
    let verified = wine(&["verify", end["log"].as_str().unwrap()]).output().unwrap();
    assert!(verified.status.success(), "{verified:?}");
    end["log"] = on_linux(&end["log"]).to_str().unwrap().into();
    end
}

#[test]
#[ignore = "needs Wine"]
fn windows_plays_with_linux_and_comes_back_from_a_kill() {
    let homes = [(); 3].map(|()| folder());
    let table = ["new", "--players", "3", "--dice", "2", "--turn-time", "0", "--name", "Zoë"];
    let mut zoe = windows(homes[0].path(), &table);
    let join = ["join", &zoe.invite(), "--bot", "bosun"];
    let [mut ann, mut bob] = [1, 2].map(|at| Process::json(homes[at].path(), &join));
    let turn = zoe.turn();
    assert_eq!(ann.event("start")["players"][0]["name"], "Zoë");
    zoe.kill();

    let mut zoe = windows(homes[0].path(), &["resume"]);
    assert_eq!(zoe.turn(), turn);
    zoe.answer(&turn);
    let verdict = agree(&[finish(&mut zoe), ann.finish(), bob.finish()]);
    assert_eq!(verdict["cheaters"], serde_json::json!([]));
    assert_eq!(fs::read_dir(homes[0].path().join("games")).unwrap().count(), 0);
}

#[test]
#[ignore = "needs Wine"]
fn windows_joins_linux() {
    let (home, elsewhere) = (folder(), folder());
    let table = ["new", "--players", "2", "--dice", "1", "--bot", "bosun"];
    let mut ann = Process::json(elsewhere.path(), &table);
    let mut zoe = windows(home.path(), &["join", &ann.invite()]);
    agree(&[finish(&mut zoe), ann.finish()]);
}

#[test]
#[ignore = "needs Wine"]
fn a_seat_is_locked_while_it_is_played_and_ctrl_c_frees_it() {
    let home = folder();
    let mut player = windows(home.path(), &["play", "--dice", "1"]);
    let turn = player.turn();
    let (status, said) = windows(home.path(), &["resume"]).exit();
    assert!(status == Some(1) && said.contains("another process"), "{status:?}: {said}");

    // Wine passes this on as the console's Ctrl-C.
    player.signal("INT");
    let reason = player.event("suspended")["reason"].as_str().unwrap().to_owned();
    let command = format!("liars-dice resume --home \"{}\"", on_windows(home.path()));
    assert!(reason.contains(&command), "{reason}");
    assert_eq!(player.exit().0, Some(3));

    let mut player = windows(home.path(), &["resume"]);
    assert_eq!(player.turn(), turn);
    player.answer(&turn);
    agree(&[finish(&mut player)]);
}

#[test]
#[ignore = "needs Wine"]
fn programs_that_replace_one_file_at_once_lose_nothing() {
    let home = folder();
    let names = ["Lundi", "Mardi", "Été", "Noël"];
    let mut savers = names.map(|name| windows(home.path(), &["new", "--save", name]));
    savers.iter_mut().for_each(|saver| drop(saver.invite()));
    let saved = fs::read_to_string(home.path().join("tables.json")).unwrap();
    assert!(names.iter().all(|name| saved.contains(name)), "{saved}");
}

#[test]
#[ignore = "needs Wine"]
fn the_usual_home_is_in_appdata() {
    let mut player = Process::spawn(&mut wine(&["play", "--dice", "1", "--ui", "json"]));
    let log = player.finish()["log"].as_str().unwrap().to_owned();
    assert!(log.starts_with("C:\\") && log.contains(r"\AppData\Roaming\liars-dice\logs\"), "{log}");
}

#[test]
#[ignore = "needs Wine"]
fn windows_serves_the_page_that_it_exports() {
    let home = folder();
    let mut organiser = windows(home.path(), &["new", "--web"]);
    let page = url(&mut organiser);
    assert!(get(&page, "host.txt").contains("player "));

    let site = home.path().join("ma page");
    assert!(wine(&["web", "--export", &on_windows(&site)]).output().unwrap().status.success());
    assert!(get(&page, "start.js").ends_with(&fs::read_to_string(site.join("start.js")).unwrap()));
    assert!(fs::read(site.join("liars_dice_web_bg.wasm")).unwrap().starts_with(b"\0asm"));
}
