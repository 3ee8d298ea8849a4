"""Small networks made of namespaces. None of them has a link to the machine's own network."""

import itertools
import os
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Literal, Self

# Looks public to libp2p, which will not borrow a relay at a private or reserved address.
WAN, WHOLE_WAN = "44.0", "44.0.0.0/8"

TCP, QUIC = "tcp/4747", "udp/4747/quic-v1"

# A "shifting" router is a cone that maps INNER_PORT to OUTER_PORT. A "double" one is an ordinary
# cone behind a carrier's shifting router.
Nat = Literal["cone", "symmetric", "shifting", "double"]
INNER_PORT, OUTER_PORT = 5000, 25000

# `ip netns exec` puts the files of a namespace's folder here in place of those in /etc.
NAMESPACE_FILES = Path("/etc/netns")

_labs = itertools.count()


@dataclass
class Host:
    """A namespace, whose one link outwards is `eth0`. With no name, it is this machine."""

    namespace: str
    ip: str = ""
    router: "Host | None" = None

    def command(self, *words: str) -> list[str]:
        return ["ip", "netns", "exec", self.namespace, *words] if self.namespace else [*words]

    def run(self, *words: str, stdin: str | None = None) -> str:
        done = subprocess.run(
            self.command(*words), input=stdin, capture_output=True, text=True, check=False
        )
        if done.returncode != 0:
            raise RuntimeError(f"{' '.join(words)}: {done.stderr}")
        return done.stdout

    def configure(self, *lines: str) -> None:
        self.run("ip", "-batch", "-", stdin="\n".join(lines) + "\n")

    def filter(self, hook: str, rule: str) -> None:
        """Adds an nftables rule, until `unfilter`."""
        chain = f"chain {hook} {{ type filter hook {hook} priority -10; {rule}; }}"
        self.run("nft", "-f", "-", stdin=f"table inet test {{ {chain}\n}}\n")

    def use_name_server(self, server: "Host") -> None:
        folder = NAMESPACE_FILES / self.namespace
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "resolv.conf").write_text(f"nameserver {server.ip}\n")

    def cut_off(self) -> None:
        """Loses every packet, in and out, until `unfilter`."""
        self.filter("input", 'iifname "eth0" drop')
        self.filter("postrouting", 'oifname "eth0" drop')

    def unfilter(self) -> None:
        self.run("nft", "delete", "table", "inet", "test")

    def move(self, ip: str, gateway: str | None = None) -> None:
        """Takes another address, as after a new DHCP lease."""
        self.configure(f"addr del {self.ip}/16 dev eth0", f"addr add {ip}/16 dev eth0")
        if gateway:
            self.configure(f"route replace default via {gateway}")
        self.ip = ip


