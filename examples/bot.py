"""A bot for the arena; or, given a liars-dice command, for that command's table."""

import json
import sys
from subprocess import PIPE, Popen

command = [*sys.argv[1:], "--ui", "json"]
table = Popen(command, stdin=PIPE, stdout=PIPE, text=True) if sys.argv[1:] else None
events, moves = (table.stdout, table.stdin) if table else (sys.stdin, sys.stdout)

for event in map(json.loads, events or []):
    if event["event"] == "lobby":
        print("/ready", file=moves, flush=True)
    elif event["event"] == "round":
        cup, unseen = event["cup"], sum(event["dice"]) - len(event["cup"])
    elif "legal" in event:  # Our turn. Make the bid with the most dice to spare...
        bids = [move.split("x") for move in event["legal"] if move[0].isdigit()]
        spare = {f"{n}x{f}": cup.count(int(f)) + unseen / 4 - int(n) for n, f in bids}
        spare.setdefault(event["legal"][-1], -0.5)  # ...or else challenge.
        print(max(spare, key=spare.__getitem__), file=moves, flush=True)
