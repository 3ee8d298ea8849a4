//! Staged games, each with the verdict that it must get. They are also the source of the frozen
//! test vectors.

use std::{fs, path::Path};

use liars_dice_protocol::{Body, Ending, Hash, Nonce, Step, Terms, dice::Secrets};
use liars_dice_rules::{HouseRule, Move, RuleSet, Rules, Seat};
use liars_dice_verify::{Audit, Verdict, audit};
use serde_json::{Value, json};

use crate::{
    people,
    stage::{Stage, raw_text},
};

pub struct Scenario {
    pub name: String,
    about: &'static str,
    pub log: String,
    /// What the script intends, stated without the verifier's help.
    expected: Value,
}

pub fn terms(set: RuleSet, dice: u8) -> Terms {
    Terms::new(Rules::new(set).with_dice(dice))
}

/// Three players with two dice each, at `step` of the first round.
pub fn three_at(seed: u64, step: Step) -> Stage {
    let mut stage = Stage::new(seed, terms(RuleSet::Pirates, 2), 3);
    stage.reach(step);
    stage
}

/// Two players left, with the third as witness unless the terms forbid it.
fn heads_up(seed: u64, witness: bool) -> (Stage, [Seat; 3]) {
    let mut terms = terms(RuleSet::Classic, 1);
    terms.witness = witness;
    let mut stage = Stage::new(seed, terms, 3);
    stage.play_round();
    stage.reach(Step::Turn(0));
    let (quitter, stayer) = (stage.bidding().turn(), stage.bidding().after(stage.bidding().turn()));
    (stage, [quitter, stayer, Seat(3 - quitter.index() - stayer.index())])
}

/// Two histories of round 1: seat 0 voted for both, so each has a quorum.
pub fn forked() -> [Stage; 2] {
    let mut one = three_at(40, Step::Reveal);
    let mut other = one.branch();
    let showdown = one.open_cups();
    one.vote(0, Some(showdown), &[Seat(0), Seat(1)]);
    // Seat 2 is honest, and plays on the other side alone.
    one.accuse(Seat(2), &[Seat(0), Seat(1)]);
    one.drop_seat(Seat(2));
    other.accuse(Seat(1), &[Seat(0), Seat(2)]);
    other.drop_seat(Seat(1));
    [one.finish(), other.finish()]
}

/// A fair game, and the same with a second commit by its winner, which surfaced too late.
pub fn late_fraud() -> (Stage, Stage, Seat) {
    let fair = three_at(41, Step::Commit).finish();
    let (mut foul, winner) = (fair.branch(), fair.ledger.game().winner().unwrap());
    foul.commit(1, winner, &foul.secrets(99, winner));
    (fair, foul, winner)
}

pub fn hostile_text() -> Stage {
    let mut terms = terms(RuleSet::Pirates, 2);
    terms.wager =
        Some(raw_text("</p><img src=x onerror=\"document.title='owned'\"> \u{1b}[2J&amp;"));
    let names = ["<script>alert(1)</script>", "\u{202e}海賊\u{1b}[31m\n🦜", "\"'><b id=owned>"];
    Stage::named(42, terms, &names).finish()
}

#[derive(Default)]
pub struct Script(Vec<Scenario>);

impl Script {
    pub fn add(&mut self, name: &str, about: &'static str, log: String, expected: Value) {
        self.0.push(Scenario { name: name.to_owned(), about, log, expected });
    }

    /// Plays on to the end, where the last player with dice wins.
    pub fn played_out(&mut self, name: &str, about: &'static str, stage: Stage, cheaters: &[Seat]) {
        let stage = stage.finish();
        self.over(name, about, &stage, stage.ledger.game().winner(), cheaters);
    }

    pub fn over(
        &mut self,
        name: &str,
        about: &'static str,
        stage: &Stage,
        winner: Option<Seat>,
        cheaters: &[Seat],
    ) {
        let expected = json!({"verdict": "valid", "winner": winner, "cheaters": cheaters});
        self.add(name, about, stage.log(), expected);
    }

