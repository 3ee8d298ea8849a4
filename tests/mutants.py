#!/usr/bin/env python3
"""Removes the protocol's safety guards one at a time, and checks that a test then fails.

It works on a copy of the tree, and builds once: every mutation is compiled in behind a switch.
Some also show that a checker of the simulator or of whole evenings can fail. Name some guards as
arguments to try only those.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
WORK = ROOT / "target" / "mutants"
SWITCH = """
fn mutant(name: &str) -> bool {
    static CHOSEN: std::sync::OnceLock<String> = std::sync::OnceLock::new();
    CHOSEN.get_or_init(|| std::env::var("MUTANT").unwrap_or_default()).split('+').any(|it| it == name)
}
"""


class Mutant(NamedTuple):
    """With the expression `guard` in `file` replaced by `without`, `test` must fail.

    The file is in the protocol's source, or else is given as CRATE:FILE.
    """

    name: str
    file: str
    guard: str
    without: str
    test: str


EVENINGS = "evenings_end_as"

# fmt: off
MUTANTS = [Mutant(*row) for row in [
    ("safe", "round/ballot.rs", "self.quorum(k, None, ending) || self.led(k, ending)", "k < 8",
     "honest_voters_agree"),
    ("leader", "round/ballot.rs", "self.voted(ballot, Some(ending)).contains(leader)",
     "!self.voted(ballot, Some(ending)).is_empty()", "every_fork_holds_a_double_vote"),
    ("majority", "round/ballot.rs", "counted.len() > self.electorate.voters.len() / 2",
     "counted.len() >= self.electorate.voters.len() / 2", "honest_voters_agree"),
    ("own-votes", "round/ballot.rs", "self.voted(ballot, value).without(seat)",
     "self.voted(ballot, value)", "a_lone_cheater_cannot_fork"),
    ("own-lead", "round/ballot.rs", "!self.is_against(ending, leader)", "true",
     "a_lone_cheater_cannot_fork"),
    ("even", "round/ballot.rs", "self.electorate.voters.len().is_multiple_of(2)", "false",
     "of_four_a_leaver_helps"),
    ("current", "round/ballot.rs", "fallback || stance.current.contains(ending)", "true",
     "an_outdated_drop_does_not_win"),
    ("fallback", "round/ballot.rs", "usize::from(ballot) > self.electorate.voters.len()", "false",
     "a_quorum_of_timely_voters"),
    ("one-vote", "round/duel.rs", "self.endings_of(me).next()", "None", "two_players_agree"),
    ("opponent", "round/duel.rs", "self.electorate.against(ending) != Some(voter)", "true",
     "every_fork_between_two"),
    ("second-voter", "round/duel.rs", "self.electorate.against(other) != Some(backer)", "true",
     "every_fork_between_two"),
    ("reached", "round/duel.rs", "ballot <= open", "true", "every_fork_between_two"),
    ("deferred-leave", "round/poll.rs", "duel.has_spent_vote(seat)", "false", "three_become_two"),
    ("accusers", "round/mod.rs", "self.electorate.times_out(*by)", "true", "first_1500_seeds"),
    ("people", "round/electorate.rs", "people.len() > 1", "false", "two_of_four_people"),
    ("state", "round/mod.rs", "usable && state == self.state()", "usable", "another_rounds_state"),
    ("offset", "dice.rs", "offset(beacon, key, index))", "0)", "all_zero_rolls"),
    ("context", "dice.rs", "Self { game, round, key }", "Self { game, round, key: Key::default() }",
     "a_commitment_opens_for_no_other"),
    ("share", "round/play/cut.rs", "share == opened", "true", "a_bad_opening"),
    ("rolls", "round/play/reveal.rs", "rolls == opened", "true", "a_bad_opening"),
    ("range", "round/play/reveal.rs", "rolls.iter().all(|&r| r < 6)", "true",
     "rolls_out_of_range"),
    ("turn", "round/play/turn.rs", "turn.seat == before.turn()", "true", "out_of_turn_move"),
    ("signature", "ledger/mod.rs", "self.verifiers[signed.seat].verify(bytes, &signed.signature)",
     "true", "from_another_game_or_round"),
    ("equivocation", "ledger/mod.rs", "self.slot(message.round, slot, seat).nth(1).is_some()",
     "false", "first_1500_seeds"),
    ("ration", "ledger/intake.rs", "mine || self.has_room(&message)", "true", "floods_of_junk"),
    ("next-turn", "ledger/intake.rs", "usize::from(index) <= round.line().moves.len()", "false",
     "uses_up_its_ration"),
    ("behind", "live/exchange.rs", "(summary.progress, summary.step) > mine", "false",
     "cannot_hide_its_move"),
    ("late-leave", "ledger/mod.rs", "self.unsettled.extend(place..self.rounds.len())",
     "self.unsettled.extend(place.max(self.rounds.len() - 1)..self.rounds.len())",
     "a_leave_beside_another_vote"),
    ("replay", "ledger/mod.rs", "self.unsettled.insert(self.rounds.len())", "true",
     "first_1500_seeds"),
    ("journal-first", "live/outgoing.rs", "!own.unsent.is_empty() || new_round", "new_round",
     "a_crash_at_every_write"),
    ("sync-first", "live/mod.rs", "self.catch_up.is_none() && !self.ended", "!self.ended",
     "a_restored_backup"),
    ("superseded", "live/exchange.rs",
     "intake.own_unknown && !std::mem::replace(&mut self.superseded, true)", "false",
     "a_second_copy"),
    ("cheat-in-play", "live/outgoing.rs", "!cheat_in_play", "true", "nobody_honest_is_accused"),
    ("deadline", "live/mod.rs", "self.vote_timer.due", "None", "first_1500_seeds"),
    ("nonce", "lobby/guest.rs", "*player == me", "player.key == me.key", "a_replayed_genesis"),
    ("terms", "lobby/guest.rs", "*seen != roster.terms", "false", "terms_changed"),
    ("weak-key", "signing.rs", "!verifier.is_weak()", "true", "a_weak_or_duplicate_key"),
    ("canonical", "wire.rs", "encode(&value) == bytes", "true", "the_decoders_take_any_bytes"),
    ("patience", "live/turn_clock.rs", "self.step_began + self.turn", "self.step_began + self.turn / 20",
     "an_outage_shorter"),
    ("logged-leaves", "ledger/mod.rs",
     "self.leaves().chain(pools.flat_map(MessagePool::iter)).collect()",
     "pools.flat_map(MessagePool::iter).collect()", "two_leaves_are_cheating"),
    ("empty-journal", "peer/mod.rs", "game.id == live.ledger().id()", "false",
     "no_state_of_the_disk"),
    ("every-answer", "live/catch_up.rs", "self.has_heard(seat)", "true", "an_old_backup_waits"),
    ("blank-wait", "live/catch_up.rs", "turn / 4", "Duration::ZERO", "an_empty_journal_waits"),
    ("saved-halt", "peer/mod.rs", "superseded = true", "()", "a_superseded_seat_stays_halted"),
    ("halted-leave", "live/mod.rs", "self.leaving.is_none() && self.halt.is_some()", "false",
     "a_halted_copy_does_not_concede"),
    ("halted-vote", "live/outgoing.rs", "self.heard_everyone", "true",
     "a_halted_leaver_casts_no_vote"),
    ("own-secrets", "live/own_seat.rs", "signed.body == commit", "true", "another_seats_journal"),
    ("sleep", "peer/sleep.rs", "gap <= LATE", "true", "when_all_were_frozen"),
    ("ready", "live/mod.rs", "self.absent().is_empty()", "true", "ready_starts_ones_own_clock"),
    ("unheard", "live/patience.rs", "!self.contact.unheard.contains(seat)", "true",
     "sleepers_who_wake"),
    ("headway", "live/turn_clock.rs", "std::mem::replace(&mut self.headway, headway) != headway",
     "true", "a_trickle_of_junk_does_not"),
    ("opener-nap", "lobby/guest.rs", "self.hung_up || self.may_have_begun()", "true",
     "a_lobby_outlasts_a_nap"),
    ("blocked", "round/ballot.rs", "self.blocking_ballot(me, stance).is_some()", "true",
     "the_fallback_never_backs"),
    ("fallback-wait", "live/vote_timer.rs", "!stance.current.contains(&ending)", "false",
     "evicts_nobody_of_four"),
    ("could-hear", "live/outgoing.rs", "self.contact.was_answered_since(due)", "true", EVENINGS),
    ("unattended", "live/patience.rs",
     "matches!(self.conduct, Conduct::Program | Conduct::StrictPerson)", "true", EVENINGS),
    ("pause", "live/mod.rs", "self.paused || self.table_paused", "self.paused", EVENINGS),
    ("succession", "round/electorate.rs", "out.to_vec()", "out[..out.len().min(1)].to_vec()",
     EVENINGS),
    ("accepted", "lobby/witness_place.rs", "!self.asks", "true", EVENINGS),
    ("added-to", "client:logs.rs", "combine(old, log, game)", "Combined::New", EVENINGS),
    ("receipts", "session:session/receipts.rs", "unsigned_exits(ledger)", "Vec::new()", EVENINGS),
    ("score", "score.rs", "game.standings.clone()", "Vec::new()", EVENINGS),
]]

# A sound protocol never trips these checkers. With this mutant, this test must fail in these words.
ALARMS = [
    ("own-votes", "backing_a_showdown", "LoneCheater is broken"),
    ("accusers", "first_1500_seeds", "Eviction is broken: seat . was dropped"),
    ("patience", "first_1500_seeds", "Eviction is broken: seat . was timely"),
    ("logged-leaves", "two_leaves_are_cheating", "Verifier is broken: live"),
    ("logged-leaves", "a_leave_beside_another_vote", "Verifier is broken: a peer has"),
    ("replay", "a_cheater_already_out", "Verifier is broken: live"),
    ("empty-journal", "first_1500_seeds", "Resume is broken: an honest seat signed both"),
    ("sleep", "first_1500_seeds", "Eviction is broken: a sleeper counted"),
    ("blocked", "next_1500_seeds", "Eviction is broken: seat . was timely"),
    ("blocked", "a_saved_up_accusation_cannot", "Drop"),
    ("people+could-hear+unheard", EVENINGS, "PresentStaysIn|OneWinner"),
    ("unheard", EVENINGS, "ExcusedStaysIn"),
    ("unattended", EVENINGS, "SomeoneDecides"),
    ("pause", EVENINGS, "ExcusedStaysIn"),
    ("succession", EVENINGS, "GameEnds"),
    ("accepted", EVENINGS, "WitnessAccepted"),
    ("added-to", EVENINGS, " ResultStays"),
    ("receipts", EVENINGS, "ClubResultStays"),
    ("score", EVENINGS, "ScoreIsTrue"),
]
# fmt: on


def build() -> list[str]:
    """Copies the tree, compiles the mutations in, and returns the test binaries."""
    tree = WORK / "tree"
    shutil.rmtree(tree, ignore_errors=True)
    shutil.copytree(ROOT, tree, ignore=shutil.ignore_patterns("target", ".git"))
    libraries = set()
    for mutant in MUTANTS:
        crate, _, file = mutant.file.rpartition(":")
        source = tree / "crates" / (crate or "protocol") / "src"
        libraries.add(source / "lib.rs")
        path = source / file
        text = path.read_text()
        if text.count(mutant.guard) != 1:
            sys.exit(f"{mutant.name}: its guard is not in {mutant.file} exactly once")
        # A guard may end in a bracket that is not its own, so as to be unique.
        extra = ")" * (mutant.guard.count(")") - mutant.guard.count("("))
        guard, without = (part.removesuffix(extra) for part in (mutant.guard, mutant.without))
        switch = f'(if crate::mutant("{mutant.name}") {{ {without} }} else {{ {guard} }}){extra}'
        path.write_text(text.replace(mutant.guard, switch))
    for library in libraries:
        library.write_text("#![allow(unused_parens)]\n" + library.read_text() + SWITCH)

    cargo = ["cargo", "test", "--test", "protocol", "--test", "table", "--no-run"]
    cargo += ["--target-dir", str(WORK / "target"), "--message-format", "json-render-diagnostics"]
    built = subprocess.run(cargo, cwd=tree, check=True, stdout=subprocess.PIPE, text=True)
    artifacts = map(json.loads, built.stdout.splitlines())
    return [it["executable"] for it in artifacts if it.get("executable") and it["profile"]["test"]]


def failure(binaries: list[str], mutant: str, *tests: str) -> str:
    """What these tests print if they fail with these mutations, joined by +; else nothing."""
    environment = os.environ | {"MUTANT": mutant, "RUST_BACKTRACE": "0"}
    runs = (
        subprocess.run([it, *tests], env=environment, capture_output=True, text=True, check=False)
        for it in binaries
    )
    return "".join(run.stdout + run.stderr for run in runs if run.returncode)


def main() -> int:
    known = {mutant.name for mutant in MUTANTS}
    names = set(sys.argv[1:]) or known
    if names - known:
        sys.exit(f"no such guard: {', '.join(sorted(names - known))}")
    trials = [(it.name, it.test, "") for it in MUTANTS if it.test != EVENINGS] + ALARMS
    trials = [trial for trial in trials if names.intersection(trial[0].split("+"))]
    binaries = build()
    if printed := failure(binaries, "", *(test for _, test, _ in trials)):
        sys.exit(f"{printed}\nthe tests fail with every guard in place")
    survivors = 0
    for name, test, words in trials:
        printed = failure(binaries, name, test)
        caught = bool(printed and re.search(words, printed))
        survivors += not caught
        print(f"{name:15} {'fails' if caught else 'SURVIVES'} {test} {words}".rstrip(), flush=True)
    return 1 if survivors else 0


if __name__ == "__main__":
    sys.exit(main())
