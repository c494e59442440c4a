#!/usr/bin/env bash
# Installs from the packaged crate and from a git URL, and takes the tour with each, outside the checkout.
set -euo pipefail
cd "$(dirname "$0")/../.."

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
source=$PWD
# Unoptimised, and with the dependencies that are built already: this is about what the package holds.
CARGO_TARGET_DIR=$(realpath "${CARGO_TARGET_DIR:-target}")
export CARGO_TARGET_DIR

cargo package --quiet --locked --no-verify --allow-dirty --target-dir "$scratch/packaged"
# With new times, or cargo would take what it built from the checkout for a build of these files.
tar -xmzf "$scratch"/packaged/package/git-flightwake-*.crate -C "$scratch"
cd "$scratch"
cargo install --quiet --debug --locked --root from-crate --path git-flightwake-*/
cargo install --quiet --debug --locked --root from-git --git "file://$source" git-flightwake
rm -rf git-flightwake-*/
for root in from-crate from-git; do
  TMPDIR=$scratch PATH=$scratch/$root/bin:$PATH git flightwake tour >"$root.txt"
  grep -q 'Notes (flightwake):' "$root.txt"
done
# Those builds took the place of the checkout's binary.
cd "$source" && cargo build --quiet --locked
