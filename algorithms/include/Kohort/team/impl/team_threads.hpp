// SPDX-License-Identifier: Apache-2.0
#pragma once

// Reductions and scans of one value from each thread of a team of any size.

#include <Kohort/team/buffer.hpp>
#include <Kohort/team/impl/thread_values.hpp>
#include <Kohort/tile/impl/subgroup_totals.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// The threads of a team, where each is `lanes` consecutive lanes that hold the same values. A
/// *unit* is a subgroup, or a thread if that is longer. Calls that combine values are collective,
/// and threads may still be reading the buffer when they return.
template <class Member>
class TeamThreads {
 public:
  using Backend = BackendOf<Member>;
  static constexpr int width = Backend::width;

  /// Whether subgroups first combine values of `T` among their lanes.
  template <class T>
  static constexpr bool shuffles = width > 1 && moves_as_bytes<T>&& fits_team_buffer<T>;

  /// `lanes` is a power of two.
  KOHORT_IMPL_FUNCTION TeamThreads(const Member& member, char* buffer, int lanes)
      : m_member(member),
        m_buffer(buffer),
        m_shift(width > 1 ? lowest_bit(static_cast<unsigned>(lanes)) : 0) {
    require_subgroups(member);
  }

  KOHORT_IMPL_FUNCTION const Member& member() const { return m_member; }
  KOHORT_IMPL_FUNCTION char* buffer() const { return m_buffer; }
  KOHORT_IMPL_FUNCTION int lanes() const { return 1 << m_shift; }
  KOHORT_IMPL_FUNCTION int lane_rank() const {
    return Backend::unhoisted(Backend::thread_rank(m_member));
  }
  KOHORT_IMPL_FUNCTION int lane_count() const {
    return Backend::unhoisted(Backend::thread_count(m_member));
  }
  KOHORT_IMPL_FUNCTION int rank() const { return lane_rank() >> m_shift; }
  KOHORT_IMPL_FUNCTION int size() const { return lane_count() >> m_shift; }

  KOHORT_IMPL_FUNCTION void barrier() const {
    if (Backend::is_gpu || size() > 1) Backend::barrier(m_member);
  }

  KOHORT_IMPL_FUNCTION int unit_shift() const {
    return larger(m_shift, lowest_bit(static_cast<unsigned>(width)));
  }
  /// The first thread of the caller's unit.
  KOHORT_IMPL_FUNCTION int unit_start() const {
    return lane_rank() >> unit_shift() << (unit_shift() - m_shift);
  }
  KOHORT_IMPL_FUNCTION int whole_unit_size() const { return 1 << (unit_shift() - m_shift); }
  /// The threads in the caller's unit.
  KOHORT_IMPL_FUNCTION int unit_size() const {
    return smaller(size() - unit_start(), whole_unit_size());
  }

  /// Calls `work(subgroup)`, where a whole subgroup's shuffles have a constant mask.
  template <class Work>
  KOHORT_IMPL_FUNCTION void with_subgroup(const Work& work) const {
    if ((lane_rank() | (width - 1)) < lane_count()) {
      work(Subgroup<Backend, width, true>(lane_rank(), lane_count()));
    } else {
      work(Subgroup<Backend, width, false>(lane_rank(), lane_count()));
    }
  }

  /// Of the threads in the caller's unit.
  template <bool Scans, class Group, class T, class Op>
  KOHORT_IMPL_FUNCTION SubgroupTotals<T, Op> within_unit(const Group& group, T value,
                                                         const Op& op) const {
    if constexpr (!Scans && Group::is_whole && is_commutative<Op, T>) {
      if (lanes() == 1) return {{}, Partial<T, Op>(Kohort::reduce(group, value, op))};
    }
    KOHORT_IMPL_UNROLL
    for (int distance = 1; distance < width; distance *= 2) {
      const T below = group.shuffle_up(value, distance);
      if (distance >= lanes() && group.lane() >= distance) value = static_cast<T>(op(below, value));
    }
    SubgroupTotals<T, Op> sums;
    if constexpr (Scans) sums.before = {group.shuffle_up(value, lanes()), group.lane() >= lanes()};
    sums.all = Partial<T, Op>(group.broadcast(value, larger(group.size() - lanes(), 0)));
    return sums;
  }