    fn caught(&mut self, name: &str, about: &'static str, mut stage: Stage, cheater: Seat) {
        stage.drop_seat(cheater);
        self.played_out(name, about, stage, &[cheater]);
    }

    pub fn unfinished(&mut self, name: &str, about: &'static str, log: String) {
        self.add(
            name,
            about,
            log,
            json!({"verdict": "unfinished", "winner": null, "cheaters": []}),
        );
    }

    pub fn damaged(&mut self, name: &str, about: &'static str, log: String, line: usize) {
        let expected = json!({"verdict": "invalid", "line": line, "winner": null, "cheaters": []});
        self.add(name, about, log, expected);
    }
}

pub fn all() -> Vec<Scenario> {
    let mut script = Script::default();
    for part in [
        fair_games,
        departures,
        cheats,
        damage,
        version_2,
        appointed_witness,
        people::bots,
        people::witnesses,
        people::scores,
    ] {
        part(&mut script);
    }
    script.0
}

fn fair_games(s: &mut Script) {
    // `ones-wild` is among the scenarios of version 2.
    for (seed, &set) in (1..).zip(&RuleSet::KNOWN[..6]) {
        let stage = Stage::new(seed, terms(set, 5), set.max_seats().min(3));
        s.played_out(&format!("rules-{set}"), "A fair game of this rule set.", stage, &[]);
    }
    let mut every = Terms::new(Rules::new(RuleSet::Pirates).with_dice(1).with_any_face(true));
    every.turn_time = 70_000;
    every.hints = false;
    every.drinking = true;
    every.wager = Some(raw_text(&"海".repeat(100)));
    let names = ["Ann", "Bo", "Cy", "Dee", "Eli", "Fay", "bosun", "bosun"];
    let about = "Eight seats, bots, and every option, with integers and text of longer encodings.";
    s.played_out("every-option", about, Stage::named(10, every, &names).older(), &[]);
    s.played_out("hostile-text", "Names and a wager with markup and escapes.", hostile_text(), &[]);

    let mut stage = Stage::new(11, terms(RuleSet::Perudo, 3), 3);
    for off_by in [1, 0, 0] {
        stage.reach(Step::Turn(0));
        let count = |face| stage.bidding().count(&stage.cups(), Seat(0), face);
        let face = (2..=6).max_by_key(|&face| count(face)).unwrap();
        stage.play(Move::bid(count(face) + off_by, face));
        stage.play(Move::Exact);
        stage.play_round();
    }
    s.played_out("calza", "A wrong exact, then two right ones.", stage, &[]);

    let mut stage = Stage::new(14, terms(RuleSet::Pirates, 2), 4);
    stage.play_round();
    let bystander = Seat((stage.ledger.game().opener().unwrap().index() + 1) % 4);
    stage.sign(bystander, Body::Leave);
    stage.drop_seat(bystander);
    stage.reach(Step::Turn(0));
    stage.play(Move::bid(1, 1));
    s.played_out("one-die-round", "It outlasts a drop, and opens on aces.", stage, &[]);

    let mut stage = three_at(12, Step::Commit);
    let showdown = stage.open_cups();
    stage.vote(0, None, &[Seat(0), Seat(1)]);
    stage.vote(1, Some(showdown), &[Seat(1), Seat(2)]);
    s.played_out("late-showdown", "A showdown becomes final in ballot 1.", stage, &[]);

    let mut stage = three_at(13, Step::Turn(0));
    stage.sign(Seat(1), Body::Turn { index: 40, prev: Hash([7; 32]), mv: Move::bid(0, 9) });
    stage.sign(
        Seat(1),
        Body::Vote { ballot: 300, state: Hash([7; 32]), ending: Some(Ending::Drop(Seat(99))) },
    );
    stage.sign_in(70_000, Seat(2), Body::Leave);
    s.played_out("unusable-messages", "Signed, but naming nothing known: no fraud.", stage, &[]);
}

