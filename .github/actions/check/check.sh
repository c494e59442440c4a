#!/usr/bin/env bash
# Builds the binary unless the cache had it, and runs the check.
set -euo pipefail

root=$RUNNER_TEMP/flightwake
if [ ! -x "$root/bin/git-flightwake" ]; then
	# From the crate's folder, so that a toolchain pinned by the checked repository does not apply.
	(cd "$SOURCE" && CARGO_PROFILE_RELEASE_LTO=off cargo install --locked --path . --root "$root")
fi
"$root/bin/git-flightwake" check --ci ${THRESHOLD:+"--threshold=$THRESHOLD"} ${BASE:+"--base=$BASE"} ${REMOTE:+"--remote=$REMOTE"}