  /// Of the units, whose lanes all hold their `total`.
  template <bool Scans, class T, class Op>
  KOHORT_IMPL_FUNCTION SubgroupTotals<T, Op> across_units(const T& total, const Op& op) const {
    return in_order<Scans>(total, unit_shift(), ((lane_count() - 1) >> unit_shift()) + 1, op);
  }

  /// Of the first `workers` threads. Without `Scans`, `before` is left empty.
  template <bool Scans, class T, class Op>
  KOHORT_IMPL_FUNCTION SubgroupTotals<T, Op> combine(const T& value, int workers,
                                                     const Op& op) const {
    if constexpr (shuffles<T>) {
      if (workers == size()) return combine_all<Scans>(value, op);
    }
    return in_order<Scans>(value, m_shift, workers, op);
  }

  template <bool Scans, class T, class Op>
  KOHORT_IMPL_FUNCTION SubgroupTotals<T, Op> combine_all(const T& value, const Op& op) const {
    if constexpr (shuffles<T>) {
      SubgroupTotals<T, Op> near;
      with_subgroup([&](const auto& group) KOHORT_IMPL_INLINE_LAMBDA {
        near = this->template within_unit<Scans>(group, value, op);
      });
      auto sums = across_units<Scans>(near.all.value(), op);
      if constexpr (Scans) sums.before.add(near.before, op);
      return sums;
    } else {
      return in_order<Scans>(value, m_shift, size(), op);
    }
  }

  /// The threads that should share `count` items whose sums are of `T`. Without shuffles, every
  /// thread of a GPU spends a step on each worker.
  template <class T>
  KOHORT_IMPL_FUNCTION int workers_for(std::int64_t count) const {
    if constexpr (!Backend::is_gpu || shuffles<T>) {
      return larger(clamp_count(count, size()), 1);
    } else {
      constexpr std::int64_t items_per_step = width > 1 && fits_team_buffer<T> ? 1 : 16;
      int workers = 1;
      KOHORT_IMPL_NO_UNROLL
      while (workers < size() && count > items_per_step * workers * workers) ++workers;
      return workers;
    }
  }

 private:
  /// Combines the values of the first `count` runs of 2^`shift` lanes.
  template <bool Scans, class T, class Op>
  KOHORT_IMPL_FUNCTION SubgroupTotals<T, Op> in_order(const T& value, int shift, int count,
                                                      const Op& op) const {
    if (lane_count() <= 1 << shift) return {{}, Partial<T, Op>(value, count > 0)};
    const int own = lane_rank() >> shift;
    SubgroupTotals<T, Op> sums;
    visit_values(m_member, m_buffer, value, own << shift == lane_rank() ? own : -1, count,
                 [&](int i, const T& item) KOHORT_IMPL_INLINE_LAMBDA {
                   if (Scans && i == own) sums.before = sums.all;
                   sums.all.add(item, op);
                 });
    return KOHORT_IMPL_CAPTURED(sums);
  }

  const Member& m_member;
  char* m_buffer;
  int m_shift;
};

template <class Caller>
KOHORT_IMPL_FUNCTION char* buffer_if_any([[maybe_unused]] const Caller& caller) {
  if constexpr (CallerBackend<Caller>::width > 1) {
    return buffer_of(caller);
  } else {
    return nullptr;
  }
}

/// The threads as the caller counts them: a member by `team_rank`, and a plan's team by `rank`.
template <Concepts::TeamCaller Caller>
KOHORT_IMPL_FUNCTION auto threads_of(const Caller& caller) {
  const auto& member = member_of(caller);
  return TeamThreads(member, buffer_if_any(caller),
                     TeamHandle<Caller> ? 1 : CallerBackend<Caller>::vector_length(member));
}

/// The caller's scratch must be free on return. The static buffer is next used after a barrier.
template <class Caller>
KOHORT_IMPL_FUNCTION void release_buffer([[maybe_unused]] const Caller& caller) {
  if constexpr (has_buffer<Caller> && CallerBackend<Caller>::width > 1)
    CallerBackend<Caller>::barrier(caller.member);
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
