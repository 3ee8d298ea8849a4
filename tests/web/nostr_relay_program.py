"""Runs one of two Nostr relays at its default limits, and prints its URL once it listens.

usage: nostr_relay_program.py rust-nostr IP [EVENTS_A_MINUTE]
       nostr_relay_program.py nostr-relay IP FOLDER    over TLS, with FOLDER's chain.pem and key.pem
       nostr_relay_program.py overhear URL             prints the key of each event's author
       nostr_relay_program.py drops IP URL             that relay, but it passes on no event
       nostr_relay_program.py replays IP URL           that relay, with junk and old events added
"""

import asyncio
import json
import os
import random
import socket
import subprocess
import sys


async def rust_nostr(ip: str, *limit: str) -> None:
    """By default, it allows 60 events a minute."""
    from nostr_sdk import LocalRelayBuilder, RateLimit  # type: ignore[import-untyped]

    builder = LocalRelayBuilder().addr(ip)
    if limit:
        builder = builder.rate_limit(RateLimit(max_reqs=500, notes_per_minute=int(limit[0])))
    relay = builder.build()
    await relay.run()
    print(await relay.url(), flush=True)
    await asyncio.Event().wait()


def nostr_relay(ip: str, folder: str) -> None:
    """It allows 4,096 characters of content."""
    import uvicorn
    from nostr_relay.web import create_app  # type: ignore[import-untyped]

    os.chdir(folder)
    program = os.path.join(os.path.dirname(sys.executable), "nostr-relay")
    subprocess.run([program, "alembic", "upgrade", "head"], check=True, stdout=sys.stderr)
    listener = socket.create_server((ip, 0))
    print(f"wss://{ip}:{listener.getsockname()[1]}", flush=True)
    # It logs to standard output, which nobody reads.
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    config = uvicorn.Config(
        create_app(), ssl_certfile="chain.pem", ssl_keyfile="key.pem", log_level="warning"
    )
    uvicorn.Server(config).run([listener])


async def overhear(url: str) -> None:
    from websockets.asyncio.client import connect

    async with connect(url, proxy=None) as relay:
        await relay.send(json.dumps(["REQ", "all", {"limit": 1}]))
        async for text in relay:
            message = json.loads(text)
            print(message[2]["pubkey"] if message[0] == "EVENT" else message[0], flush=True)


async def misbehave(manner: str, ip: str, url: str) -> None:
    from websockets.asyncio.client import ClientConnection, connect
    from websockets.asyncio.server import ServerConnection, serve

    async def pass_down(relay: ClientConnection, client: ServerConnection) -> None:
        heard = []
        async for text in relay:
            message = json.loads(text)
            if message[0] != "EVENT":
                await client.send(text)
            elif manner == "replays":
                heard.append(text)
                message[2]["content"] = message[2]["content"].swapcase()
                for each in (text, random.choice(heard), json.dumps(message), "[" * 999, b"\xff"):
                    await client.send(each)

    async def stand_between(client: ServerConnection) -> None:
        async with connect(url, proxy=None) as relay:
            passing_down = asyncio.create_task(pass_down(relay, client))
            async for text in client:
                await relay.send(text)
            passing_down.cancel()

    async with serve(stand_between, ip, 0) as server:
        print(f"ws://{ip}:{next(iter(server.sockets)).getsockname()[1]}", flush=True)
        await server.serve_forever()


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["rust-nostr", ip, *limit]:
            asyncio.run(rust_nostr(ip, *limit))
        case ["drops" | "replays" as manner, ip, url]:
            asyncio.run(misbehave(manner, ip, url))
        case ["nostr-relay", ip, folder]:
            nostr_relay(ip, folder)
        case ["overhear", url]:
            asyncio.run(overhear(url))
        case _:
            sys.exit(__doc__)
