# shellcheck shell=bash disable=SC2154  # deps comes from system.sh
# Compilers and tools besides the system's. Each function prints one, or fails if there is none to be had.

# conda_install PREFIX PACKAGE...: from conda-forge. It prints nothing, and fails without micromamba.
conda_install() {
  have micromamba && micromamba create --yes --quiet --prefix "$1" --channel conda-forge "${@:2}" >&2
}

# The one from conda-forge does not see the system's libraries, so GoogleTest comes with it.
second_gcc() {
  local prefix=$deps/gcc14
  if have g++-14; then
    command -v g++-14
    return
  fi
  [[ -x $prefix/bin/g++ ]] || conda_install "$prefix" gxx=14 gtest || return 1
  printf '%s\n' "$prefix/bin/g++"
}

# The oldest that Kohort takes. It comes with g++ 12, the one version that suits both.
oldest_nvcc() {
  local prefix=$deps/nvcc12.2
  if [[ ! -x $prefix/bin/nvcc ]]; then
    conda_install "$prefix" cuda-version=12.2 cuda-nvcc cuda-cudart-dev cuda-driver-dev cuda-cccl \
      gxx_linux-64=12 || return 1
  fi
  printf '%s\n' "$prefix/bin/nvcc"
}

newest_clang() {
  local version
  is_debian || return 1
  version=$(apt-cache pkgnames clang- | sed -n 's/^clang-\([0-9]*\)$/\1/p' | sort -n | tail -n 1)
  ((${version:-0} >= 19)) || return 1
  need_tool "clang++-$version" "clang-$version"
  command -v "clang++-$version"
}

# cuda_disassemblers KOKKOS_CONFIG_DIR: a folder with cuobjdump and nvdisasm. Those from conda-forge
# have the major version of that Kokkos's nvcc, since each major version drops old cards.
cuda_disassemblers() {
  local dir major='' prefix
  for dir in "$(dirname "$(command -v cuobjdump)")" "${CUDA_HOME:-/usr/local/cuda}/bin"; do
    if [[ -x $dir/cuobjdump && -x $dir/nvdisasm ]]; then
      printf '%s\n' "$dir"
      return
    fi
  done
  if [[ $(kokkos_setting "$1" CXX_COMPILER_ID) == NVIDIA ]]; then
    major=$(kokkos_setting "$1" CXX_COMPILER_VERSION | cut -d . -f 1)
  fi
  prefix=$deps/cuobjdump$major
  if [[ ! -x $prefix/bin/cuobjdump || ! -x $prefix/bin/nvdisasm ]]; then
    conda_install "$prefix" "cuda-cuobjdump${major:+=$major}" "cuda-nvdisasm${major:+=$major}" ||
      return 1
  fi
  printf '%s\n' "$prefix/bin"
}
