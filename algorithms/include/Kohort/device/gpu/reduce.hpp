// SPDX-License-Identifier: Apache-2.0
#pragma once

// Reduction on GPUs, in one kernel: each team reduces a stretch of tiles, and the last to finish
// combines the teams' totals in order. The grouping depends on the length and the types alone.

#include <Kohort/common/stretch.hpp>
#include <Kohort/device/gpu/ticket.hpp>
#include <Kohort/device/impl/terms.hpp>
#include <Kohort/load.hpp>
#include <Kohort/tile/impl/scan.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Exec, class T, class Op, class Terms>
class GpuReduce {
  using Backend = BackendFor<Exec>;
  /// Larger sums shorten the tiles. A search for extremes keeps only one sum a thread.
  static constexpr std::size_t small_sum =
      std::is_same_v<decltype(Terms::transform), Locate> ? 32 : 16;
  using Tiles = GpuShape<Backend, larger(Terms::item_bytes, sizeof(T) > small_sum ? sizeof(T) : 0)>;
  using Sum = Partial<T, Op>;
  static constexpr int most_teams = 4096;

 public:
  struct Shared {
    SubgroupSlots<Backend, Tiles::threads, T> totals;
    std::int64_t arrival;
  };

  template <class Deliver>
  struct Kernel {
    using Plan = Kohort::Plan<Exec, Tiles, SharedStep<Shared>>;
    using Arrangement =
        NaturalArrangement<Plan::items, sizeof(typename decltype(Terms::a)::value_type)>;
    Terms terms;
    std::int64_t count;
    Sum initial;
    Op op;
    Deliver deliver;
    T* totals;
    std::uint64_t* arrivals;

    KOHORT_IMPL_FUNCTION void operator()(const typename Plan::member_type& member) const {
      require_callable<Backend, const Op, const T, const T>();
      const auto team = Plan::team(member);
      const int teams = member.league_size();
      Sum total =
          reduce_tiles(team, Stretch::part(Plan::tiles(count), teams, member.league_rank()));
      if (teams > 1) {
        if (team.rank() == 0) {
          totals[member.league_rank()] = total.value();
          Kokkos::memory_fence();
        }
        if (take_ticket(team, arrivals, shared_of<Shared>(team).arrival) != teams - 1) return;
        Kokkos::memory_fence();
        const Sum own = serial_reduce<T>(
            Stretch::part(teams, Plan::threads, team.rank()),
            [&](std::int64_t i) { return totals[i]; }, op);
        const int threads = divide_up(teams, divide_up(teams, Plan::threads));
        total = combine_threads(team, own.value(), threads, op).all;
        if (team.rank() == 0) *arrivals = 0;
      }
      if (team.rank() != 0) return;
      Sum result = initial;
      result.add(total, op);
      deliver(result.value());
    }

    template <class Team>
    KOHORT_IMPL_FUNCTION Sum reduce_tiles(const Team& team, const Stretch& tiles) const {
      Sum sum;
      const std::int64_t begin = tiles.begin * Plan::tile_size;
      const std::int64_t end = smaller(tiles.end * Plan::tile_size, count);
      std::int64_t offset = begin;
      KOHORT_IMPL_NO_UNROLL
      for (; offset + Plan::tile_size <= end; offset += Plan::tile_size) {
        add_tile(team, FullSpan{offset}, sum);
      }
      if (offset < end) add_tile(team, Span{offset, static_cast<int>(end - offset)}, sum);
      if constexpr (is_commutative<Op, T>) {
        // The threads that hold an item of the first tile are the first ones.
        using Places = Layout<Backend, Plan::threads, Plan::items, Arrangement>;
        constexpr int group_items = Backend::width * Plan::items;
        const int first = clamp_count(end - begin, Plan::tile_size);
        const int threads = first / group_items * Backend::width +
                            smaller(divide_up(first % group_items, Places::run), Backend::width);
        return combine_threads(team, sum.value(), threads, op).all;
      } else {
        return sum;
      }
    }

    /// Adds to the thread's own sum if the order is free, and otherwise to the team's.
    template <class Team, class Place>
    KOHORT_IMPL_FUNCTION void add_tile(const Team& team, const Place& span, Sum& sum) const {
      const auto a = load<Arrangement, Vectorized>(team, terms.a, span);
      const auto add = [&](const auto& item) KOHORT_IMPL_INLINE_LAMBDA {
        if constexpr (is_commutative<Op, T>) {
          sum.add(reduce_own<T>(a, item, op), op);
        } else {
          sum.add(reduce_tile<T>(team, a, item, op), op);
        }
      };
      if constexpr (Terms::is_binary) {
        const auto b = load<Arrangement, Vectorized>(team, terms.b, span);
        add([&](int i) { return terms.of(0, a[i], b[i]); });
      } else {
        add([&](int i) { return terms.of(span.offset + a.position(i), a[i]); });
      }
    }
  };

  GpuReduce(const Context<Exec>& context, Arena& arena, std::int64_t count)
      : m_context(context),
        m_count(count),
        m_teams(teams_for(count)),
        m_totals(arena.take<T>(m_teams)) {}

  template <class Deliver>
  void run(const Terms& terms, const Sum& initial, const Op& op, const Deliver& deliver) const {
    launch_teams(m_context, "reduce", m_teams,
                 Kernel<Deliver>{terms, m_count, initial, op, deliver, m_totals,
                                 &m_context.zeros->arrivals});
  }

 private:
  /// As many as leave none without a tile.
  static std::int64_t teams_for(std::int64_t count) {
    const std::int64_t tiles = larger<std::int64_t>(divide_up(count, Tiles::size), 1);
    return divide_up(tiles, divide_up(tiles, most_teams));
  }

  const Context<Exec>& m_context;
  std::int64_t m_count;
  std::int64_t m_teams;
  T* m_totals;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
