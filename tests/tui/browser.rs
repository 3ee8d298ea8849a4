//! The start screen's way into a browser.

use std::{
    fs,
    io::{Read, Write},
    net::TcpStream,
    os::unix::fs::PermissionsExt,
};

use crate::pty::{Pty, game};

#[test]
fn a_program_with_the_page_offers_it_and_starts_the_browser_there() {
    let folder = tempfile::tempdir().unwrap();
    let (page, browser) = (folder.path().join("page"), folder.path().join("xdg-open"));
    let start = || {
        let mut command = game(&folder.path().join("home"), &[]);
        command.env("LIARS_DICE_PAGE", &page);
        command.env("PATH", folder.path());
        let mut pty = Pty::start(command);
        pty.see("Quit");
        pty
    };
    assert!(!start().text().contains("browser"));

    fs::create_dir(&page).unwrap();
    fs::write(page.join("index.html"), "the page").unwrap();
    let mut pty = start();
    pty.see("b  Play in a browser");
    pty.press("b");
    pty.see("open the page yourself");

    let script = format!("#!/bin/sh\necho \"asked for $1.\" >{}", pty.device().display());
    fs::write(&browser, script).unwrap();
    fs::set_permissions(&browser, fs::Permissions::from_mode(0o755)).unwrap();
    pty.press("b");
    pty.until(|pty| pty.wrote("/.\n") || pty.wrote("/.\r\n"));
    let raw = String::from_utf8_lossy(&pty.raw).into_owned();
    let server = raw.split("asked for http://").nth(1).unwrap().split('/').next().unwrap();
    for (file, start) in [("", "the page"), ("host.txt", "relay ")] {
        let (mut socket, mut answer) = (TcpStream::connect(server).unwrap(), String::new());
        write!(socket, "GET /{file} HTTP/1.0\r\n\r\n").unwrap();
        socket.read_to_string(&mut answer).unwrap();
        assert!(answer.contains(&format!("\r\n\r\n{start}")), "{answer}");
    }
}
