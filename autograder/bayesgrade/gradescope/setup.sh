#!/usr/bin/env bash
# Builds the marking environment. The system's own Python, which Gradescope needs, is left alone.
set -euo pipefail
root="${AUTOGRADER_DIR:-/autograder}"
source="$root/source"
umask 022

mapfile -t packages < "$source/packages.txt"
python3 -c 'import ensurepip' 2>/dev/null || packages+=(python3 python3-venv)
missing=()
for package in "${packages[@]}"; do
  dpkg -s "$package" >/dev/null 2>&1 || missing+=("$package")
done
if [ "${#missing[@]}" -gt 0 ]; then
  apt-get update
  DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "${missing[@]}"
fi

python3 -c 'import sys; sys.exit(sys.version_info < (3, 10))' || {
  echo "bayesgrade needs Python 3.10 or newer: choose the Ubuntu 22.04 base image." >&2
  exit 1
}
python3 -m venv "$root/venv"
python="$root/venv/bin/python"
"$python" -m pip install --quiet --disable-pip-version-check --only-binary :all: \
  -r "$source/requirements.txt"

# Student code runs as another user, who can read the environment and nothing in source.
site="$("$python" -I -c 'import sysconfig; print(sysconfig.get_path("purelib"))')"
cp -R "$source/public/." "$site/"
chmod -R a+rX "$root/venv"
"$python" -I -m compileall -q "$site/bayesgrade" "$site/bayeskit" "$source/private"

"$python" -I -m bayesgrade.gradescope.run --rehearse "$root"
