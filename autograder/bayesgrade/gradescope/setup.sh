#!/usr/bin/env bash
# Builds the marking environment. The system's own Python, which Gradescope needs, is left alone.
set -euo pipefail
root="$(realpath "${AUTOGRADER_DIR:-/autograder}")"
source="$root/source"
version=3.15
uv=uv==0.14.0
pip_install=(-m pip install --quiet --disable-pip-version-check --only-binary :all:)
umask 022

fail() {
  echo "bayesgrade: $*" >&2
  exit 1
}

install_packages() {
  local package missing=()
  for package in "$@"; do
    dpkg -s "$package" >/dev/null 2>&1 || missing+=("$package")
  done
  [ "${#missing[@]}" -gt 0 ] || return 0
  apt-get update &&
    DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "${missing[@]}" ||
    fail "apt-get could not install ${missing[*]}. Check the names, and build again."
}

# Prints the real path of a Python, if it is the right one and a user with no rights can run it.
# The name on PATH may be a link or a script in a private folder, so it says nothing by itself.
usable_python() {
  "$1" -I - "$version" 2>/dev/null <<'END'
import contextlib, os, sys

if "%d.%d%s" % (*sys.version_info[:2], sys.abiflags) != sys.argv[1]:
    sys.exit(1)
real, nobody = os.path.realpath(sys._base_executable), 65534
# If this cannot become another user, student code will not run as one either.
with contextlib.suppress(OSError):
    os.setgroups([])
    os.setgid(nobody)
    os.setuid(nobody)
os.execv(real, [real, "-I", "-c", "import ctypes, ensurepip, ssl, sys; print(sys.executable)"])
END
}

find_python() {
  local candidate
  while read -r candidate; do
    python="$(usable_python "$candidate")" && return 0
  done < <(type -aP "python$version" python3)
  return 1
}

find_downloaded() {
  python="$(compgen -G "$root/python/cpython-$version.*/bin/python$version" | tail -n 1)"
}

download_python() {
  python3 -m pip --version >/dev/null 2>&1 || install_packages python3-pip
  tools="$(mktemp -d)"
  trap 'rm -rf "$tools"' EXIT
  python3 "${pip_install[@]}" --target "$tools" "$uv" ||
    fail "pip could not install $uv. Choose the Ubuntu 22.04 base image or a newer one," \
      "and build again."
  "$tools/bin/uv" python install "$version" --install-dir "$root/python" \
    --no-bin --no-cache --no-config --compile-bytecode && find_downloaded ||
    fail "uv could not download Python $version. Build again, or use a base image" \
      "that has python$version."
  chmod -R a+rX "$root/python"
}

mapfile -t packages < "$source/packages.txt"
install_packages "${packages[@]}"

find_downloaded || find_python || download_python
echo "Marking uses $python."

[ "$root/venv/bin/python" -ef "$python" ] || rm -rf "$root/venv"
"$python" -I -m venv "$root/venv" ||
  fail "$python could not make $root/venv. Check that the folder can be written, and build again."
python="$root/venv/bin/python"
"$python" -I "${pip_install[@]}" -r "$source/requirements.txt" ||
  fail "pip could not install requirements.txt. Check that each of the assignment's libraries" \
    "has a wheel for Python $version on Linux, and build again."

# Student code runs as another user, who can read the environment and nothing in source.
site="$("$python" -I -c 'import sysconfig; print(sysconfig.get_path("purelib"))')"
rm -rf "$site/bayesgrade" "$site/bayeskit"
cp -R "$source/public/." "$site/"
chmod -R a+rX "$root/venv"
"$python" -I -m compileall -q "$site/bayesgrade" "$site/bayeskit" "$source/private"

"$python" -I -m bayesgrade.gradescope.run --rehearse "$root"
