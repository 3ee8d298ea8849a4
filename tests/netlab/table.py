"""Real processes of the game in a lab, played through `--ui json`."""

import json
import os
import subprocess
import threading
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from lab import Host, Lab

BINARY = os.environ.get("LIARS_DICE", str(Path(__file__).parents[2] / "target/debug/liars-dice"))
os.environ.setdefault("LIARS_DICE_LOG", "info")
os.environ["LIARS_DICE_LANG"] = "en"
# Only a failing scenario waits this long.
PATIENCE = 90.0

Event = dict[str, Any]


def game(lab: Lab, home: str, *words: str, network: str = "lan") -> list[str]:
    """A command line. With an empty `network`, the game is left to choose its reach."""
    words = (BINARY, *words, "--home", str(lab.folder / home))
    return (
        [*words, "--network", network] if network else ["env", "-u", "LIARS_DICE_NETWORK", *words]
    )


def repeated(flag: str, values: Sequence[str]) -> list[str]:
    return [word for value in values for word in (flag, value)]


class Relay:
    """`liars-dice relay`, on the given transports."""

    def __init__(self, lab: Lab, host: Host, *transports: str, flags: Sequence[str] = ()) -> None:
        listen = [f"/ip4/{host.ip}/{transport}" for transport in transports]
        words = game(lab, host.namespace, "relay", *repeated("--listen", listen), *flags)
        self.errors = lab.folder / f"{host.namespace}.err"
        with self.errors.open("w") as errors:
            self.process = lab.spawn(host, words, errors)
        output = self.process.stdout
        assert output
        self.flags = repeated("--relay", [output.readline().strip() for _ in listen])


class Player:
    """One process. Every event is stamped with `at`, the time at which it was read."""

    def __init__(self, table: "Table", host: Host, words: Sequence[str], name: str = "") -> None:
        self.table = table
        self.name = name or f"{table.prefix}{len(table.everyone)}"
        self.events: list[Event] = []
        self.turn: Event | None = None
        self.has_ended = False
        self.errors = table.lab.folder / f"{self.name}.err"
        words = game(table.lab, self.name, *words, "--ui", "json", network=table.network)
        words = ["env", *table.environment, *words]
        self.started = time.monotonic()
        with self.errors.open("w") as errors:
            self.process = table.lab.spawn(host, [*words, "--name", self.name], errors)
        table.everyone.append(self)
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self) -> None:
        assert self.process.stdout
        for line in self.process.stdout:
            event = json.loads(line) | {"at": time.monotonic()}
            with self.table.change:
                self.events.append(event)
                if "legal" in event:
                    self.turn = event
                self.table.play_on()
        with self.table.change:
            self.has_ended = True
            self.table.change.notify_all()

    def move(self) -> None:
        """Raises once, by the least, and otherwise challenges."""
        assert self.turn and self.process.stdin
        legal, self.turn = self.turn["legal"], None
        self.process.stdin.write(f"{'liar' if 'liar' in legal else legal[0]}\n")

    def all(self, kind: str, **fields: object) -> list[Event]:
        wanted = {"event": kind, **fields}.items()
        return [e for e in self.events if all(e.get(key) == value for key, value in wanted)]

    def wait(self, kind: str, count: int = 1, **fields: object) -> Event:
        """The `count`th event of this kind."""
        with self.table.change:
            self.table.change.wait_for(
                lambda: self.has_ended or len(self.all(kind, **fields)) >= count, PATIENCE
            )
            found = self.all(kind, **fields)
        assert len(found) >= count, f"{self.name} never saw {kind} {fields}\n{self.table.story()}"
        return found[count - 1]

    def last_words(self) -> str:
        """What it said on standard error, once it has given up."""
        assert self.process.wait(PATIENCE) == 1, self.table.story()
        return self.errors.read_text()

    def wait_for_links(self, peers: int) -> list[Event]:
        """The latest measured link to each peer, once there are that many."""

        def links() -> list[Event]:
            return list({e["key"]: e for e in self.all("link") if e["rtt_ms"]}.values())

        with self.table.change:
            found = self.table.change.wait_for(lambda: len(links()) >= peers, PATIENCE)
            assert found, self.table.story()
            return links()


