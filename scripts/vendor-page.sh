#!/usr/bin/env bash
# Copies the page's libraries from npm into the checkout, so that building needs only Go.
# Run it after changing a version in scripts/tools.sh.
set -euo pipefail
cd "$(dirname "$0")/.."

# shellcheck source=scripts/tools.sh
. scripts/tools.sh
install_page_tools
from="$tools/page/node_modules" to=internal/web/static/vendor

# The content security policy allows no import map, so the hooks must name Preact by its file.
# The source maps are not shipped.
copy() {
	sed -e 's|from"preact"|from"./preact.js"|' -e '/^\/\/# sourceMappingURL/d' "$from/$1" >"$to/$2"
}
copy preact/dist/preact.mjs preact.js
copy preact/hooks/dist/hooks.mjs preact-hooks.js
copy htm/dist/htm.mjs htm.js
copy cytoscape/dist/cytoscape.esm.min.mjs cytoscape.js
for library in preact htm cytoscape; do
	cp "$from/$library/LICENSE" "$to/$library-LICENSE.txt"
done