fn departures(s: &mut Script) {
    for (seed, step, name) in [
        (60, Step::Commit, "commit"),
        (61, Step::Cut, "cut"),
        (62, Step::Turn(0), "turn"),
        (63, Step::Reveal, "reveal"),
    ] {
        let mut stage = three_at(seed, step);
        let silent = stage.round().line().awaited.iter().last().unwrap();
        stage.accuse(silent, &stage.voters_but(Some(silent)));
        stage.drop_seat(silent);
        s.played_out(&format!("timeout-{name}"), "A player is evicted at this step.", stage, &[]);
    }
    let mut stage = three_at(21, Step::Turn(1));
    stage.sign(Seat(2), Body::Leave);
    stage.drop_seat(Seat(2));
    s.played_out("leave", "A player leaves, and would have led ballot 1.", stage, &[]);

    let mut stage = Stage::new(22, terms(RuleSet::Classic, 1), 4);
    stage.sign(Seat(0), Body::Leave);
    stage.vote(0, None, &[Seat(0), Seat(1), Seat(2)]);
    stage.vote(1, Some(Ending::Drop(Seat(0))), &[Seat(0), Seat(1), Seat(2)]);
    s.played_out("leave-of-four", "Of four voters, the leaver's own votes count.", stage, &[]);

    let mut stage = three_at(23, Step::Cut);
    stage.accuse(Seat(2), &[Seat(0)]);
    s.played_out("lone-accusation", "One accuser is not enough, and play goes on.", stage, &[]);
    let mut voted = three_at(26, Step::Cut);
    voted.accuse(Seat(2), &[Seat(0)]);
    voted.drop_seat(Seat(2));
    s.unfinished(
        "drop-without-grounds",
        "Votes cannot drop a player without grounds.",
        voted.log(),
    );

    let (mut stage, [quitter, stayer, witness]) = heads_up(24, true);
    stage.accuse(quitter, &[stayer, witness]);
    stage.drop_seat(quitter);
    s.over("witness", "Heads-up, the witness seconds a timeout.", &stage, Some(stayer), &[]);
    let (mut left, [quitter, stayer, _]) = heads_up(27, true);
    left.sign(quitter, Body::Leave);
    left.vote(0, Some(Ending::Drop(quitter)), &[stayer]);
    s.over("heads-up-leave", "A leave is the leaver's vote.", &left, Some(stayer), &[]);
    let (mut both, [quitter, stayer, _]) = heads_up(28, true);
    both.sign(quitter, Body::Leave);
    both.sign(stayer, Body::Leave);
    s.over("both-leave", "The last two both leave: nobody wins.", &both, None, &[]);

    let (mut stage, [quitter, stayer, out]) = heads_up(25, false);
    stage.accuse(quitter, &[stayer, out]);
    stage.vote(0, Some(Ending::Drop(quitter)), &[stayer, out]);
    s.unfinished("no-witness", "With no witness, silence proves nothing.", stage.log());
}

