"""Builds the release binary and measures it, each figure beside its floor from the same run.

Linux only. Without root it leaves out the figures that need network namespaces.
"""

import argparse
import json
import os
import signal
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import mean, median

import large_club
from lab import QUIC, TCP, Host, Lab, Nat
from screen import Screen
from stopwatch import Peer, Stopwatch, choose

ROOT = Path(__file__).parents[2]
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target"))
BUILD = (
    "cargo build --locked --release -p liars-dice -p liars-dice-net -p liars-dice-club"
    " --bins --example bare_peer --example season"
)

# Bots of middling strength make about this many bids a round.
BIDS = 5
DELAY = 0.050
# Between timed moves, so that none overlaps the one before.
PAUSE = 0.01


def report(figure: str, ours: str, floor: str = "", ratio: str = "", target: str = "") -> None:
    print(f"{figure:<44} {ours:>12} {floor:>22} {ratio:>7}  {target}", flush=True)


def ms(seconds: float) -> str:
    return f"{seconds * 1000:.2f} ms"


def fsync(folder: Path) -> float:
    """One append of 200 bytes, flushed, after the same pause as a move."""
    times = []
    with (folder / "floor").open("ab", buffering=0) as file:
        for _ in range(100):
            time.sleep(PAUSE)
            start = time.perf_counter()
            file.write(bytes(200))
            os.fdatasync(file.fileno())
            times.append(time.perf_counter() - start)
    return median(times)


def timed(watch: Stopwatch, peers: Sequence[Peer], sender: Peer, line: str) -> list[float]:
    """From typing a line to each other peer's `move` event."""
    others = [(peer, len(peer.all("move"))) for peer in peers if peer is not sender]
    start = sender.type(line)
    watch.until(lambda: all(len(peer.all("move")) > seen for peer, seen in others))
    return [peer.all("move")[seen]["at"] - start for peer, seen in others]


def moves(lab: Lab, watch: Stopwatch, seats: int) -> None:
    mesh = watch.mesh([None] * seats)
    ours: list[float] = []
    floor: list[float] = []
    while len(ours) < 400 * (seats - 1):
        players = watch.table([None] * seats, "--rules", "classic", "--turn-time", "0")
        watch.rest(1)
        for _ in range(100):
            mover = watch.mover(players)
            watch.rest(PAUSE)
            move = choose(mover, 25)
            times = timed(watch, players, mover, move)
            ours += times if move != "liar" else []
            watch.rest(PAUSE)
            floor += timed(watch, mesh, mesh[players.index(mover)], "")
        for player in players:
            player.process.kill()
    hop, flush = median(floor), fsync(lab.folder)
    ratio = f"{median(ours) / (hop + flush):.2f}"
    floors = f"{hop * 1000:.2f} + {ms(flush)}"
    report(f"a move, {seats} peers", ms(median(ours)), floors, ratio, "at most 1.5")


def loopback(lab: Lab, watch: Stopwatch) -> None:
    for seats in (3, 8):
        moves(lab, watch, seats)


def start(_: Lab, watch: Stopwatch) -> None:
    def first_line(words: Sequence[str]) -> float:
        began = time.perf_counter()
        with subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
            assert process.stdout and process.stdout.readline()
            took = time.perf_counter() - began
            process.kill()
        return took

    ours = median(first_line(watch.words(None, "new")) for _ in range(30))
    floor = median(first_line([str(watch.bare), "127.0.0.1"]) for _ in range(30))
    report("start to invite", ms(ours), ms(floor), f"{ours / floor:.2f}", "under 100 ms")


def cpu(pid: int) -> float:
    """In seconds, by Linux's clock for that process, which counts threads that have ended too."""
    return time.clock_gettime(~pid << 3 | 2)


def memory(pid: int, which: str = "VmRSS") -> float:
    """In MB."""
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(which)) / 1024


def idling(watch: Stopwatch, where: str, hosts: Sequence[Host | None]) -> None:
    # How much of a program is mapped depends on how it came into the page cache, so both are read
    # afresh from the disk, as after a restart.
    for program in (watch.binary, watch.bare):
        with program.open("rb") as file:
            os.fsync(file.fileno())
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
    with Screen(watch, hosts) as screen:
        player, bare = screen.process, watch.mesh(hosts)[0].process
        screen.wait(2)
        before, seconds = [cpu(player.pid), cpu(bare.pid)], 30
        screen.wait(seconds)
        figure = f"idle at a table of 8, {where}"
        ours, floor = (100 * (cpu(p.pid) - b) / seconds for p, b in zip((player, bare), before))
        report(f"{figure}: processor", f"{ours:.2f}%", f"{floor:.2f}%", "", "under 0.5%")
        ours, floor = memory(player.pid), memory(bare.pid)
        ratio = f"{ours / floor:.2f}"
        report(f"{figure}: memory", f"{ours:.1f} MB", f"{floor:.1f} MB", ratio, "under 20 MB")


