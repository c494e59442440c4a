#!/usr/bin/env bash
# Set-up beyond `cargo test`: on the system's git and on 2.56, beside the real husky, lefthook and pre-commit, and the
# linters for our shell and workflows. Needs npm, python3 and micromamba.
set -euo pipefail
cd "$(dirname "$0")/../.."

tools=${FLIGHTWAKE_CI_TOOLS:-$PWD/target/ci-tools}/install
mkdir -p "$tools"
[ -x "$tools/conda/bin/actionlint" ] ||
	micromamba create -q -y -p "$tools/conda" -c conda-forge git=2.56 actionlint shellcheck
[ -x "$tools/node_modules/.bin/lefthook" ] ||
	npm install --silent --ignore-scripts --prefix "$tools" husky@9.1.7 lefthook@2.3.3
[ -x "$tools/venv/bin/pre-commit" ] ||
	{ python3 -m venv "$tools/venv" && "$tools/venv/bin/pip" install -q pre-commit==4.7.0; }

PATH=$tools/conda/bin:$PATH actionlint
"$tools/conda/bin/shellcheck" .ci/steps/install.sh .github/actions/check/*.sh

# The tests marked as ignored are those that need these programs.
ln -sf "$tools/venv/bin/pre-commit" "$tools/conda/bin/shellcheck" "$tools/node_modules/.bin/"
for git in /usr/bin/git "$tools/conda/bin/git"; do
	"$git" --version
	ln -sf "$git" "$tools/node_modules/.bin/git"
	PATH=$tools/node_modules/.bin:$PATH cargo test --locked --quiet --test install -- --include-ignored
done
