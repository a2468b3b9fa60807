#!/usr/bin/env bash
# Type-checks and lints the page's scripts, against the types of the server's calls.
set -euo pipefail
cd "$(dirname "$0")/.."

# shellcheck source=scripts/tools.sh
. scripts/tools.sh
install_page_tools

go run ./test/calltypes >internal/web/calls.d.ts
tsc --project internal/web
oxlint --deny-warnings internal/web/static/js