def idle(_: Lab, watch: Stopwatch) -> None:
    idling(watch, "loopback", [None] * 8)


def idle_lan(lab: Lab, watch: Stopwatch) -> None:
    idling(watch, "LAN", lab.lan(8))


def delay(lab: Lab, watch: Stopwatch) -> None:
    hosts = lab.lan(3, delay_ms=round(DELAY * 500))
    mesh, players = watch.mesh(hosts), watch.table(hosts, "--turn-time", "0")
    watch.rest(2)
    bids, hops, results, dice = [], [], [], []
    for number in range(1, 9):
        while (move := choose(mover := watch.mover(players), 3)) != "liar":
            bids += timed(watch, players, mover, move)
            hops += timed(watch, mesh, mesh[0], "")
        began = mover.type(move)
        results.append(max(e["at"] for e in watch.nth(players, "reveal", number)) - began)
        dice.append(max(e["at"] for e in watch.nth(players, "round", number + 1)) - began)
        watch.rest(4 * DELAY)
    report("50 ms each way: a bare hop", ms(median(hops)), ms(DELAY), f"{median(hops) / DELAY:.2f}")
    for figure, times, target in [
        ("a move", bids, 1.1),
        ("challenge to final result", results, 3.3),
        ("challenge to next dice", dice, 4.4),
    ]:
        ours, ratio = ms(median(times)), f"{median(times) / DELAY:.2f}"
        report(f"50 ms each way: {figure}", ours, ms(DELAY), ratio, f"at most {target}")


def start_relay(lab: Lab, watch: Stopwatch, server: Host, *ports: str) -> tuple[int, list[str]]:
    """Returns its process id, and the flags that name it."""
    flags = [word for port in ports for word in ("--listen", f"/ip4/{server.ip}/{port}")]
    process = lab.spawn(server, watch.words(server, "relay", *flags))
    assert process.stdout
    return process.pid, [w for _ in ports for w in ("--relay", process.stdout.readline().strip())]


def outages(watch: Stopwatch, way: str, hosts: Sequence[Host], *flags: str) -> None:
    players, times = watch.table(hosts, "--turn-time", "0", *flags), []
    for made in range(1, 7):
        mover = watch.mover(players)
        # In turn the mover is cut off, and a listener, each at another moment of the heartbeat.
        cut_off = hosts[(players.index(mover) + made % 2) % 3]
        watch.rest(2 + made / 6)
        cut_off.cut_off()
        mover.type(choose(mover, 6))
        watch.rest(5)
        mended = time.perf_counter()
        cut_off.unfilter()
        times.append(max(event["at"] for event in watch.nth(players, "move", made)) - mended)
    for player in players:
        player.process.kill()
    report(f"back after 5 s, {way}: median", ms(median(times)))
    report(f"back after 5 s, {way}: worst of 6", ms(max(times)), "", "", "under 1 s, if no delay")


def outage(lab: Lab, watch: Stopwatch) -> None:
    outages(watch, "LAN", lab.lan(3))
    ways: list[tuple[str, Nat, list[str], int]] = [
        ("punched", "cone", [QUIC, TCP], 0),
        ("relayed", "symmetric", [QUIC, TCP], 0),
        ("TCP relay", "symmetric", [TCP], 0),
        ("relay 25 ms away", "symmetric", [QUIC, TCP], 25),
    ]
    for way, nat, ports, delay_ms in ways:
        wan = lab.switch()
        _, flags = start_relay(lab, watch, lab.server(wan, 0, delay_ms), *ports)
        outages(watch, way, [lab.home(wan, number, nat) for number in range(3)], *flags)


def sent(host: Host) -> int:
    """Every byte that has left the host, Ethernet headers included."""
    link = json.loads(host.run("ip", "-json", "-stats", "link", "show", "eth0"))[0]
    return int(link["stats64"]["tx"]["bytes"])


def play_out(watch: Stopwatch, players: Sequence[Peer]) -> None:
    """Plays every table to its end, with no time for thought."""

    def ended() -> bool:
        for player in players:
            if player.turn:
                player.type(choose(player, BIDS))
        return all(player.all("end") for player in players)

    while not ended():
        assert not any(player.all("suspended") for player in players)
        watch.read(1)
    assert all(player.all("end")[0]["winner"] is not None for player in players)
    assert all(out["reason"] == "dice" for player in players for out in player.all("out"))


