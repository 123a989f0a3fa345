# shellcheck shell=bash disable=SC2154  # deps comes from system.sh
# Chooses a Kokkos and writes a CMake toolchain file for it, .deps/toolchains/NAME.cmake.
# Each use_* function sets `toolchain` to that file.

minimum_kokkos=4.5

# write_toolchain NAME, with the text on stdin. An unchanged file keeps its date.
write_toolchain() {
  local text
  text="# Written by scripts/deps."$'\n'$(cat)
  toolchain=$deps/toolchains/$1.cmake
  mkdir -p "$deps/toolchains"
  [[ -f $toolchain && $(<"$toolchain") == "$text" ]] || printf '%s\n' "$text" >"$toolchain"
}

# Prints the folder of the KokkosConfig.cmake under PREFIX, if there is one.
kokkos_config_dir() {
  local dir
  for dir in "$1"/{lib,lib64,lib/*,share}/cmake/Kokkos "$1"; do
    if [[ -f $dir/KokkosConfig.cmake ]]; then
      (cd "$dir" && pwd)
      return
    fi
  done
  return 1
}

kokkos_version() {
  sed -n 's/^set(PACKAGE_VERSION "\([0-9.]*\)")/\1/p' "$1/KokkosConfigVersion.cmake" | head -n 1
}

# kokkos_setting CONFIG_DIR NAME: the value of Kokkos_NAME.
kokkos_setting() {
  sed -n "s/^[Ss][Ee][Tt](Kokkos_$2 \"\{0,1\}\([^\")]*\).*/\1/p" "$1/KokkosConfigCommon.cmake" |
    head -n 1
}

is_new_enough() { printf '%s\n' "$minimum_kokkos" "$(kokkos_version "$1")" | sort -CV; }

# kokkos_has PATTERN: succeeds if the chosen Kokkos has such a back end, such as 'HIP|SYCL'.
kokkos_has() { grep -qE "^# Devices:.*($1)" "$toolchain"; }

use_installed_kokkos() {
  local dir version compiler
  dir=$(kokkos_config_dir "$1") || die "There is no KokkosConfig.cmake under $1."
  version=$(kokkos_version "$dir")
  is_new_enough "$dir" || die "$1 has Kokkos $version; Kohort needs $minimum_kokkos or later."
  # Kokkos's own compiler suits it best, but for nvcc_wrapper, which Kokkos puts in by itself.
  compiler=$(kokkos_setting "$dir" CXX_COMPILER)
  [[ -x $compiler && $compiler != */nvcc_wrapper ]] || compiler=
  write_toolchain "kokkos-$version-$(cksum <<<"$dir" | cut -d ' ' -f 1)" <<EOF
# Devices: $(kokkos_setting "$dir" DEVICES)
set(Kokkos_DIR "$dir" CACHE PATH "Kokkos's CMake package")
${compiler:+if(NOT CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX\})
  set(CMAKE_CXX_COMPILER \"$compiler\")
endif()}
EOF
}

# use_debian_packages NAME PACKAGE...
use_debian_packages() {
  local name=$1 prefix=$deps/$1 dir libraries loaders
  if [[ ! -d $prefix ]]; then
    is_debian || die "No Kokkos $minimum_kokkos or later was found. To get one:" \
      "  - install your system's Kokkos package, or run 'spack install kokkos', or" \
      "  - build it as Kokkos's own manual describes, with -DCMAKE_CXX_STANDARD=20." \
      "Then set Kokkos_ROOT to its prefix and run this again."
    unpack_packages "$prefix" "${@:2}"
  fi
  dir=$(kokkos_config_dir "$prefix/usr") || die "$prefix has no Kokkos. Delete it and try again."
  libraries=${dir%/cmake/Kokkos}
  loaders=("$libraries"/ld*.so.[0-9])
  write_toolchain "$name" <<EOF
# Devices: $(kokkos_setting "$dir" DEVICES)
set(Kokkos_DIR "$dir" CACHE PATH "Kokkos's CMake package")
set(KokkosKernels_ROOT "$prefix/usr")

# This Kokkos needs a newer C library than the system's, so programs run on the one beside it.
# An RPATH, unlike a RUNPATH, also applies to the libraries that a program loads.
list(APPEND CMAKE_PLATFORM_IMPLICIT_LINK_DIRECTORIES "$libraries")
set(CMAKE_SHARED_LINKER_FLAGS_INIT
    "\"-Wl,-rpath,$libraries\" -Wl,--disable-new-dtags -Wl,--allow-shlib-undefined")
set(CMAKE_EXE_LINKER_FLAGS_INIT
    "\${CMAKE_SHARED_LINKER_FLAGS_INIT} \"-Wl,--dynamic-linker=${loaders[0]}\"")
EOF
}

# The oldest Kokkos that Kohort supports, with Kokkos Kernels: the one in Debian's Trilinos.
use_trilinos_kokkos() {
  need_libraries libblas-dev liblapack-dev
  use_debian_packages trilinos libtrilinos-kokkos-dev libtrilinos-kokkos-kernels-dev trilinos-dev
}

# Succeeds if the user named a Kokkos, or a Kokkos Kernels.
names_kokkos() {
  local prefixes prefix
  [[ -z ${Kokkos_ROOT:-}${Kokkos_DIR:-}${KokkosKernels_ROOT:-} ]] || return 0
  IFS=':;' read -ra prefixes <<<"${CMAKE_PREFIX_PATH:-}"
  for prefix in "${prefixes[@]}"; do
    if [[ -n $prefix ]] && kokkos_config_dir "$prefix" >/dev/null; then return 0; fi
  done
  return 1
}

find_default_kokkos() {
  local named=${Kokkos_ROOT:-${Kokkos_DIR:-}} prefixes prefix dir
  if [[ -n $named ]]; then
    use_installed_kokkos "$named"
    return
  fi
  IFS=':;' read -ra prefixes <<<"${CMAKE_PREFIX_PATH:-}"
  for prefix in "${prefixes[@]}" /usr/local /usr; do
    if [[ -n $prefix ]] && dir=$(kokkos_config_dir "$prefix"); then
      if is_new_enough "$dir"; then
        use_installed_kokkos "$dir"
        return
      fi
      say "Passing over Kokkos $(kokkos_version "$dir") in $prefix: it is too old."
    fi
  done
  use_debian_packages debian libkokkos-dev
}

# The user's Kokkos, or else Debian's. It also becomes .deps/kokkos.cmake.
use_default_kokkos() {
  find_default_kokkos
  cmp -s "$toolchain" "$deps/kokkos.cmake" || cp "$toolchain" "$deps/kokkos.cmake"
}
