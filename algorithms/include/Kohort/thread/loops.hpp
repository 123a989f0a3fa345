// SPDX-License-Identifier: Apache-2.0
#pragma once

// One thread's reduction, scan and selection of a stretch of a sequence.

#include <Kohort/backend/simd/loops.hpp>
#include <Kohort/common/partial.hpp>
#include <Kohort/common/selectors.hpp>
#include <Kohort/impl/passing.hpp>
#include <Kohort/thread/pieces.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

KOHORT_IMPL_TAKES_HOST_FUNCTIONS
template <class T, class Op, class Item>
KOHORT_IMPL_FUNCTION Partial<T, Op> serial_reduce(const Stretch& stretch, const Item& item,
                                                  const Op& op) {
  if (stretch.begin >= stretch.end) return {};
  if constexpr (Partial<T, Op>::has_identity) {
    // Starting at the first item, not the second, keeps vector loads aligned.
    T sum = Partial<T, Op>().value();
    KOHORT_IMPL_LONG_LOOP
    for (std::int64_t i = stretch.begin; i < stretch.end; ++i) sum += static_cast<T>(item(i));
    return Partial<T, Op>(sum);
  }
  auto total = static_cast<T>(item(stretch.begin));
  std::int64_t rest = stretch.begin + 1;
  if constexpr (skips_nans<Op, T>) {
    for (; is_nan(total) && rest < stretch.end; ++rest) total = static_cast<T>(item(rest));
  }
  KOHORT_IMPL_LONG_LOOP
  for (std::int64_t i = rest; i < stretch.end; ++i) {
    add_in_order(after_nans(op), total, static_cast<T>(item(i)));
  }
  return Partial<T, Op>(total);
}

/// Returns the total with the prefix.
template <class Backend, bool Inclusive, class T, class Op, class Source, class Transform,
          class Destination>
KOHORT_IMPL_FUNCTION Partial<T, Op> serial_scan(Stretch stretch, const Source source,
                                                const Transform& transform,
                                                const Destination destination,
                                                Partial<T, Op> prefix, const Op& op) {
  if (stretch.begin >= stretch.end) return prefix;
  const auto item = [&](std::int64_t i) {
    return static_cast<T>(transform(read<Backend>(source, i)));
  };
  // After the first item there is always a value, and the loop need not test for one.
  const T before = prefix.value();
  prefix.add(item(stretch.begin), op);
  T running = prefix.value();
  write<Backend>(destination, stretch.begin, Inclusive ? running : before);
  std::int64_t rest = stretch.begin + 1;
  if constexpr (skips_nans<Op, T>) {
    for (; is_nan(running) && rest < stretch.end; ++rest) {
      const T next = item(rest);
      write<Backend>(destination, rest, Inclusive ? next : running);
      running = next;
    }
  }
  KOHORT_IMPL_LONG_LOOP
  for (std::int64_t i = rest; i < stretch.end; ++i) {
    const auto next = static_cast<T>(after_nans(op)(running, item(i)));
    write<Backend>(destination, i, Inclusive ? next : running);
    running = next;
  }
  return Partial<T, Op>(running);
}

/// Copies the items that a rule keeps, of one or more, to `kept`, and with `Rejects` the others to
/// `rejected`, and counts the first. It writes every item rather than branch on its fate.
template <class Backend, bool Rejects = false, class Source, class Rule, class T>
int pack_kept(const Source source, const Rule rule, const Stretch& stretch, T* kept,
              [[maybe_unused]] T* rejected = nullptr) {
  const Source from = source + stretch.begin;
  const std::int64_t count = stretch.end - stretch.begin;
  std::int64_t passed = 0;
  const auto take = [&](std::int64_t i, bool is_first) {
    const bool keep = rule(from, i, is_first);
    const T item = read<Backend>(from, i);
    kept[passed] = item;
    if constexpr (Rejects) rejected[i - passed] = item;
    passed += keep ? 1 : 0;
  };
  if constexpr (!Rejects && Holds<Source, T> && packs_in_vectors<T>) {
    if (from.contiguous()) {
      const int taken = Rule::looks_back && stretch.begin == 0 ? 1 : 0;
      if (taken != 0) take(0, true);
      const MemoryCursor<const T, false> rest{from.first + taken, 1};
      return static_cast<int>(passed) + host_pack(rest.first, static_cast<int>(count) - taken,
                                                  kept + passed,
                                                  [&](int i) { return rule(rest, i, false); });
    }
  }
  take(0, stretch.begin == 0);
  KOHORT_IMPL_LONG_LOOP
  for (std::int64_t i = 1; i < count; ++i) take(i, false);
  return static_cast<int>(passed);
}

template <class Backend, class Source, class Rule, class Destination>
__attribute__((noinline)) std::int64_t select_in_vectors(const Stretch stretch, const Source source,
                                                         std::int64_t kept, const Rule rule,
                                                         const Bounded<Destination> output) {
  const auto take = [&](const Stretch& piece) {
    Uninitialized<typename Source::value_type[piece_items]> packed;
    const int size = pack_kept<Backend>(source, rule, piece, +packed.value);
    if (const int fit = clamp_count(output.room - kept, size); fit > 0)
      write_run<Backend>(output.items + kept, +packed.value, fit);
    kept += size;
  };
  in_pieces(stretch, take, source);
  return kept;
}

/// Calls `accept(rank, index, item)` for the items that a rule keeps, and `reject` for the
/// others, where `kept` items passed before the stretch. Returns that count after it.
template <class Backend, class Source, class Rule, class Accept, class Reject>
KOHORT_IMPL_FUNCTION std::int64_t serial_select(const Stretch& stretch, const Source source,
                                                std::int64_t kept, const Rule& rule,
                                                const Accept& accept, const Reject& reject) {
  constexpr bool rejects = !std::is_same_v<Reject, Discard>;
  if constexpr (Backend::is_gpu) {
    KOHORT_IMPL_NO_UNROLL
    for (std::int64_t i = stretch.begin; i < stretch.end; ++i) {
      const auto item = read<Backend>(source, i);
      if (rule(source, i, i == 0, item)) {
        accept(kept++, i, item);
      } else if constexpr (rejects) {
        reject(i - kept, i, item);
      }
    }
  } else {
    if constexpr (!rejects && !Rule::looks_back && Source::in_memory &&
                  packs_in_vectors<typename Source::value_type> && requires { accept.room; }) {
      KOKKOS_IF_ON_HOST((if (stretch.end - stretch.begin >= Passing::least && source.contiguous()) {
        return select_in_vectors<Backend>(stretch, source, kept, rule, accept);
      }))
    }
    const auto send = [&](const Passing& listed, std::int64_t first, std::int64_t rank,
                          const auto output) {
      const int size = listed.size();
      KOHORT_IMPL_LONG_LOOP
      for (int i = 0; i < size; ++i)
        output(rank + i, first + listed[i], read<Backend>(source, first + listed[i]));
    };
    const auto take = [&](const Stretch& piece) __attribute__((always_inline)) {
      const std::int64_t first = piece.begin;
      const auto count = static_cast<int>(piece.end - first);
      const auto passes = [&](int i) { return rule(source, first + i, first + i == 0); };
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