fn cheats(s: &mut Script) {
    let mut stage = three_at(30, Step::Cut);
    stage.commit(1, Seat(1), &stage.secrets(99, Seat(1)));
    s.caught("cheat-two-commits", "Two different commits for one round.", stage, Seat(1));

    let mut stage = three_at(31, Step::Cut);
    stage.sign(Seat(0), stage.secrets(99, Seat(0)).cut(stage.round().line().head));
    s.caught("cheat-bad-share", "A cut that does not open its commitment.", stage, Seat(0));

    let mut stage = three_at(32, Step::Reveal);
    stage.sign(Seat(2), stage.secrets(99, Seat(2)).reveal(stage.round().line().head));
    s.caught("cheat-bad-reveal", "A player lies about their dice.", stage, Seat(2));

    let mut stage = three_at(33, Step::Commit);
    let sevens = Secrets::new(vec![6, 6], Nonce([1; 32]), Nonce([2; 32]));
    stage.commit(1, Seat(1), &sevens);
    stage.reach(Step::Cut);
    stage.sign(Seat(1), sevens.cut(stage.round().line().head));
    stage.reach(Step::Reveal);
    stage.sign(Seat(1), sevens.reveal(stage.round().line().head));
    s.caught("cheat-roll-out-of-range", "A true opening of rolls that no die has.", stage, Seat(1));

    let mut stage = three_at(34, Step::Turn(0));
    let opener = stage.bidding().turn();
    stage.play("2x1".parse().unwrap());
    s.caught("cheat-illegal-move", "A round of pirates opened on aces.", stage, opener);
    let mut early = three_at(37, Step::Turn(0));
    let next = early.bidding().after(early.bidding().turn());
    early.sign(next, early.turn(Move::bid(1, 2)));
    s.caught("cheat-out-of-turn", "A bid in another player's turn.", early, next);
    let mut twice = three_at(38, Step::Turn(0));
    twice.play(Move::bid(1, 2));
    let next = twice.bidding().turn();
    [twice.turn(Move::bid(2, 2)), twice.turn(Move::Liar)]
        .into_iter()
        .for_each(|turn| twice.sign(next, turn));
    s.caught("cheat-two-moves", "A bid to one peer and a challenge to another.", twice, next);

    let mut stage = three_at(36, Step::Turn(0));
    stage.play(Move::bid(1, 2));
    stage.play(Move::bid(2, 2));
    let (third, prev) = (stage.bidding().turn(), stage.round().line().head);
    stage.sign(third, Body::Turn { index: 0, prev, mv: Move::bid(3, 2) });
    s.caught("cheat-wrong-index", "A turn with a lower index than the one it names.", stage, third);

    let (mut stage, [cheater, stayer, _]) = heads_up(35, true);
    stage.play(Move::Liar);
    s.over(
        "cheat-heads-up",
        "Heads-up, a proof ends the game at once.",
        &stage,
        Some(stayer),
        &[cheater],
    );
    let (mut leaver, [cheater, stayer, _]) = heads_up(39, true);
    leaver.sign(cheater, Body::Leave);
    leaver.vote(0, Some(Ending::Drop(stayer)), &[cheater]);
    s.over(
        "cheat-vote-after-leaving",
        "A leave had spent the vote.",
        &leaver,
        Some(stayer),
        &[cheater],
    );
    let (mut witnessed, [.., witness]) = heads_up(43, true);
    witnessed.commit(1, witness, &witnessed.secrets(99, witness));
    s.played_out(
        "cheat-already-out",
        "A proof against the witness voids nothing.",
        witnessed,
        &[witness],
    );

    let (_, foul, winner) = late_fraud();
    s.over("cheat-disqualified", "Old fraud disqualifies the winner.", &foul, None, &[winner]);

    let [one, other] = forked();
    s.played_out("fork-side-a", "Valid alone, but forks from fork-side-b.", one.branch(), &[]);
    s.played_out("fork-side-b", "Valid alone, but forks from fork-side-a.", other.branch(), &[]);
    let mut both = Stage::new(40, terms(RuleSet::Pirates, 2), 3);
    let first_rounds = [&one, &other].map(|side| side.ledger.rounds()[0].messages().cloned());
    both.ledger.extend(first_rounds.into_iter().flatten());
    let expected = json!({"verdict": "invalid", "winner": null, "cheaters": [0]});
    s.add("fork", "Both sides of a fork in one file.", both.log(), expected);
}

