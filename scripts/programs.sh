#!/bin/sh
# Install the Debian packages that the extended tests and the benchmarks run against.
set -eu

packages="chromium chromium-driver cm-super-minimal libreoffice-calc-nogui libreoffice-writer-nogui lmodern poppler-utils
    texlive-fonts-recommended texlive-latex-base texlive-latex-recommended virtuoso-opensource-7-bin"

missing=""
for package in $packages; do
    dpkg-query --show --showformat '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

command="apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends$missing"
if ! command -v apt-get >/dev/null; then
    echo "Warning: this is not Debian or Ubuntu, so install the like of these yourself:$missing" >&2
elif [ "$(id -u)" = 0 ]; then
    sh -c "$command"
else
    echo "Some programs are missing. Run: sudo sh -c '$command'" >&2
    exit 1
fi
