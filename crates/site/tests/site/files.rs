//! What the server gives out, and what an export holds.

use std::fs;

use liars_dice_site::{Page, PageServer, SiteError};

use crate::support::{INDEX, ask, page, status, table};

#[tokio::test]
async fn the_page_comes_with_a_strict_policy() {
    let (_net, server) = table(|_| {}).await;
    let answer = ask(server, "GET /?from=chat", "").await;
    assert!(answer.ends_with(INDEX) && answer.contains("text/html"), "{answer}");
    let policy = answer.lines().find(|line| line.starts_with("content-security-policy")).unwrap();
    for rule in ["default-src 'none'", "script-src 'self' 'wasm-unsafe-eval';", "frame-ancestors"] {
        assert!(policy.contains(rule), "{policy}");
    }
    assert!(!policy.contains("unsafe-inline") && !policy.contains("http"), "{policy}");
}

#[tokio::test]
async fn nothing_but_the_pages_own_files_is_given_out() {
    let (net, server) = table(|_| {}).await;
    for path in
        ["/Cargo.toml", "/../Cargo.toml", "/%2e%2e/Cargo.toml", "//index.html", "/a.wasm/", "*"]
    {
        assert_eq!(status(&ask(server, &format!("GET {path}"), "").await), "404", "{path}");
    }
    assert_eq!(status(&ask(server, "PUT /index.html", "").await), "405");
    let host = ask(server, "GET /host.txt", "").await;
    let id = net.invite().addresses()[0].to_string().rsplit('/').next().unwrap().to_owned();
    assert!(host.ends_with(&format!("\r\n\r\nplayer {id}\n")), "{host}");
}

#[tokio::test]
async fn a_file_is_compressed_for_whoever_takes_gzip_and_not_sent_twice() {
    let (_net, server) = table(|_| {}).await;
    let squeezed = ask(server, "GET /a.wasm", "Accept-Encoding: br, gzip\r\n").await;
    assert!(squeezed.ends_with("squeezed") && squeezed.contains("content-encoding: gzip"));
    assert!(squeezed.contains("application/wasm"));
    for headers in ["", "Accept-Encoding: gzip;q=0\r\n"] {
        let plain = ask(server, "GET /a.wasm", headers).await;
        assert!(plain.ends_with("plain") && !plain.contains("content-encoding"), "{plain}");
    }
    let tag = squeezed.lines().find_map(|line| line.strip_prefix("etag: ")).unwrap();
    let kept = format!("If-None-Match: {tag}\r\n");
    assert_eq!(status(&ask(server, "GET /a.wasm", &kept).await), "304");
    assert_eq!(status(&ask(server, "GET /", &kept).await), "200");
}

#[tokio::test]
async fn a_taken_port_is_refused_by_name_or_passed_over() {
    let (_net, taken) = table(|_| {}).await;
    let refusal = PageServer::bind(taken).await.err().unwrap().to_string();
    assert!(refusal.contains(&taken.to_string()), "{refusal}");
    let other = PageServer::bind_near(taken.ip(), taken.port()).await.unwrap().address();
    assert_ne!(other, taken);
}

#[test]
fn an_export_carries_its_policy_and_replaces_only_an_earlier_export() {
    let folder = tempfile::tempdir().unwrap();
    let copy = folder.path().join("new/dice");
    let host_file = || fs::read_to_string(copy.join("host.txt")).unwrap();
    page()
        .export(&copy, &["wss://a.invalid/b".parse().unwrap()], &["c.invalid".parse().unwrap()])
        .unwrap();
    assert_eq!(host_file(), "static\nwss://a.invalid/b\nstun:c.invalid:3478\n");
    page().export(&copy, &[], &[]).unwrap();
    assert_eq!(host_file(), "static\n");
    let html = fs::read_to_string(copy.join("index.html")).unwrap();
    let at = |text| html.find(text).unwrap();
    assert!(at("charset") < at("default-src 'none'") && at("default-src") < at("<script"));
    assert_eq!(fs::read(copy.join("a.wasm")).unwrap(), b"plain");

    let own = folder.path().join("index.html");
    fs::write(&own, "my blog").unwrap();
    assert!(matches!(page().export(folder.path(), &[], &[]), Err(SiteError::Occupied(_))));
    assert_eq!(fs::read(own).unwrap(), b"my blog");
}

#[test]
fn without_a_page_the_error_names_the_command_that_builds_one() {
    assert!(Page::of(&[]).unwrap_err().to_string().contains("crates/web/build"));
}
