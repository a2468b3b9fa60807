# shellcheck shell=sh
# Starts the server of a bundle. Some clients unpack every file without its
# execute bit, so the manifest has the shell read this file.
PATH="${PATH:+$PATH:}/usr/bin:/bin"
program="${0%/*}/loregraph"

if [ ! -x "$program" ] && ! chmod u+x "$program" 2>/dev/null; then
	# The bundle's folder is read-only, so run a copy.
	cache="${XDG_CACHE_HOME:-$HOME/.cache}/loregraph"
	if ! cmp -s "$program" "$cache/loregraph"; then
		mkdir -p "$cache" && cp "$program" "$cache/loregraph.$$" && chmod 700 "$cache/loregraph.$$" &&
			mv -f "$cache/loregraph.$$" "$cache/loregraph" || exit 1
	fi
	program="$cache/loregraph"
fi

exec "$program" "$@"
