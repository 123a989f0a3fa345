// SPDX-License-Identifier: Apache-2.0
#pragma once

// Team algorithms for what the other strategies cannot take: items and sums that do not move as
// bytes, and sums that outgrow the buffer. Each worker takes one stretch of the sequence.

#include <Kohort/team/impl/team_threads.hpp>
#include <Kohort/thread/any_items.hpp>
#include <Kohort/thread/loops.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// The members are those of ChunkStrategy. Threads may still be reading the buffer after `reduce`.
template <class Member>
class GeneralStrategy {
 public:
  using Backend = BackendOf<Member>;

  KOHORT_IMPL_FUNCTION GeneralStrategy(const Member& member, char* buffer)
      : m_threads(member, buffer, 1) {}

  KOHORT_IMPL_FUNCTION int rank() const { return m_threads.rank(); }
  KOHORT_IMPL_FUNCTION int size() const { return m_threads.size(); }

  template <class Work>
  KOHORT_IMPL_FUNCTION void in_each_thread(const Work& work) const {
    Backend::once_per_thread(m_threads.member(), work);
    m_threads.barrier();
  }

  template <class Visit>
  KOHORT_IMPL_FUNCTION void for_each(std::int64_t count, const Visit& visit) const {
    in_each_thread([&]() KOHORT_IMPL_INLINE_LAMBDA {
      if constexpr (Backend::is_gpu) {
        KOHORT_IMPL_NO_UNROLL
        for (std::int64_t i = rank(); i < count; i += size()) visit(i);
      } else {
        const Stretch own = Stretch::part(count, size(), rank());
        for (std::int64_t i = own.begin; i < own.end; ++i) visit(i);
      }
    });
  }

  template <class Destination, class Item>
  KOHORT_IMPL_FUNCTION void generate(std::int64_t count, const Destination& destination,
                                     const Item& item) const {
    for_each(count, [&](std::int64_t i) { write<Backend>(destination, i, item(i)); });
  }

  template <class T, class Op, class Item>
  KOHORT_IMPL_FUNCTION Partial<T, Op> reduce(std::int64_t count, const Item& item,
                                             const Op& op) const {
    const Sharing sharing = share<T>(count);
    const auto own = serial_reduce<T>(sharing.own, item, op);
    return m_threads.template combine<false>(own.value(), sharing.workers, op).all;
  }

  template <bool Inclusive, class T, class Op, class Source, class Transform, class Destination>
  KOHORT_IMPL_FUNCTION Partial<T, Op> scan(std::int64_t count, const Source& source,
                                           const Transform& transform,
                                           const Destination& destination, Partial<T, Op> prefix,
                                           const Op& op) const {
    const auto items = borrowed(source);
    if (!Backend::is_gpu && size() == 1)
      return serial_scan<Backend, Inclusive>({0, count}, items, transform, destination, prefix, op);
    const Sharing sharing = share<T>(count);
    const auto item = [&](std::int64_t i) { return transform(read<Backend>(items, i)); };
    const auto own = serial_reduce<T>(sharing.own, item, op);
    const auto sums = m_threads.template combine<true>(own.value(), sharing.workers, op);
    auto start = prefix;
    start.add(sums.before, op);
    await_hidden_lanes();
    in_each_thread([&] {
      serial_scan<Backend, Inclusive>(sharing.own, items, transform, destination, start, op);
    });
    prefix.add(sums.all, op);
    return prefix;
  }

  /// Not in place; `compact` is for that.
  template <class Source, class Rule, class Accept, class Reject>
  KOHORT_IMPL_FUNCTION std::int64_t select(std::int64_t count, const Source& source, bool,
                                           const Rule& rule, const Accept& accept,
                                           [[maybe_unused]] const Reject& reject) const {
    const auto items = borrowed(source);
    const Sharing sharing = share<std::int64_t>(count);
    const auto one = [&](std::int64_t i) { return rule(items, i, i == 0) ? 1 : 0; };
    const auto counts = m_threads.template combine<true>(
        serial_reduce<std::int64_t>(sharing.own, one, Plus{}).value(), sharing.workers, Plus{});
    in_each_thread([&] {
      std::int64_t kept = counts.before.value();
      KOHORT_IMPL_NO_UNROLL
      for (std::int64_t i = sharing.own.begin; i < sharing.own.end; ++i) {
        if (rule(items, i, i == 0)) {
          accept(kept++, i, read<Backend>(items, i));
        } else if constexpr (!std::is_same_v<Reject, Discard>) {
          reject(i - kept, i, read<Backend>(items, i));
        }
      }
    });
    return counts.all.value();
  }

  /// One thread moves the items that a rule keeps to the front. Returns their number.
  template <class Items, class Rule>
  KOHORT_IMPL_FUNCTION std::int64_t compact(std::int64_t count, const Items& items,
                                            const Rule& rule) const {
    std::int64_t kept = 0;
    in_each_thread([&] {
      if (rank() == 0) kept = serial_compact<Backend>(items, count, rule);
    });
    if (!Backend::is_gpu && size() == 1) return kept;
    std::int64_t shown = 0;
    visit_values(m_threads.member(), m_threads.buffer(), kept, rank(), 1,
                 [&](int, std::int64_t value) { shown = value; });
    m_threads.barrier();
    return shown;
  }

 private:
  struct Sharing {
    Stretch own;
    /// The threads whose stretch is not empty.
    int workers;
  };

  template <class T>
  KOHORT_IMPL_FUNCTION Sharing share(std::int64_t count) const {
    const int parts = m_threads.template workers_for<T>(count);
    const std::int64_t each = larger<std::int64_t>(divide_up(count, parts), 1);
    return {Stretch::part(count, parts, rank()), static_cast<int>(divide_up(count, each))};
  }

  /// They read what the first of them is about to overwrite.
  KOHORT_IMPL_FUNCTION void await_hidden_lanes() const {
    if constexpr (Backend::width == 1) Backend::once_per_thread(m_threads.member(), [] {});
  }

  TeamThreads<Member> m_threads;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