def traffic(lab: Lab, watch: Stopwatch) -> None:
    for seats in (3, 8):
        hosts = lab.lan(seats)
        players = watch.table(hosts, "--turn-time", "0")
        watch.rest(5)
        setup = mean(map(sent, hosts))
        watch.rest(10)
        rested = mean(map(sent, hosts))
        play_out(watch, players)
        game = mean(map(sent, hosts)) - rested
        rounds = len(players[0].all("round"))
        lines = len(Path(players[0].all("end")[0]["log"]).read_text().splitlines()) - 1
        # A signed message averages 125 bytes, and each must reach every other seat once.
        floor = 125 * lines / seats * (seats - 1)
        figure = f"sent by a player of {seats}"
        ours, ratio = f"{game / 1000:.0f} kB", f"{game / floor:.2f}"
        report(f"{figure}: play ({rounds} rounds)", ours, f"{floor / 1000:.0f} kB", ratio)
        report(f"{figure}: joining", f"{setup / 1000:.0f} kB")
        report(f"{figure}: waiting", f"{(rested - setup) / 10_000:.2f} kB/s")


def relay(lab: Lab, watch: Stopwatch, tables: int = 50) -> None:
    wan = lab.switch()
    server = lab.server(wan, 1)
    pid, relays = start_relay(lab, watch, server, QUIC, TCP)
    hosts = [lab.server(wan, 2 + number) for number in range(4 * tables)]
    # Isolated ports reach the relay's port alone, so every message has to pass through it.
    ports = [link["ifname"] for link in json.loads(wan.run("bridge", "-json", "link"))][1:]
    wan.configure(*(f"link set {port} type bridge_slave isolated on" for port in ports))

    empty = memory(pid)
    seated = [watch.table(hosts[at::tables], "--turn-time", "0", *relays) for at in range(tables)]
    players = [player for table in seated for player in table]
    watch.rest(20)
    before, spent = sent(server), cpu(pid)
    watch.rest(20)
    rested, waited = sent(server), cpu(pid)
    play_out(watch, players)
    assert all(link["route"] != "direct" for player in players for link in player.all("link"))

    grown = memory(pid, "VmHWM") - empty
    report(f"relay, {tables} tables of 4 at once", "all finish", "", "", "every game finishes")
    report("relay: memory for each table", f"{grown / tables:.2f} MB", f"empty: {empty:.0f} MB")
    report("relay: sent for each game", f"{(sent(server) - rested) / tables / 1000:.0f} kB")
    report("relay: processor for each game", ms((cpu(pid) - waited) / tables))
    report("relay: sent for each waiting table", f"{(rested - before) / tables / 20_000:.2f} kB/s")
    report("relay: processor for each waiting table", f"{(waited - spent) / tables * 5:.3f}%")


def verify(_: Lab, __: Stopwatch) -> None:
    subprocess.run(["cargo", "bench", "-q", "-p", "liars-dice-verify"], cwd=ROOT, check=True)


def club(lab: Lab, watch: Stopwatch) -> None:
    sizes = (10,) if watch.binary.parent.name == "debug" else (200, 2000)
    for row in large_club.figures(watch.binary, lab.folder, sizes):
        report(*row)


Figure = Callable[[Lab, Stopwatch], None]
ANYONE: list[Figure] = [loopback, start, idle, verify, club]
ROOT_ONLY: list[Figure] = [idle_lan, delay, outage, traffic, relay]


def main() -> None:
    figures = ANYONE + (ROOT_ONLY if os.geteuid() == 0 else [])
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"of: {' '.join(f.__name__ for f in figures)}")
    parser.add_argument(
        "--debug", action="store_true", help="try this script on cargo test's build"
    )
    options = parser.parse_args()
    if unknown := set(options.names) - {figure.__name__ for figure in figures}:
        parser.error(f"no such figure, or it needs root: {' '.join(sorted(unknown))}")
    # So that being told to stop still removes the namespaces.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    built = TARGET / ("debug" if options.debug else "release")
    if not options.debug:
        subprocess.run(BUILD.split(), cwd=ROOT, check=True)
    report("figure", "measured", "floor", "ratio", "target")
    for figure in figures:
        if not options.names or figure.__name__ in options.names:
            binary, bare = built / "liars-dice", built / "examples/bare_peer"
            with Lab() as lab, Stopwatch(binary, bare, lab.folder) as watch:
                figure(lab, watch)


if __name__ == "__main__":
    main()
