// SPDX-License-Identifier: Apache-2.0
#pragma once

// Sorting keys into buckets between sampled splitters, without a branch.

#include <Kohort/impl/bits.hpp>
#include <Kohort/impl/items.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

inline constexpr int most_buckets = 256;

/// The place of sample `i` of `samples` among `count` items: anywhere in a stretch of its own, so
/// that no period in the input misleads. It is the same in every run.
inline std::int64_t sample_place(int i, int samples, std::int64_t count) {
  const std::int64_t stretch = count / samples;
  std::uint64_t bits = (i + static_cast<std::uint64_t>(count)) * golden_factor;
  bits = (bits ^ bits >> 32U) * golden_factor >> 40U;
  return i * stretch +
         static_cast<std::int64_t>(bits * smaller<std::int64_t>(stretch, 1 << 30) >> 24U);
}

/// A search tree in an array. If the samples repeat, each splitter also gets a bucket for the keys
/// that equal it, which needs no more sorting.
template <class Probe, class Compare>
class Splitters {
 public:
  /// `sample(i)` gives the i-th of `samples` sorted probes. `buckets` is a power of two.
  template <class Sample>
  Splitters(const Sample& sample, int samples, int buckets, const Compare& compare)
      : m_compare(compare) {
    int count = pick(sample, samples, buckets);
    m_has_equals = count < buckets - 1;
    if (m_has_equals && count >= most_buckets / 2) count = pick(sample, samples, most_buckets / 2);
    m_levels = highest_bit(static_cast<unsigned>(count)) + 1;
    const int leaves = 1 << m_levels;
    for (int i = count; i < leaves; ++i) m_sorted.value[i] = m_sorted.value[count - 1];
    for (int level = 0; level < m_levels; ++level) {
      for (int i = 0; i < 1 << level; ++i)
        m_tree.value[(1 << level) + i] =
            m_sorted.value[((2 * i + 1) << (m_levels - 1 - level)) - 1];
    }
  }

  int buckets() const { return (m_has_equals ? 2 : 1) << m_levels; }
  /// The last bucket is that of all keys beyond the splitters.
  bool holds_equals(int bucket) const {
    return m_has_equals && bucket % 2 != 0 && bucket != buckets() - 1;
  }
  /// No key of the bucket follows it, unless that is one of the last two. None of the next
  /// precedes.
  const Probe& upper(int bucket) const {
    return m_sorted.value[m_has_equals ? bucket / 2 : bucket];
  }

  /// Sets `labels[i]` to the bucket of `probe(i)`. Several searches go down the tree together.
  template <class ProbeAt>
  void classify(const ProbeAt probe, int count, std::uint8_t* labels) const {
    constexpr int together = 6;
    int first = 0;
    for (; first + together <= count; first += together) search<together>(probe, first, labels);
    for (; first < count; ++first) search<1>(probe, first, labels);
  }

 private:
  template <class Sample>
  int pick(const Sample& sample, int samples, int buckets) {
    int count = 0;
    for (int i = 1; i < buckets; ++i) {
      const Probe next = sample(i * samples / buckets);
      if (count == 0 || m_compare(m_sorted.value[count - 1], next)) m_sorted.value[count++] = next;
    }
    return count;
  }

  template <int Count, class ProbeAt>
  __attribute__((always_inline)) void search(const ProbeAt& probe_at, int first,
                                             std::uint8_t* labels) const {
    [&]<int... I>(std::integer_sequence<int, I...>) __attribute__((always_inline)) {
      const Probe probes[] = {probe_at(first + I)...};
      std::size_t nodes[] = {(void(I), 1)...};
      for (int level = m_levels; level > 0; --level)
        ((nodes[I] += nodes[I] + (m_compare(m_tree.value[nodes[I]], probes[I]) ? 1 : 0)), ...);
      ((nodes[I] -= std::size_t{1} << m_levels), ...);
      if (m_has_equals)
        ((nodes[I] += nodes[I] + (m_compare(probes[I], m_sorted.value[nodes[I]]) ? 0 : 1)), ...);
      ((labels[first + I] = static_cast<std::uint8_t>(nodes[I])), ...);
    }
    (std::make_integer_sequence<int, Count>{});
  }

  Compare m_compare;
  int m_levels;
  bool m_has_equals;
  UninitializedArray<Probe, most_buckets> m_sorted;
  UninitializedArray<Probe, most_buckets> m_tree;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
