// SPDX-License-Identifier: Apache-2.0
#pragma once

// Finding the first term that is true, on GPUs, in one kernel. Teams take tiles by ticket until the
// tiles lie beyond a find, and the last team to stop delivers the result. No team waits.

#include <Kohort/device/launch/teams.hpp>
#include <Kohort/impl/updates.hpp>
#include <Kohort/load.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Exec>
class GpuFind {
  using Backend = BackendFor<Exec>;

 public:
  struct Shared {
    /// The offsets of this turn's tile and the next one's, so that a turn needs one barrier.
    std::int64_t offsets[2];
  };

  template <class Terms, class Deliver>
  struct Kernel {
    using Plan = KernelPlan<Exec, GpuShape<Backend, Terms::item_bytes>, SharedStep<Shared>>;
    // Of two sources that are an item apart, only one could be read in wide accesses.
    using Arrangement = std::conditional_t<Terms::is_binary, SubgroupStriped<1>,
                                           NaturalArrangement<Plan::items, Terms::item_bytes>>;
    Terms terms;
    std::int64_t count;
    Deliver deliver;
    Zeros* zeros;

    KOHORT_IMPL_FUNCTION std::uint64_t* tickets() const { return zeros->status; }
    /// The items from the first find on. It has a cache line of its own.
    KOHORT_IMPL_FUNCTION std::uint64_t* rest() const { return zeros->status + 16; }
    KOHORT_IMPL_FUNCTION std::int64_t first_find() const {
      return count - static_cast<std::int64_t>(Backend::observe(rest()));
    }

    KOHORT_IMPL_FUNCTION void operator()(const typename Plan::member_type& member) const {
      const auto team = Plan::team(member);
      auto& shared = shared_of<Shared>(team);
      KOHORT_IMPL_NO_UNROLL
      for (int turn = 0;; turn ^= 1) {
        if (team.rank() == 0) {
          const std::int64_t end = first_find();
          const auto tile = Backend::template atomic_fetch<AddUpdate>(tickets(), std::uint64_t{1});
          const auto next = static_cast<std::int64_t>(tile) * Plan::tile_size;
          shared.offsets[turn] = next < end ? next : -1;
        }
        team.barrier();
        const std::int64_t offset = shared.offsets[turn];
        if (offset < 0) break;
        search(team, Span{offset, clamp_count(count - offset, Plan::tile_size)});
      }
      if (team.rank() != 0) return;
      Kokkos::memory_fence();
      const auto earlier =
          Backend::template atomic_fetch<AddUpdate>(&zeros->arrivals, std::uint64_t{1});
      if (static_cast<int>(earlier) != member.league_size() - 1) return;
      Kokkos::memory_fence();
      deliver(first_find());
      *tickets() = *rest() = zeros->arrivals = 0;
    }

    template <class Team>
    KOHORT_IMPL_FUNCTION void search(const Team& team, const Span& span) const {
      const auto a = load<Arrangement, Vectorized>(team, terms.a, span);
      int first = Plan::tile_size;
      const auto note = [&](int i, bool holds) {
        if (holds) first = smaller(first, a.position(i));
      };
      if constexpr (Terms::is_binary) {
        const auto b = load<Arrangement, Vectorized>(team, terms.b, span);
        for_each_index(a, [&](int i) { note(i, static_cast<bool>(terms.of(0, a[i], b[i]))); });
      } else {
        for_each_index(a, [&](int i) { note(i, static_cast<bool>(terms.of(0, a[i]))); });
      }
      const auto group = team.subgroup();
      if (!group.any(first != Plan::tile_size)) return;
      const std::int64_t index = span.offset + reduce(group, first, Min{});
      if (group.elect() && index < first_find()) {
        Kokkos::atomic_max(rest(), static_cast<std::uint64_t>(count - index));
        Kokkos::memory_fence();
      }
    }
  };

  GpuFind(const Context<Exec>& context, Arena&, std::int64_t count)
      : m_context(context), m_count(count) {}

  template <class Terms, class Deliver>
  void run(const Terms& terms, const Deliver& deliver) const {
    using Plan = typename Kernel<Terms, Deliver>::Plan;
    // These keep memory busy. More would only make an early find slower.
    const std::int64_t teams =
        smaller(Plan::tiles(m_count), teams_in_a_wave(m_context, Plan::threads, 4));
    launch_teams(m_context, "find", larger<std::int64_t>(teams, 1),
                 Kernel<Terms, Deliver>{terms, m_count, deliver, m_context.zeros});
  }

 private:
  const Context<Exec>& m_context;
  std::int64_t m_count;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
