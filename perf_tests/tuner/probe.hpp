// SPDX-License-Identifier: Apache-2.0
#pragma once

// What the probes share. CMake compiles a probe once for each candidate, and defines TUNER_GROUP,
// TUNER_SETTINGS and TUNER_IS_SHIPPED.

#include <map>
#include <memory>
#include <stdexcept>

#include "candidate.hpp"
#include "support/data.hpp"
#include "support/functors.hpp"

namespace Tuner {

using Bench::Exec;
using Bench::Vector;

/// Random input and room for output. All live jobs of one type and size share them.
template <class T>
struct Arrays {
  Vector<T> in;
  Vector<T> out;

  static std::shared_ptr<const Arrays> of(std::int64_t size) {
    static std::map<std::int64_t, std::weak_ptr<const Arrays>> made;
    auto arrays = made[size].lock();
    if (!arrays) {
      made[size] = arrays = std::make_shared<const Arrays>(
          Arrays{Bench::generate<T>(size), Bench::allocate<T>(size)});
    }
    return arrays;
  }
};

/// `Work` has `prepare`, `run` and `correct`, which take the arrays. The first run is checked.
template <class T, class Work>
Job job(int log2_bytes, Work work) {
  const auto arrays = Arrays<T>::of((std::int64_t{1} << log2_bytes) / sizeof(T));
  return [arrays, work, checked = false]() mutable {
    if (!checked) Bench::spoil(arrays->out);
    work.prepare(*arrays);
    Kokkos::fence();
    const Kokkos::Timer timer;
    work.run(*arrays);
    Kokkos::fence();
    const double seconds = timer.seconds();
    if (!checked && !work.correct(*arrays))
      throw std::runtime_error("a candidate gave a wrong result");
    checked = true;
    return seconds;
  };
}

/// Whether `out` holds exclusive sums that start afresh every `row` items.
template <class T>
bool holds_sums(const Arrays<T>& arrays, std::int64_t row) {
  const auto in = arrays.in, out = arrays.out;
  return Bench::holds_for_all(
      in.size(), KOKKOS_LAMBDA(std::int64_t i) {
        return out(i) == (i % row == 0 ? T(0) : T(out(i - 1) + in(i - 1)));
      });
}

/// Whether the first `count` items of `out` are the odd ones of `in`, in any order.
template <class T>
bool holds_odd_items(const Arrays<T>& arrays, std::int64_t count) {
  const auto in = arrays.in, out = arrays.out;
  const auto change = KOKKOS_LAMBDA(std::int64_t i) {
    return (i < count ? Bench::random_bits(out(i)) : 0) -
           (Bench::IsOdd{}(in(i)) ? Bench::random_bits(in(i)) : 0);
  };
  return Bench::sum_of(in.size(), change) == 0;
}

/// Whether `out` holds the items of `in`, sorted.
template <class T>
bool holds_sorted(const Arrays<T>& arrays) {
  const auto in = arrays.in, out = arrays.out;
  const auto rises = KOKKOS_LAMBDA(std::int64_t i) { return i == 0 || out(i - 1) <= out(i); };
  const auto change = KOKKOS_LAMBDA(std::int64_t i) {
    return Bench::random_bits(out(i)) - Bench::random_bits(in(i));
  };
  return Bench::holds_for_all(in.size(), rises) && Bench::sum_of(in.size(), change) == 0;
}

}  // namespace Tuner

/// Opens a namespace of the candidate's own, so that its kernels are not merged with another's.
#define TUNER_NAMESPACE Tuner::KOHORT_TUNING_NAME

/// `jobs(log2_size)` returns the jobs for 2^log2_size 32-bit items.
#define TUNER_REGISTER(jobs) \
  const bool registered =    \
      (candidates().push_back({TUNER_GROUP, {TUNER_SETTINGS}, TUNER_IS_SHIPPED, jobs}), true)
