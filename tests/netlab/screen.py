"""A full-screen player in a terminal of its own, at a table of 8 whose others speak JSON."""

import fcntl
import os
import pty
import select
import struct
import subprocess
import termios
from collections.abc import Sequence
from typing import Self

from lab import Host
from stopwatch import Stopwatch


class Screen:
    """Sits down on entering a `with`, and stops on leaving."""

    def __init__(self, watch: Stopwatch, hosts: Sequence[Host | None]) -> None:
        own, first, *rest = hosts
        opener = watch.player(first, "new", "--players", "8", "--turn-time", "600")
        invite = watch.nth([opener], "invite", 1)[0]["invite"]
        self.others = [opener, *(watch.player(host, "join", invite) for host in rest)]
        self._watch = watch
        self._screen, terminal = pty.openpty()
        fcntl.ioctl(self._screen, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
        words = watch.words(own, "join", invite, "--ui", "tui", "--name", "Player")
        self.process = subprocess.Popen(
            own.command(*words) if own else words,
            stdin=terminal,
            stdout=terminal,
            start_new_session=True,
        )

    def __enter__(self) -> Self:
        for _ in range(120):
            if all(other.all("round") for other in self.others):
                return self
            self.wait(1, b"" if self.others[0].all("start") else b"\r")
        self.__exit__()
        raise TimeoutError("the full-screen player took no seat")

    def __exit__(self, *_: object) -> None:
        self.process.terminate()
        while self.process.poll() is None:
            self.wait(1)
        for other in self.others:
            other.process.kill()

    def wait(self, seconds: int, keys: bytes = b"") -> None:
        """Presses the keys once a second, and reads the screen as a terminal would."""
        for _ in range(seconds):
            os.write(self._screen, keys)
            self._watch.rest(1)
            while select.select([self._screen], [], [], 0)[0]:
                os.read(self._screen, 1 << 16)
