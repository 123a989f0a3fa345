// SPDX-License-Identifier: Apache-2.0
#pragma once

// One thread's reduction, scan and selection of a stretch of a sequence.

#include <Kohort/backend/host_vector.hpp>
#include <Kohort/impl/partial.hpp>
#include <Kohort/impl/passing.hpp>
#include <Kohort/impl/pieces.hpp>
#include <Kohort/impl/sequence.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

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

/// Whether a CPU can pack a selection's items in vectors, and hand them on together.
template <class Source, class Keep, class Accept, class T = typename Source::value_type>
inline constexpr bool packs_runs = Source::in_memory&& packs_in_vectors<T>&& requires(
    const Keep& keep, const Accept& accept, const T* items) {
  keep.passes(*items);
  accept.take_run(0, items, 0);
};

template <class Source, class Keep, class Accept>
__attribute__((noinline)) std::int64_t select_in_vectors(const Stretch stretch, const Source source,
                                                         std::int64_t kept, const Keep keep,
                                                         const Accept accept) {
  const auto take = [&](const Stretch& piece) {
    const auto* items = source.first + piece.begin;
    Uninitialized<typename Source::value_type[piece_items]> packed;
    const int size = host_pack(items, static_cast<int>(piece.end - piece.begin), +packed.value,
                               [&](int i) { return keep.passes(items[i]); });
    accept.take_run(kept, +packed.value, size);
    kept += size;
  };
  in_pieces(stretch, take, source);
  return kept;
}

/// Calls `accept(rank, index, item)` for items that pass `keep(index, item)`, and `reject` for the
/// others, where `kept` items passed before the stretch. Returns that count after it.
template <class Backend, class Source, class Keep, class Accept, class Reject>
KOHORT_FUNCTION std::int64_t serial_select(const Stretch& stretch, const Source source,
                                           std::int64_t kept, const Keep& keep,
                                           const Accept& accept, const Reject& reject) {
  constexpr bool rejects = !std::is_same_v<Reject, Discard>;
  if constexpr (Backend::is_gpu) {
    KOHORT_NO_UNROLL
    for (std::int64_t i = stretch.begin; i < stretch.end; ++i) {
      const auto item = read<Backend>(source, i);
      if (keep(i, item)) {
        accept(kept++, i, item);
      } else if constexpr (rejects) {
        reject(i - kept, i, item);
      }
    }
  } else {
    if constexpr (!rejects && packs_runs<Source, Keep, Accept>) {
      KOKKOS_IF_ON_HOST((if (stretch.end - stretch.begin >= Passing::least && source.contiguous()) {
        return select_in_vectors(stretch, source, kept, keep, accept);
      }))
    }
    const auto send = [&](const Passing& listed, std::int64_t first, std::int64_t rank,
                          const auto output) {
      const int size = listed.size();
      KOHORT_LONG_LOOP
      for (int i = 0; i < size; ++i)
        output(rank + i, first + listed[i], read<Backend>(source, first + listed[i]));
    };
    const auto take = [&](const Stretch& piece) __attribute__((always_inline)) {
      const std::int64_t first = piece.begin;
      const auto count = static_cast<int>(piece.end - first);
      const auto passes = [&](int i) { return keep(first + i, read<Backend>(source, first + i)); };
      const Passing passed(count, passes);
      if constexpr (rejects)
        send(Passing(count, [&](int i) { return !passes(i); }), first, first - kept, reject);
      send(passed, first, kept, accept);
      kept += passed.size();
    };
    // A test may treat item 0 apart. Without it in the pieces, the tests vectorise.
    const std::int64_t rest =
        larger<std::int64_t>(stretch.end - stretch.begin, 0) & -Passing::least;
    const std::int64_t middle = rest == 0 ? stretch.end : stretch.begin + 1;
    take({stretch.begin, smaller(middle, stretch.begin + Passing::least - 1)});
    in_pieces<Passing::most>({larger<std::int64_t>(middle, 1), stretch.end}, take, source);
  }
  return kept;
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
