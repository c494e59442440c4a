# pre-push, where git runs a hook of the user's after ours: check now, and leave publishing to accepted.sh.
# One statement a line, as in call.sh.
[ -z "${FLIGHTWAKE_PROBE-}${FLIGHTWAKE_PUBLISHING-}" ] || { flightwake pre-push "$@"; return; }
# Where no tracking ref will move, there is no later moment.
case $(git config --get-all "remote.$1.fetch") in *'refs/heads/*:'*) ;; *) flightwake pre-push "$@"; return ;; esac
refs=$(command -p cat)
# With no remote named, nothing is published.
said=$(printf %s "$refs" | flightwake pre-push 2>&1) || { printf '%s\n' "$said" >&2; return 1; }
printf '%s\n' "$PPID $1" "$refs" 2>/dev/null >"${GIT_DIR:-.git}/@PUSH@" || :
