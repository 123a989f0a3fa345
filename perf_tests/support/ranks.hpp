// SPDX-License-Identifier: Apache-2.0
#pragma once

// The processes of a run. Without KOHORT_BENCH_MPI there is one.

#ifdef KOHORT_BENCH_MPI
#include <mpi.h>
#endif

#include <algorithm>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <vector>

namespace Bench::Ranks {

#ifdef KOHORT_BENCH_MPI

inline void start(int& argc, char**& argv) {
  int threading = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
}

inline void finish() { MPI_Finalize(); }

/// Ends every rank, since the others may be waiting for this one.
inline void abandon() { MPI_Abort(MPI_COMM_WORLD, 1); }

inline int own() {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

inline int count() {
  int ranks = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  return ranks;
}

inline void barrier() { MPI_Barrier(MPI_COMM_WORLD); }

inline double largest(double value) {
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return value;
}

inline void gather_bytes(const void* own, int bytes, void* all) {
  MPI_Allgather(own, bytes, MPI_BYTE, all, bytes, MPI_BYTE, MPI_COMM_WORLD);
}

#else

inline void start(int&, char**&) {}
inline void finish() {}
inline void abandon() {}
inline int own() { return 0; }
inline int count() { return 1; }
inline void barrier() {}
inline double largest(double value) { return value; }

inline void gather_bytes(const void* own, int bytes, void* all) {
  std::copy_n(static_cast<const char*>(own), bytes, static_cast<char*>(all));
}

#endif

/// Each rank's value, on all of them.
template <class T>
std::vector<T> gather(const T& value) {
  std::vector<T> all(count());
  gather_bytes(&value, sizeof(T), all.data());
  return all;
}

inline std::vector<std::string> gather(std::string text) {
  const auto width = static_cast<std::size_t>(largest(static_cast<double>(text.size()))) + 1;
  text.resize(width);
  std::string joined(width * count(), '\0');
  gather_bytes(text.data(), static_cast<int>(width), joined.data());
  std::vector<std::string> all;
  for (std::size_t at = 0; at < joined.size(); at += width) all.emplace_back(&joined[at]);
  return all;
}

/// Throws if a launcher started processes that do not know of each other: they would all write the
/// same file.
inline void require_joined() {
  for (const char* name :
       {"OMPI_COMM_WORLD_SIZE", "MV2_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    const char* launched = std::getenv(name);
    if (launched == nullptr) continue;
    if (count() > 1 || std::atoi(launched) <= 1) return;
    throw std::runtime_error(std::string(name) + " is " + launched +
                             ", but this program was built without MPI, or with one that does not "
                             "match the launcher");
  }
}

/// Throws unless all ranks have come to the same `step`.
inline void require_in_step(const std::string& step) {
  const auto steps = gather(step);
  if (std::count(steps.begin(), steps.end(), step) == count()) return;
  throw std::runtime_error("this rank is at " + step +
                           " and another is not: give all the same arguments, and no random order");
}

struct Spread {
  double least, median, most;
  int slowest_rank;
};

inline Spread spread_of(double seconds) {
  auto all = gather(seconds);
  const auto slowest = static_cast<int>(std::max_element(all.begin(), all.end()) - all.begin());
  std::sort(all.begin(), all.end());
  return {all.front(), (all[(all.size() - 1) / 2] + all[all.size() / 2]) / 2, all.back(), slowest};
}

}  // namespace Bench::Ranks
