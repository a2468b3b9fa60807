#!/usr/bin/env bash
# Builds, tests and packs Loregraph into dist/. --no-test skips the tests.
set -euo pipefail
cd "$(dirname "$0")"

case "${1:-}" in
"") ./test.sh ;;
--no-test) ;;
*)
	echo "usage: ./build.sh [--no-test]" >&2
	exit 2
	;;
esac

os=$(go env GOOS)
arch=$(go env GOARCH)
binary="dist/loregraph$(go env GOEXE)"
link="-s -w"
if [ "$os" = windows ]; then
	link="$link -extldflags=-lpthread"
fi

mkdir -p dist
CGO_ENABLED=1 go build -trimpath -ldflags="$link" -o "$binary" ./cmd/loregraph
# The packer runs here, even when the binary is for another system.
env -u GOOS -u GOARCH -u CC -u CXX -u CGO_LDFLAGS go run -trimpath ./packaging/pack -binary "$binary" -os "$os" -arch "$arch" -out dist