class Lab:
    """Owns namespaces, processes and files, and removes them all on leaving a `with`."""

    def __init__(self) -> None:
        self._prefix = f"dice-{os.getpid()}-{next(_labs)}"
        self._hosts: list[Host] = []
        self._processes: list[subprocess.Popen[str]] = []
        self._folder = tempfile.TemporaryDirectory(prefix="netlab-")
        self.folder = Path(self._folder.name)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for process in self._processes:
            process.kill()
            process.wait()
        for host in self._hosts:
            subprocess.run(["ip", "netns", "del", host.namespace], check=False)
            shutil.rmtree(NAMESPACE_FILES / host.namespace, ignore_errors=True)
        self._folder.cleanup()

    def spawn(
        self, host: Host, words: Sequence[str], errors: IO[str] | None = None
    ) -> subprocess.Popen[str]:
        pipe = subprocess.PIPE
        process = subprocess.Popen(
            host.command(*words), stdin=pipe, stdout=pipe, stderr=errors, text=True, bufsize=1
        )
        self._processes.append(process)
        return process

    def _namespace(self) -> Host:
        host = Host(f"{self._prefix}-{len(self._hosts)}")
        subprocess.run(["ip", "netns", "add", host.namespace], check=True)
        self._hosts.append(host)
        # Duplicate address detection would hold each IPv6 address back for a second.
        host.run("sysctl", "-qw", "net.ipv6.conf.default.accept_dad=0")
        host.configure("link set lo up")
        return host

    def switch(self) -> Host:
        switch = self._namespace()
        switch.configure("link add br0 type bridge mcast_snooping 0", "link set br0 up")
        return switch

    def host(self, switch: Host, ip: str, delay_ms: int = 0) -> Host:
        """A machine on a switch, in a /16 or a /64. The delay is added in each direction."""
        host = self._namespace()
        host.ip = ip
        port = f"p{len(self._hosts)}"
        if delay_ms:
            script = str(Path(__file__).with_name("delay_line.py"))
            line = self.spawn(switch, [sys.executable, script, port, "eth0", str(delay_ms)])
            assert line.stdout and line.stdout.readline(), "the delay line did not start"
            switch.configure(f"link set eth0 netns {host.namespace}")
        else:
            switch.configure(f"link add {port} type veth peer name eth0 netns {host.namespace}")
        switch.configure(f"link set {port} master br0 up")
        host.configure(f"addr add {ip}/{64 if ':' in ip else 16} dev eth0", "link set eth0 up")
        return host

    def lan(self, size: int, delay_ms: int = 0) -> list[Host]:
        switch = self.switch()
        return [self.host(switch, f"192.168.1.{n + 2}", delay_ms) for n in range(size)]

    def server(self, wan: Host, number: int, delay_ms: int = 0) -> Host:
        """A machine with a public address, which no multicast reaches."""
        server = self.host(wan, f"{WAN}.{number}.1", delay_ms)
        server.configure("link set eth0 multicast off")
        return server

    def name_server(self, wan: Host, records: Sequence[tuple[str, str]]) -> Host:
        """Serves each name's address, or its TXT record if the name starts with `_dnsaddr`."""
        server = self.server(wan, 53)
        words = [
            "dnsmasq",
            "--no-daemon",
            "--conf-file=",
            "--no-resolv",
            "--no-hosts",
            "--local=/#/",
        ]
        for name, value in records:
            kind = "txt" if name.startswith("_dnsaddr") else "host"
            words.append(f"--{kind}-record={name},{value}")
        output = self.spawn(server, ["sh", "-c", 'exec "$@" 2>&1', "sh", *words]).stdout
        assert output and any("started" in line for line in output), "dnsmasq did not start"
        return server

    def stun_server(self, wan: Host, number: int, delay_ms: int = 0) -> str:
        """Runs coturn on a machine of its own, and returns its address once it listens."""
        server, log = self.server(wan, number, delay_ms), str(self.folder / f"stun-{number}")
        words = [
            "turnserver",
            "-n",
            "--stun-only",
            "--no-cli",
            "--no-tcp",
            "--no-tls",
            "--no-dtls",
            "--verbose",
        ]
        words += ["-L", server.ip, "--log-file", "stdout", "--pidfile", log, "--db", f"{log}.db"]
        output = self.spawn(server, ["stdbuf", "-oL", *words]).stdout
        assert output and any("UDP listener opened" in it for it in output), "coturn did not start"
        threading.Thread(target=output.read, daemon=True).start()
        return server.ip

    def home(self, wan: Host, number: int, nat: Nat, delay_ms: int = 0) -> Host:
        """A machine behind a router that drops whatever it did not ask for."""
        router = self.host(wan, f"{WAN}.{100 + number}.1", delay_ms)
        router.configure(f"route add {WHOLE_WAN} dev eth0")
        if nat == "double":
            router, nat = self._behind(router, f"100.{64 + number}", "shifting"), "cone"
        return self._behind(router, f"10.{number}", nat)

    def _behind(self, router: Host, network: str, nat: Nat) -> Host:
        host = self._namespace()
        host.ip, host.router = f"{network}.0.2", router
        router.configure(
            f"link add lan type veth peer name eth0 netns {host.namespace}",
            f"addr add {network}.0.1/16 dev lan",
            "link set lan up",
        )
        host.configure(
            f"addr add {host.ip}/16 dev eth0",
            "link set eth0 up",
            f"route add default via {network}.0.1",
        )
        router.run("sysctl", "-qw", "net.ipv4.ip_forward=1")
        rules = [f"masquerade {'random' if nat == 'symmetric' else ''}"]
        if nat == "shifting":
            shift = f"sport {INNER_PORT} masquerade to :{OUTER_PORT}"
            rules = [f"tcp {shift}", f"udp {shift}", *rules]
        outwards = "; ".join(f'oifname "eth0" {rule}' for rule in rules)
        unasked = 'iifname "eth0" ct status dnat accept; iifname "eth0" ct state new,invalid drop'
        table = f"""table ip router {{
          chain out {{ type nat hook postrouting priority srcnat; {outwards}; }}
          chain in {{ type filter hook input priority filter; {unasked}; }}
          chain through {{ type filter hook forward priority filter; {unasked}; }}
        }}
        """
        router.run("nft", "-f", "-", stdin=table)
        return host