fn damage(s: &mut Script) {
    let mut terms = terms(RuleSet::Classic, 1);
    terms.wager = Some(raw_text("the rum"));
    let stage = Stage::new(50, terms.clone(), 2).older().finish();
    let (log, winner) = (stage.log(), stage.ledger.game().winner());
    let lines: Vec<&str> = log.lines().collect();
    let line_of = |text: &str| 1 + lines.iter().position(|line| line.contains(text)).unwrap();
    let joined = |lines: &[&str]| lines.iter().map(|line| format!("{line}\n")).collect::<String>();

    let valid = json!({"verdict": "valid", "winner": winner, "cheaters": []});
    let mut reordered = [&lines[..], &lines[1..3]].concat();
    reordered[1..].reverse();
    s.add(
        "lines-reordered",
        "Lines reversed, and two repeated.",
        joined(&reordered),
        valid.clone(),
    );
    let mailed = format!("\u{feff}{}", lines.join(" \r\n\r\n"));
    s.add("passed-on", "A BOM, CRLF, blank lines and no final newline.", mailed, valid);

    s.unfinished("header-only", "No message at all.", joined(&lines[..1]));
    s.unfinished("truncated", "The log stops during the bidding.", joined(&lines[..6]));
    s.unfinished("cut-off", "The file ends inside a line.", log[..log.len() - 40].to_owned());
    s.unfinished("line-missing", "A commit is gone.", joined(&[&lines[..1], &lines[2..]].concat()));

    let edits = [
        ("edited-name", "A name was changed.", "\"Ann\"", "\"Amy\""),
        ("edited-wager", "The wager was changed.", "the rum", "the ship"),
        ("edited-move", "A challenge was changed.", "\"liar\"", "\"exact\""),
        ("edited-rolls", "A roll was added.", "\"rolls\":[", "\"rolls\":[0,"),
        ("move-misspelled", "A log spells a move in one way.", "\"liar\"", "\"dudo\""),
        (
            "key-unknown",
            "A field that nobody signed.",
            "\"kind\":\"cut\"",
            "\"kind\":\"cut\",\"x\":1",
        ),
        ("key-repeated", "The same key twice.", "\"seat\":1,", "\"seat\":1,\"seat\":1,"),
        ("number-fractional", "1.0 is not an integer here.", "\"seat\":1,", "\"seat\":1.0,"),
        ("seat-unknown", "A seat that the table lacks.", "\"seat\":1,", "\"seat\":2,"),
        ("newer-format", "A version from the future.", "\"version\":1", "\"version\":4000"),
    ];
    for (name, about, from, to) in edits {
        s.damaged(name, about, log.replacen(from, to, 1), line_of(from));
    }
    // S + l is the same scalar, so only the range check can refuse it.
    let mut signature = stage.ledger.messages()[0].signature.0;
    let (plain, mut carry) = (hex::encode(signature), 0);
    let order = hex::decode("edd3f55c1a631258d69cf7a2def9de1400000000000000000000000000000010");
    for (byte, more) in signature[32..].iter_mut().zip(order.unwrap()) {
        let sum = u16::from(*byte) + u16::from(more) + carry;
        (*byte, carry) = (sum as u8, sum >> 8);
    }
    let malleated = log.replace(&plain, &hex::encode(signature));
    s.damaged("signature-malleated", "A signature whose S is not reduced.", malleated, 2);
    s.damaged("no-header", "The first line is gone.", joined(&lines[1..]), 1);
    let stranger = Stage::new(51, terms, 2).finish().log();
    let spliced = format!("{log}{}\n", stranger.lines().nth(1).unwrap());
    s.damaged("other-game", "A message from another game.", spliced, lines.len() + 1);

    // The identity point as a key: it accepts this signature for every message.
    let mut genesis = stage.ledger.genesis().clone();
    let (key, signature) = (genesis.players[1].key, stage.ledger.founding().signatures.clone());
    genesis.players[1].key.0 = std::array::from_fn(|at| u8::from(at == 0));
    let weak = (lines[0].replace(&key.to_string(), &genesis.players[1].key.to_string()))
        .replace(&stage.ledger.id().to_string(), &genesis.id().to_string())
        .replace(
            &hex::encode(signature[0].0),
            &hex::encode(genesis.sign(&crate::stage::identity(0)).0),
        )
        .replace(&hex::encode(signature[1].0), &format!("01{:0126}", 0));
    s.damaged("weak-key", "A key of small order, which a lax verifier accepts.", weak + "\n", 1);
}

