//! Clubs, between real processes.

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{Process, refuses, run};

const NAMES: [&str; 4] = ["Ann", "Bo", "Cy", "Dee"];
const FROZEN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/vectors/clubs/friday.club");

/// Some homes, of which the first has founded the club Friday.
struct Friends(TempDir);

impl Friends {
    fn new() -> Self {
        let friends = Self(tempfile::tempdir().unwrap());
        friends.says(0, &["club", "new", "Friday"]);
        friends
    }

    fn home(&self, who: usize) -> PathBuf {
        self.0.path().join(NAMES[who])
    }

    #[track_caller]
    fn says(&self, who: usize, args: &[&str]) -> String {
        let output = run(&self.home(who), args);
        assert!(output.status.success(), "{args:?}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    fn standings(&self, who: usize) -> Value {
        serde_json::from_str(&self.says(who, &["club", "standings", " fRIDAY", "--json"])).unwrap()
    }

    fn hand_over(&self, from: usize, to: usize) {
        let file = self.0.path().join("handed.club");
        self.says(from, &["club", "export", "Friday", file.to_str().unwrap()]);
        self.says(to, &["club", "import", file.to_str().unwrap()]);
    }

    fn start(&self, who: usize, args: &[&str]) -> Process {
        Process::json(&self.home(who), &[args, &["--bot", "bosun", "--name", NAMES[who]]].concat())
    }

    /// The first of `people` opens a table, and they all play its game. Returns the winner.
    fn play(&self, people: [usize; 3], flags: &[&str]) -> usize {
        let table = ["new", "--club", "Friday", "--players", "3", "--dice", "1"];
        let mut organiser = self.start(people[0], &[&table, flags].concat());
        let invite = organiser.invite();
        let guests = [people[1], people[2]].map(|who| self.start(who, &["join", &invite]));
        let winner = organiser.finish()["winner"].as_u64().unwrap() as usize;
        for mut guest in guests {
            guest.finish();
            assert!(
                guest.seen("lobby")[0]["terms"][0].as_str().unwrap().contains("counts for season")
            );
            assert_eq!(guest.seen("club").last().unwrap()["changes"].as_array().unwrap().len(), 3);
        }
        let name = &organiser.seen("start")[0]["players"][winner]["name"];
        NAMES.iter().position(|known| name == known).unwrap()
    }
}

/// Plays a bot for a wager until the home's player wins one, and returns that game's id.
pub fn won_wager(home: &Path) -> String {
    loop {
        let mut player =
            Process::json(home, &["play", "--bots", "1", "--dice", "1", "--wager", "tea"]);
        if player.finish()["winner"] == 0 {
            return player.seen("start")[0]["game"].as_str().unwrap().to_owned();
        }
    }
}

#[test]
fn members_agree_on_the_table_although_one_deletes_a_loss_and_one_comes_late() {
    let friends = Friends::new();
    let loser = 1 + usize::from(friends.play([0, 1, 2], &[]) == 1);
    for folder in ["logs", "clubs"] {
        fs::remove_dir_all(friends.home(loser).join(folder)).unwrap();
    }
    friends.play([0, loser, 3], &[]);
    friends.play([3, 1, 2], &[]);
    let table = friends.standings(3);
    assert_eq!((&table["games"], table["members"].as_array().unwrap().len()), (&3.into(), 4));
    assert!([1, 2].iter().all(|&who| friends.standings(who) == table));

    let file = friends.0.path().join("friday.club");
    let key = friends.home(3).join("identity.json");
    refuses(
        &friends.home(3),
        &["club", "export", "Friday", key.to_str().unwrap()],
        2,
        &["another file"],
    );
    for _ in 0..2 {
        friends.says(3, &["club", "export", "Friday", file.to_str().unwrap()]);
    }
    assert!(
        friends
            .says(0, &["club", "import", file.to_str().unwrap()])
            .contains("1 new or changed game")
    );
    assert_eq!(friends.standings(0), table);
    // The founder can look into a game that they were not in.
    let games = table["results"].as_array().unwrap();
    games
        .iter()
        .for_each(|it| drop(friends.says(0, &["verify", &it["game"].as_str().unwrap()[..8]])));
}

#[test]
fn only_an_admin_rules_and_a_closed_door_keeps_strangers_from_a_members_table() {
    let friends = Friends::new();
    friends.play([0, 1, 2], &[]);
    refuses(&friends.home(1), &["club", "remove", "Friday", "Cy"], 1, &["ask Ann"]);
    refuses(&friends.home(0), &["club", "remove", "Friday", "Zed"], 2, &["Bo"]);
    friends.says(0, &["club", "door", "Friday", "closed"]);
    friends.hand_over(0, 1);
    let mut organiser = friends.start(1, &["new", "--club", "Friday", "--players", "3"]);
    let (status, errors) = friends.start(3, &["join", &organiser.invite()]).exit();
    assert!(status == Some(1) && errors.contains("only members of Friday"), "{errors}");
    drop(organiser);

    friends.says(0, &["club", "allow", "Friday", "bo"]);
    friends.says(0, &["club", "season", "Friday"]);
    friends.play([0, 1, 2], &[]);
    friends.play([1, 2, 3], &[]);
    let table = friends.standings(3);
    assert_eq!((&table["season"], &table["games"]), (&2.into(), &2.into()));
}

#[test]
fn a_club_outlives_its_founders_key_and_two_members_are_merged_and_parted() {
    let friends = Friends::new();
    friends.play([0, 1, 2], &[]);
    friends.play([1, 2, 3], &[]);
    fs::remove_dir_all(friends.home(0)).unwrap();
    let vote = ["club", "admin", "Friday", "Bo"];
    refuses(&friends.home(3), &vote, 1, &["has a vote"]);
    assert!(friends.says(2, &vote).contains("Bo has 1 of the 2 votes"));
    friends.hand_over(2, 1);
    assert!(friends.says(1, &vote).contains("Bo is an admin"));

    let apart = friends.standings(1);
    refuses(
        &friends.home(1),
        &["club", "merge", "Friday", "Bo", "Dee"],
        1,
        &["neither of the two"],
    );
    friends.says(1, &["club", "merge", "Friday", "Cy", "Dee"]);
    assert!(friends.says(1, &["club", "members", "Friday"]).contains("Cy, merged with Dee"));
    friends.says(1, &["club", "unmerge", "Friday", "dee"]);
    assert_eq!(friends.standings(1), apart);
    assert!(
        friends.says(1, &["club", "standings", "Friday", "--member", "cy"]).contains("Game 2: ")
    );
    assert!(friends.says(1, &["club", "season", "Friday"]).contains("champion"));
    friends.hand_over(1, 3);
    assert_eq!(friends.standings(3)["season"], 2);
}

#[test]
fn a_second_device_is_approved_by_name_and_a_guests_key_is_turned_away() {
    let friends = Friends::new();
    friends.play([0, 1, 2], &[]);
    let mut organiser = friends.start(2, &["new", "--club", "Friday", "--players", "3"]);
    let invite = organiser.invite();
    let (status, errors) =
        Process::json(&friends.home(2), &["join", &invite, "--bot", "bosun"]).exit();
    assert!(status == Some(1) && errors.contains("a guest's key"), "{errors}");

    let mut phone = Process::json(&friends.home(3), &["join", &invite, "--name", "Bo"]);
    phone.send("/iam Bo");
    while organiser.event("club")["ties"][0]["member"] != "Bo" {}
    organiser.send("/approve bo");
    while phone.event("club")["member"] != "Bo" {}
    assert_eq!(friends.standings(2)["members"].as_array().unwrap().len(), 3);
}

#[test]
fn the_clubs_link_opens_its_table_for_one_member_and_leads_the_others_to_it() {
    let friends = Friends::new();
    friends.play([0, 1, 2], &[]);
    let link = friends.says(0, &["club", "link", "Friday"]);
    let url = friends.says(1, &["club", "link", "Friday", "--page", "https://dice.example/"]);
    assert_eq!(url, format!("https://dice.example/#/club/{link}"));
    let mut relay =
        Process::start(&friends.home(3), &["relay", "--listen", "/ip4/127.0.0.1/tcp/0"]);
    let relay_address = relay.line().unwrap();
    let come = |who| friends.start(who, &["join", &url, "--relay", &relay_address]);

    // The founder is away, and a guest is let in all the same.
    let mut first = come(1);
    first.event("lobby");
    let mut others = [come(2), come(3)];
    for player in &mut others {
        assert_eq!(player.event("lobby")["players"][0]["name"], "Bo");
    }
    assert_eq!(first.event("start")["players"].as_array().unwrap().len(), 3);
}

#[test]
fn a_table_that_could_not_count_is_refused_at_once() {
    let friends = Friends::new();
    let home = friends.home(0);
    refuses(&home, &["new", "--club", "Friday", "--players", "2"], 2, &["--with-witness"]);
    refuses(&home, &["new", "--club", "Friday", "--bots", "2"], 2, &["bots do not count"]);
    refuses(&home, &["new", "--club", "Friday", "--no-witness"], 2, &["--no-witness"]);
    refuses(&home, &["new", "--club", "Monday"], 2, &["you have Friday"]);
    refuses(&home, &["club", "new", "FRIDAY"], 2, &["already"]);
}

#[test]
fn two_members_play_with_a_witness_who_is_not_admitted() {
    let friends = Friends::new();
    let table = ["new", "--club", "Friday", "--players", "2", "--dice", "1", "--with-witness"];
    let mut organiser = friends.start(0, &table);
    let invite = organiser.invite();
    let _others = [
        friends.start(1, &["join", &invite]),
        Process::json(&friends.home(2), &["witness", &invite]),
    ];
    organiser.finish();
    let table = friends.standings(0);
    assert_eq!((&table["games"], table["members"].as_array().unwrap().len()), (&1.into(), 2));
}

#[test]
fn a_wager_is_marked_paid_by_its_winner_and_the_club_hears_of_it() {
    let friends = Friends::new();
    let winner = friends.play([0, 1, 2], &["--wager", "pizza"]);
    let (payer, debtor) = ((winner + 1) % 3, (winner + 2) % 3);
    let game = friends.standings(0)["results"][0]["game"].as_str().unwrap()[..8].to_uppercase();
    refuses(&friends.home(payer), &["paid", &game], 1, &[NAMES[winner]]);
    friends.says(winner, &["paid", &game, "--by", NAMES[payer]]);
    friends.play([0, 1, 2], &[]);
    let owes = |who| friends.says(who, &["history", "--club", "friday"]).contains("You owe");
    assert_eq!([payer, debtor].map(owes), [false, true]);

    let game = won_wager(&friends.home(3));
    let is_owed = || friends.says(3, &["history"]).contains("owes you");
    assert!(is_owed() && friends.says(3, &["paid", &game]).contains("tea") && !is_owed());
    assert!(friends.says(3, &["paid", &game, "--undo"]).contains("unpaid") && is_owed());
}

#[test]
fn a_wager_on_the_last_placed_is_owed_by_them_alone() {
    let friends = Friends::new();
    let winner = friends.play([0, 1, 2], &["--wager", "pizza", "--wager-on", "last"]);
    let standings = friends.standings(0);
    let (members, result) = (&standings["members"], &standings["results"][0]);
    let (second, last) =
        (members[1]["name"].as_str().unwrap(), members[2]["name"].as_str().unwrap());
    assert_eq!(result["unpaid"], serde_json::json!([last]));
    let owes = |who| friends.says(who, &["history"]).contains("You owe");
    assert_eq!([0, 1, 2].map(owes), [0, 1, 2].map(|who| NAMES[who] == last));
    let game = result["game"].as_str().unwrap();
    refuses(&friends.home(winner), &["paid", game, "--by", second], 2, &[last]);
    refuses(&friends.home(3), &["play", "--wager-on", "last"], 2, &["--wager"]);
}

#[test]
fn an_import_keeps_what_is_sound_and_a_damaged_cache_or_log_is_survived() {
    let friends = Friends::new();
    let (file, whole) = (friends.0.path().join("part.club"), fs::read_to_string(FROZEN).unwrap());
    fs::write(&file, &whole[..whole.len() * 2 / 3]).unwrap();
    refuses(&friends.home(1), &["club", "import", file.to_str().unwrap()], 1, &["cut off"]);
    fs::write(&file, whole.replacen("\"index\":0", "\"index\":1", 1)).unwrap();
    refuses(&friends.home(2), &["club", "import", file.to_str().unwrap()], 1, &["signature"]);
    let season = ["club", "standings", "Friday", "--season", "1"];
    let tables = [1, 2, 3].map(|who| {
        friends.says(who, &["club", "import", FROZEN]);
        friends.says(who, &season)
    });
    assert!(tables[0] == tables[1] && tables[1] == tables[2] && tables[0].contains("5 games"));
    assert!(tables[0].contains("Dee has yet to reveal") && tables[0].contains("Eli cheated"));

    let folder = friends.home(3).join("clubs").read_dir().unwrap().next().unwrap().unwrap().path();
    let verified = run(&friends.home(3), &["verify", folder.to_str().unwrap()]).stdout;
    let verified = String::from_utf8(verified).unwrap();
    assert!(verified.contains("is valid"), "{verified}");
    for cache in friends.home(3).join("cache-2").read_dir().unwrap() {
        fs::write(cache.unwrap().path(), "{\"game\":[").unwrap();
    }
    assert_eq!(friends.says(3, &season), tables[0]);
    let game = folder
        .join("games")
        .join(&friends.standings(3)["results"][0]["game"].as_str().unwrap()[..32]);
    fs::write(game.read_dir().unwrap().next().unwrap().unwrap().path(), "junk").unwrap();
    refuses(&friends.home(3), &season, 0, &["is left out"]);
    assert_eq!(friends.standings(3)["games"], 0);
    friends.says(3, &["club", "import", FROZEN]);
    assert_eq!(friends.standings(3)["games"], 1);
}

#[test]
fn a_huge_file_is_named_and_moved_aside_and_no_export_loses_by_it() {
    const HUGE: u64 = 1 << 30;
    let friends = Friends::new();
    let (home, season) = (friends.home(1), ["club", "standings", "Friday", "--season", "1"]);
    let file = friends.0.path().join("friday.club");
    let export = ["club", "export", "Friday", file.to_str().unwrap()];
    let import = ["club", "import", export[3]];
    friends.says(1, &["club", "import", FROZEN]);
    friends.says(1, &export);
    let (before, backup) = (friends.says(1, &season), fs::read(&file).unwrap());

    let first_in = |folder: &Path| folder.read_dir().unwrap().next().unwrap().unwrap().path();
    let club = first_in(&home.join("clubs"));
    let charter = club.join("records").join(club.file_name().unwrap()).with_extension("json");
    for (path, status) in [(first_in(&first_in(&club.join("games"))), 0), (charter, 1)] {
        fs::File::options().write(true).open(&path).unwrap().set_len(HUGE).unwrap();
        let name = path.file_name().unwrap().to_str().unwrap();
        refuses(&home, &season, status, &[name]);
        refuses(&home, &export, 1, &[name]);
        assert_eq!(fs::read(&file).unwrap(), backup);
        friends.says(1, &import);
        assert_eq!(friends.says(1, &season), before);
        let mut beside = path.parent().unwrap().read_dir().unwrap();
        assert!(beside.any(|it| it.unwrap().metadata().unwrap().len() == HUGE));
    }
}

#[cfg(unix)]
#[test]
fn an_export_that_runs_out_of_room_leaves_the_earlier_one() {
    let friends = Friends::new();
    let file = friends.0.path().join("friday.club");
    friends.says(1, &["club", "import", FROZEN]);
    fs::copy(FROZEN, &file).unwrap();
    let mut cramped = std::process::Command::new("sh");
    cramped.args(["-c", "trap '' XFSZ; ulimit -f 32; exec \"$@\"", "sh"]);
    cramped
        .args([env!("CARGO_BIN_EXE_liars-dice"), "club", "export", "Friday", "--lang=en"])
        .arg(&file);
    let errors = cramped.arg("--home").arg(friends.home(1)).output().unwrap().stderr;
    assert!(String::from_utf8(errors).unwrap().contains("cannot write"));
    assert_eq!(fs::read(file).unwrap(), fs::read(FROZEN).unwrap());
}

#[test]
fn the_page_holds_a_chart_and_a_replay_of_each_game() {
    let friends = Friends::new();
    let page = friends.0.path().join("friday.html");
    friends.says(1, &["club", "import", FROZEN]);
    friends.says(
        1,
        &["club", "standings", "Friday", "--season", "1", "--html", page.to_str().unwrap()],
    );
    let page = fs::read_to_string(page).unwrap();
    assert_eq!(
        (page.matches("<h3>Round 1 ").count(), page.matches("class=\"track\"").count()),
        (5, 5)
    );
    assert!(!page.contains("<script") && !page.contains("http://") && !page.contains("https://"));
}
