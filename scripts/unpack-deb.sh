#!/usr/bin/env bash
# Usage: scripts/unpack-deb.sh FOLDER PACKAGE
#
# Makes the program of a Debian package runnable as FOLDER/bin/PACKAGE, with no
# privileges and no change to the system. It downloads the package and those
# of its dependencies that the system lacks, and unpacks them in FOLDER.
set -euo pipefail
folder=$1
package=$2
root="$folder/root"

# apt needs root only for its own folders, so it gets private ones.
apt_folder="$folder/apt"
private_apt() {
	apt-get -o Dir::State::Lists="$apt_folder/lists" -o Dir::Cache="$apt_folder/cache" \
		-o Dir::Cache::Archives="$apt_folder/archives" -o Debug::NoLocking=true "$@"
}

rm -rf "${folder:?}"/{apt,bin,root}
mkdir -p "$apt_folder"/{lists/partial,archives/partial,cache} "$folder/bin" "$root"
# A source that has nothing to do with the package may be out of reach.
private_apt update || true
private_apt install --download-only --reinstall --yes --no-install-recommends "$package"
for archive in "$apt_folder"/archives/*.deb; do
	dpkg-deb --extract "$archive" "$root"
done
rm -rf "$apt_folder"

# /usr/bin/chromium is a script with absolute paths, so /usr/lib comes first.
program=
for place in "usr/lib/$package" usr/sbin usr/bin; do
	if [ -x "$root/$place/$package" ]; then
		program="$root/$place/$package"
		break
	fi
done

# Chromium can't lay text out without a font, and a server may have none.
cat >"$root/fonts.conf" <<XML
<fontconfig>
  <dir>/usr/share/fonts</dir>
  <dir prefix="relative">usr/share/fonts</dir>
  <cachedir>$root/font-cache</cachedir>
</fontconfig>
XML

# PulseAudio, which Chromium links, keeps a library in a folder of its own.
libraries=$(printf '%s:' "$root"/{usr/,}lib/*-linux-gnu* "$root"/usr/lib/*-linux-gnu*/pulseaudio)
launcher="$folder/bin/launcher"
cat >"$launcher" <<SCRIPT
#!/usr/bin/env bash
export LD_LIBRARY_PATH=$(printf %q "${libraries%:}")
export FONTCONFIG_FILE=$(printf %q "$root/fonts.conf")
exec $(printf %q "${program:?the package has no program of its name}") "\$@"
SCRIPT
chmod +x "$launcher"

# The tests find the program only once it is known to start.
"$launcher" --version
mv "$launcher" "$folder/bin/$package"