/// Plays a round in which the opener's bid is spot on, and the next player says so.
pub fn call_it_exactly(stage: &mut Stage) -> [Seat; 2] {
    stage.reach(Step::Turn(0));
    let (bidder, count) =
        (stage.bidding().turn(), |face| stage.bidding().count(&stage.cups(), Seat(0), face));
    let face = (1..=6).max_by_key(|&face| count(face)).unwrap();
    stage.play(Move::bid(count(face), face));
    let caller = stage.bidding().turn();
    stage.play(Move::Exact);
    stage.play_round();
    [bidder, caller]
}

pub fn house(set: RuleSet, dice: u8, house_rules: &[HouseRule]) -> Terms {
    Terms::new(
        house_rules.iter().copied().try_fold(Rules::new(set).with_dice(dice), Rules::with).unwrap(),
    )
}

fn version_2(s: &mut Script) {
    use HouseRule::*;
    let ones_wild = Stage::new(60, terms(RuleSet::OnesWild, 2), 3).older().finish();
    s.played_out("v2-ones-wild", "Version 2, with no tag.", ones_wild.branch(), &[]);
    let every = [Calza, LoseDifference, NoSpecialRounds, WildUntilBid, WinnerOpens];
    let every = Stage::new(61, house(RuleSet::Perudo, 6, &every), 3).older().finish();
    s.played_out("v2-house-rules", "Six dice, and a tag for every option.", every.branch(), &[]);

    let mut stage = Stage::new(62, house(RuleSet::Classic, 1, &[SpotOn]), 4).older();
    let [_, caller] = call_it_exactly(&mut stage);
    s.over("v2-spot-on-wins", "One exact puts three players out.", &stage, Some(caller), &[]);

    // The first call leaves its caller with two dice, and the others with one.
    let mut stage = Stage::new(63, house(RuleSet::Classic, 2, &[SpotOn]), 4).older();
    call_it_exactly(&mut stage);
    let [quitter, stayer] = call_it_exactly(&mut stage);
    stage.reach(Step::Turn(0));
    stage.act(stayer);
    stage.accuse(quitter, &[stayer, Seat((quitter.index() + 3) % 4)]);
    stage.drop_seat(quitter);
    let about = "Two go out at once, and the better placed is witness to a timeout.";
    s.over("v2-spot-on-witness", about, &stage, Some(stayer), &[]);

    let old = Stage::new(64, terms(RuleSet::Classic, 1), 2).older().finish();
    for (name, about, stage, from, to) in [
        (
            "v2-unknown-tag",
            "A tag of a later release.",
            &ones_wild,
            r#""tags":{"#,
            r#""tags":{"zz_later":"on""#,
        ),
        (
            "v2-usual-tag",
            "A tag that changes nothing.",
            &ones_wild,
            r#""tags":{"#,
            r#""tags":{"penalty":"one""#,
        ),
        ("v2-edited-tag", "A tag that was not signed.", &every, "calza", "spot-on"),
        (
            "v2-nothing-new",
            "Version 1 passed off as 2.",
            &old,
            r#""version":1,"#,
            r#""version":2,"tags":{},"#,
        ),
    ] {
        s.damaged(name, about, stage.log().replacen(from, to, 1), 1);
    }
    let as_old = ones_wild.log().replacen(r#""version":2"#, r#""version":1"#, 1).replacen(
        r#""tags":{},"#,
        "",
        1,
    );
    s.damaged("v2-as-version-1", "Version 2 passed off as 1.", as_old, 1);
}

