#!/usr/bin/env bash
# Imports the public folders in ../shared/corpora, and has the npm package flightwake's own hook read their exports.
set -euo pipefail

cd "$(dirname "$0")/../.."
if [ -z "${FLIGHTWAKE_CORPORA:-}" ] && [ ! -d ../shared/corpora ]; then
  echo "Skipped the corpora step: there is no ../shared/corpora. Set FLIGHTWAKE_CORPORA to use another folder."
  exit 0
fi
corpora=$(realpath "${FLIGHTWAKE_CORPORA:-../shared/corpora}")
if [ -z "${FLIGHTWAKE_BIN:-}" ]; then
  cargo build --locked
  FLIGHTWAKE_BIN=$(realpath "${CARGO_TARGET_DIR:-target}/debug/git-flightwake")
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
npm install --silent --ignore-scripts --prefix "$scratch/npm" flightwake@0.13.0
hook=$scratch/npm/node_modules/flightwake/hooks/state-check.mjs

export HOME=$scratch GIT_CONFIG_GLOBAL=$scratch/gitconfig GIT_CONFIG_NOSYSTEM=1
git config --global user.name CI
git config --global user.email ci@example.com
git config --global init.defaultBranch main

fw() { "$FLIGHTWAKE_BIN" "$@"; }

# Evaluates an expression over the JSON on stdin, which is `it`.
json() { node -p "const it = JSON.parse(require('fs').readFileSync(0, 'utf8')); String($1)"; }

expect() {
  if [ "$2" != "$3" ]; then
    echo "corpora: $name: $1 is not as expected" >&2
    diff <(echo "$3") <(echo "$2") >&2 || true
    exit 1
  fi
}

# Earlier STATEs are not exported.
items() {
  fw log --all --json | json 'it.filter(e => e.kind != "state").map(e => [e.id, e.kind, e.status, e.title]).sort().join("\n")'
}

# Latin words and single CJK characters, each with how often it occurs.
count_words() { grep -ohP '[A-Za-z0-9]+|[\p{Han}\p{Hiragana}\p{Katakana}]' | sort | uniq -c | awk '{ print $2, $1 }'; }

# The hand-written text, less what belongs to the templates: comments, placeholders, table headers and section headings.
content() {
  find "$1" -name '*.md' ! -name 'TEMPLATE*' -exec perl -0777 -CS -Mutf8 -Mopen=:std,:utf8 -pe '
    s/<!--.*?-->//gs;
    s/^---\nname: \{\{.*?(?=^---\nname:|\z)//gms;
    s/^.*\{\{.*$//gm;
    s/^\|.*\n\|---.*$//gm;
    s/^# .*$//gm unless $ARGV =~ m{/records/};
  ' {} +
}

check() {
  name=$1
  git init -q "$scratch/$name"
  cd "$scratch/$name"
  cp -R "$corpora/$name/.flightwake" .
  chmod -R u+w .flightwake
  git add . && git commit -qm 'Add the folder'
  for n in 1 2; do echo "$n" >work && git add work && git commit -qm "Work $n"; done

  fw import
  for kind in "decision $2" "trap $3" "record $4" "fact 0"; do
    expect "the count of ${kind% *}s" "$(fw log --all --kind "${kind% *}" --json | json it.length)" "${kind#* }"
  done
  expect health "$(fw status --json | json it.health)" "$5"
  if [ "$5" != null ]; then
    expect lag "$(fw status --json | json it.lag)" "$(node "$hook" --ci | grep -oP '\d+(?= behind)')"
  fi

  before=$(git for-each-ref refs/flightwake)
  fw import
  fw export --lang zh-TW
  fw import
  fw export --lang zh-TW --check
  expect 'the log after export and import' "$(git for-each-ref refs/flightwake)" "$before"

  if [ "$5" != null ]; then
    dropped=$(awk 'NR == FNR { kept[$1] = $2; next } kept[$1] < $2 { print $1 }' \
      <(find .flightwake -name '*.md' ! -name 'TEMPLATE*' -exec cat {} + | count_words) \
      <(content "$corpora/$name/.flightwake" | count_words))
    expect 'the list of dropped words' "$dropped" ''

    expect "the hook's answer" "$(node "$hook" </dev/null)" ''
    fw record -m 'Check the export' --verify true
    fw export
    expect "the hook's answer to measured evidence" "$(node "$hook" </dev/null)" ''
  fi

  expected=$(items)
  git init -q "$scratch/$name-elsewhere"
  (cd "$scratch/$name-elsewhere" && fw import "$scratch/$name/.flightwake" &&
    expect 'the import elsewhere' "$(items)" "$expected")

  if [ "$5" != null ]; then
    # The hook was silent because it found the evidence, and not because it found nothing.
    sed -i '/^tests:/d' ".flightwake/$(sed -n 's/^latest_record: //p' .flightwake/STATE.md)"
    expect "the hook's answer without evidence" "$(node "$hook" </dev/null | json it.decision)" block
  fi
}

export LC_ALL=C.UTF-8
check flightwake 35 4 24 green
check html2u 1 3 2 green
check blank 0 0 0 null
