"""`--network internet` against other people's programs, in a lab with no way out.

kubo is the DHT, the only relays and the AutoNAT servers; miniupnpd is a router's UPnP. Each is
found on the PATH, or named in KUBO or MINIUPNPD.
"""

import base64
import contextlib
import os
import shutil
import socket
import statistics
import threading
import time

import kubo
from lab import TCP, WAN, Host, Lab
from scenarios import ONLY_TCP, Scenario, ms
from table import PATIENCE, Player, Relay, Table, game, repeated

MINIUPNPD = os.environ.get("MINIUPNPD") or shutil.which("miniupnpd")
# kubo's relays cut a circuit after two minutes.
LONGER_THAN_A_CIRCUIT = 150


def dht(lab: Lab) -> tuple[Host, list[str]]:
    """Three kubo nodes, and the flags that name the first."""
    wan = lab.switch()
    first = kubo.Node(lab, wan, 1)
    kubo.crowd(lab, wan, range(2, 4), [first])
    return wan, repeated("--bootstrap", first.addresses[:2])


def time_to_lobby(player: Player) -> float:
    return float(player.wait("lobby")["at"] - player.started)


def bootstrap_nodes_behind_two_levels_of_dnsaddr_are_the_only_relays(lab: Lab) -> str:
    wan = lab.switch()
    first = kubo.Node(lab, wan, 1, key="rsa")
    nodes = [first, kubo.Node(lab, wan, 2, [first], key="rsa")]
    kubo.Node(lab, wan, 3, nodes, relays=False)
    names, flags = kubo.publish(lab, wan, nodes)
    hosts = [lab.home(wan, number, "symmetric") for number in range(3)]
    for host in hosts:
        host.use_name_server(names)
    table = Table(lab, network="internet")
    opener = table.open(hosts[0], 4, *flags, dice=1)
    first_invite = table.invite
    by_code = time_to_lobby(table.seat(hosts[1], "join", table.code, *flags))
    opener.wait("reachability", state="by_code")

    # This invite names no relay yet, so it works only by bringing its reach with it.
    table.network = ""
    by_invite = time_to_lobby(table.seat(hosts[2], "join", first_invite, *flags))
    # This friend has no DNS, no IPv4 and no UDP, and the opener has no IPv6.
    table.network = "lan"
    narrow = lab.host(wan, f"{kubo.WAN6}::99")
    narrow.filter("output", "meta l4proto udp drop")
    table.seat(narrow, "join", opener.all("invite")[-1]["invite"])
    table.finish()

    report = hosts[0].run(*game(lab, "doctor", "doctor", *flags, network="internet"))
    assert "listed in the DHT, and reached through a public relay" in report, report
    return f"start to lobby {ms(by_code)} by code, {ms(by_invite)} by the first invite"


def a_dht_with_no_relay_is_entered_without_dns_and_promises_nothing(lab: Lab) -> None:
    wan = lab.switch()
    node = kubo.Node(lab, wan, 1, key="rsa", relays=False)
    host = lab.home(wan, 0, "symmetric")
    host.use_name_server(lab.name_server(wan, []))
    flags = repeated("--bootstrap", [f"/dnsaddr/{kubo.DOMAIN}/p2p/{node.id}", node.addresses[0]])
    opener = Table(lab, network="internet").open(host, 2, *flags)
    report = host.run(*game(lab, "doctor", "doctor", *flags, network="internet"))
    assert "1 of 2 bootstrap nodes answered" in report and "no public relay" in report, report
    opener.wait("reachability", state="no_public_relay")


def most_open_files(players: list[Player], done: threading.Event, peaks: list[int]) -> None:
    while not done.wait(0.05):
        for player in list(players):
            with contextlib.suppress(OSError):  # the process has ended
                peaks.append(len(os.listdir(f"/proc/{player.process.pid}/fd")))


def half_dead_dht(lab: Lab, tries: int) -> str:
    """Each friend starts the moment that the opener shows the code."""
    wan = lab.switch()
    first = kubo.Node(lab, wan, 1, key="rsa", relays=False)
    entries = [first, kubo.Node(lab, wan, 2, [first], key="rsa", relays=False)]
    others = kubo.crowd(lab, wan, range(3, 21), entries)
    names, flags = kubo.publish(lab, wan, entries)
    hosts = [lab.home(wan, number, "symmetric", delay_ms=50) for number in range(2)]
    for host in hosts:
        host.use_name_server(names)
    time.sleep(5)  # kubo does not say when its routing table is full
    dead = others[:7]
    for node in dead:
        node.vanish()

    times: list[float] = []
    files: list[int] = []
    for attempt in range(tries):
        table, done = Table(lab, "internet", f"try{attempt}-"), threading.Event()
        threading.Thread(
            target=most_open_files, args=(table.players, done, files), daemon=True
        ).start()
        table.open(hosts[0], 2, *flags, dice=1)
        times.append(time_to_lobby(table.seat(hosts[1], "join", table.code, *flags)))
        table.finish()
        done.set()
        for player in table.players:
            player.process.kill()
    median = statistics.median(times)
    figures = f"code to lobby: median {ms(median)}, worst {ms(max(times))}; {max(files)} open files"
    assert max(files) <= 200, figures
    assert all(node.was_dialled_by_a_home() for node in dead), f"some dead were not met; {figures}"
    return figures


def twenty_nodes_with_a_third_dead_ten_times(lab: Lab) -> str:
    return half_dead_dht(lab, 10)


def twenty_nodes_with_a_third_dead_three_times(lab: Lab) -> str:
    return half_dead_dht(lab, 3)


