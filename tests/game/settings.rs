//! The settings file.

use crate::support::{Process, refuses};

fn home_with(settings: &str) -> tempfile::TempDir {
    let home = tempfile::tempdir().unwrap();
    std::fs::write(home.path().join("settings.toml"), settings).unwrap();
    home
}

#[test]
fn settings_apply_as_people_save_them_and_flags_win() {
    let home = home_with(
        "\u{feff}name = \" Mary \"\r\n\r\nrules = \"Perudo\"\r\n[look]\r\ntheme = \"LIGHT\"\r\n",
    );
    for (flags, name, rules) in
        [(&[][..], "Mary", "perudo"), (&["--name", "Jo", "--rules", "classic"], "Jo", "classic")]
    {
        let start = Process::json(home.path(), &[&["play"], flags].concat()).event("start");
        assert_eq!((&start["players"][0]["name"], &start["rules"]), (&name.into(), &rules.into()));
    }
}

#[test]
fn an_unknown_key_or_a_bad_value_is_named() {
    for (settings, words) in [
        ("name = \"Jo\"\nnetwrok = \"lan\"", &["line 2", "netwrok"][..]),
        ("[look]\ncolour = true", &["colour"]),
        ("rules = \"poker\"", &["`rules`", "choose pirates"]),
        ("network = \"wan\"", &["`network`", "loopback"]),
        ("name = Jo", &["line 1"]),
    ] {
        refuses(home_with(settings).path(), &["play"], 1, &[words, &["settings.toml"]].concat());
    }
}

#[test]
fn a_file_saved_as_utf_16_is_told_to_be_utf_8() {
    let home = tempfile::tempdir().unwrap();
    let text = "\u{feff}name = \"Jo\"".encode_utf16().flat_map(u16::to_le_bytes);
    std::fs::write(home.path().join("settings.toml"), text.collect::<Vec<u8>>()).unwrap();
    refuses(home.path(), &["play"], 1, &["settings.toml", "save it as UTF-8"]);
}
