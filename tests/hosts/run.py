#!/usr/bin/env python3
"""Runs the stories in this folder, in new network and process namespaces that have loopback only (Linux)."""

import argparse
import os
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, required=True, help="the git-flightwake to test")
    parser.add_argument("--modules", type=Path, required=True, help="the node_modules that holds the clients")
    parser.add_argument("only", nargs="*", help="run only the stories whose names have one of these words")
    arguments = parser.parse_args()

    # Nothing else is inherited, so no real key or setting can reach a client.
    env = {
        "PATH": os.environ["PATH"] + ":/usr/sbin:/sbin",
        "PYTHONDONTWRITEBYTECODE": "1",
        "STORY_BINARY": str(arguments.binary.resolve()),
        "STORY_MODULES": str(arguments.modules.resolve()),
        "STORY_IDS": f"{os.geteuid()}:{os.getegid()}",
    }
    as_root = [] if os.geteuid() == 0 else ["--map-root-user"]
    isolate = ["unshare", *as_root, "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]
    stories = [sys.executable, "-m", "unittest", "discover", "-v", "-s", str(HERE)]
    filters = [f"-k{word}" for word in arguments.only]
    return subprocess.call([*isolate, "sh", "-ec", 'ip link set lo up; "$@"', "sh", *stories, *filters], env=env)


if __name__ == "__main__":
    sys.exit(main())
