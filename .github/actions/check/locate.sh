#!/usr/bin/env bash
# Gives the path of the crate around this action, and a hash of all that its binary is built from.
set -euo pipefail

cd "$GITHUB_ACTION_PATH/../../.."
hash=$(find Cargo.toml Cargo.lock src hooks templates -type f | LC_ALL=C sort | git hash-object --stdin-paths | git hash-object --stdin)
printf 'path=%s\nhash=%s\n' "$PWD" "$hash" >>"$GITHUB_OUTPUT"
