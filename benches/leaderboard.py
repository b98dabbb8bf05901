"""`leaderboard` on eight models and three prompts."""

from collections.abc import Iterator
from pathlib import Path

from endpoint import Endpoint
from lab import Lab
from prompt_check import PROMPT
from table import Row

MODELS = [f"--model=openai/m{number}" for number in range(8)]
# The least that abatis takes for a model's reply is 5 ms.
LATENCY = 0.01


def rows(lab: Lab) -> Iterator[Row]:
    endpoint, results = Endpoint(LATENCY), [f"{number}.json" for number in range(3)]
    for result in results:
        Path("prompt.txt").write_text(f"{PROMPT.read_text()}\nThis is version {result}.\n")
        words = f"prompt check prompt.txt --format json --out {result} --base-url {endpoint.url}"
        lab.time(lab.job(words, *MODELS, expected=""))
    ranking = lab.job("leaderboard", *results, expected="openai/m7")
    floor, cost = lab.medians([lab.job("--version", expected="abatis"), ranking], 20)
    basis = f"{cost.wall / floor.wall:.1f}x `abatis --version`"
    yield Row("`leaderboard`, 8 models on 3 prompts", cost.wall * 1000, "ms", basis)
