# shellcheck shell=bash
# Puts the programs in .tools/ on the PATH, and defines the functions that
# install them there. None needs privileges. Source this file from the root of
# the checkout; that alone installs nothing.

# Checkouts may share one .tools through a link, so the stamps hold its real path.
tools=$(mkdir -p .tools && cd .tools && pwd -P)

# Without the checkout's path in them, compiled packages also serve other checkouts and build.sh.
export GOFLAGS="${GOFLAGS:-} -trimpath"

# open_to_all FOLDER succeeds if every account can enter the folder.
open_to_all() {
	[ -n "$(find "$1" -prune -perm -001)" ] && { [ "$1" = / ] || open_to_all "$(dirname "$1")"; }
}

# PostgreSQL and PgBouncer refuse to run as root, so root's tests start them as
# "nobody". If that account can't enter the checkout, as under /root, the two
# are installed in /opt.
postgres="$tools/postgres"
pgbouncer="$tools/pgbouncer"
if [ "$(id -u)" = 0 ] && ! open_to_all "$tools"; then
	postgres=/opt/loregraph-test-postgres
	pgbouncer=/opt/loregraph-test-pgbouncer
fi

PATH="$tools/node/node_modules/.bin:$tools/clients/node_modules/.bin:$tools/python/bin:$tools/conda/bin:$PATH"
PATH="$postgres/bin:/opt/loregraph-test-postgres/bin:$PATH"
# These come last, so that the system's own are preferred.
PATH="$PATH:/usr/sbin:$pgbouncer/bin:$tools/chromium/bin:$tools/firefox/bin:$tools/micromamba/bin"

have() {
	command -v "$1" >/dev/null
}

# once NAME COMMAND... runs the command unless it has already succeeded with
# these arguments. Its output is shown only if it fails.
once() {
	local name=$1 stamp="$tools/$1.done" log="$tools/$1.log"
	shift
	if [ "$(cat "$stamp" 2>/dev/null)" = "$*" ]; then
		return
	fi
	echo "installing $name" >&2
	rm -f "$stamp"
	# bash ignores set -e in here, so the commands below join their steps with &&.
	if ! (umask 022 && "$@") >"$log" 2>&1; then
		tail -n 20 "$log" >&2
		echo "could not install $name; see $log" >&2
		return 1
	fi
	echo "$*" >"$stamp"
}

# fetch_micromamba downloads conda-forge's build of micromamba from its makers' releases.
fetch_micromamba() {
	local platform checksum release=https://github.com/mamba-org/micromamba-releases/releases/download/2.9.0-0
	case "$(uname -sm)" in
	"Linux x86_64") platform=linux-64 checksum=366cd9cd8be14df1ab8ed50352a82111082a36686b2d389fdb79a92c3fafb3e3 ;;
	"Linux aarch64") platform=linux-aarch64 checksum=9f93b974adcb4d166996af969b6cd371287d1a3e52733704727884d9b74cb7a7 ;;
	*)
		echo "install micromamba, and run this again"
		return 1
		;;
	esac
	go run ./test/download "$release/micromamba-$platform" "$checksum" "$tools/micromamba/bin/micromamba"
}

# from_conda FOLDER PACKAGE...
from_conda() {
	local prefix=$1
	shift
	{ have micromamba || fetch_micromamba; } &&
		micromamba create --yes --prefix "$prefix" --override-channels --channel conda-forge "$@"
}

# from_npm FOLDER PACKAGE...
from_npm() {
	local prefix=$1
	shift
	npm install --prefix "$prefix" --no-audit --no-fund --no-save "$@"
}

# clients_from_npm runs only the install script that puts Claude Code's program in place.
clients_from_npm() {
	from_npm "$tools/clients" --ignore-scripts "$@" &&
		node "$tools/clients/node_modules/@anthropic-ai/claude-code/install.cjs"
}

from_pip() {
	"$tools/conda/bin/python" -m venv --clear "$tools/python" &&
		"$tools/python/bin/pip" install --quiet --no-compile "$@"
}

# from_system FOLDER PROGRAM gets a program that conda-forge lacks, unless the
# system has it. A failure is not fatal here: on Debian the tests that need the
# program then fail, and elsewhere they are skipped.
from_system() {
	if ! have "$2" && have apt-get; then
		once "$2" scripts/unpack-deb.sh "$@" || true
	fi
}

install_runtimes() {
	once conda from_conda "$tools/conda" nodejs=22 python=3.12 actionlint curl
}

# install_page_tools also gets the libraries that vendor-page.sh copies, for their types.
install_page_tools() {
	install_runtimes
	once page from_npm "$tools/page" typescript@7.1.2 oxlint@1.100.0 axe-core@4.14.1 preact@11.3.0 htm@3.1.1 cytoscape@3.35.1
	PATH="$tools/page/node_modules/.bin:$PATH"
}

install_test_tools() {
	install_page_tools
	once postgres from_conda "$postgres" postgresql
	once node from_npm "$tools/node" @anthropic-ai/mcpb@2.1.2 \
		@modelcontextprotocol/server-memory@2026.8.31 @modelcontextprotocol/conformance@0.2.0-alpha.12
	once clients clients_from_npm @anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.3 @google/gemini-cli@0.72.0
	once python from_pip schemathesis==4.32.5
	from_system "$tools/chromium" chromium
	from_system "$tools/firefox" firefox-esr
	from_system "$pgbouncer" pgbouncer
}

install_linters() {
	install_runtimes
	once lint from_conda "$tools/lint" golangci-lint=2.12.2 shellcheck=0.11.0
	PATH="$tools/lint/bin:$PATH"
}
