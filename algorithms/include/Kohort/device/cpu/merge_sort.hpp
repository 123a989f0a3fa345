// SPDX-License-Identifier: Apache-2.0
#pragma once

// Merges and the merge sort of a whole View on CPUs.

#include <Kohort/device/impl/sort_data.hpp>
#include <Kohort/device/launch/workers.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

inline constexpr std::int64_t least_parallel_comparisons = 2048;

template <class Exec, class Data>
class CpuMergeSort {
 public:
  CpuMergeSort(const Context<Exec>& context, Arena& arena, std::int64_t count)
      : m_context(context), m_count(count), m_spare(take_spare<Data>(arena, count)) {}

  template <class Compare>
  void run(const Data& data, const Compare& compare) const {
    run(data, m_count, compare);
  }

  /// For any count up to the one that it was made for.
  template <class Compare>
  void run(const Data& data, std::int64_t count, const Compare& compare) const {
    const int workers = workers_for(m_context, count, least_parallel_comparisons);
    each_part(m_context, "parts", workers, count, [&](int, const Stretch& part) {
      serial_merge_sort<typename Data::Key>(data + part.begin, m_spare + part.begin,
                                            part.end - part.begin, compare);
    });
    merge_stretches(
        data, m_spare, count, divide_up(count, workers), compare, [&](const auto& work) {
          std::atomic<std::uint64_t> seams = 0;
          each_part(m_context, "merge", workers, count,
                    [&](int, const Stretch& part) { seams ^= work(part.begin, part.end); });
          return seams.load();
        });
  }

  const Data& spare() const { return m_spare; }

 private:
  const Context<Exec>& m_context;
  std::int64_t m_count;
  Data m_spare;
};

template <class Exec, class Key, class Value>
class CpuMerge {
 public:
  CpuMerge(const Context<Exec>& context, Arena&, std::int64_t a_count, std::int64_t b_count)
      : m_context(context), m_a_count(a_count), m_b_count(b_count) {}

  /// Takes Pairs.
  template <class A, class B, class Destination, class Compare>
  void run(const A& a, const B& b, const Destination& destination, const Compare& compare) const {
    const auto from_a = [a](std::int64_t i) { return read<CpuBackend>(a.keys, i); };
    const auto from_b = [b](std::int64_t i) { return read<CpuBackend>(b.keys, i); };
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
