"""Joins two new TAP interfaces by a wire with a fixed delay, since not every kernel has netem.

usage: delay_line.py NAME NAME MILLISECONDS
"""

import contextlib
import fcntl
import os
import select
import struct
import sys
import time
from collections import deque

TUNSETIFF = 0x400454CA
TAP_WITHOUT_HEADER = 0x1002


def tap(name: str) -> int:
    device = os.open("/dev/net/tun", os.O_RDWR)
    fcntl.ioctl(device, TUNSETIFF, struct.pack("16sH22x", name.encode(), TAP_WITHOUT_HEADER))
    return device


def main() -> None:
    left, right = tap(sys.argv[1]), tap(sys.argv[2])
    delay = int(sys.argv[3]) / 1000
    on_the_wire: deque[tuple[float, int, bytes]] = deque()
    print("ready", flush=True)
    while True:
        wait = max(0.0, on_the_wire[0][0] - time.monotonic()) if on_the_wire else None
        for end in select.select([left, right], [], [], wait)[0]:
            other = right if end == left else left
            on_the_wire.append((time.monotonic() + delay, other, os.read(end, 65536)))
        while on_the_wire and on_the_wire[0][0] <= time.monotonic():
            _, end, frame = on_the_wire.popleft()
            with contextlib.suppress(OSError):  # the far end is not up yet
                os.write(end, frame)


if __name__ == "__main__":
    main()
