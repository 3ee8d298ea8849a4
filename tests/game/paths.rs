//! Paths and variables as people really write them.

use std::process::Stdio;

use crate::support::command;

const QUICK_GAME: [&str; 7] = ["play", "--bot", "deckhand", "--bots", "1", "--dice", "1"];

#[test]
fn an_empty_or_blank_variable_is_unset() {
    for blank in ["", " \t"] {
        let user = tempfile::tempdir().unwrap();
        // `play` stays on loopback whatever the variable for the network says.
        let mut play = command(user.path());
        play.args(QUICK_GAME).env("HOME", user.path()).current_dir(user.path());
        for name in ["LIARS_DICE_HOME", "LIARS_DICE_NETWORK", "LIARS_DICE_LOG", "XDG_DATA_HOME"] {
            play.env(name, blank);
        }
        let played = play.stdin(Stdio::null()).output().unwrap();
        assert!(played.status.success(), "{played:?}");
        let usual = if cfg!(target_os = "macos") { "Library" } else { ".local" };
        let made: Vec<_> =
            user.path().read_dir().unwrap().map(|entry| entry.unwrap().file_name()).collect();
        assert_eq!(made, [usual]);
    }
}

#[test]
fn a_tilde_is_the_users_folder_in_a_flag_and_in_a_variable() {
    let (user, here) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let play = |flags: &[&str]| {
        let mut play = command("~/by-variable".as_ref());
        play.args(QUICK_GAME).args(flags).env("HOME", user.path()).current_dir(here.path());
        play.stdin(Stdio::null()).output().unwrap().status.code()
    };
    assert_eq!(play(&[]), Some(0));
    assert_eq!(play(&["--home=~/by-flag"]), Some(0));
    assert_eq!(play(&["--home=~someone/dice"]), Some(2));
    for home in ["by-variable", "by-flag"] {
        assert!(user.path().join(home).join("identity.json").exists());
    }
    assert_eq!(here.path().read_dir().unwrap().count(), 0);
}
