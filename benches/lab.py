"""Runs jobs in a scratch folder, and refuses a time whose answer was wrong."""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

import stopwatch

ROOT = Path(__file__).resolve().parent.parent
MEGABYTE = 1_000_000
STOPWATCH = [sys.executable, "-I", "-S", stopwatch.__file__]
QUIET_PEERS = {
    **{f"PROMPTFOO_DISABLE_{part}": "1" for part in ("TELEMETRY", "UPDATE", "SHARING")},
    "SEMGREP_SEND_METRICS": "off",
    "SEMGREP_ENABLE_VERSION_CHECK": "0",
}


def environment(home: str) -> dict[str, str]:
    """None of the user's keys or settings."""
    return {"HOME": home, "PATH": os.environ["PATH"], **QUIET_PEERS}


class WrongAnswer(Exception):
    """A program did not do the work that was being timed."""


@dataclass
class Job:
    command: list[str]
    expected: str | None
    """What the output must hold. None: there must be no output."""
    stdin: bytes = b""
    codes: tuple[int, ...] = (0,)
    env: dict[str, str] = field(default_factory=dict)


@dataclass
class Cost:
    """In seconds. CPU time includes that of child processes."""

    wall: float
    cpu: float


@dataclass
class Run(Cost):
    megabytes: float
    output: str


@dataclass
class Lab:
    """The programs under test. `home` is empty at first, and is the working folder."""

    home: Path
    abatis: str
    hook: str
    peers: dict[str, str]
    repositories: list[Path]

    @property
    def env(self) -> dict[str, str]:
        return environment(str(self.home))

    def job(self, words: str, *more: object, expected: str, stdin: bytes = b"") -> Job:
        """An abatis command, which may pass or fail its gates but must finish."""
        return Job([self.abatis, *words.split(), *map(str, more)], expected, stdin, (0, 1))

    def time(self, job: Job) -> Cost:
        return self._run(job, [])[0]

    def run(self, job: Job) -> Run:
        """One run, with its peak memory."""
        with tempfile.NamedTemporaryFile("r") as cost:
            _, output = self._run(job, [*STOPWATCH, cost.name])
            wall, cpu, megabytes = map(float, cost.read().split())
        return Run(wall, cpu, megabytes, output)

    def medians(self, jobs: Sequence[Job], rounds: int) -> list[Cost]:
        """The jobs take turns in a shuffled order, so that noise falls on all alike."""
        costs: list[list[Cost]] = [[] for _ in jobs]
        chance = random.Random(1)
        for _ in range(rounds):
            for at in chance.sample(range(len(jobs)), len(jobs)):
                costs[at].append(self.time(jobs[at]))
        return [median(of_job) for of_job in costs]

    def round_trips(self, servers: Sequence[Job], lines: Iterable[bytes]) -> list[float]:
        """Each line goes to every server in turn. Gives each one's median seconds to answer."""
        with ExitStack() as stack:
            pipe = subprocess.PIPE
            started = (
                subprocess.Popen(job.command, stdin=pipe, stdout=pipe, env=self.env)
                for job in servers
            )
            running = list(zip(servers, map(stack.enter_context, started), strict=True))
            times = [[round_trip(*server, line) for server in running] for line in lines]
        return [statistics.median(column) for column in zip(*times, strict=True)]

    def _run(self, job: Job, prefix: list[str]) -> tuple[Cost, str]:
        with ExitStack() as stack:
            files = [stack.enter_context(tempfile.TemporaryFile(buffering=0)) for _ in range(3)]
            files[0].write(job.stdin)
            files[0].seek(0)
            streams = tuple(file.fileno() for file in files)
            code, wall, cpu, _ = stopwatch.clock(prefix + job.command, self.env | job.env, streams)
            output, errors = (
                os.pread(stream, os.fstat(stream).st_size, 0).decode(errors="replace")
                for stream in streams[1:]
            )
        is_right = output == "" if job.expected is None else job.expected in output
        if code not in job.codes or not is_right:
            said = f"{output[-500:]}\n{errors[-1000:]}"
            raise WrongAnswer(f"`{' '.join(job.command)[:300]}` exited with {code}:\n{said}")
        return Cost(wall, cpu), output


def round_trip(job: Job, server: "subprocess.Popen[bytes]", line: bytes) -> float:
    assert server.stdin and server.stdout
    start = time.perf_counter()
    server.stdin.write(line)
    server.stdin.flush()
    answer = server.stdout.readline()
    seconds = time.perf_counter() - start
    if not job.expected or job.expected not in answer.decode():
        raise WrongAnswer(f"`{' '.join(job.command)[:300]}` answered {answer[:500]!r}")
    return seconds


def median(costs: Sequence[Cost]) -> Cost:
    return Cost(statistics.median(c.wall for c in costs), statistics.median(c.cpu for c in costs))


def middle(runs: Sequence[Run]) -> Run:
    """The run of the median wall time."""
    return sorted(runs, key=lambda run: run.wall)[len(runs) // 2]
