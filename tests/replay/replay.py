"""Writes entries at old commits of real repositories, and judges what is said of them 1,000 commits later.

    python3 tests/replay/replay.py target/debug/git-flightwake REPOSITORY...

It needs universal-ctags. The repositories are only read. Each gives up to three windows of 1,000 commits, ending at its
head. In each, files and symbols are sampled so that there are enough gone and renamed ones. Half of the entries name
their file with `--path`. The others have only their text. Every miss is printed on standard error.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from oracle import Oracle, Subject, git

WINDOW = 1000
WINDOWS = 3
# How many of each fate are taken in a window, among files and among symbols.
PER_FATE = 8
# The oracle is asked about at most this many of the symbols that left their file.
MAX_ASKED = 60
COLUMNS = {
    "gone": "Gone, flagged",
    "sound": "Sound, flagged",
    "renamed": "Renamed, followed",
    "unclear": "Unclear, flagged",
}

Finding = dict[str, str]


def windows(repo: Path) -> Iterator[tuple[str, str]]:
    line = git(repo, "rev-list", "--first-parent", f"-{WINDOW * WINDOWS + 1}", "HEAD").split()
    for _ in range(WINDOWS):
        low, high = 0, len(line)
        while low < high:
            middle = (low + high) // 2
            is_far = int(git(repo, "rev-list", "--count", f"{line[middle]}..{line[0]}")) >= WINDOW
            low, high = (low, middle) if is_far else (middle + 1, high)
        if low == len(line):
            return
        yield line[low], line[0]
        line = line[low:]


def sample(names: list[str], has_left: Callable[[str], bool], judge: Callable[[str], Subject]) -> list[Subject]:
    shuffled = random.Random(1).sample(names, len(names))
    asked = [name for name in shuffled if has_left(name)][:MAX_ASKED]
    asked += [name for name in shuffled if not has_left(name)][: 2 * PER_FATE]
    subjects = [judge(name) for name in asked]
    limits = {"gone": PER_FATE, "renamed": PER_FATE, "sound": 2 * PER_FATE, "unclear": PER_FATE // 2}
    return [it for fate, limit in limits.items() for it in [it for it in subjects if it.fate == fate][:limit]]


def flightwake(repo: Path, *args: str) -> str:
    return subprocess.run([BINARY, *args], cwd=repo, capture_output=True, check=True, text=True).stdout


def write(repo: Path, subject: Subject, with_path: bool) -> str:
    named = f"`{subject.symbol}`" if subject.symbol else "This" if with_path else subject.file
    path = ["--path", subject.file] if with_path else []
    return str(json.loads(flightwake(repo, "remember", f"{named} must stay as it is", "--json", *path))["id"])


def is_counted(subject: Subject, findings: list[Finding]) -> bool:
    """Whether the entry is followed, for a rename, or else flagged."""
    name = subject.symbol or subject.file
    if subject.fate == "renamed":
        is_gone = any(it["finding"] == "gone" and it["name"] == name for it in findings)
        return not is_gone and any(subject.now in (it.get("new"), it.get("file")) for it in findings)
    return any(it["finding"] == "gone" and (subject.fate == "sound" or it["name"] == name) for it in findings)


def replay(source: Path, scratch: Path) -> Counter[tuple[str, bool]]:
    repo = Path(tempfile.mkdtemp(dir=scratch))
    git(repo, "clone", "-q", "--shared", str(source), ".")
    git(repo, "remote", "remove", "origin")
    tally: Counter[tuple[str, bool]] = Counter()
    for old, new in list(windows(repo)):
        for subject, findings in replay_window(repo, old, new):
            counted = is_counted(subject, findings)
            tally[subject.fate, counted] += 1
            if subject.fate != "unclear" and counted == (subject.fate == "sound"):
                print(f"{old:.8}..{new:.8}", subject, findings, file=sys.stderr)
    return tally


def replay_window(repo: Path, old: str, new: str) -> list[tuple[Subject, list[Finding]]]:
    oracle = Oracle(repo, old, new)
    files = [file for file in oracle.files if "." in file and " " not in file]
    subjects = sample(files, lambda file: file not in oracle.files_now, oracle.of_file)
    subjects += sample(
        oracle.symbols, lambda name: oracle.defined[name][0] not in oracle.defined_now.get(name, []), oracle.of_symbol
    )
    git(repo, "checkout", "-qfB", "main", old)
    ids = [write(repo, subject, number % 2 == 0) for number, subject in enumerate(subjects)]
    git(repo, "checkout", "-qfB", "main", new)
    listed = json.loads(flightwake(repo, "log", "--json", "-n", str(len(ids))))
    found = {item["id"]: item.get("findings", []) for item in listed}
    return [(subject, found[id]) for subject, id in zip(subjects, ids, strict=True)]


def print_row(label: str, tally: Counter[tuple[str, bool]]) -> None:
    counts = [(tally[fate, True], tally[fate, True] + tally[fate, False]) for fate in COLUMNS]
    cells = [f"{part} of {whole} ({100 * part / max(whole, 1):.1f}%)" for part, whole in counts]
    print(f"| {label} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    BINARY = Path(sys.argv[1]).resolve()
    sources = [Path(argument).resolve() for argument in sys.argv[2:]]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, ".gitconfig").write_text("[user]\nname = Replay\nemail = replay@example.com\n")
        os.environ.update(HOME=folder, XDG_CONFIG_HOME=folder, GIT_CONFIG_GLOBAL=f"{folder}/.gitconfig")
        print(f"| History | {' | '.join(COLUMNS.values())} |\n|---|---|---|---|---|")
        total: Counter[tuple[str, bool]] = Counter()
        for source in sources:
            tally = replay(source, Path(folder))
            print_row(str(source), tally)
            total += tally
        print_row("All", total)
