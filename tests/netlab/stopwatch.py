"""Processes that speak JSON lines, read on one thread so that their events can be timed."""

import json
import os
import selectors
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from lab import Host

Event = dict[str, Any]

PATIENCE = 120.0


@dataclass
class Peer:
    """One process, and what it has said. Each event is stamped with `at`."""

    process: subprocess.Popen[bytes]
    events: dict[str, list[Event]] = field(default_factory=dict)
    turn: Event | None = None
    unread: bytes = b""

    def all(self, kind: str) -> list[Event]:
        return self.events.setdefault(kind, [])

    def type(self, line: str) -> float:
        """Types a line, and returns when."""
        assert self.process.stdin
        self.turn, now = None, time.perf_counter()
        os.write(self.process.stdin.fileno(), f"{line}\n".encode())
        return now

    def hear(self, chunk: bytes, now: float) -> None:
        *lines, self.unread = (self.unread + chunk).split(b"\n")
        for line in lines:
            event = json.loads(line) | {"at": now}
            self.all(event["event"]).append(event)
            if "legal" in event:
                self.turn = event


class Stopwatch:
    """Owns peers, and kills them on leaving a `with`."""

    def __init__(self, binary: Path, bare: Path, folder: Path) -> None:
        self.binary, self.bare, self.folder = binary, bare, folder
        self._peers: list[Peer] = []
        self._selector = selectors.DefaultSelector()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for peer in self._peers:
            peer.process.kill()
            peer.process.communicate()
        self._selector.close()

    def spawn(self, host: Host | None, words: Sequence[str]) -> Peer:
        command = host.command(*words) if host else words
        peer = Peer(subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE))
        assert peer.process.stdout
        self._selector.register(peer.process.stdout, selectors.EVENT_READ, peer)
        self._peers.append(peer)
        return peer

    def words(self, host: Host | None, *words: str) -> list[str]:
        """The game's command line, with a fresh home. Outside a namespace it stays on loopback."""
        home = self.folder / f"home-{time.monotonic_ns()}"
        network = "lan" if host else "loopback"
        return [str(self.binary), *words, "--home", str(home), "--network", network]

    def player(self, host: Host | None, *words: str) -> Peer:
        return self.spawn(host, self.words(host, *words, "--ui", "json"))

    def read(self, timeout: float) -> None:
        # Everything that is ready is stamped before any of it is parsed.
        ready = self._selector.select(timeout)
        chunks = [(key, os.read(key.fd, 1 << 16), time.perf_counter()) for key, _ in ready]
        for key, chunk, now in chunks:
            if chunk:
                key.data.hear(chunk, now)
            else:
                self._selector.unregister(key.fileobj)

    def until(self, condition: Callable[[], object]) -> None:
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, "the peers hang"
            self.read(1)

    def rest(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            self.read(left)

    def nth(self, peers: Sequence[Peer], kind: str, count: int) -> list[Event]:
        """Each peer's `count`th event of this kind."""
        self.until(lambda: all(len(peer.all(kind)) >= count for peer in peers))
        return [peer.all(kind)[count - 1] for peer in peers]

    def table(self, hosts: Sequence[Host | None], *flags: str) -> list[Peer]:
        """A table with a player on each host, once its first dice are dealt."""
        opener = self.player(hosts[0], "new", "--players", str(len(hosts)), *flags)
        invite = self.nth([opener], "invite", 1)[0]["invite"]
        players = [opener, *(self.player(host, "join", invite) for host in hosts[1:])]
        self.nth(players, "round", 1)
        return players

    def mesh(self, hosts: Sequence[Host | None]) -> list[Peer]:
        """A bare gossipsub peer on each host, each connected to all."""
        peers: list[Peer] = []
        for host in hosts:
            listen = host.ip if host else "127.0.0.1"
            known = [event["address"] for event in self.nth(peers, "listening", 1)]
            peers.append(self.spawn(host, [str(self.bare), listen, *known]))
        self.nth(peers, "subscribed", len(peers) - 1)
        return peers

    def mover(self, players: Sequence[Peer]) -> Peer:
        self.until(lambda: any(player.turn for player in players))
        return next(player for player in players if player.turn)


def choose(player: Peer, bids: int) -> str:
    """Raises by little until the round has had `bids` bids, and then challenges."""
    assert player.turn
    legal: list[str] = player.turn["legal"]
    began = player.all("round")[-1]["at"]
    made = sum(move["at"] >= began and move["move"] != "liar" for move in player.all("move"))
    raises = [move for move in legal if "x" in move and not move.endswith("x1")]
    return raises[0] if raises and made < bids else legal[-1]