/// The last two of a table with an appointed witness: whoever is to move, and the other.
pub fn last_two_witnessed(seed: u64, players: usize) -> (Stage, [Seat; 2]) {
    let mut terms = terms(RuleSet::Classic, 1);
    terms.witness_seat = true;
    let mut stage = Stage::new(seed, terms, players).older();
    (2..players).for_each(|_| stage.play_round());
    stage.reach(Step::Turn(0));
    let mover = stage.bidding().turn();
    let other = stage.bidding().after(mover);
    (stage, [mover, other])
}

fn appointed_witness(s: &mut Script) {
    for (name, about, players) in [
        ("v2-witness-timeout", "An appointed witness settles a timeout between two.", 2),
        ("v2-witness-beside-eight", "The witness in seat 8 settles a timeout.", 8),
    ] {
        let (mut stage, [quitter, stayer]) = last_two_witnessed(70, players);
        stage.accuse(quitter, &[stayer, Seat(players)]);
        stage.drop_seat(quitter);
        s.over(name, about, &stage, Some(stayer), &[]);
    }

    let (mut stage, [quitter, stayer]) = last_two_witnessed(71, 3);
    let by = [stayer, Seat(3 - quitter.index() - stayer.index())];
    stage.accuse(quitter, &by);
    stage.vote(0, Some(Ending::Drop(quitter)), &by);
    let about = "Beside an appointed witness, a player who is out is no second one.";
    let unfinished = json!({"verdict": "unfinished", "winner": null, "cheaters": []});
    s.add("v2-witness-only-one", about, stage.log(), unfinished);

    let (mut stage, _) = last_two_witnessed(72, 2);
    (0..2).for_each(|seat| stage.vote(0, Some(Ending::Drop(Seat(seat))), &[Seat(2)]));
    let about = "The witness votes twice, which does not stop the players.";
    s.played_out("v2-witness-votes-twice", about, stage.branch(), &[Seat(2)]);

    let log = stage.log();
    let signature =
        format!(r#","witness_signature":{}"#, json!(stage.ledger.founding().signatures[2]));
    let forged =
        format!(r#","witness_signature":{}"#, json!(stage.ledger.founding().signatures[0]));
    for (name, about, from, to) in [
        ("v2-witness-unsigned", "The witness's signature is missing.", &*signature, ""),
        ("v2-witness-forged", "A player has signed for the witness.", &signature, &forged),
        ("v2-witness-renamed", "The witness's name is not the signed one.", "Wyn", "Wen"),
    ] {
        s.damaged(name, about, log.replacen(from, to, 1), 1);
    }
}

fn findings(audit: &Audit) -> Value {
    let mut found = json!({
        "verdict": audit.verdict.name(),
        "winner": audit.winner(),
        "cheaters": audit.cheaters(),
    });
    if let (Verdict::Invalid(problem), None) = (&audit.verdict, &audit.ledger) {
        found["line"] = problem.line.into();
    }
    found
}

#[test]
fn every_scenario_gets_its_verdict() {
    for Scenario { name, log, expected, .. } in all() {
        assert_eq!(findings(&audit(log.as_bytes())), expected, "{name}");
    }
}

#[test]
#[ignore = "writes to tests/vectors; run it after adding a scenario"]
fn freeze_new_vectors() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/vectors/logs");
    fs::create_dir_all(&folder).unwrap();
    for Scenario { name, about, log, mut expected } in all() {
        let (path, audit) = (folder.join(name).with_extension("jsonl"), audit(log.as_bytes()));
        // What is frozen stays frozen.
        if path.exists() {
            continue;
        }
        assert_eq!(findings(&audit), expected);
        expected["about"] = about.into();
        if audit.ledger.is_some() {
            expected["game"] = json!(audit.game);
            expected["rounds"] = audit.rounds().into();
            expected["messages"] = audit.messages().into();
        }
        fs::write(&path, log).unwrap();
        fs::write(path.with_extension("json"), format!("{expected}\n")).unwrap();
    }
}
