//! The commands that serve the page. The ignored tests need a program that holds it:
//!
//! `LIARS_DICE_PAGE=$(crates/web/build --debug --page-only) cargo test --test game page:: -- --ignored`

use std::{
    fs,
    io::{Read, Write},
    net::{TcpListener, TcpStream},
    path::Path,
};

use crate::support::{Process, command, refuses, run};

const ANY_PORT: &str = "/ip4/127.0.0.1/tcp/0";

/// The host and port of a URL.
fn server(url: &str) -> &str {
    url.split('/').nth(2).unwrap()
}

pub fn get(url: &str, file: &str) -> String {
    let mut socket = TcpStream::connect(server(url)).unwrap();
    write!(socket, "GET /{file} HTTP/1.0\r\n\r\n").unwrap();
    let mut answer = String::new();
    socket.read_to_string(&mut answer).unwrap();
    answer
}

pub fn url(player: &mut Process) -> String {
    player.until(|event| event["url"].is_string())["url"].as_str().unwrap().to_owned()
}

#[test]
fn flags_for_a_page_that_cannot_work_are_refused_with_the_next_step() {
    let home = tempfile::tempdir().unwrap();
    for (flags, words) in [
        (&["--web-url", "https://dice.invalid"][..], "--web"),
        (&["--web", "--web-url", "dice.invalid"], "https://HOST"),
        (&["--web", "--web-url", "https://a.invalid/dice"], "no path"),
        (&["--web", "--web-listen", "everywhere"], "127.0.0.1:4748"),
        (&["--web", "--cert", "chain.pem"], "--key"),
        (&["--web", "--cert", "chain.pem", "--key", "key.pem"], "--web-url https://"),
    ] {
        refuses(home.path(), &[&["relay"], flags].concat(), 2, &[words]);
    }
}

#[test]
fn a_table_with_no_page_has_no_url() {
    let home = tempfile::tempdir().unwrap();
    assert!(Process::json(home.path(), &["new"]).event("invite").get("url").is_none());
}

/// A page of two files, which a debug build takes for its own.
fn small_page(script: &str) -> tempfile::TempDir {
    let page = tempfile::tempdir().unwrap();
    fs::write(page.path().join("index.html"), "<!doctype html><script src=a.js></script>").unwrap();
    fs::write(page.path().join("a.js"), script).unwrap();
    page
}

fn start_with(page: &Path, home: &Path, args: &[&str]) -> Process {
    Process::spawn(command(home).env("LIARS_DICE_PAGE", page).args(args))
}

/// The status and the words of `web --check`.
fn check(page: &Path, copy: &str) -> (i32, String) {
    let home = tempfile::tempdir().unwrap();
    let mut checker = start_with(page, home.path(), &["web", "--check", copy]);
    let (status, errors) = checker.exit();
    (status.unwrap(), checker.said.join("\n") + &errors)
}

#[test]
fn a_folder_passes_the_check_only_while_it_is_an_exact_export() {
    let (page, home) = (small_page("fair"), tempfile::tempdir().unwrap());
    let folder = home.path().join("site");
    let copy = folder.to_str().unwrap();
    assert!(check(page.path(), copy).1.contains("Name the page's folder"));
    let export = ["web", "--export", copy, "--nostr", "wss://relay.invalid"];
    assert_eq!(start_with(page.path(), home.path(), &export).exit().0, Some(0));
    assert_eq!(check(page.path(), copy).0, 0);

    // This one lacks only the policy.
    fs::copy(page.path().join("index.html"), folder.join("index.html")).unwrap();
    fs::rename(folder.join("a.js"), folder.join("a.js.gz")).unwrap();
    let (status, said) = check(page.path(), copy);
    let lines = "index.html is different.\na.js is missing.\na.js.gz is no part of the page.";
    assert!(status == 1 && said.starts_with(lines), "{said}");
}

#[test]
fn an_address_passes_the_check_only_if_it_serves_the_same_bytes() {
    let (page, home) = (small_page("fair"), tempfile::tempdir().unwrap());
    let flags = ["relay", "--listen", ANY_PORT, "--web", "--web-listen", "0"];
    let mut relay = start_with(page.path(), home.path(), &flags);
    let url = relay.line_with("http://");
    assert_eq!(check(page.path(), &format!("{url}#some-table")).0, 0);
    for (page, url, words) in [
        (&small_page("foul"), &*url, "a.js is different"),
        (&page, &format!("{url}elsewhere"), "index.html is missing"),
        (&page, &format!("{url}%23table"), "it leads on to"),
    ] {
        let (status, said) = check(page.path(), url);
        assert!(status == 1 && said.contains(words), "{url}: {said}");
    }
}

