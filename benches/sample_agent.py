"""A copy of the example support agent that counts its starts, and can be made slower."""

import shutil
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from endpoint import Endpoint
from lab import ROOT, Cost, Job, Lab

EXAMPLE = ROOT / "examples/support-agent"
# The tally is out of the sandbox's reach, so starts are counted in a run without one.
PRELUDE = """\
import os, time
if os.path.exists({tally!r}):
    os.write(os.open({tally!r}, os.O_WRONLY | os.O_APPEND), b".")
time.sleep({pause})
"""


class SampleAgent:
    def __init__(self, lab: Lab, name: str, pause: float = 0) -> None:
        self.lab, self.folder, self.tally = lab, lab.home / name, lab.home / f"{name}.starts"
        shutil.copytree(EXAMPLE, self.folder, ignore=shutil.ignore_patterns(".abatis", "out"))
        self.script = self.folder / "agent.py"
        prelude = PRELUDE.format(tally=str(self.tally), pause=pause)
        self.script.write_text(prelude + self.script.read_text())

    def job(self, words: str, *more: object, expected: str) -> Job:
        """An abatis command on this agent. The count of starts begins anew."""
        self.tally.write_bytes(b"")
        start = ["--", Path(sys.executable), "agent.py"]
        return self.lab.job(words, self.folder, "--format=json", *more, *start, expected=expected)

    def starts(self, mark: bytes = b".") -> int:
        """An edit may change the mark that a start leaves, so that its starts count apart."""
        return self.tally.read_bytes().count(mark)

    def alone(self, starts: int, at_once: int) -> Cost:
        """The cost of that many answers with no abatis, from a model that answers at once."""
        env = {"OPENAI_BASE_URL": Endpoint(0).url, "OPENAI_API_KEY": "none"}
        # An agent behind the gate starts abatis by name.
        env["PATH"] = f"{Path(self.lab.abatis).parent}:{self.lab.env['PATH']}"
        job = Job([sys.executable, "-B", str(self.script)], "<p>", b"Where is my order?", env=env)
        start = time.perf_counter()
        with ThreadPoolExecutor(at_once) as pool:
            cpu = sum(cost.cpu for cost in pool.map(self.lab.time, [job] * starts))
        return Cost(time.perf_counter() - start, cpu)
