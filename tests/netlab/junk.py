"""Sends junk to one player in a lab: datagrams, streams, and connections that say nothing.

usage: junk.py IP PORT
"""

import contextlib
import itertools
import random
import socket
import sys
import time
from collections import deque

# The header of a first QUIC packet, so that the junk gets as far as being decrypted.
QUIC_INITIAL = bytes.fromhex("c00000000108")


def main() -> None:
    target = (sys.argv[1], int(sys.argv[2]))
    rng = random.Random(1)
    datagrams = socket.socket(type=socket.SOCK_DGRAM)
    silent: deque[socket.socket] = deque(maxlen=500)
    for count in itertools.count():
        with contextlib.suppress(OSError):
            header = QUIC_INITIAL + rng.randbytes(8) + bytes.fromhex("0000449e")
            datagrams.sendto(header + rng.randbytes(1182), target)
            silent.append(socket.create_connection(target, timeout=1))
            with socket.create_connection(target, timeout=1) as stream:
                stream.sendall(rng.randbytes(16_000))
        if count == 1000:
            print("under way", flush=True)
        time.sleep(0.001)  # leaves the other scenarios some of the processor


if __name__ == "__main__":
    main()
