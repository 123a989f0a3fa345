// SPDX-License-Identifier: Apache-2.0
#pragma once

// Team algorithms in which each thread takes one stretch of the sequence: for CPUs, for GPUs
// without subgroups, and for teams smaller than a subgroup. It needs no shared memory.

#include <Kohort/subgroup.hpp>
#include <Kohort/thread/loops.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// Each member function is collective, and ends with the team's writes visible.
template <class Member>
class ChunkStrategy {
 public:
  using Backend = BackendOf<Member>;

  KOHORT_IMPL_FUNCTION explicit ChunkStrategy(const Member& member) : m_member(member) {}

  KOHORT_IMPL_FUNCTION int rank() const {
    return Backend::unhoisted(Backend::thread_rank(m_member));
  }
  KOHORT_IMPL_FUNCTION int size() const {
    return Backend::unhoisted(Backend::thread_count(m_member));
  }

  /// Runs `work` once in each thread, then waits for all.
  template <class Work>
  KOHORT_IMPL_FUNCTION void in_each_thread(const Work& work) const {
    Backend::once_per_thread(m_member, work);
    if (Backend::is_gpu || size() > 1) Backend::barrier(m_member);
  }

  template <class Visit>
  KOHORT_IMPL_FUNCTION void for_each(std::int64_t count, const Visit& visit) const {
    in_each_thread([&] {
      const Stretch own = Stretch::part(count, size(), rank());
      KOHORT_IMPL_LONG_LOOP
      for (std::int64_t i = own.begin; i < own.end; ++i) visit(i);
    });
  }

  /// Writes `item(i)` to each place of an output that does not overlap what `item` reads.
  template <class Destination, class Item>
  KOHORT_IMPL_FUNCTION void generate(std::int64_t count, const Destination destination,
                                     const Item& item) const {
    const auto put = [&](std::int64_t i) { write<Backend>(destination, i, item(i)); };
    if (Backend::is_gpu || size() != 1) return for_each(count, put);
    claim_if_short(destination, count);
    if (count < 128) return for_each(count, put);
    // An item may treat index 0 apart. Vectors that start a whole line later stay aligned.
    constexpr int head = 16;
    for (std::int64_t i = 0; i < head; ++i) put(i);
    for (std::int64_t i = head; i < count; ++i) put(i);
  }

  template <class T>
  KOHORT_IMPL_FUNCTION T broadcast(T value, int thread) const {
    if constexpr (Backend::width > 1) {
      return subgroup(m_member).broadcast(value, thread);
    } else {
      if (!Backend::is_gpu && size() == 1) return value;
      // Kokkos's own buffer is too small for more at a time.
      std::uint64_t words[divide_up(sizeof(T), sizeof(std::uint64_t))] = {};
      copy_bytes(words, &value, sizeof(T));
      for (std::uint64_t& word : words) Backend::broadcast(m_member, word, thread);
      copy_bytes(&value, words, sizeof(T));
      return value;
    }
  }

  template <class T, class Op, class Item>
  KOHORT_IMPL_FUNCTION Partial<T, Op> reduce(std::int64_t count, const Item& item,
                                             const Op& op) const {
    const int workers = workers_for(count);
    const auto own = serial_reduce<T>(Stretch::part(count, workers, rank()), item, op);
    if (!Backend::is_gpu && size() == 1) return own;
    const auto total = combine(own, count, workers, op).all;
    Backend::barrier(m_member);
    return total;
  }

  template <bool Inclusive, class T, class Op, class Source, class Transform, class Destination>
  KOHORT_IMPL_FUNCTION Partial<T, Op> scan(std::int64_t count, const Source& source,
                                           const Transform& transform,
                                           const Destination& destination, Partial<T, Op> prefix,
                                           const Op& op) const {
    if (!Backend::is_gpu && size() == 1) {
      in_pieces<64>(
          {0, count},
          [&](const Stretch& piece) {
            prefix =
                serial_scan<Backend, Inclusive>(piece, source, transform, destination, prefix, op);
          },
          source, destination);
      return prefix;
    }
    const int workers = workers_for(count);
    const Stretch own = Stretch::part(count, workers, rank());
    const auto item = [&](std::int64_t i) { return transform(read<Backend>(source, i)); };
    const auto sums = combine(serial_reduce<T>(own, item, op), count, workers, op);
    auto start = prefix;
    start.add(sums.before, op);
    in_each_thread(
        [&] { serial_scan<Backend, Inclusive>(own, source, transform, destination, start, op); });
    prefix.add(sums.all, op);
    return prefix;
  }

  /// See serial_select. With `in_place`, `accept` may overwrite items up to the one that it is
  /// given.
  template <class Source, class Rule, class Accept, class Reject>
  KOHORT_IMPL_FUNCTION std::int64_t select(std::int64_t count, const Source& source, bool in_place,
                                           const Rule& rule, const Accept& accept,
                                           const Reject& reject) const {
    const int workers = in_place ? 1 : workers_for(count);
    const Stretch own = Stretch::part(count, workers, rank());
    std::int64_t kept = 0;
    if (workers > 1) {
      const auto one = [&](std::int64_t i) { return rule(source, i, i == 0) ? 1 : 0; };
      kept = combine(serial_reduce<std::int64_t>(own, one, Plus{}), count, workers, Plus{})
                 .before.value();
    }
    in_each_thread([&] { kept = serial_select<Backend>(own, source, kept, rule, accept, reject); });
    return broadcast(kept, workers - 1);
  }

 private:
  template <class T, class Op>
  struct Sums {
    Partial<T, Op> before;
    Partial<T, Op> all;
  };

  /// Each worker costs a broadcast, so short sequences get few.
  KOHORT_IMPL_FUNCTION int workers_for(std::int64_t count) const {
    constexpr int most = 64;
    constexpr int items_per_broadcast = Backend::width > 1 ? 1 : 16;
    int workers = 1;
    KOHORT_IMPL_NO_UNROLL
    while (workers < smaller(size(), most) && count > items_per_broadcast * workers * workers)
      ++workers;
    return workers;
  }

  template <class T, class Op>
  KOHORT_IMPL_FUNCTION Sums<T, Op> combine(const Partial<T, Op>& own, std::int64_t count,
                                           int workers, const Op& op) const {
    Sums<T, Op> sums;
    const std::int64_t each = Stretch::part(count, workers, 0).end;
    KOHORT_IMPL_NO_UNROLL
    for (int worker = 0; worker < workers; ++worker) {
      if (worker == rank()) sums.before = sums.all;
      if (each * worker < count) sums.all.add(broadcast(own.value(), worker), op);
    }
    return sums;
  }

  const Member& m_member;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
