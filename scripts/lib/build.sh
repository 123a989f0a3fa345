# shellcheck shell=bash
# Configures and builds Kohort. Sourcing this file brings in the rest of scripts/lib.

source "$(dirname "${BASH_SOURCE[0]}")/system.sh"
source "$(dirname "${BASH_SOURCE[0]}")/debian.sh"
source "$(dirname "${BASH_SOURCE[0]}")/toolchain.sh"

# nproc respects a container's CPU set, but also OMP_NUM_THREADS, which is not meant for it.
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(OMP_NUM_THREADS='' nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)}

need_build_tools() {
  need_tool cmake
  [[ -n ${CXX:-} ]] || need_tool c++ g++
  have ninja || need_tool make
}

need_test_tools() {
  need_tool git
  need_tool python3
  need_libraries libgtest-dev libgmock-dev libbenchmark-dev
}

# The user's own MPI, if there is one, stands.
need_mpi() { have mpicxx || [[ -n ${MPI_HOME:-} ]] || need_libraries libopenmpi-dev openmpi-bin; }

# configure PURPOSE [CMAKE_ARGUMENT...]: sets `build` to build/KOKKOS-PURPOSE and configures it
# with the chosen toolchain.
configure() {
  need_build_tools
  build=$root/build/$(basename "$toolchain" .cmake)-$1
  local launcher='' first_time=()
  # ccache sees only one of a GPU compiler's passes over a file, so it could serve a stale object.
  if have ccache && ! kokkos_has 'CUDA|HIP|SYCL'; then launcher=ccache; fi
  if kokkos_has SYCL; then
    # Intel's CPU device then forms subgroups as its GPUs do, from consecutive threads.
    export CL_CONFIG_CPU_SUB_GROUP_CONSTRUCTION=-1
    set -- "$1" "-DKOHORT_SYCL_WIDTH=${KOHORT_SYCL_WIDTH:-}" "${@:2}"
  fi
  if [[ ! -f $build/CMakeCache.txt ]]; then
    first_time=(--toolchain "$toolchain")
    if have ninja; then first_time+=(-G Ninja); fi
  fi
  cmake -S "$root" -B "$build" --log-level=WARNING "${first_time[@]}" \
    "-DCMAKE_CXX_COMPILER_LAUNCHER=$launcher" "-DKOHORT_WERROR=${KOHORT_WERROR:-OFF}" "${@:2}" >&2
}

# compile TARGET...
compile() {
  # Without this, ccache passes over files that use a precompiled header.
  CCACHE_SLOPPINESS=pch_defines,time_macros cmake --build "$build" --parallel "$jobs" --target "$@" >&2
}

# run_tests [CTEST_ARGUMENT...]. Tests run more threads than there are cores, so none may spin.
run_tests() {
  OMP_PROC_BIND=false OMP_WAIT_POLICY=passive \
    ctest --test-dir "$build" --output-on-failure --no-tests=error --parallel "$jobs" "$@"
}

# launch PROGRAM [ARGUMENT...]: for timings. Threads are pinned unless the user says otherwise, or
# names a launcher: ranks that it leaves unbound would all pin theirs to the same cores.
launch() {
  local launcher
  read -ra launcher <<<"${KOHORT_LAUNCHER:-}"
  if ((${#launcher[@]} > 0)); then
    "${launcher[@]}" "$@"
  elif [[ -n ${OMP_PROC_BIND:-} ]]; then
    "$@"
  else
    OMP_PROC_BIND=spread OMP_PLACES=${OMP_PLACES:-threads} "$@"
  fi
}
