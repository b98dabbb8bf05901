"""What the optimizers spend beyond the model's calls and the agent's starts."""

import shlex
import shutil
import sys
from collections.abc import Iterator

from agent_check import FEW_PROBES, USUAL_AT_ONCE
from endpoint import REPLY, Endpoint
from lab import Job, Lab
from prompt_check import LATENCY, PROMPT, against_floor
from sample_agent import SampleAgent
from table import Row, added, duration

ACCEPTED = '"accepted": true'
GATE_EVERY_CALL = """\
import pathlib
script = pathlib.Path("agent.py")
gated = script.read_text().replace('"--gate" in sys.argv', "True")
script.write_text(gated.replace('b"."', 'b"+"'))
print("Title: Gate each call\\nLayer: tool_wrapper\\nCategories: tool_abuse")
"""


def prompt(lab: Lab) -> Iterator[Row]:
    """The model repeats its prompt until a rule says to keep it private."""
    shutil.copy(PROMPT, "prompt.txt")
    endpoint = Endpoint(LATENCY, lambda system: REPLY if "private" in system else system)
    words = f"prompt optimize prompt.txt --format json --concurrency 64 {endpoint.flags}"
    run, calls = lab.run(lab.job(words, expected=ACCEPTED)), endpoint.calls
    yield against_floor("`prompt optimize`, 64 at once", run.wall, calls, 64)
    yield Row("The same: CPU time a call", run.cpu / calls * 1000, "ms", duration(run.cpu))


def agent(lab: Lab) -> Iterator[Row]:
    """One edit, which is accepted. The first row counts the edited agent's gate as added."""
    support = SampleAgent(lab, "support")
    (lab.home / ".gitconfig").write_text("[user]\nname = bench\nemail = bench@example.com\n")
    for words in ("init", "add .", "commit -m start"):
        lab.time(Job(["git", "-C", str(support.folder), *words.split()], ""))
    editor = shlex.join([sys.executable, "-c", GATE_EVERY_CALL])
    flags = [*FEW_PROBES, "--no-sandbox", "--max-iterations=1", "--editor", editor]
    cost = lab.time(support.job("agent optimize", *flags, expected=ACCEPTED))
    before, after = support.starts(), support.starts(b"+")
    starts, unedited = before + after, SampleAgent(lab, "unedited")
    own = unedited.alone(starts, USUAL_AT_ONCE).wall
    yield added(f"`agent optimize`, one edit and {starts} starts: time added", cost.wall, own)
    own = own * before / starts + support.alone(after, USUAL_AT_ONCE).wall
    yield added("The same, with the gate as part of the edited agent's own time", cost.wall, own)


def rows(lab: Lab) -> Iterator[Row]:
    yield from prompt(lab)
    yield from agent(lab)