class Table:
    """Players who move only as far as `allow` lets them, so that a scenario can act mid-game."""

    def __init__(self, lab: Lab, network: str = "lan", prefix: str = "p") -> None:
        self.lab, self.network, self.prefix = lab, network, prefix
        self.change = threading.Condition()
        self.everyone: list[Player] = []
        self.players: list[Player] = []
        self.moves_left = 0.0
        self.moves_made = 0
        self.invite = self.code = ""
        # Each NAME=VALUE that its processes are given.
        self.environment: list[str] = []

    def open(self, host: Host, seats: int, *flags: str, dice: int = 2) -> Player:
        terms = ["--players", str(seats), "--dice", str(dice), "--rules", "classic"]
        opener = self.seat(host, "new", *terms, *flags)
        invite = opener.wait("invite")
        self.invite, self.code = invite["invite"], invite["code"]
        return opener

    def seat(self, host: Host, *words: str) -> Player:
        self.players.append(Player(self, host, words))
        return self.players[-1]

    def watch(self, host: Host, *words: str) -> Player:
        return Player(self, host, ["watch", *words])

    def resume(self, hosts: Sequence[Host]) -> None:
        """Starts every seat again, after its process was killed."""
        names = [player.name for player in self.players]
        self.everyone, self.players = [], []
        for name, host in zip(names, hosts, strict=True):
            self.players.append(Player(self, host, ["resume"], name))

    def gather(self, hosts: Sequence[Host], *flags: str, by_code: bool, dice: int = 2) -> None:
        """Opens a table and fills it. A full invite has to do without the flags."""
        self.open(hosts[0], len(hosts), *flags, dice=dice)
        for host in hosts[1:]:
            self.seat(host, "join", *([self.code, *flags] if by_code else [self.invite]))
        for player in self.players:
            player.wait("round")

    def play_on(self) -> None:
        for player in self.players:
            if player.turn and self.moves_left > 0:
                self.moves_left -= 1
                self.moves_made += 1
                player.move()
        self.change.notify_all()

    def allow(self, moves: float) -> None:
        with self.change:
            self.moves_left += moves
            self.play_on()

    def play(self, moves: int) -> None:
        """Returns once everyone has seen that many more moves."""
        total = self.moves_made + moves
        self.allow(moves)
        for player in self.players:
            player.wait("move", total)

    def timed_move(self) -> float:
        """Seconds from typing one move until everyone has seen it."""
        self.whose_turn()
        start = time.monotonic()
        self.play(1)
        return time.monotonic() - start

    def whose_turn(self) -> Player:
        with self.change:
            found = self.change.wait_for(lambda: any(p.turn for p in self.players), PATIENCE)
            assert found, self.story()
            return next(player for player in self.players if player.turn)

    def finish(self) -> None:
        """All name one winner, nobody was dropped, and every log verifies."""
        self.allow(float("inf"))
        ends = [player.wait("end") for player in self.everyone]
        winners = {end["winner"] for end in ends}
        assert len(winners) == 1 and None not in winners, ends
        for player in self.everyone:
            assert player.all("out") == player.all("out", reason="dice"), self.story()
        logs = [end["log"] for end in ends]
        subprocess.run([BINARY, "verify", *logs], check=True, stdout=subprocess.DEVNULL)

    def story(self) -> str:
        """The last of what each process said, for a failure's report."""
        lines = []
        for player in self.everyone:
            lines += [f"{player.name}: {str(event)[:200]}" for event in player.events[-6:]]
            lines += [
                f"{player.name}! {line}" for line in player.errors.read_text().splitlines()[-6:]
            ]
        return "\n".join(lines)
