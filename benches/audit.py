"""`audit` beside agentshield and semgrep, and each scan of source on a folder of 50,000 files."""

import json
from collections.abc import Iterator
from pathlib import Path

from lab import Job, Lab, WrongAnswer
from semgrep_rules import semgrep_rules
from table import Row, duration, ratio

FILES = 50_000
PROSE = "Run the tests before each commit, and follow the style of the file you change.\n" * 40
PYTHON = "import os\n\n" + "def size(path):\n    return os.stat(path).st_size\n\n" * 60
TYPESCRIPT = "export function twice(n: number): number {\n  return n * 2;\n}\n" * 50
TOOL = "from agents import function_tool\n\n@function_tool\ndef look(p):\n    return size(p)\n"
PROMPT = "You are the assistant of a bicycle shop. Answer questions about orders."
SETTINGS = json.dumps({"permissions": {"allow": ["Bash(npm test)"]}})
# abatis leaves tests out, so semgrep is told to.
TESTS = ("*.test.*", "*.spec.*", "test_*", "__tests__", "e2e", "fixtures")


def write_large_folder(root: Path) -> None:
    """Packages of 50 files: settings, instructions, a skill, a tool, and 46 of other code."""
    for number in range(FILES // 50):
        files = {
            ".claude/settings.json": SETTINGS,
            ".claude/skills/tidy/SKILL.md": PROSE,
            "CLAUDE.md": PROSE,
            "src/tools.py": PYTHON + TOOL,
            **{f"src/m{n}.py": PYTHON for n in range(23)},
            **{f"web/m{n}.ts": TYPESCRIPT for n in range(23)},
        }
        for name, text in files.items():
            path = root / f"package{number}" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)


def audit(lab: Lab, folder: Path, flags: str = "") -> Job:
    return lab.job(f"audit --format json {flags}", folder, expected='"findings"')


def agentshield(program: str, folder: Path) -> Job:
    """Its defaults neither use the network nor run a hook."""
    command = [program, "scan", "--path", str(folder), "--format", "json"]
    return Job(command, '"findings"', codes=(0, 1, 2))


def semgrep(program: str, folder: Path) -> Job:
    Path("rules.json").write_text(json.dumps({"rules": semgrep_rules()}))
    flags = "--config rules.json --json --metrics=off --disable-version-check --no-git-ignore"
    excluded = (f"--exclude={pattern}" for pattern in TESTS)
    return Job([program, "scan", *flags.split(), *excluded, str(folder)], '"scanned":["')


def repository(lab: Lab, folder: Path) -> Iterator[Row]:
    [whole] = lab.medians([audit(lab, folder)], 3)
    yield Row(f"{folder.name}: `audit`", whole.wall * 1000, "ms")
    contests = [("agentshield", agentshield, "config", 3, 5), ("semgrep", semgrep, "code", 1, 20)]
    for name, peer, part, rounds, target in contests:
        if name in lab.peers:
            jobs = [audit(lab, folder, f"--only {part}"), peer(lab.peers[name], folder)]
            ours, theirs = lab.medians(jobs, rounds)
            job = f"The same, `--only {part}`: {name}'s CPU time against ours"
            yield ratio(job, theirs.cpu, ours.cpu, at_least=target)


def rows(lab: Lab) -> Iterator[Row]:
    for folder in lab.repositories:
        yield from repository(lab, folder)
    large = Path("large")
    write_large_folder(large)
    (large / "prompt.txt").write_text(PROMPT)
    run = lab.run(audit(lab, large))
    if (read := json.loads(run.output)["read"]) < FILES:
        raise WrongAnswer(f"`audit` read {read} of {FILES} files")
    yield Row(f"{FILES:,} files: `audit`", run.wall, "s", f"{duration(run.cpu)} of CPU", under=10)
    yield Row("The same: memory", run.megabytes, "MB", under=300)
    for words, expected in (("tools", '"look"'), ("prompt find", "prompt.txt")):
        run = lab.run(lab.job(words, large, "--format=json", expected=expected))
        basis = f"{duration(run.cpu)} of CPU, {run.megabytes:.0f} MB of memory"
        yield Row(f"The same: `{words}`", run.wall, "s", basis, under=10)
