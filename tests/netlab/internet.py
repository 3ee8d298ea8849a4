"""`--network internet` against other people's programs, in a lab with no way out.

kubo is the DHT, the only relays and the AutoNAT servers; miniupnpd is a router's UPnP. Each is
found on the PATH, or named in KUBO or MINIUPNPD.
"""

import base64
import json
import os
import shutil
import socket
import time

from lab import TCP, WAN, Host, Lab
from scenarios import ONLY_TCP, Scenario, ms
from table import PATIENCE, Player, Relay, Table, game, repeated

KUBO = os.environ.get("KUBO") or shutil.which("ipfs")
MINIUPNPD = os.environ.get("MINIUPNPD") or shutil.which("miniupnpd")
# kubo's relays cut a circuit after two minutes.
LONGER_THAN_A_CIRCUIT = 150


def start_kubo(lab: Lab, host: Host, bootstrap: list[str]) -> list[str]:
    """Returns its addresses. Whatever would call home is off, and the lab has no way out."""
    assert KUBO, "put kubo's `ipfs` on the PATH, or name it in KUBO"
    folder = lab.folder / host.namespace
    ipfs = ["env", f"IPFS_PATH={folder}", "IPFS_TELEMETRY=off", KUBO]
    host.run(*ipfs, "init", "--empty-repo")
    listen = [f"/ip4/{host.ip}/tcp/4001", f"/ip4/{host.ip}/udp/4001/quic-v1"]
    config = json.loads((folder / "config").read_text())
    config |= {
        "Addresses": {"Swarm": listen, "API": [], "Gateway": []},
        "AutoConf": {"Enabled": False},
        "AutoTLS": {"Enabled": False},
        "Bootstrap": bootstrap,
        "Discovery": {"MDNS": {"Enabled": False}},
        "DNS": {"Resolvers": {}},
        "Internal": {"Libp2pForceReachability": "public"},
        "Ipns": {"DelegatedPublishers": []},
        "Routing": {"Type": "dhtserver", "DelegatedRouters": []},
        "Swarm": {"DisableNatPortMap": True},
    }
    (folder / "config").write_text(json.dumps(config))
    with (folder / "errors").open("w") as errors:
        daemon = lab.spawn(host, [*ipfs, "daemon"], errors)
    assert daemon.stdout
    assert any("Daemon is ready" in line for line in daemon.stdout), (folder / "errors").read_text()
    return [f"{address}/p2p/{config['Identity']['PeerID']}" for address in listen]


def dht(lab: Lab) -> tuple[Host, list[str]]:
    """Three kubo nodes, and the flags that name the first."""
    wan = lab.switch()
    first = start_kubo(lab, lab.server(wan, 1), [])
    for number in (2, 3):
        start_kubo(lab, lab.server(wan, number), first)
    return wan, repeated("--bootstrap", first)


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


SCENARIOS: list[Scenario] = [
    a_game_on_borrowed_relays_outlasts_their_circuits,
    cone_to_cone_meets_in_the_dht_and_punches_through,
    autonat_confirms_a_forwarded_port,
    upnp_opens_a_port,
]
