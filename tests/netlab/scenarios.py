"""What must hold on each kind of network. A scenario returns the figures that it measured."""

import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

from lab import INNER_PORT, QUIC, TCP, WAN, Host, Lab, Nat
from table import PATIENCE, Relay, Table, game, repeated

Scenario = Callable[[Lab], str | None]
SCENARIOS: list[Scenario] = []

ONLY_TCP = ["--listen", "/ip4/0.0.0.0/tcp/0"]
ONLY_QUIC = ["--listen", "/ip4/0.0.0.0/udp/0/quic-v1"]
INNER_TCP = ["--listen", f"/ip4/0.0.0.0/tcp/{INNER_PORT}"]
INNER_QUIC = ["--listen", f"/ip4/0.0.0.0/udp/{INNER_PORT}/quic-v1"]


def scenario(function: Scenario) -> Scenario:
    SCENARIOS.append(function)
    return function


def ms(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms"


def homes(lab: Lab, nats: list[Nat], *transports: str) -> tuple[list[Host], Relay]:
    wan = lab.switch()
    relay = Relay(lab, lab.server(wan, 0), *transports)
    return [lab.home(wan, number, nat) for number, nat in enumerate(nats)], relay


def by_code(lab: Lab, hosts: list[Host], *flags: str) -> str:
    table = Table(lab)
    table.gather(hosts, *flags, by_code=True)
    opener, *joiners = table.players
    table.finish()
    invite = opener.wait("invite")["at"] - opener.started
    lobby = max(joiner.wait("lobby")["at"] - joiner.started for joiner in joiners)
    return f"start to invite {ms(invite)}, start to lobby by code {ms(lobby)}"


@scenario
def lan_by_code(lab: Lab) -> str:
    return by_code(lab, lab.lan(3))


@scenario
def lan_by_code_over_ipv6_alone(lab: Lab) -> str:
    switch = lab.switch()
    return by_code(lab, [lab.host(switch, f"fd00::{n}") for n in (1, 2)])


@scenario
def lan_by_code_with_five_dialling_at_once_over_tcp(lab: Lab) -> str:
    return by_code(lab, lab.lan(5), *ONLY_TCP)


@scenario
def lan_by_code_asks_again_when_only_another_table_has_answered(lab: Lab) -> None:
    first, second, third = lab.lan(3)
    table = Table(lab)
    Table(lab, prefix="other").open(second, 2)
    table.open(first, 2)
    first.filter("input", "udp dport 5353 drop")
    first.filter("output", "udp dport 5353 drop")
    table.seat(third, "join", table.code)
    time.sleep(2)
    first.unfilter()
    table.finish()


@scenario
def lan_sends_nothing_to_the_internet(lab: Lab) -> None:
    *hosts, gateway = lab.lan(3)
    for host in hosts:
        host.configure(f"route add default via {gateway.ip}")
        elsewhere = "ip daddr != { 127.0.0.0/8, 192.168.0.0/16, 224.0.0.251, 224.0.0.22 }"
        host.filter("output", f"{elsewhere} counter; udp dport {{ 53, 1900 }} counter")
    by_code(lab, hosts)
    for host in hosts:
        counters = host.run("nft", "list", "ruleset")
        assert counters.count("counter packets 0 ") == 2, counters


@scenario
def bare_join_lists_open_tables_and_no_others(lab: Lab) -> None:
    first, second, third = lab.lan(3)
    table, private = Table(lab), Table(lab, prefix="private")
    table.open(first, 2, "--open")
    private.open(second, 2)
    joiner = table.seat(third, "join")
    joiner.wait("start")
    listed = joiner.errors.read_text()
    assert "p0's table: classic, 1 of 2 seated (p0)" in listed, listed
    assert private.code not in listed, listed
    table.finish()


@scenario
def without_multicast_the_code_fails_and_the_full_invite_works(lab: Lab) -> None:
    hosts = lab.lan(2)
    hosts[1].filter("input", "udp dport 5353 drop")
    hosts[0].filter("input", "udp dport 5353 drop")
    assert "blocked" in hosts[1].run(*game(lab, "doctor", "doctor"))
    table = Table(lab)
    table.open(hosts[0], 2)
    try:
        hosts[1].run(*game(lab, "lost", "join", table.code, "--bot", "bosun"))
        raise AssertionError("the code alone found the table")
    except RuntimeError as error:
        assert "full invite" in str(error) and "--network internet" in str(error), error
    table.seat(hosts[1], "join", table.invite)
    table.finish()


def outlive_the_relay(lab: Lab, transport: str, listen: list[str], nat: Nat = "cone") -> str:
    hosts, relay = homes(lab, [nat, nat], transport)
    table = Table(lab)
    table.gather(hosts, *relay.flags, *listen, by_code=True, dice=3)
    direct = max(player.wait("link", route="direct")["at"] for player in table.players)
    table.play(2)
    relay.process.kill()
    table.finish()
    return f"start to direct {ms(direct - table.players[1].started)}"


@scenario
def cone_to_cone_over_quic_outlives_the_relay(lab: Lab) -> str:
    return outlive_the_relay(lab, QUIC, ONLY_QUIC)


@scenario
def cone_to_cone_over_tcp_outlives_the_relay(lab: Lab) -> str:
    return outlive_the_relay(lab, TCP, ONLY_TCP)


@scenario
def routers_that_change_the_port_are_punched_over_quic(lab: Lab) -> str:
    return outlive_the_relay(lab, QUIC, INNER_QUIC, "shifting")


@scenario
def routers_that_change_the_port_are_punched_over_tcp(lab: Lab) -> str:
    return outlive_the_relay(lab, TCP, INNER_TCP, "shifting")


@scenario
def double_nats_are_punched_over_quic(lab: Lab) -> str:
    return outlive_the_relay(lab, QUIC, INNER_QUIC, "double")


@scenario
def double_nats_are_punched_over_tcp(lab: Lab) -> str:
    return outlive_the_relay(lab, TCP, INNER_TCP, "double")


@scenario
def a_punched_link_carries_every_move_while_the_circuit_closes(lab: Lab) -> str:
    hosts, relay = homes(lab, ["cone", "cone"], TCP, QUIC)
    table = Table(lab)
    table.gather(hosts, *relay.flags, by_code=False, dice=5)
    for player in table.players:
        player.wait("link", route="direct")
    slowest = 0.0
    for _ in range(9):
        time.sleep(0.8)  # spreads the moves over the seconds in which the circuit is closed
        slowest = max(slowest, table.timed_move())
    assert not any(player.all("link", route=None) for player in table.players), table.story()
    table.finish()
    return f"slowest move {ms(slowest)}"


@scenario
def eight_behind_symmetric_nats_play_through_the_relay(lab: Lab) -> None:
    nats: list[Nat] = ["symmetric"] * 8
    hosts, relay = homes(lab, nats, TCP, QUIC)
    table = Table(lab)
    table.gather(hosts, *relay.flags, by_code=True, dice=1)
    for player in table.players:
        player.wait_for_links(7)
    table.finish()
    assert not any(player.all("link", route="direct") for player in table.players)


@scenario
def a_pair_that_cannot_connect_plays_through_the_third(lab: Lab) -> None:
    hosts = lab.lan(3)
    for host, other in [(hosts[1], hosts[2]), (hosts[2], hosts[1])]:
        host.filter("input", f"ip saddr {other.ip} drop")
    table = Table(lab)
    table.gather(hosts, by_code=False)
    table.finish()
    for player in table.players[1:]:
        assert len({link["key"] for link in player.all("link")}) == 1


@scenario
def bots_on_their_owners_loopback_play_with_the_lan(lab: Lab) -> None:
    owner, *others = lab.lan(3)
    table = Table(lab)
    table.open(owner, 5, "--bots", "2")
    for host in others:
        table.seat(host, "join", table.code)
    table.finish()


@scenario
def a_relay_with_no_flags_keeps_its_addresses(lab: Lab) -> None:
    (host,) = lab.lan(1)
    runs = []
    for _ in range(2):
        with (lab.folder / "relay.err").open("w") as errors:
            relay = lab.spawn(host, game(lab, "relay", "relay"), errors)
        assert relay.stdout
        runs.append([relay.stdout.readline() for _ in (TCP, QUIC)])
        relay.kill()
        relay.wait()
    assert runs[0] == runs[1], runs
    assert [line.split("/p2p/")[0] for line in runs[0]] == [
        f"/ip4/{host.ip}/{t}" for t in (TCP, QUIC)
    ]


@scenario
def a_player_changes_address_on_the_lan(lab: Lab) -> str:
    hosts = lab.lan(3)
    table = Table(lab)
    table.gather(hosts, by_code=False, dice=3)
    table.play(2)
    table.whose_turn()
    hosts[0].move("192.168.7.7")
    back = table.timed_move()
    table.finish()
    return f"next move seen by all after {ms(back)}"


@scenario
def a_player_behind_a_relay_changes_address(lab: Lab) -> str:
    hosts, relay = homes(lab, ["symmetric", "symmetric"], TCP, QUIC)
    table = Table(lab)
    table.gather(hosts, *relay.flags, by_code=False, dice=4)
    table.play(2)
    table.whose_turn()
    hosts[1].move("10.1.7.7", gateway="10.1.0.1")
    own = table.timed_move()
    # The player's machine is told nothing of this one.
    table.whose_turn()
    assert hosts[0].router
    hosts[0].router.move(f"{WAN}.200.1")
    routers = table.timed_move()
    table.finish()
    return f"next move after {ms(own)} (own address), {ms(routers)} (the router's)"


def come_back_elsewhere(lab: Lab, hosts: list[Host], flags: list[str], move: list[Host]) -> None:
    table = Table(lab)
    table.gather(hosts, *flags, by_code=False, dice=3)
    table.play(3)
    for player in table.players:
        player.process.kill()
        player.process.wait()
    for host in move:
        host.move(f"{host.ip}0")
    table.resume(hosts)
    table.finish()


@scenario
def everyone_resumes_at_a_new_address_on_the_lan(lab: Lab) -> None:
    hosts = lab.lan(3)
    come_back_elsewhere(lab, hosts, [], hosts)


@scenario
def everyone_resumes_at_a_new_address_behind_a_relay(lab: Lab) -> None:
    hosts, relay = homes(lab, ["cone"] * 2, TCP, QUIC)
    come_back_elsewhere(lab, hosts, relay.flags, [host.router for host in hosts if host.router])


@scenario
def a_relay_can_be_named_by_its_host_name(lab: Lab) -> None:
    (host,) = lab.lan(1)
    host.ip = "127.0.0.1"
    named = Relay(lab, host, TCP).flags[1].replace("/ip4/127.0.0.1", "/dns4/localhost")
    table = Table(lab)
    table.gather([host, host], "--listen", f"{named}/p2p-circuit", by_code=True)
    table.players[1].wait("link", route="relayed")
    table.finish()


@scenario
def a_relay_can_be_named_by_dnsaddr(lab: Lab) -> None:
    wan = lab.switch()
    addresses = Relay(lab, lab.server(wan, 0), TCP, QUIC).flags[1::2]
    names = lab.name_server(wan, [("_dnsaddr.example.net", f"dnsaddr={a}") for a in addresses])
    hosts = [lab.home(wan, number, "symmetric") for number in range(2)]
    for host in hosts:
        host.use_name_server(names)
    table = Table(lab)
    named = f"/dnsaddr/example.net/p2p/{addresses[0].split('/')[-1]}"
    table.gather(hosts, "--relay", named, by_code=False)
    table.finish()


@scenario
def a_relay_with_little_bandwidth_carries_a_game_and_shows_its_load(lab: Lab) -> str:
    wan = lab.switch()
    relay = Relay(lab, lab.server(wan, 0), TCP, QUIC, flags=["--bandwidth", "0.2"])
    table = Table(lab)
    table.gather([lab.home(wan, n, "symmetric") for n in range(3)], *relay.flags, by_code=True)
    deadline = time.monotonic() + PATIENCE
    while "tables 1, players 3" not in (line := relay.errors.read_text().splitlines()[-1]):
        assert time.monotonic() < deadline, line
        time.sleep(0.5)
    assert "of 0.2 Mbit/s" in line, line
    table.finish()
    return line


@scenario
def with_the_dht_out_of_reach_everyone_is_told_so(lab: Lab) -> None:
    hosts, gone = homes(lab, ["cone", "cone"], TCP)
    gone.process.kill()
    flags = ["--bootstrap", gone.flags[1]]
    table = Table(lab, network="internet")
    opener = table.open(hosts[0], 2, *flags)
    friend = table.seat(hosts[1], "join", table.code, *flags)
    report = hosts[1].run(*game(lab, "doctor", "doctor", *flags, network="internet"))
    assert "The DHT is out of reach" in report and "friends elsewhere can" not in report, report
    opener.wait("reachability", state="no_dht")
    said = friend.last_words()
    assert "no node of the public DHT answers" in said and "--network" not in said, said


@scenario
def one_packet_in_ten_is_lost(lab: Lab) -> None:
    hosts = lab.lan(3)
    for host in hosts:
        host.filter("input", 'iifname "eth0" numgen random mod 10 0 counter drop')
    table = Table(lab)
    table.gather(hosts, by_code=False, dice=3)
    table.finish()
    assert all("counter packets 0 " not in host.run("nft", "list", "ruleset") for host in hosts)


@scenario
def every_packet_takes_150_ms(lab: Lab) -> str:
    table = Table(lab)
    table.gather(lab.lan(3, delay_ms=75), by_code=False)
    rtt = table.players[0].wait_for_links(2)[0]["rtt_ms"]
    assert rtt >= 300, rtt
    move = statistics.median(table.timed_move() for _ in range(5))
    table.finish()
    return f"round trip shown {rtt:.0f} ms, median move {ms(move)}"


def outage(lab: Lab, hosts: list[Host], flags: list[str]) -> str:
    table = Table(lab)
    table.open(hosts[0], 3, *flags, dice=3)
    for host in hosts[1:]:
        table.seat(host, "join", table.invite, *flags)
    for player in table.players:
        player.wait_for_links(2)
    delays = []
    # Once the mover is cut off, and once a listener.
    for offset in (0, 1):
        cut_off = hosts[(table.players.index(table.whose_turn()) + offset) % 3]
        cut_off.cut_off()
        table.allow(1)
        time.sleep(5)
        mended = time.monotonic()
        cut_off.unfilter()
        delays.append(max(p.wait("move", table.moves_made)["at"] for p in table.players) - mended)
    table.finish()
    assert min(delays) > 0, "the move got through the outage"
    return f"back in step after {' and '.join(ms(delay) for delay in delays)}"


@scenario
def a_five_second_outage_over_tcp(lab: Lab) -> str:
    return outage(lab, lab.lan(3), ONLY_TCP)


@scenario
def a_five_second_outage_over_quic(lab: Lab) -> str:
    return outage(lab, lab.lan(3), ONLY_QUIC)


@scenario
def a_five_second_outage_behind_a_relay(lab: Lab) -> str:
    hosts, relay = homes(lab, ["symmetric"] * 3, TCP, QUIC)
    return outage(lab, hosts, relay.flags)


@scenario
def a_five_second_outage_behind_a_relay_that_has_only_tcp(lab: Lab) -> str:
    hosts, relay = homes(lab, ["symmetric"] * 3, TCP)
    return outage(lab, hosts, relay.flags)


@scenario
def a_stranger_floods_a_players_ports(lab: Lab) -> str:
    *hosts, stranger = lab.lan(3)
    table = Table(lab)
    listen = repeated("--listen", [f"/ip4/{hosts[0].ip}/{port}" for port in (TCP, QUIC)])
    victim = table.open(hosts[0], 2, *listen, dice=5)
    script = str(Path(__file__).with_name("junk.py"))
    flood = lab.spawn(stranger, [sys.executable, script, hosts[0].ip, "4747"])
    assert flood.stdout and flood.stdout.readline(), "the flood did not start"
    table.seat(hosts[1], "join", table.invite)
    table.play(8)
    status = Path(f"/proc/{victim.process.pid}/status").read_text()
    peak = int(status.split("VmHWM:")[1].split()[0]) / 1000
    table.finish()
    assert flood.poll() is None and peak < 100, peak
    return f"peak memory {peak:.0f} MB"


@scenario
def a_spectator_arrives_late_by_the_code_through_a_relay(lab: Lab) -> None:
    (*hosts, sofa), relay = homes(lab, ["symmetric"] * 3, TCP, QUIC)
    table = Table(lab)
    table.gather(hosts, *relay.flags, by_code=True, dice=3)
    table.play(3)
    spectator = table.watch(sofa, table.code, *relay.flags)
    assert spectator.wait("start")["seat"] is None
    table.finish()
    assert spectator.all("round") == spectator.all("round", cup=None)


@scenario
def the_doctor_names_each_kind_of_nat(lab: Lab) -> None:
    wan = lab.switch()
    relays = [Relay(lab, lab.server(wan, number), TCP, QUIC) for number in (0, 1)]
    flags = relays[0].flags + relays[1].flags
    cone, symmetric = lab.home(wan, 0, "cone"), lab.home(wan, 1, "symmetric")
    for host, kind in [(cone, "cone"), (symmetric, "symmetric"), (lab.server(wan, 2), "none")]:
        report = host.run(*game(lab, "doctor", "doctor", *flags))
        assert f"NAT         {kind}" in report and host.ip in report, report
        assert report.count("relays, and finds a table by its code") == 4, report
    relays[0].process.kill()
    report = cone.run(*game(lab, "doctor", "doctor", *repeated("--relay", relays[0].flags[1:2])))
    assert "does not answer" in report and "Multicast   works" in report, report
