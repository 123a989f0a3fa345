// SPDX-License-Identifier: Apache-2.0
#pragma once

// One thread's reduction, scan and selection of a stretch of a sequence.

#include <Kohort/impl/partial.hpp>
#include <Kohort/impl/sequence.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

struct Stretch {
  std::int64_t begin;
  std::int64_t end;

  /// Part `index` of `count` items cut into `parts`; empty beyond the last.
  KOHORT_FUNCTION static Stretch part(std::int64_t count, int parts, int index) {
    if (parts == 1) return {index == 0 ? 0 : count, count};
    const std::int64_t each = divide_up(count, parts);
    return {smaller(each * index, count), smaller(each * (index + 1), count)};
  }
};

template <class T, class Op, class Item>
KOHORT_FUNCTION Partial<T, Op> serial_reduce(const Stretch& stretch, const Item& item,
                                             const Op& op) {
  if (stretch.begin >= stretch.end) return {};
  if constexpr (Partial<T, Op>::has_identity) {
    // Starting at the first item, not the second, keeps vector loads aligned.
    T sum = Partial<T, Op>().value();
    KOHORT_LONG_LOOP
    for (std::int64_t i = stretch.begin; i < stretch.end; ++i) sum += static_cast<T>(item(i));
    return Partial<T, Op>(sum);
  }
  auto total = static_cast<T>(item(stretch.begin));
  KOHORT_LONG_LOOP
  for (std::int64_t i = stretch.begin + 1; i < stretch.end; ++i) {
    add_in_order(op, total, static_cast<T>(item(i)));
  }
  return Partial<T, Op>(total);
}

/// Returns the total with the prefix.
template <class Backend, bool Inclusive, class T, class Op, class Source, class Transform,
          class Destination>
KOHORT_FUNCTION Partial<T, Op> serial_scan(Stretch stretch, const Source source,
                                           const Transform& transform,
                                           const Destination destination, Partial<T, Op> prefix,
                                           const Op& op) {
  if (stretch.begin >= stretch.end) return prefix;
  const auto item = [&](std::int64_t i) {
    return static_cast<T>(transform(read<Backend>(source, i)));
  };
  // After the first item there is always a value, and the loop need not test for one.
  const T before = prefix.value();
  prefix.add(item(stretch.begin), op);
  T running = prefix.value();
  write<Backend>(destination, stretch.begin, Inclusive ? running : before);
  KOHORT_LONG_LOOP
  for (std::int64_t i = stretch.begin + 1; i < stretch.end; ++i) {
    const auto next = static_cast<T>(op(running, item(i)));
    write<Backend>(destination, i, Inclusive ? next : running);
    running = next;
  }
  return Partial<T, Op>(running);
}

/// Calls `accept(rank, index, item)` for items that pass `keep(index, item)`, and `reject` for the
/// others, where `kept` items passed before the stretch. Returns that count after it.
template <class Backend, class Source, class Keep, class Accept, class Reject>
KOHORT_FUNCTION std::int64_t serial_select(const Stretch& stretch, const Source source,
                                           std::int64_t kept, const Keep& keep,
                                           const Accept& accept, const Reject& reject) {
  constexpr bool rejects = !std::is_same_v<Reject, Discard>;
  // Listing a block's items first avoids a branch on each item's fate.
  constexpr int block = Backend::is_gpu ? 1 : 256;
  KOHORT_NO_UNROLL
  for (std::int64_t first = stretch.begin; first < stretch.end; first += block) {
    const int count = clamp_count(stretch.end - first, block);
    int passed[block];
    [[maybe_unused]] int failed[block];
    int passes = 0;
    for (int i = 0; i < count; ++i) {
      passed[passes] = i;
      if constexpr (rejects) failed[i - passes] = i;
      passes += keep(first + i, read<Backend>(source, first + i)) ? 1 : 0;
    }
    for (int i = 0; i < passes; ++i)
      accept(kept + i, first + passed[i], read<Backend>(source, first + passed[i]));
    if constexpr (rejects) {
      for (int i = 0; i < count - passes; ++i) {
        reject(first - kept + i, first + failed[i], read<Backend>(source, first + failed[i]));
      }
    }
    kept += passes;
  }
  return kept;
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
