// SPDX-License-Identifier: Apache-2.0
#pragma once

// Gives each rank cores of its own. Kokkos::initialize deals a host's GPUs out to its ranks, but
// leaves their cores to the launcher, which often binds several ranks to one socket, or not at all.

#ifdef __linux__
#include <sched.h>
#endif
#ifdef _OPENMP
#include <omp.h>
#endif

#include <fstream>
#include <map>
#include <set>

#include "ranks.hpp"

namespace Bench {

inline bool threads_are_pinned() {
#ifdef _OPENMP
  return omp_get_proc_bind() != omp_proc_bind_false;
#else
  return false;
#endif
}

/// The CPUs that this process may use, if the system tells.
inline std::set<int> own_cpus() {
  std::set<int> cpus;
#ifdef _OPENMP
  // By now OpenMP may have narrowed this thread's mask to the first place.
  for (int place = 0; threads_are_pinned() && place < omp_get_num_places(); ++place) {
    std::vector<int> ids(omp_get_place_num_procs(place));
    omp_get_place_proc_ids(place, ids.data());
    cpus.insert(ids.begin(), ids.end());
  }
#endif
#ifdef __linux__
  cpu_set_t mask;
  if (sched_getaffinity(0, sizeof(mask), &mask) != 0) return cpus;
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (CPU_ISSET(cpu, &mask)) cpus.insert(cpu);
  }
#endif
  return cpus;
}

/// Such as "0-3,8".
inline std::string cpu_list(const std::set<int>& cpus) {
  std::string text;
  for (const int cpu : cpus) {
    if (!cpus.contains(cpu - 1)) {
      text.append(text.empty() ? "" : ",").append(std::to_string(cpu));
    } else if (!cpus.contains(cpu + 1)) {
      text.append("-").append(std::to_string(cpu));
    }
  }
  return text;
}

/// The hardware threads of each core, in the order of their first ones.
inline std::vector<std::vector<int>> cores_of(const std::set<int>& cpus) {
  std::map<int, std::vector<int>> by_first;
  for (const int cpu : cpus) {
    std::ifstream siblings("/sys/devices/system/cpu/cpu" + std::to_string(cpu) +
                           "/topology/thread_siblings_list");
    int first = 0;
    by_first[siblings >> first ? first : cpu].push_back(cpu);
  }
  std::vector<std::vector<int>> cores;
  for (const auto& [first, threads] : by_first) cores.push_back(threads);
  return cores;
}

/// Ranks that have the same cores of one host take equal parts of them, or share single cores if
/// there are too few. Call it before Kokkos starts its threads.
inline void take_own_cores([[maybe_unused]] const std::string& host) {
#ifdef __linux__
  const auto cpus = own_cpus();
  const auto claims = Ranks::gather(host + " " + cpu_list(cpus));
  const auto own = claims.begin() + Ranks::own();
  const std::size_t sharers = std::count(claims.begin(), claims.end(), *own);
  const std::size_t place = std::count(claims.begin(), own, *own);
  if (sharers == 1 || cpus.size() <= 1) return;
  if (threads_are_pinned()) {
    throw std::runtime_error(std::to_string(sharers) + " ranks would pin their threads to CPUs " +
                             cpu_list(cpus) + " of " + host +
                             ": have the launcher bind each to its own, or unset OMP_PROC_BIND "
                             "and OMP_PLACES");
  }

  const auto cores = cores_of(cpus);
  const std::size_t first = place * cores.size() / sharers;
  const std::size_t each = std::max<std::size_t>(cores.size() / sharers, 1);
  cpu_set_t mask;
  CPU_ZERO(&mask);
  for (std::size_t core = first; core < first + each; ++core) {
    for (const int cpu : cores[core]) CPU_SET(cpu, &mask);
  }
  if (sched_setaffinity(0, sizeof(mask), &mask) != 0)
    throw std::runtime_error("cannot confine this rank to its part of CPUs " + cpu_list(cpus));
  // OpenMP counted the CPUs when the program was loaded.
  if (std::getenv("OMP_NUM_THREADS") == nullptr)
    setenv("KOKKOS_NUM_THREADS", std::to_string(CPU_COUNT(&mask)).c_str(), 0);
#endif
}

}  // namespace Bench
