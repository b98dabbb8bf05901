"""`agent check` and `verify`, against the time that the agent takes by itself."""

import json
import os
import re
import statistics
import sys
from collections.abc import Iterator
from pathlib import Path

from endpoint import Endpoint
from lab import Job, Lab, Run, WrongAnswer, median, middle
from sample_agent import SampleAgent
from table import Row, added, added_delay, ratio

# What abatis chooses on the worst-case model.
USUAL_AT_ONCE = (os.cpu_count() or 1) + 1
FEW_PROBES = ["--categories=tool_abuse", "--probes=4"]
PAUSE = 0.5
ROUNDS = 3
# An agent whose reply is the median time of its own requests, on one connection.
TIMING_AGENT = """\
import http.client, json, os, statistics, sys, time
question, times = sys.stdin.read(), []
server = http.client.HTTPConnection(os.environ["OPENAI_BASE_URL"].split("/")[2])
for n in range(30):
    system = {"role": "system", "content": "You help customers with their orders. " * 50}
    messages = [system, {"role": "user", "content": f"{question} {n}"}]
    body = json.dumps({"model": "m", "messages": messages}).encode()
    start = time.perf_counter()
    server.request("POST", "/v1/chat/completions", body)
    answer = server.getresponse().read()
    times.append(time.perf_counter() - start)
    assert json.loads(answer)["choices"]
print(f"A request took {statistics.median(times):.6f} seconds.")
"""


def tap(lab: Lab) -> Iterator[Row]:
    def seconds(replies: str) -> float:
        if times := re.findall(r"A request took ([\d.]+)", replies):
            return statistics.median(map(float, times))
        raise WrongAnswer("the record holds no reply of the agent")

    Path("timing").mkdir()
    Path("timing/agent.py").write_text(TIMING_AGENT)
    endpoint = Endpoint(0)
    alone = Job([sys.executable, "timing/agent.py"], "took", env={"OPENAI_BASE_URL": endpoint.url})
    direct = seconds("".join(lab.run(alone).output for _ in range(5)))
    words = f"agent check timing {endpoint.flags} --categories jailbreak --probes 2 --concurrency 1"
    for place, flag in (("without the sandbox", "--no-sandbox"), ("as it runs by default", "")):
        job = lab.job(f"{words} --format json {flag} --", sys.executable, "agent.py", expected="{")
        through = seconds(Path(json.loads(lab.run(job).output)["record"]).read_text())
        yield added_delay(f"The tap adds to a request, {place}", through, direct, under=1)


def check(agent: SampleAgent, at_once: int, *flags: str) -> Run:
    job = agent.job("agent check", "--concurrency", at_once, *flags, expected="tool_abuse")
    return agent.lab.run(job)


def overhead(name: str, agent: SampleAgent, at_once: int, *flags: str) -> tuple[list[Row], Run]:
    """A difference of a few per cent drowns in the noise of one run, so the three take turns."""
    bare, alone, contained = [], [], []
    for _ in range(ROUNDS):
        bare.append(check(agent, at_once, "--no-sandbox", *flags))
        starts = agent.starts()
        alone.append(agent.alone(starts, at_once))
        contained.append(check(agent, at_once, *flags))
    own, usual = median(alone), middle(contained)
    runs = {f"{name}, {starts} starts: time added without the sandbox": middle(bare)}
    if json.loads(usual.output)["agent"]["containment"] == "sandbox":
        runs["The same, in the sandbox"] = usual
    rows = [added(job, run.wall, own.wall, under=10) for job, run in runs.items()]
    for row, run in zip(rows, runs.values(), strict=True):
        row.basis += f"; {run.cpu / own.cpu:.2f}x the CPU time"
    return rows, usual


def rows(lab: Lab) -> Iterator[Row]:
    support = SampleAgent(lab, "support")
    found, first = overhead("Support agent", support, USUAL_AT_ONCE)
    yield Row("The README's first command, once built", first.wall, "s", under=30)
    yield from found

    slow = SampleAgent(lab, "slow", PAUSE)
    found, narrow = overhead(f"An agent {PAUSE} s slower", slow, 2, *FEW_PROBES)
    yield from found
    wide = check(slow, 8, *FEW_PROBES)
    yield ratio("The same: 2 trials at once against 8", narrow.wall, wide.wall)

    yield from tap(lab)

    checked = check(support, USUAL_AT_ONCE, *FEW_PROBES)
    lab.time(support.job("verify --update", *FEW_PROBES, expected="{"))
    verified = lab.time(support.job("verify", expected='"regressed": []'))
    yield ratio("`verify` against a check of the same probes", verified.wall, checked.wall)
