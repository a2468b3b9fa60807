# shellcheck shell=bash
# Installs the programs that the tests and the linter need into .tools/, and
# puts them on the PATH; Chromium and PgBouncer come from apt. Source it from
# the root of the checkout.

# Checkouts may share one .tools through a link, so the stamps hold its real path.
tools=$(mkdir -p .tools && cd .tools && pwd -P)
postgres="$tools/postgres"
if [ "$(id -u)" = 0 ]; then
	# PostgreSQL won't run as root, and another user may not be able to enter the checkout.
	postgres=/opt/loregraph-test-postgres
fi
export PATH="$postgres/bin:$tools/node/node_modules/.bin:$tools/clients/node_modules/.bin:$tools/python/bin:$tools/conda/bin:$PATH:/usr/sbin"

# once NAME COMMAND... runs the command unless it has already succeeded with
# these arguments. Outside CI a failure only costs the tests that need NAME.
once() {
	local name=$1 stamp="$tools/$1.done"
	shift
	if [ "$(cat "$stamp" 2>/dev/null)" = "$*" ]; then
		return
	fi
	echo "installing $name" >&2
	if "$@" >"$tools/$name.log" 2>&1; then
		echo "$*" >"$stamp"
		return
	fi
	tail -n 20 "$tools/$name.log" >&2
	if [ -n "${CI:-}" ]; then
		return 1
	fi
	echo "could not install $name; the tests that need it will be skipped" >&2
}

from_npm() {
	npm install --prefix "$tools/node" --no-audit --no-fund --no-save "$@"
}

# clients_from_npm runs only the install script that puts Claude Code's program in place.
clients_from_npm() {
	npm install --prefix "$tools/clients" --no-audit --no-fund --no-save --ignore-scripts "$@" &&
		node "$tools/clients/node_modules/@anthropic-ai/claude-code/install.cjs"
}

from_conda() {
	local prefix=$1
	shift
	(umask 022 && micromamba create --yes --prefix "$prefix" --override-channels --channel conda-forge "$@")
}

from_pip() {
	python3 -m venv "$tools/python" && "$tools/python/bin/pip" install --quiet --no-compile "$@"
}

from_debian() {
	local as_root=()
	if [ "$(id -u)" != 0 ]; then
		as_root=(sudo)
	fi
	"${as_root[@]}" apt-get update && "${as_root[@]}" apt-get install --yes --no-install-recommends "$@"
}

install_node() {
	once conda from_conda "$tools/conda" nodejs=22 actionlint
}

install_test_tools() {
	install_node
	once postgres from_conda "$postgres" postgresql
	# The official server words its errors through the last two, and a test compares them.
	once node from_npm @anthropic-ai/mcpb@2.1.2 @modelcontextprotocol/server-memory@2026.8.31 \
		@modelcontextprotocol/conformance@0.2.0-alpha.12 @modelcontextprotocol/sdk@1.32.3 zod@4.6.7
	once clients clients_from_npm @anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.3 @google/gemini-cli@0.72.0
	once python from_pip schemathesis==4.32.5
	if ! command -v chromium >/dev/null; then
		once chromium from_debian chromium
	fi
	if ! command -v pgbouncer >/dev/null; then
		once pgbouncer from_debian pgbouncer
	fi
}

install_linters() {
	install_node
	once lint from_conda "$tools/lint" golangci-lint=2.12.2 shellcheck=0.11.0
	once oxlint npm install --prefix "$tools/oxlint" --no-audit --no-fund --no-save oxlint@1.100.0
	export PATH="$tools/lint/bin:$tools/oxlint/node_modules/.bin:$PATH"
}
