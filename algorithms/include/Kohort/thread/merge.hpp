// SPDX-License-Identifier: Apache-2.0
#pragma once

// Stable merging, and one thread's merge sort.

#include <Kohort/common/seams.hpp>
#include <Kohort/thread/radix_sort.hpp>
#include <Kohort/thread/search.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// Of the first `taken` items in the merge of `a(0..a_count)` and `b(0..b_count)`, how many are
/// a's.
template <class Index, int Parts = 2, class A, class B, class Compare>
KOHORT_IMPL_FUNCTION Index merge_split(const A& a, Index a_count, const B& b, Index b_count,
                                       Index taken, const Compare& compare) {
  return partition_point<Index, Parts>(larger<Index>(taken - b_count, 0), smaller(taken, a_count),
                                       [&](Index i) { return !compare(b(taken - 1 - i), a(i)); });
}

/// Two sorted neighbours, [first, middle) and [middle, last).
template <class Index>
struct MergePair {
  Index first;
  Index middle;
  Index last;

  /// The pair that holds `position`, where `count` items lie in sorted stretches of `width`.
  KOHORT_IMPL_FUNCTION static MergePair around(Index position, Index width, Index count) {
    const Index first = smaller(position - position % (2 * width), count);
    return {first, smaller(first + width, count), smaller(first + 2 * width, count)};
  }
};

/// Merges the two halves of `count` items, of which the second may have one more, from both ends at
/// once: on a CPU, two chains of steps that do not wait for each other. False if the ends did not
/// meet, as under a comparator that is no strict weak order.
template <class Index, class To, class From, class Compare>
KOHORT_IMPL_FUNCTION bool merge_from_both_ends(const To to, const From from, Index first,
                                               Index count, const Compare& compare) {
  Index a = first;
  Index b = first + count / 2;
  Index last_a = b - 1;
  Index last_b = first + count - 1;
  for (Index front = first, back = last_b; front < back; ++front, --back) {
    const Index take_b = compare(from.keys[b], from.keys[a]) ? 1 : 0;
    to.copy_from(front, from, a + ((b - a) & -take_b));
    b += take_b;
    a += 1 - take_b;
    const Index take_a = compare(from.keys[last_b], from.keys[last_a]) ? 1 : 0;
    to.copy_from(back, from, last_b + ((last_a - last_b) & -take_a));
    last_a -= take_a;
    last_b -= 1 - take_a;
  }
  if (count % 2 == 0) return a == last_a + 1;
  to.copy_from(first + count / 2, from, a == last_a ? a : smaller(b, first + count - 1));
  return a == last_a || a == last_a + 1;
}

/// Writes positions [begin, end) of the merge of each pair of `from`'s sorted stretches to `to`.
/// Returns the XOR of its seams' hashes.
template <class Index, class To, class From, class Compare>
KOHORT_IMPL_FUNCTION std::uint64_t merge_pass(const To to, const From from, Index count,
                                              Index width, Index begin, Index end,
                                              const Compare& compare) {
  constexpr bool may_tear = !KeyTraits<typename To::Key, Compare>::is_sure_order;
  std::uint64_t seams = 0;
  KOHORT_IMPL_NO_UNROLL
  while (begin < end) {
    const auto pair = MergePair<Index>::around(begin, width, count);
    const Index stop = smaller(end, pair.last);
    KOKKOS_IF_ON_HOST((if (begin == pair.first && stop - begin == 2 * width &&
                           merge_from_both_ends(to, from, begin, 2 * width, compare)) {
      begin = stop;
      continue;
    }))
    Index a = pair.first + merge_split<Index>([&](Index i) { return from.keys[pair.first + i]; },
                                              pair.middle - pair.first,
                                              [&](Index i) { return from.keys[pair.middle + i]; },
                                              pair.last - pair.middle, begin - pair.first, compare);
    Index b = pair.middle + (begin - a);
    if (may_tear && begin != pair.first) seams ^= seam_hash(begin, a);
    // Arithmetic on the outcome, where a branch would be mispredicted half the time.
    KOHORT_IMPL_NO_UNROLL
    for (; begin < stop && a < pair.middle && b < pair.last; ++begin) {
      const Index take_b = compare(from.keys[b], from.keys[a]) ? 1 : 0;
      to.copy_from(begin, from, a + ((b - a) & -take_b));
      b += take_b;
      a += 1 - take_b;
    }
    if (may_tear && stop != pair.last)
      seams ^= seam_hash(stop, a < pair.middle ? a + (stop - begin) : a);
    KOHORT_IMPL_NO_UNROLL
    for (Index rest = a < pair.middle ? a : b; begin < stop; ++begin)
      to.copy_from(begin, from, rest++);
  }
  return seams;
}

/// Sorts a few pairs, [first, last), stably.
template <class Key, class Data, class Index, class Compare>
KOHORT_IMPL_FUNCTION void insertion_sort(const Data data, Index first, Index last,
                                         const Compare& compare) {
  for (Index next = first + 1; next < last; ++next) {
    for (Index i = next;
         i > first && compare(static_cast<Key>(data.keys[i]), static_cast<Key>(data.keys[i - 1]));
         --i) {
      data.swap(i - 1, i);
    }
  }
}

/// Merges `count` pairs that lie in sorted stretches of `width`, back and forth between `data` and
/// `spare`. `in_shares(work)` has `work(begin, end)` called on shares that cover the positions, and
/// returns the XOR of the results.
template <class Index, class Data, class Spare, class Compare, class Run>
KOHORT_IMPL_FUNCTION void merge_stretches(const Data& data, const Spare& spare, Index count,
                                          Index width, const Compare& compare,
                                          const Run& in_shares) {
  bool in_spare = false;
  for (; width < count; width *= 2) {
    const std::uint64_t torn = in_shares([&](Index begin, Index end) {
      return in_spare ? merge_pass(data, spare, count, width, begin, end, compare)
                      : merge_pass(spare, data, count, width, begin, end, compare);
    });
    if (torn == 0) in_spare = !in_spare;
  }
  if (!in_spare) return;
  in_shares([&](Index begin, Index end) {
    KOHORT_IMPL_NO_UNROLL
    for (Index i = begin; i < end; ++i) data.copy_from(i, spare, i);
    return std::uint64_t{0};
  });
}

/// Sorts `count` pairs stably, through a `spare` of the same length.
template <class Key, class Data, class Spare, class Index, class Compare>
KOHORT_IMPL_FUNCTION void serial_merge_sort(const Data& data, const Spare& spare, Index count,
                                            const Compare& compare) {
  constexpr Index stretch = 4;
  for (Index first = 0; first < count; first += stretch)
    insertion_sort<Key>(data, first, smaller(first + stretch, count), compare);
  merge_stretches(data, spare, count, stretch, compare,
                  [&](const auto& work) { return work(Index{0}, count); });
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
