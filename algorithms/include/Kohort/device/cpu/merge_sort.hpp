// SPDX-License-Identifier: Apache-2.0
#pragma once

// Merges and the merge sort of a whole View on CPUs.

#include <Kohort/device/impl/sort_data.hpp>
#include <Kohort/device/launch/workers.hpp>
#include <Kohort/thread/halving_sort.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

inline constexpr std::int64_t least_parallel_comparisons = 2048;

/// Sorts stably, through a `spare` of the same length.
template <class Exec, class Data, class Compare>
void merge_sort_in_parts(const Context<Exec>& context, int workers, const Data& data,
                         const Data& spare, std::int64_t count, const Compare& compare) {
  each_part(context, "parts", workers, count, [&](int, const Stretch& part) {
    HalvingSort(data, spare, compare).sort(part.begin, part.end - part.begin, false);
  });
  merge_stretches(data, spare, count, divide_up(count, workers), compare, [&](const auto& work) {
    std::atomic<std::uint64_t> seams = 0;
    each_part(context, "merge", workers, count,
              [&](int, const Stretch& part) { seams ^= work(part.begin, part.end); });
    return seams.load();
  });
}

template <class Exec, class Key, class Value>
class CpuMerge {
 public:
  CpuMerge(const Context<Exec>& context, Arena&, std::int64_t a_count, std::int64_t b_count)
      : m_context(context), m_a_count(a_count), m_b_count(b_count) {}

  /// Takes Pairs.
  template <class A, class B, class Destination, class Compare>
  void run(const A& a, const B& b, const Destination& destination, const Compare& compare) const {
    const KeyAt<A> from_a{a};
    const KeyAt<B> from_b{b};
    const auto merge_part = [&, a_count = m_a_count, b_count = m_b_count](int, Stretch part) {
      std::int64_t i = merge_split(from_a, a_count, from_b, b_count, part.begin, compare);
      std::int64_t j = part.begin - i;
      for (; i + j < part.end && i < a_count && j < b_count;) {
        const Key both[2] = {from_a(i), from_b(j)};
        const int take_b = compare(both[1], both[0]) ? 1 : 0;
        write<CpuBackend>(destination.keys, i + j, both[take_b]);
        if constexpr (has_values<Value>) {
          const Value values[2] = {read<CpuBackend>(a.values, i), read<CpuBackend>(b.values, j)};
          write<CpuBackend>(destination.values, i + j, values[take_b]);
        }
        j += take_b;
        i += 1 - take_b;
      }
      for (; i + j < part.end && i < a_count; ++i) copy(destination, i + j, a, i);
      for (; i + j < part.end; ++j) copy(destination, i + j, b, j);
    };
    const std::int64_t count = m_a_count + m_b_count;
    each_part(m_context, "merge", workers_for(m_context, count, least_parallel_comparisons), count,
              merge_part);
  }

 private:
  /// nvcc would warn that `merge_split` calls a lambda of the host's.
  template <class From>
  struct KeyAt {
    From from;
    KOHORT_IMPL_FUNCTION auto operator()(std::int64_t i) const {
      return read<CpuBackend>(from.keys, i);
    }
  };

  template <class To, class From>
  static void copy(const To& to, std::int64_t place, const From& from, std::int64_t index) {
    write<CpuBackend>(to.keys, place, read<CpuBackend>(from.keys, index));
    if constexpr (has_values<Value>)
      write<CpuBackend>(to.values, place, read<CpuBackend>(from.values, index));
  }

  const Context<Exec>& m_context;
  std::int64_t m_a_count;
  std::int64_t m_b_count;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
