// SPDX-License-Identifier: Apache-2.0
#pragma once

// The sweep over types, sizes and data, whose cases are named `sweep_ALGORITHM_TYPE_DISTRIBUTION`.
// It runs on GPUs. Define KOHORT_BENCH_SWEEP to try its data and checks on a CPU, at small sizes.
//
// A job is a `Data` made from a size and a `Shape`. It has `with_kohort()`, and `with_cub()` where
// CUB has the call. Its optional `add_peers(shape, runs)` adds variants that suit some shapes.

#include <algorithm>

#include "segments.hpp"
#include "whole_data.hpp"

#if defined(KOHORT_BENCH_GPU) && !defined(KOHORT_BENCH_SWEEP)
#define KOHORT_BENCH_SWEEP
#endif

#ifdef KOHORT_BENCH_CUB
#include <cub/version.cuh>
#if CUB_VERSION >= 300000
#define KOHORT_BENCH_CUB_3
#endif
#if CUB_VERSION >= 300600
#define KOHORT_BENCH_CUB_3_6
#endif
#endif

/// Within a job, calls `cub::function(storage, bytes, ..., stream)`.
#define BENCH_CUB(function, ...)                                       \
  with_storage(this->storage, [&](void* memory, std::size_t& needed) { \
    cub::function(memory, needed, __VA_ARGS__, stream());              \
  })

namespace Bench {

/// What a job's data is like, apart from its type and size.
struct Shape {
  std::string name = "uniform";
  Distribution distribution = Distribution::uniform;
  /// The mean length of rows or runs, or `power_law`.
  int length = 1;
};

using Shapes = std::vector<Shape>;

/// For work that does not depend on the values.
inline Shapes uniform_only() { return {Shape{}}; }

inline Shapes distributions() {
  return {Shape{},
          {"skewed", Distribution::skewed},
          {"sorted", Distribution::sorted},
          {"nearly_sorted", Distribution::nearly_sorted},
          {"few", Distribution::few}};
}

inline Shape rows_of(int length, const std::string& name = "") {
  return {name, Distribution::uniform, length};
}

inline Shapes lengths() {
  return {rows_of(4, "short"), rows_of(150, "medium"), rows_of(20'000, "long"),
          rows_of(power_law, "mixed")};
}

template <class Job>
std::vector<Run<Job>> runs_of(const Shape& shape) {
  std::vector<Run<Job>> runs{{"kohort", [](Job& job) { job.with_kohort(); }}};
  if constexpr (requires { &Job::with_cub; })
    runs.push_back({"cub", [](Job& job) { job.with_cub(); }});
  if constexpr (requires { &Job::add_peers; }) Job::add_peers(shape, runs);
  return runs;
}

template <class Job, class... Arguments>
void add_job(const std::string& name, std::int64_t size, const std::vector<Run<Job>>& runs,
             const Shape& shape, Arguments... arguments) {
  std::vector<Implementation> implementations;
  implementations.reserve(runs.size());
  for (const auto& run : runs) {
    implementations.push_back({run.name, [run](Data& data) { run.run(static_cast<Job&>(data)); }});
  }
  constexpr std::int64_t small = 200'000;
  if (!on_gpu && size > small) size = small + size / 1000;
  add_case(
      name, size, [=] { return std::make_unique<Job>(size, shape, arguments...); },
      implementations);
}

/// One point of a job, as a case with a name of its own.
template <class Job, class... Arguments>
void add_named(const std::string& name, int log2_size, const Shape& shape, Arguments... arguments) {
  add_job<Job>(name, std::int64_t{1} << log2_size, runs_of<Job>(shape), shape, arguments...);
}

/// An odd size near 10^(3 + `decade`): a third of a decade below it, at it, or a third above. No
/// View has over 10^8 items or much over a gigabyte.
inline std::int64_t sweep_size(std::size_t decade, std::size_t third, std::size_t item_bytes) {
  constexpr std::int64_t thirds[] = {464, 1000, 2154};
  std::int64_t size = thirds[third];
  for (std::size_t step = 0; step < decade; ++step) size *= 10;
  const auto most = std::min<std::int64_t>(99'999'998, 1'100'000'000 / item_bytes);
  return std::clamp<std::int64_t>(size, 1000, most) | 1;
}

/// Adds a sample of shapes × sizes for items of `Types`: each decade from 10^3 to 10^8 gets a
/// shape, and each shape two sizes, three decades apart. The name alone picks the pairs, so they
/// differ from one series to the next, and stay when others are added.
template <class Job, class... Types, class... Arguments>
void add_series(std::string name, const Shapes& shapes, Arguments... arguments) {
  (name.append("_").append(type_name<Types>()), ...);
  std::uint64_t turn = 0;
  for (const char letter : name) turn = random_bits(turn + letter);
  turn >>= 32U;
  for (std::size_t k = 0; k < std::max<std::size_t>(shapes.size(), 3); ++k) {
    const Shape& shape = shapes[k % shapes.size()];
    for (std::size_t decade = (turn + k) % 3; decade < 6; decade += 3) {
      const auto size = sweep_size(decade, (turn / 3 + k + k / 3) % 3, (sizeof(Types) + ...));
      add_job<Job>("sweep_" + name + "_" + shape.name, size, runs_of<Job>(shape), shape,
                   arguments...);
    }
  }
}

/// The same for a job whose template arguments are those types.
template <template <class...> class Job, class... Types, class... Arguments>
void sweep(const std::string& algorithm, const Shapes& shapes, Arguments... arguments) {
  add_series<Job<Types...>, Types...>(algorithm, shapes, arguments...);
}

/// A job's input.
template <class T>
struct Input : WholeData {
  explicit Input(const Vector<T>& items) : in(items), size(items.extent_int(0)) {
    bytes = bytes_of(in);
  }

  Vector<T> in;
  /// CUB is fastest with 32-bit sizes.
  int size;
};

}  // namespace Bench
