//! The commands that serve the page. The ignored tests need a program that holds it:
//!
//! `LIARS_DICE_PAGE=$(crates/web/build --debug --page-only) cargo test --test game page:: -- --ignored`

use std::{
    io::{Read, Write},
    net::{TcpListener, TcpStream},
};

use crate::support::{Process, refuses, run};

const ANY_PORT: &str = "/ip4/127.0.0.1/tcp/0";

/// The host and port of a link.
fn server(url: &str) -> &str {
    url.split('/').nth(2).unwrap()
}

fn get(url: &str, file: &str) -> String {
    let mut socket = TcpStream::connect(server(url)).unwrap();
    write!(socket, "GET /{file} HTTP/1.0\r\n\r\n").unwrap();
    let mut answer = String::new();
    socket.read_to_string(&mut answer).unwrap();
    answer
}

fn url(player: &mut Process) -> String {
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

#[test]
#[ignore = "needs the page"]
fn the_link_keeps_its_address_over_a_resume_even_when_the_usual_port_is_free_again() {
    let home = tempfile::tempdir().unwrap();
    // If something else holds the usual port already, that serves as well.
    let squatter = TcpListener::bind("127.0.0.1:4748");
    let mut opener = Process::json(home.path(), &["new", "--web", "--players", "2"]);
    let invite = opener.event("invite");
    let link = invite["url"].as_str().unwrap();
    assert!(link.ends_with(&format!("/#{}", invite["code"].as_str().unwrap())), "{link}");
    assert!(link.len() <= 106 && !link.contains(":4748/"), "{link}");
    assert!(get(link, "").contains("<script"));

    let join = ["join", "--web", invite["invite"].as_str().unwrap()];
    let mut guest = Process::json(&home.path().join("guest"), &join);
    assert_ne!(
        get(&url(&mut guest), "host.txt").lines().last(),
        get(link, "host.txt").lines().last()
    );
    opener.event("start");
    opener.kill();
    drop(squatter);
    let mut resumed = Process::json(home.path(), &["resume"]);
    assert_eq!(url(&mut resumed), link);
    assert!(get(link, "host.txt").contains("player "));
}

#[test]
#[ignore = "needs the page"]
fn a_terminal_at_a_relay_that_serves_the_page_gets_its_link() {
    let home = tempfile::tempdir().unwrap();
    let flags = ["relay", "--listen", ANY_PORT, "--web", "--web-listen", "0"];
    let mut relay = Process::start(home.path(), &flags);
    let (address, page) = (relay.line_with("/p2p/"), relay.line_with("http://"));
    assert!(
        get(&page, "host.txt")
            .ends_with(&format!("relay {}\n", address.rsplit('/').next().unwrap()))
    );
    let link = url(&mut Process::json(home.path(), &["new", "--relay", &address]));
    assert!(link.starts_with(&format!("{page}#")), "{link}");

    let second = ["relay", "--listen", ANY_PORT, "--web", "--web-listen", server(&page)];
    refuses(&home.path().join("second"), &second, 1, &[server(&page), "--web-listen"]);
}

#[test]
#[ignore = "needs the page"]
fn an_export_holds_the_page_and_its_module() {
    let home = tempfile::tempdir().unwrap();
    let folder = home.path().join("site");
    assert!(run(home.path(), &["web", "--export", folder.to_str().unwrap()]).status.success());
    assert!(std::fs::read(folder.join("liars_dice_web_bg.wasm")).unwrap().starts_with(b"\0asm"));
    assert!(folder.join("index.html").is_file());
}
