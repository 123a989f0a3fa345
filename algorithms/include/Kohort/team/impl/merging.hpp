// SPDX-License-Identifier: Apache-2.0
#pragma once

// A merge of two sequences, in shares of the output that workers take on their own.

#include <Kohort/team/impl/strategy.hpp>
#include <Kohort/thread/merge.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// `A`, `B` and `Out` are Pairs of cursors.
template <class Backend, class A, class B, class Out, class Compare>
struct Merging {
  A a;
  B b;
  Out out;
  std::int64_t a_count;
  std::int64_t b_count;
  const Compare& compare;

  KOHORT_IMPL_FUNCTION std::int64_t count() const { return a_count + b_count; }

  /// `for_each(n, visit)` has `workers` call `visit(i)` for each i below n. On a GPU, short shares
  /// keep neighbouring lanes in the same lines of memory.
  template <class ForEach>
  KOHORT_IMPL_FUNCTION void run(int workers, const ForEach& for_each) const {
    constexpr std::int64_t longest = 15;
    std::int64_t share = larger<std::int64_t>(divide_up(count(), workers), 1);
    if (Backend::is_gpu && workers > 1) share = smaller(share, longest);
    for_each(divide_up(count(), share), [&](std::int64_t i) KOHORT_IMPL_INLINE_LAMBDA {
      write_share(i * share, smaller((i + 1) * share, count()));
    });
  }

  /// Both ends are searched for, so shares that pass the check cover each item once.
  KOHORT_IMPL_FUNCTION void write_share(std::int64_t begin, std::int64_t end) const {
    std::int64_t i = split(begin);
    std::int64_t j = begin - i;
    const std::int64_t i_end = split(end);
    const std::int64_t j_end = end - i_end;
    if (i_end < i || j_end < j) {
      KOHORT_IMPL_FAIL(
          "Kohort::merge: the inputs are not sorted, as seen near item {} of the output", begin);
    }
    KOHORT_IMPL_NO_UNROLL
    while (i < i_end && j < j_end) {
      const auto& x = read<Backend>(borrowed(a.keys), i);
      const auto& y = read<Backend>(borrowed(b.keys), j);
      const bool takes_b = static_cast<bool>(compare(y, x));
      const auto key = takes_b ? y : x;
      write<Backend>(out.keys, i + j, key);
      if constexpr (has_values<typename A::Value>) {
        write<Backend>(out.values, i + j,
                       takes_b ? read<Backend>(b.values, j) : read<Backend>(a.values, i));
      }
      i += takes_b ? 0 : 1;
      j += takes_b ? 1 : 0;
    }
    copy_rest(a, i, i_end, j);
    copy_rest(b, j, j_end, i_end);
  }

  KOHORT_IMPL_FUNCTION std::int64_t split(std::int64_t taken) const {
    return merge_split<std::int64_t>(
        [&](std::int64_t i) { return read<Backend>(a.keys, i); }, a_count,
        [&](std::int64_t i) { return read<Backend>(b.keys, i); }, b_count, taken, compare);
  }

  template <class From>
  KOHORT_IMPL_FUNCTION void copy_rest(const From& from, std::int64_t first, std::int64_t last,
                                      std::int64_t shift) const {
    KOHORT_IMPL_NO_UNROLL
    for (std::int64_t i = first; i < last; ++i) {
      write<Backend>(out.keys, i + shift, read<Backend>(from.keys, i));
      if constexpr (has_values<typename A::Value>)
        write<Backend>(out.values, i + shift, read<Backend>(from.values, i));
    }
  }
};

/// Cursors on `count` keys, and on as many values if there are any.
template <class Backend, class Keys, class Values>
KOHORT_IMPL_FUNCTION auto pairs_on(const Keys& keys, const Values& values, std::int64_t count) {
  return pairs(sized_cursor<Backend>(keys, count), if_values(values, [&](const auto& items) {
                 return sized_cursor<Backend>(items, count);
               }));
}

template <class From, class To>
KOHORT_IMPL_FUNCTION void check_pairs_apart(const From& from, std::int64_t count, const To& to,
                                            std::int64_t written) {
  check_apart(from.keys, count, to.keys, written);
  if constexpr (has_values<typename From::Value>) {
    check_apart(from.keys, count, to.values, written);
    check_apart(from.values, count, to.keys, written);
    check_apart(from.values, count, to.values, written);
  }
}

/// Checks the arguments of a merge, calls `run(merging)`, and returns the ends of the outputs. The
/// values may be NoValues.
template <class Backend, class AKeys, class AValues, class BKeys, class BValues, class KeysOut,
          class ValuesOut, class Compare, class Run>
KOHORT_IMPL_FUNCTION auto merge_with(const AKeys& a_keys, const AValues& a_values,
                                     const BKeys& b_keys, const BValues& b_values,
                                     const KeysOut& keys_out, const ValuesOut& values_out,
                                     const Compare& compare, const Run& run) {
  const std::int64_t count = length(a_keys) + length(b_keys);
  auto a = pairs_on<Backend>(a_keys, a_values, length(a_keys));
  auto b = pairs_on<Backend>(b_keys, b_values, length(b_keys));
  auto out = pairs_on<Backend>(keys_out, values_out, count);
  using A = decltype(a);
  using B = decltype(b);
  using Key = typename A::Key;
  static_assert(
      std::is_same_v<Key, typename B::Key> && std::is_same_v<typename A::Value, typename B::Value>,
      "Kohort::merge: both inputs must have one type of key, and one type of value");
  check_pairs_apart(a, length(a_keys), out, count);
  check_pairs_apart(b, length(b_keys), out, count);
  const auto& order = checked_callable<Backend, Key, Key>(compare);
  run(Merging<Backend, A, B, decltype(out), std::decay_t<decltype(order)>>{
      a, b, out, length(a_keys), length(b_keys), order});
  if constexpr (has_values<ValuesOut>) {
    return Kokkos::make_pair(iterator_at(keys_out, count), iterator_at(values_out, count));
  } else {
    return iterator_at(keys_out, count);
  }
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
