# shellcheck shell=bash
# Messages, and the system's own tools. Everything here writes to stderr only.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# shellcheck disable=SC2034  # used by the files that source this one
deps=$root/.deps

say() { printf '%s\n' "$@" >&2; }
die() { say "$@"; exit 1; }
have() { command -v "$1" >/dev/null; }

# Prints the comment at the top of the calling script.
usage() { sed -n '2,/^[^#]/s/^# \{0,1\}//p' "$0"; }

is_debian() { have apt-get && grep -qsx 'ID=debian' /etc/os-release; }

install_packages() {
  is_debian || die "Please install the equivalent of these Debian packages: $*"
  local as_root=()
  if ((EUID != 0)); then
    have sudo || die "Please run as root: apt-get install $*"
    as_root=(sudo)
  fi
  say "Installing $*"
  # A third-party source that is down does not stop Debian's own packages from installing.
  "${as_root[@]}" apt-get -qq update >&2 || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get -qq install --no-install-recommends "$@" >&2 || die "Could not install $*"
}

# need_tool COMMAND [PACKAGE]
need_tool() { have "$1" || install_packages "${2:-$1}"; }

# need_libraries PACKAGE...: off Debian, CMake reports the libraries that it misses.
need_libraries() {
  is_debian || return 0
  local package missing=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} == 0)) || install_packages "${missing[@]}"
}
