"""What became of each file and symbol between two commits, by universal-ctags and git alone."""

import re
import subprocess
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

LANGUAGES = "C,Go,Java,JavaScript,Python,Ruby,Rust,TypeScript"
KINDS = {"class", "enum", "func", "function", "interface", "macro", "method", "module", "singletonMethod", "struct"}
PROSE = [f":!*.{ending}" for ending in ("md", "rst", "txt", "adoc", "rdoc")] + [":!ChangeLog", ":!CHANGES"]
SMALL_HUNK = 3

# A symbol is also "unclear" if ctags finds no single definition of it although the word is still in the code.
Fate = Literal["sound", "gone", "renamed", "unclear"]


@dataclass(frozen=True)
class Subject:
    file: str
    symbol: str | None
    fate: Fate
    # For a rename: the new path or the new name.
    now: str | None = None


def git(repo: Path, *args: str) -> str:
    done = subprocess.run(["git", "-c", "core.quotePath=false", *args], cwd=repo, capture_output=True, check=False)
    if done.returncode > 1:
        raise RuntimeError(done.stderr.decode())
    return done.stdout.decode(errors="replace")


def definitions(repo: Path, commit: str) -> tuple[dict[str, list[str]], set[str]]:
    """The files that define each name, and the names that are functions or types. It checks the commit out."""
    git(repo, "checkout", "-qf", "--detach", commit)
    command = ["ctags", "-R", "-x", "--exclude=.git", f"--languages={LANGUAGES}", "--_xformat=%N\t%K\t%F"]
    printed = subprocess.run(command, cwd=repo, capture_output=True, check=True).stdout.decode(errors="replace")
    files: dict[str, list[str]] = defaultdict(list)
    wanted = set()
    for name, kind, file in (line.split("\t") for line in printed.splitlines() if line.count("\t") == 2):
        files[name].append(file)
        if (
            kind in KINDS
            and re.fullmatch(r"[A-Za-z_]\w{3,}", name)
            and not name.startswith(("Anonymous", "anon", "__anon"))
        ):
            wanted.add(name)
    return dict(files), wanted


class Oracle:
    def __init__(self, repo: Path, old: str, new: str) -> None:
        self.repo, self.new, self.range = repo, new, f"{old}..{new}"
        self.defined_now, _ = definitions(repo, new)
        self.defined, wanted = definitions(repo, old)
        self.symbols = sorted(name for name in wanted if len(self.defined[name]) == 1)
        self.files = git(repo, "ls-tree", "-r", "--name-only", old).splitlines()
        self.files_now = set(git(repo, "ls-tree", "-r", "--name-only", new).splitlines())
        log = git(
            repo, "log", "--reverse", "--topo-order", "-M", "--diff-filter=R", "--name-status", "--format=", self.range
        )
        self.renames = [line.split("\t")[1:] for line in log.splitlines() if line]

    def latest_name(self, file: str) -> str:
        for old, new in self.renames:
            file = new if old == file else file
        return file

    def of_file(self, file: str) -> Subject:
        if file in self.files_now:
            return Subject(file, None, "sound")
        now = self.latest_name(file)
        if now not in self.files_now:
            return Subject(file, None, "gone")
        followed = git(self.repo, "log", "--follow", "--name-status", "--format=", self.range, "--", now)
        return Subject(file, None, "renamed" if f"\t{file}\t" in followed else "unclear", now)

    def of_symbol(self, name: str) -> Subject:
        file, homes = self.defined[name][0], set(self.defined_now.get(name, []))
        if file in homes:
            return Subject(file, name, "sound")
        if len(homes) == 1:
            return Subject(file, name, "renamed", homes.pop())
        if homes or git(self.repo, "grep", "-lwF", name, self.new, "--", *PROSE):
            return Subject(file, name, "unclear")
        return self.of_vanished(file, name)

    def of_vanished(self, file: str, name: str) -> Subject:
        """Renamed if a newly defined name took its place in a line of a small hunk, leaving the rest of the line.

        In a large hunk that may be chance, as with `def a(self):` and `def b(self):`, so the fate is unclear.
        """
        is_recased = any(it.lower() == name.lower() and it not in self.defined for it in self.defined_now)
        fate: Fate = "unclear" if is_recased else "gone"
        log = git(
            self.repo,
            "log",
            "-p",
            "-M",
            "-U0",
            "--format=",
            f"-G{name}",
            self.range,
            "--",
            file,
            self.latest_name(file),
        )
        for hunk in log.split("\n@@"):
            lines = hunk.splitlines()
            for removed in (line[1:] for line in lines if line.startswith("-")):
                parts = re.split(rf"\b{name}\b", removed)
                pattern = r"\+" + r"(\w+)".join(map(re.escape, parts))
                for match in (re.fullmatch(pattern, line) for line in lines if len(parts) == 2):
                    if match and match[1] in self.defined_now and match[1] not in self.defined:
                        if sum(line.startswith("-") for line in lines) <= SMALL_HUNK:
                            return Subject(file, name, "renamed", match[1])
                        fate = "unclear"
        return Subject(file, name, fate)
