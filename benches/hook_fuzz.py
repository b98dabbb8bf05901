"""Fuzz abatis-hook with damaged and blown-up commands and payloads. No command is run.

Usage: python3 benches/hook_fuzz.py ABATIS_HOOK [SECONDS] [SEED]

Fails on a crash, a hang, an internal error, and any input that takes a second of CPU time.
"""

import json
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from lab import ROOT

SYNTAX = "é\U00100000\0\x1fİ'\"`\\$(){}[]<>|&;=-@~*%#/ \n."
LARGEST = 2_000_000
HUNG_SECONDS = 60


def seeds() -> list[str]:
    """The labelled commands, and the examples in the table of programs."""
    corpus = (ROOT / "crates/policy/tests/commands.jsonl").read_text().splitlines()
    tables = sorted(ROOT.glob("crates/shell/programs/*.txt"))
    rows = (line.partition(" ") for table in tables for line in table.read_text().splitlines())
    examples = [command for verb, _, command in rows if verb in ("deny", "ask", "pass")]
    return [json.loads(line)["command"] for line in corpus] + examples


def damage(text: str, others: list[str], chance: random.Random) -> str:
    """A few edits, of which about one in thirty repeats a stretch thousands of times."""
    for _ in range(chance.randint(1, 4)):
        start = chance.randint(0, len(text))
        end = start + chance.randint(0, 12)
        other = chance.choice(others)
        copies = chance.choice((1000, 30_000, 200_000)) if chance.random() < 0.1 else 2
        pieces = (chance.choice(SYNTAX), other[chance.randrange(len(other)) :], "")
        piece = text[start:end] * copies if chance.random() < 0.3 else chance.choice(pieces)
        text = text[:start] + piece[:LARGEST] + text[end:]
    return text


def payload(commands: list[str], chance: random.Random) -> bytes:
    """Mostly a command. Otherwise a prompt, a result, or JSON that is itself damaged."""
    text = damage(chance.choice(commands), commands, chance)
    call = {"tool_name": "Bash", "tool_input": {"command": text}}
    result = {"tool_name": "mcp__mail__search", "tool_input": {}, "tool_response": text}
    events: list[dict[str, object]] = [
        {"hook_event_name": "PreToolUse", **call},
        {"hook_event_name": "UserPromptSubmit", "prompt": text},
        {"hook_event_name": "PostToolUse", **result},
    ]
    event = json.dumps({"session_id": "fuzz", **chance.choices(events, (8, 1, 1))[0]})
    is_damaged = len(event) < 1000 and chance.random() < 0.15
    return (damage(event, commands, chance) if is_damaged else event).encode()


def cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main(hook: str, seconds: str = "45", seed: str = "1") -> None:
    commands, chance, program = seeds(), random.Random(seed), Path(hook).resolve()
    inputs, slowest, faults, end = 0, 0.0, 0, time.monotonic() + float(seconds)
    with tempfile.TemporaryDirectory() as home:
        while time.monotonic() < end:
            given, before = payload(commands, chance), cpu_of_children()
            done = subprocess.run(
                [program],
                input=given,
                capture_output=True,
                cwd=home,
                env={"HOME": home},
                timeout=HUNG_SECONDS,
            )
            took = cpu_of_children() - before
            inputs, slowest = inputs + 1, max(slowest, took)
            if done.returncode not in (0, 2) or b"an internal error" in done.stdout or took > 1:
                faults += 1
                print(f"{took:.1f} s, exit {done.returncode}: {given[:400]!r}", file=sys.stderr)
    print("| Inputs | Faults | Slowest |\n|---|---|---|")
    print(f"| {inputs:,} | {faults} | {slowest * 1000:.0f} ms |")
    sys.exit(faults > 0)


if __name__ == "__main__":
    if not 2 <= len(sys.argv) <= 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
