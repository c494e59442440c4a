#!/usr/bin/env bash
# Checks the dependencies' licences and sources, and that none is banned. The rules are in .ci/deny.toml.
# Advisories need a database from the network, so .github/workflows/advisories.yml checks those.
set -euo pipefail
cd "$(dirname "$0")/../.."

tools=${FLIGHTWAKE_CI_TOOLS:-$PWD/target/ci-tools}/dependencies
[ -x "$tools/bin/cargo-deny" ] || micromamba create -q -y -p "$tools" -c conda-forge cargo-deny=0.19
"$tools/bin/cargo-deny" --locked check --config .ci/deny.toml licenses bans sources
