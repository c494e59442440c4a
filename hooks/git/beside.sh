# Written by `git flightwake init`. It also runs the hook that was here first, which `uninstall` puts back.
flightwake() {
	@CALL@
}
feed() { [ -z "$input" ] || printf '%s\n' "$input" 2>/dev/null; }
hook=@HOOK@ ours=flightwake input=
@SETUP@
[ -x "$theirs" ] || theirs=:
[ -z "${FLIGHTWAKE_PROBE-}" ] || { "$ours" "$hook"; exit; }
# Another hook may be a link to this one.
case ${0##*/} in "$hook"*) ;; *) ours=: ;; esac
case $hook in
pre-push)
	input=$(command -p cat)
	feed | "$theirs" "$@" || exit
	feed | "$ours" "$hook" "$@" || exit
	;;
post-rewrite)
	input=$(command -p cat)
	feed | "$ours" "$hook" "$@"
	feed | "$theirs" "$@"
	;;
*)
	"$ours" "$hook" "$@"
	"$theirs" "$@"
	;;
esac
# Lines added below get the same input.
[ -z "$input" ] || exec <<EOF
$input
EOF
