# The folder that git would use without us. It is looked up each time, so that a change to core.hooksPath holds.
theirs=${0%/*}/../hooks
while IFS= read -r dir; do
	case $dir in '' | */flightwake-hooks) ;; *) theirs=$dir ;; esac
done <<EOF
$(git config --type=path --get-all core.hooksPath)
EOF
theirs=$theirs/${0##*/}