def a_game_on_borrowed_relays_outlasts_their_circuits(lab: Lab) -> str:
    wan, flags = dht(lab)
    hosts = [lab.home(wan, number, "symmetric") for number in range(3)]
    table = Table(lab, network="internet")
    table.gather(hosts, *flags, by_code=True, dice=5)
    joiner = table.players[1]
    found = joiner.wait("lobby")["at"] - joiner.started
    moves = []
    for _ in range(18):
        time.sleep(LONGER_THAN_A_CIRCUIT / 18)
        moves.append(table.timed_move())
    for player in table.players:
        assert player.all("link") == player.all("link", route="relayed"), table.story()
        assert player.errors.read_text().count("a circuit was cut") >= 2, table.story()
    table.finish()
    return f"start to lobby by code {ms(found)}, slowest move {ms(max(moves))}"


def cone_to_cone_meets_in_the_dht_and_punches_through(lab: Lab) -> None:
    wan, flags = dht(lab)
    hosts = [lab.home(wan, number, "cone") for number in range(2)]
    report = hosts[0].run(*game(lab, "doctor", "doctor", *flags, network="internet"))
    assert "2 of 2 bootstrap nodes answered" in report and "cone" in report, report
    table = Table(lab, network="internet")
    table.gather(hosts, *flags, by_code=True)
    for player in table.players:
        player.wait("link", route="direct")
    table.finish()


def players_who_entered_the_dht_by_different_transports_punch_through(lab: Lab) -> None:
    wan = lab.switch()
    by_tcp, by_quic, *_ = kubo.Node(lab, wan, 1).addresses
    table = Table(lab, network="internet")
    table.open(lab.home(wan, 0, "cone"), 2, "--bootstrap", by_tcp)
    table.seat(lab.home(wan, 1, "cone"), "join", table.code, "--bootstrap", by_quic)
    for player in table.players:
        player.wait("link", route="direct")
    table.finish()


def reached_directly(lab: Lab, wan: Host, host: Host, flags: list[str]) -> None:
    """A friend who cannot punch holes gets in by an invite that names the router's address."""
    table = Table(lab, network="internet")
    opener = table.open(host, 2, *flags)
    with table.change:
        opened = table.change.wait_for(lambda: has_public_address(opener), PATIENCE)
    assert opened, table.story()
    table.network = "lan"
    friend = table.seat(lab.home(wan, 9, "symmetric"), "join", opener.all("invite")[-1]["invite"])
    friend.wait("link", route="direct")
    table.finish()


def has_public_address(opener: Player) -> bool:
    """Whether the latest invite holds the IP address of the first home's router."""
    packed = opener.all("invite")[-1]["invite"].split("-")[-1].upper()
    return socket.inet_aton(f"{WAN}.100.1") in base64.b32decode(packed + "=" * (-len(packed) % 8))


def autonat_confirms_a_forwarded_port(lab: Lab) -> None:
    wan, flags = dht(lab)
    host = lab.home(wan, 0, "cone")
    assert host.router
    forward = f'iifname "eth0" tcp dport 4747 dnat to {host.ip}'
    chain = f"chain forwarded {{ type nat hook prerouting priority dstnat; {forward}; }}"
    host.router.run("nft", "-f", "-", stdin=f"table ip router {{ {chain}\n}}\n")
    reached_directly(lab, wan, host, [*flags, "--listen", f"/ip4/0.0.0.0/{TCP}"])


def upnp_opens_a_port(lab: Lab) -> None:
    assert MINIUPNPD, "put miniupnpd (for nftables) on the PATH, or name it in MINIUPNPD"
    wan = lab.switch()
    host = lab.home(wan, 0, "symmetric")
    assert host.router
    chains = """table inet filter {
      chain miniupnpd { }
      chain prerouting_miniupnpd { }
      chain postrouting_miniupnpd { }
      chain prerouting { type nat hook prerouting priority dstnat; jump prerouting_miniupnpd; }
    }
    """
    host.router.run("nft", "-f", "-", stdin=chains)
    settings = lab.folder / "miniupnpd.conf"
    settings.write_text(
        "ext_ifname=eth0\nlistening_ip=lan\nuuid=00000000-0000-0000-0000-000000000001\n"
    )
    words = [MINIUPNPD, "-d", "-f", str(settings), "-P", str(lab.folder / "miniupnpd.pid")]
    with (lab.folder / "miniupnpd.err").open("w") as errors:
        lab.spawn(host.router, words, errors)
    # A bootstrap address that leads nowhere, so that UPnP is the only way in.
    relay = Relay(lab, lab.server(wan, 1), TCP)
    relay.process.kill()
    flags = ["--bootstrap", relay.flags[1], *ONLY_TCP]
    report = host.run(*game(lab, "doctor", "doctor", *flags, network="internet"))
    assert "the router opened a port" in report, report
    reached_directly(lab, wan, host, flags)


QUICK: list[Scenario] = [
    bootstrap_nodes_behind_two_levels_of_dnsaddr_are_the_only_relays,
    a_dht_with_no_relay_is_entered_without_dns_and_promises_nothing,
    cone_to_cone_meets_in_the_dht_and_punches_through,
    players_who_entered_the_dht_by_different_transports_punch_through,
    autonat_confirms_a_forwarded_port,
]
SHORT: list[Scenario] = [*QUICK, twenty_nodes_with_a_third_dead_three_times]
SCENARIOS: list[Scenario] = [
    *QUICK,
    twenty_nodes_with_a_third_dead_ten_times,
    a_game_on_borrowed_relays_outlasts_their_circuits,
    upnp_opens_a_port,
]
