#!/usr/bin/env bash
# Runs the tests, and ends by listing those that were skipped.
#
#   ./test.sh         uses the programs that are in .tools/ or on the PATH
#   ./test.sh --all   first installs the rest; a test that still lacks one fails
#
# Further arguments go to go test, in place of ./...
set -euo pipefail
cd "$(dirname "$0")"

# shellcheck source=scripts/tools.sh
. scripts/tools.sh

# test/skip reads both variables.
export LOREGRAPH_TEST_ALL='' LOREGRAPH_TEST_SKIPS
if [ "${1:-}" = --all ]; then
	shift
	LOREGRAPH_TEST_ALL=1
	install_test_tools
fi
LOREGRAPH_TEST_SKIPS=$(mktemp)
trap 'rm -f "$LOREGRAPH_TEST_SKIPS"' EXIT

# The end-to-end tests build the binary themselves, which go test's cache can't see.
status=0
go test -count=1 -timeout=14m "${@:-./...}" || status=$?

# go test says nothing of the files that build constraints leave out.
if [ $# = 0 ]; then
	echo
	echo "Not built, as they are for another system or run by hand (see docs/development.md):"
	go list -e -f '{{range .IgnoredGoFiles}}{{$.ImportPath}}/{{println .}}{{end}}' ./... |
		sed -n 's|^loregraph/\(.*_test\.go\)$|  \1|p'
fi

echo
LC_ALL=C sort -u "$LOREGRAPH_TEST_SKIPS" | awk -f scripts/skips.awk
if [ "$status" != 0 ]; then
	echo
	echo "FAILED: the failures are above the list of skips."
fi
exit "$status"