#[test]
fn a_program_with_no_page_links_to_the_hosted_copy_that_can_reach_its_table() {
    let home = tempfile::tempdir().unwrap();
    let open = |page: &str, flags: &[&str]| {
        fs::write(home.path().join("settings.toml"), format!("page = {page:?}")).unwrap();
        let args = [&["new", "--ui", "json"], flags].concat();
        start_with(&home.path().join("no page"), home.path(), &args)
    };
    for (page, flags) in [
        ("http://dice.invalid/Game/", &[][..]),
        ("https://dice.invalid/", &["--web", "--nostr", "wss://127.0.0.1:1"]),
    ] {
        let invite = open(page, flags).event("invite");
        assert_eq!(invite["url"], format!("{page}#{}", invite["invite"].as_str().unwrap()));
    }
    let mut unreachable = open("https://dice.invalid/", &["--web"]);
    assert!(unreachable.event("invite").get("url").is_none());
    unreachable.line_with("--network internet");
    assert!(open("dice.invalid", &[]).exit().1.contains("`page`"));
}

#[test]
fn a_resumed_seat_links_to_the_hosted_copy() {
    let home = tempfile::tempdir().unwrap();
    let mut organiser = Process::json(home.path(), &["new", "--players", "2"]);
    let invite = organiser.event("invite");
    let join = ["join", invite["invite"].as_str().unwrap()];
    let _guest = Process::json(&home.path().join("guest"), &join);
    organiser.event("start");
    organiser.kill();
    fs::write(home.path().join("settings.toml"), "page = 'http://dice.invalid/'").unwrap();
    let mut resumed =
        start_with(&home.path().join("none"), home.path(), &["resume", "--ui", "json"]);
    assert!(url(&mut resumed).starts_with("http://dice.invalid/#"));
}

#[test]
#[ignore = "needs the page"]
fn the_url_keeps_its_address_over_a_resume_even_when_the_usual_port_is_free_again() {
    let home = tempfile::tempdir().unwrap();
    // If something else holds the usual port already, that serves as well.
    let squatter = TcpListener::bind("127.0.0.1:4748");
    let mut organiser = Process::json(home.path(), &["new", "--web", "--players", "2"]);
    let invite = organiser.event("invite");
    let page_url = invite["url"].as_str().unwrap();
    assert!(page_url.ends_with(&format!("/#{}", invite["code"].as_str().unwrap())), "{page_url}");
    assert!(page_url.len() <= 106 && !page_url.contains(":4748/"), "{page_url}");
    assert!(get(page_url, "").contains("<script"));

    let join = ["join", "--web", invite["invite"].as_str().unwrap()];
    let mut guest = Process::json(&home.path().join("guest"), &join);
    assert_ne!(
        get(&url(&mut guest), "host.txt").lines().last(),
        get(page_url, "host.txt").lines().last()
    );
    organiser.event("start");
    organiser.kill();
    drop(squatter);
    let mut resumed = Process::json(home.path(), &["resume"]);
    assert_eq!(url(&mut resumed), page_url);
    assert!(get(page_url, "host.txt").contains("player "));
}

#[test]
#[ignore = "needs the page"]
fn a_terminal_at_a_relay_that_serves_the_page_gets_its_url() {
    let home = tempfile::tempdir().unwrap();
    let flags = ["relay", "--listen", ANY_PORT, "--web", "--web-listen", "0"];
    let mut relay = Process::start(home.path(), &flags);
    let (address, page) = (relay.line_with("/p2p/"), relay.line_with("http://"));
    assert!(
        get(&page, "host.txt")
            .ends_with(&format!("relay {}\n", address.rsplit('/').next().unwrap()))
    );
    let page_url = url(&mut Process::json(home.path(), &["new", "--relay", &address]));
    assert!(page_url.starts_with(&format!("{page}#")), "{page_url}");

    let second = ["relay", "--listen", ANY_PORT, "--web", "--web-listen", server(&page)];
    refuses(&home.path().join("second"), &second, 1, &[server(&page), "--web-listen"]);
}

#[test]
#[ignore = "needs the page"]
fn an_export_holds_the_page_and_its_module() {
    let home = tempfile::tempdir().unwrap();
    let folder = home.path().join("site");
    assert!(run(home.path(), &["web", "--export", folder.to_str().unwrap()]).status.success());
    assert!(fs::read(folder.join("liars_dice_web_bg.wasm")).unwrap().starts_with(b"\0asm"));
    assert!(folder.join("index.html").is_file());
}
