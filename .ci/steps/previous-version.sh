#!/usr/bin/env bash
# Builds version 0.1 from this repository's history, and lets it share a remote with today's binary.
# FLIGHTWAKE_0_1 may name a build of it to use instead.
set -euo pipefail
cd "$(dirname "$0")/../.."

commit=abfae9e
if [ -z "${FLIGHTWAKE_0_1:-}" ]; then
  if ! git cat-file -e "$commit^{commit}" 2>/dev/null; then
    echo "Skipped: this clone lacks commit $commit, which is version 0.1. Run: git fetch --unshallow"
    exit 0
  fi
  target=$(realpath -m "${CARGO_TARGET_DIR:-target}")
  folder=$target/version-0.1
  FLIGHTWAKE_0_1=$folder/bin/git-flightwake
  if [ ! -x "$FLIGHTWAKE_0_1" ]; then
    mkdir -p "$folder/source" "$folder/bin"
    git archive "$commit" | tar -x -C "$folder/source"
    # One target folder shares the dependencies' build. It also has one place for the binary, so today's is put back.
    trap 'cargo build --locked --quiet' EXIT
    cargo build --locked --quiet --manifest-path "$folder/source/Cargo.toml" --target-dir "$target"
    cp "$target/debug/git-flightwake" "$FLIGHTWAKE_0_1"
  fi
fi
export FLIGHTWAKE_0_1
cargo test --locked --quiet --test format -- --ignored
