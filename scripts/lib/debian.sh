# shellcheck shell=bash disable=SC2154  # deps comes from system.sh
# Unpacks Kokkos from Debian's unstable suite into .deps/, with apt state of its own.

apt_state=$deps/apt

# Set `apt_architecture` for another than the machine's.
private_apt() {
  local architecture=${apt_architecture:-$(dpkg --print-architecture)}
  "$1" -o "APT::Architecture=$architecture" -o "APT::Architectures=$architecture" \
    -o "Dir::Etc::SourceList=$apt_state/sources.list" -o "Dir::Etc::SourceParts=$apt_state/none" \
    -o "Dir::Etc::Preferences=$apt_state/none/preferences" \
    -o "Dir::Etc::PreferencesParts=$apt_state/none" \
    -o "Dir::State::Lists=$apt_state/lists" -o "Dir::State::status=$apt_state/status" \
    -o "Dir::Cache=$apt_state/cache" -o Debug::NoLocking=1 -o "APT::Sandbox::User=$(id -un)" \
    -o Acquire::Languages=none -o Acquire::Retries=3 "${@:2}"
}

# The machine's mirrors of Debian itself, as opposed to security updates and third parties.
debian_mirrors() {
  local codename
  codename=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
  # shellcheck disable=SC2016  # apt expands these
  apt-get indextargets --no-release-info --format '$(RELEASE) $(REPO_URI)' \
    'Created-By: Packages' 'Component: main' |
    awk -v suites="^($codename|(old)*stable|testing|unstable|sid)$" \
      '$1 ~ suites && !seen[$2]++ { print $2 }'
}

fetch_package_index() {
  mkdir -p "$apt_state"/{none,lists/partial,cache/archives/partial}
  : >"$apt_state/status"
  local mirror keyring=/usr/share/keyrings/debian-archive-keyring.gpg
  for mirror in $(debian_mirrors); do
    echo "deb [signed-by=$keyring] $mirror sid main" >"$apt_state/sources.list"
    if private_apt apt-get -qq update >&2 &&
      private_apt apt-cache show libkokkos-dev &>/dev/null; then
      return
    fi
  done
  die "None of this machine's Debian mirrors serves libkokkos-dev from the suite sid." \
    "Check the network and apt's sources, or set Kokkos_ROOT to a Kokkos installation."
}

# Makes the CMake files under PREFIX, which were written for /usr, work where they lie.
relocate_cmake_files() {
  local prefix=$1 targets archive
  for targets in "$prefix"/usr/lib/*/cmake/Kokkos/KokkosTargets*.cmake; do
    # shellcheck disable=SC2016  # CMake expands this
    sed -i 's|"/usr/include/kokkos"|"${_IMPORT_PREFIX}/include/kokkos"|' "$targets"
    # Debian omits the archives that hold no code, but the targets still name them.
    while read -r archive; do
      [[ -e $prefix/usr/$archive ]] || printf '!<arch>\n' >"$prefix/usr/$archive"
    done < <(grep -o 'lib/[^"]*\.a' "$targets")
  done
}

# unpack_packages PREFIX PACKAGE...: the packages, the Kokkos libraries that they depend on, and
# the C and C++ run-time libraries that those were built against. PREFIX appears only when whole.
unpack_packages() {
  local prefix=$1 staging=$1.partial libraries deb
  shift
  say "Unpacking $* into $prefix"
  fetch_package_index
  mapfile -t libraries < <(private_apt apt-cache depends "$@" |
    awk '$1 == "Depends:" && $2 ~ /kokkos/ { print $2 }')
  rm -rf "$staging"
  mkdir -p "$staging"
  (cd "$staging" &&
    private_apt apt-get -qq download "$@" "${libraries[@]}" libc6 libstdc++6 libgcc-s1 libgomp1 >&2) ||
    die "Could not download $*"
  for deb in "$staging"/*.deb; do
    dpkg-deb --extract "$deb" "$staging"
    rm "$deb"
  done
  relocate_cmake_files "$staging"
  mv "$staging" "$prefix"
  rm -rf "$apt_state"
}
