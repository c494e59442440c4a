# reference-transaction: when the push that defer.sh saw moves a tracking ref, the remote has taken that ref.
# One statement a line, as in call.sh.
[ "$1" = committed ] || return 0
push=${GIT_DIR:-.git}/@PUSH@
{ read -r pid remote 2>/dev/null <"$push" && [ "$pid" = "$PPID" ] && read -r _ new _; } || return 0
# A push with nothing to send lists no refs, and still publishes what is ready.
refs=$(command -p grep -F " $new " "$push") || ! command -p grep -q ' refs/' "$push" || return 0
printf %s "$refs" | flightwake pre-push "$remote" || :
