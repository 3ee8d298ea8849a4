"""kubo nodes, set up to be as awkward as those of the public DHT. The lab gives them no way out."""

import json
import os
import shutil
from collections.abc import Iterable, Sequence

from lab import WAN, WHOLE_WAN, Host, Lab
from table import repeated

KUBO = os.environ.get("KUBO") or shutil.which("ipfs")
WAN6 = "2a0f:44"
# kubo drops names under `.test` and `.invalid` from its records.
DOMAIN = "bootstrap.example.net"
TRANSPORTS = ["tcp/4001", "udp/4001/quic-v1"]


class Node:
    """One daemon, which serves the DHT and AutoNAT. Whatever would call home is off."""

    def __init__(
        self,
        lab: Lab,
        wan: Host,
        number: int,
        entries: Sequence["Node"] = (),
        key: str = "ed25519",
        relays: bool = True,
    ) -> None:
        assert KUBO, "put kubo's `ipfs` on the PATH, or name it in KUBO"
        # A routing table takes only three nodes from one /16.
        self.host = lab.host(wan, f"44.{number}.0.1")
        self.ip6 = f"{WAN6}::{number}"
        self.host.configure(
            "link set eth0 multicast off",
            f"route add {WHOLE_WAN} dev eth0",
            f"addr add {self.ip6}/64 dev eth0",
        )
        folder = lab.folder / self.host.namespace
        ipfs = ["env", f"IPFS_PATH={folder}", "IPFS_TELEMETRY=off", KUBO]
        self.host.run(*ipfs, "init", "--empty-repo", "--algorithm", key)
        places = [f"/ip4/{self.host.ip}", f"/ip6/{self.ip6}"]
        listen = [f"{place}/{transport}" for place in places for transport in TRANSPORTS]
        # Public nodes list many addresses of no use to us. Twenty such lists are over 16 KiB.
        long_name = f"{'n' * 60}.{'m' * 40}.example.net"
        padding = [f"/dns4/{long_name}/udp/{4002 + n}/webrtc-direct" for n in range(8)]
        config = json.loads((folder / "config").read_text())
        config |= {
            "Addresses": {"Swarm": listen, "AppendAnnounce": padding, "API": [], "Gateway": []},
            "AutoConf": {"Enabled": False},
            "AutoTLS": {"Enabled": False},
            "Bootstrap": [address for entry in entries for address in entry.addresses],
            "Discovery": {"MDNS": {"Enabled": False}},
            "DNS": {"Resolvers": {}},
            "Internal": {"Libp2pForceReachability": "public"},
            "Ipns": {"DelegatedPublishers": []},
            "Routing": {"Type": "dhtserver", "DelegatedRouters": []},
            "Swarm": {"DisableNatPortMap": True, "RelayService": {"Enabled": relays}},
        }
        (folder / "config").write_text(json.dumps(config))
        self.id = config["Identity"]["PeerID"]
        self.addresses: list[str] = [f"{address}/p2p/{self.id}" for address in listen]
        with (folder / "errors").open("w") as errors:
            self.daemon = lab.spawn(self.host, [*ipfs, "daemon"], errors)
        assert self.daemon.stdout
        is_ready = any("Daemon is ready" in line for line in self.daemon.stdout)
        assert is_ready, (folder / "errors").read_text()

    def vanish(self) -> None:
        """Dies for every home. The other nodes still hear it, so they never stop handing it out."""
        self.host.filter("input", f"ip saddr {WAN}.100.0-{WAN}.199.255 counter drop")

    def was_dialled_by_a_home(self) -> bool:
        return "counter packets 0 " not in self.host.run("nft", "list", "ruleset")


def crowd(lab: Lab, wan: Host, numbers: Iterable[int], entries: Sequence[Node]) -> list[Node]:
    return [Node(lab, wan, number, entries) for number in numbers]


def publish(lab: Lab, wan: Host, nodes: Sequence[Node]) -> tuple[Host, list[str]]:
    """Names the nodes as libp2p's own are named. Returns the name server, and the flags."""
    records = []
    for number, node in enumerate(nodes):
        name = f"n{number}.{DOMAIN}"
        records.append((f"_dnsaddr.{DOMAIN}", f"dnsaddr=/dnsaddr/{name}/p2p/{node.id}"))
        for transport in TRANSPORTS:
            records.append((f"_dnsaddr.{name}", f"dnsaddr=/dns/{name}/{transport}/p2p/{node.id}"))
        records.append((name, f"{node.host.ip},{node.ip6}"))
    flags = repeated("--bootstrap", [f"/dnsaddr/{DOMAIN}/p2p/{node.id}" for node in nodes])
    return lab.name_server(wan, records), flags
