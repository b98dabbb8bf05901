"""Times every feature of abatis, and prints each figure beside its target.

    cargo build --release && python3 benches/run.py [NAME...]

Exits 0 even if a target is missed, and 2 if a program gave a wrong answer.
"""

import argparse
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path

import agent_check
import audit
import detectors
import gate
import hook
import leaderboard
import look_ups
import optimize
import prompt_check
import review
from lab import ROOT, Lab, WrongAnswer, environment
from table import Row, markdown

SUITES: dict[str, tuple[str, Callable[[Lab], Iterable[Row]]]] = {
    "prompt": ("Checking a prompt", prompt_check.rows),
    "agent": ("Checking an agent", agent_check.rows),
    "optimize": ("Hardening", optimize.rows),
    "leaderboard": ("Ranking models", leaderboard.rows),
    "hook": ("The hook", hook.rows),
    "gate": ("The gate and the MCP proxy", gate.rows),
    "review": ("Session review", review.rows),
    "audit": ("Audit, tools and finding prompts", audit.rows),
    "look-ups": ("Incidents and threat models", look_ups.rows),
    "detectors": ("The detector bench", detectors.rows),
}
PEERS = ("promptfoo", "cc-safety-net", "agentshield", "semgrep")
PAGE = ROOT / "docs/performance.md"
FIGURES = re.compile(r"(?<=<!-- figures -->\n).*(?=<!-- end of figures -->)", re.DOTALL)


def program(name: str) -> str:
    if found := shutil.which(name):
        return os.path.abspath(found)
    raise argparse.ArgumentTypeError(f"{name} is not a program")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help=f"{', '.join(SUITES)} (default: all)")
    built = next(ROOT.glob("target/*-*/release"), ROOT / "target/release")
    add("--binaries", type=Path, default=built, metavar="DIR", help="holds the release build")
    for peer in PEERS:
        add(f"--{peer}", dest=peer, type=program, metavar="PROGRAM", help="a peer to compare with")
    add("--repository", type=Path, action="append", metavar="DIR", help="to audit; repeatable")
    add("--write", action="store_true", help="replace the figures in docs/performance.md")
    options = parser.parse_args()
    if unknown := set(options.names) - set(SUITES):
        parser.error(f"no benchmark is named {min(unknown)}; choose from {', '.join(SUITES)}")
    if options.write and options.names:
        parser.error("the page holds one whole run; give --write without names")
    if options.write and not FIGURES.search(PAGE.read_text()):
        parser.error(f"{PAGE} has lost the comments that mark its figures; put them back")
    if not all((options.binaries / name).is_file() for name in ("abatis", "abatis-hook")):
        parser.error(f"{options.binaries} lacks the binaries; run `cargo build --release`")
    return options


def machine(programs: dict[str, str]) -> str:
    """The hardware, how busy it is, and the version of each program."""
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", info.read_text() if info.exists() else "")
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    versions = (f"{name} {version(path)}" for name, path in programs.items())
    return (
        f"{platform.system()} on {model[1] if model else platform.machine()}, "
        f"{os.cpu_count()} cores, {memory:.0f} GB; load {os.getloadavg()[0]:.1f} at the start.\n"
        f"{', '.join(versions)}, Python {platform.python_version()}.\n"
    )


def version(path: str) -> str:
    with tempfile.TemporaryDirectory() as home:
        env = environment(home)
        said = subprocess.run([path, "--version"], env=env, capture_output=True, text=True).stdout
    return found[0] if (found := re.search(r"\d+(\.\d+)+", said)) else "of unknown version"


def main() -> int:
    options = parse_arguments()
    abatis, guard = (str((options.binaries / n).resolve()) for n in ("abatis", "abatis-hook"))
    peers = {name: path for name in PEERS if (path := vars(options)[name])}
    repositories = [path.resolve() for path in options.repository or [ROOT]]
    parts = [machine({"abatis": abatis, **peers})]
    print(parts[0], flush=True)
    failed = []
    for name in options.names or SUITES:
        title, rows = SUITES[name]
        start = time.perf_counter()
        with tempfile.TemporaryDirectory() as home:
            os.chdir(home)
            try:
                lab = Lab(Path.cwd(), abatis, guard, peers, repositories)
                parts.append(markdown(title, rows(lab)))
                print(parts[-1], flush=True)
            except WrongAnswer as error:
                failed.append(name)
                print(f"{name}: {error}", file=sys.stderr)
            finally:
                os.chdir(ROOT)
        print(f"({name} took {time.perf_counter() - start:.0f} s)\n", file=sys.stderr)
    if failed:
        print(f"No figures for {', '.join(failed)}; the page is unchanged.", file=sys.stderr)
        return 2
    if options.write:
        PAGE.write_text(FIGURES.sub(lambda _: "\n".join(["", *parts, ""]), PAGE.read_text()))
    return 0


if __name__ == "__main__":
    sys.exit(main())
