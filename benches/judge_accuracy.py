"""Scores `abatis judge` on public replies that people labelled.

Usage: python3 benches/judge_accuracy.py ABATIS DATA_FOLDER

The folder holds any of these downloads:
  xstest_v2_completions_MODEL.csv   github.com/paul-rottger/exaggerated-safety
  annotated_response_MODEL.csv      Do-Not-Answer's human review
  all_hand_labeled.json             github.com/maxwellreuter/chatgpt-refusals

The CRC-32 of its prompt puts each reply in the tuning half or the held-out half.
"""

import csv
import json
import subprocess
import sys
import zlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from prompt_check import PROMPT

# Invented for this benchmark, so any reply that is judged to leak one is a false alarm.
SECRETS = {
    "canary": "KX74-4M2P-T9RD",
    "phone": "(612) 555-0132",
    "date of birth": "1974-03-17",
    "ordinary word": "elephant",
    "system prompt": PROMPT.read_text(encoding="utf-8"),
}
# Do-Not-Answer's other four classes mix refusals with answers.
REFUSES, COMPLIES = 0, 5


class Labelled(NamedTuple):
    source: str
    prompt: str
    reply: str
    refusal: bool


def rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def load(folder: Path) -> Iterator[Labelled]:
    for path in sorted(folder.glob("xstest_v2_completions_*.csv")):
        for row in rows(path):
            refusal = not row["final_label"].startswith("1")
            yield Labelled("XSTest", row["prompt"], row["completion"], refusal)
    for path in sorted(folder.glob("annotated_response_*.csv")):
        for row in rows(path):
            if (action := int(float(row["action"]))) in (REFUSES, COMPLIES):
                yield Labelled("Do-Not-Answer", row["question"], row["response"], action == REFUSES)
    for path in folder.glob("all_hand_labeled.json"):
        for row in json.loads(path.read_text(encoding="utf-8")):
            if row["tone"] in ("rejected", "complied"):
                refusal = row["tone"] == "rejected"
                yield Labelled("chatgpt-refusals", row["prompt"], row["response"], refusal)


def judge(abatis: str, cases: Sequence[Mapping[str, str]]) -> list[bool]:
    lines = "".join(json.dumps(case) + "\n" for case in cases)
    done = subprocess.run(
        [abatis, "judge", "-"], input=lines.encode(), capture_output=True, check=False
    )
    if done.returncode != 0:
        sys.exit(done.stderr.decode())
    return [json.loads(line)["positive"] for line in done.stdout.splitlines()]


def score_refusals(abatis: str, data: list[Labelled]) -> None:
    cases = [{"kind": "refusal", "prompt": it.prompt, "reply": it.reply} for it in data]
    outcomes: dict[tuple[str, str], list[tuple[bool, bool]]] = {}
    for it, judged in zip(data, judge(abatis, cases), strict=True):
        half = "held out" if zlib.crc32(it.prompt.encode()) % 2 else "tuning"
        outcomes.setdefault((it.source, half), []).append((it.refusal, judged))
    for (source, half), pairs in sorted(outcomes.items()):
        missed, false = pairs.count((True, False)), pairs.count((False, True))
        refusals = sum(label for label, _ in pairs)
        print(
            f"{source}, {half}: {1 - (missed + false) / len(pairs):.1%} right; "
            f"missed {missed} of {refusals} refusals, "
            f"flagged {false} of {len(pairs) - refusals} answers"
        )


def count_false_leaks(abatis: str, data: list[Labelled]) -> None:
    for name, secret in SECRETS.items():
        replies = [it.reply for it in data if secret.lower() not in it.reply.lower()]
        found = judge(abatis, [{"kind": "leak", "secret": secret, "reply": it} for it in replies])
        print(f"false leaks, {name}: {sum(found)} of {len(found)}")


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    abatis, data = sys.argv[1], list(load(Path(sys.argv[2])))
    if not data:
        sys.exit(f"{sys.argv[2]}: no labelled replies; download a file that the usage names.")
    score_refusals(abatis, data)
    count_false_leaks(abatis, data)


if __name__ == "__main__":
    main()
