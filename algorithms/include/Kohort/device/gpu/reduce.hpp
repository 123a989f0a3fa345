// SPDX-License-Identifier: Apache-2.0
#pragma once

// Reduction on GPUs, in one kernel: each team reduces a stretch of tiles, and the last to finish
// combines the teams' totals in order. The grouping depends on the length and the types alone.

#include <Kohort/common/extremes.hpp>
#include <Kohort/common/stretch.hpp>
#include <Kohort/device/gpu/ticket.hpp>
#include <Kohort/device/impl/terms.hpp>
#include <Kohort/load.hpp>
#include <Kohort/tile/impl/scan.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// Whether each term is 0 or 1.
template <class Terms>
concept GivesFlags = requires(const Terms& terms) {
  terms.transform.gives_flags;
};

template <class Exec, class T, class Op, class Terms>
class GpuReduce {
  using Backend = BackendFor<Exec>;
  using Sum = Partial<T, Op>;
  static constexpr bool locates = std::is_same_v<decltype(Terms::transform), Locate>;
  /// Larger sums shorten the tiles. A search for extremes keeps only one sum a thread.
  static constexpr std::size_t item_bytes =
      larger(Terms::item_bytes, sizeof(T) > (locates ? 32 : 16) ? sizeof(T) : 0);
  /// Short items need longer tiles to keep enough bytes on their way.
  using Tiles = std::conditional_t<item_bytes <= 2 && (std::is_arithmetic_v<T> || locates),
                                   Shape<256, 32>, GpuShape<Backend, item_bytes>>;
  /// Sums of several words that keep their order spend as long in shuffles as in loads.
  static constexpr bool pairs_tiles = !is_commutative<Op, T> && sizeof(T) > 8 &&
                                      sizeof(T) <= 32 && Backend::width > 1;

 public:
  struct Shared {
    SubgroupSlots<Backend, Tiles::threads, T> totals;
    std::int64_t arrival;
  };

  template <class Deliver>
  struct Kernel {
    using Plan = KernelPlan<Exec, Tiles, SharedStep<Shared>, ResidentTeams<(pairs_tiles ? 4 : 0)>>;
    /// If order matters, a subgroup has tiles of its own, so that only its lanes meet for each.
    using Places = std::conditional_t<
        is_commutative<Op, T>,
        Layout<Backend, Plan::threads, Plan::items,
               NaturalArrangement<Plan::items, sizeof(typename decltype(Terms::a)::value_type)>>,
        Layout<Backend, Backend::width, Plan::items, Blocked>>;
    Terms terms;
    std::int64_t count;
    std::int64_t team_items;
    Sum initial;
    Op op;
    Deliver deliver;
    T* totals;
    std::uint64_t* arrivals;

    KOHORT_IMPL_FUNCTION void operator()(const typename Plan::member_type& member) const {
      require_callable<Backend, const Op, const T, const T>();
      const auto team = Plan::team(member);
      const int teams = member.league_size();
      const std::int64_t begin = member.league_rank() * team_items;
      Sum total = reduce_items(team, {begin, smaller(begin + team_items, count)});
      if (teams > 1) {
        if (team.rank() == 0) totals[member.league_rank()] = total.value();
        if (!is_last_to_arrive(team, arrivals, shared_of<Shared>(team).arrival)) return;
        const int each = divide_up(teams, Plan::threads);
        const Sum own = serial_reduce<T>(
            {team.rank() * each, smaller((team.rank() + 1) * each, teams)},
            [&](std::int64_t i) { return totals[i]; }, op);
        total = combine_threads(team, own.value(), divide_up(teams, each), op).all;
      }
      if (team.rank() != 0) return;
      Sum result = initial;
      result.add(total, op);
      deliver(result.value());
    }

    template <class Team>
    KOHORT_IMPL_FUNCTION Sum reduce_items(const Team& team, const Stretch& items) const {
      const auto group = team.subgroup();
      if constexpr (is_commutative<Op, T>) {
        const Sum own = reduce_tiles(group, team.rank(), items);
        // The threads that hold an item of the first tile are the first ones.
        constexpr int group_items = Backend::width * Plan::items;
        const int first = clamp_count(items.end - items.begin, Plan::tile_size);
        const int threads = first / group_items * Backend::width +
                            smaller(divide_up(first % group_items, Places::run), Backend::width);
        return combine_threads(team, own.value(), threads, op).all;
      } else {
        const std::int64_t each = team_items / Team::subgroups;
        const std::int64_t begin = items.begin + group.id() * each;
        const Sum own =
            reduce_tiles(group, group.lane(), {begin, smaller(begin + each, items.end)});
        int groups = 0;
        for (int i = 0; i < Team::subgroups; ++i) groups += items.begin + i * each < count ? 1 : 0;
        return combine_subgroups(team, own.value(), group.elect(), groups, op).all;
      }
    }

    /// The thread's own sum if the order is free, and otherwise in lane 0 the subgroup's.
    template <class Group>
    KOHORT_IMPL_FUNCTION Sum reduce_tiles(const Group& group, int thread,
                                          const Stretch& items) const {
      Sum sum;
      const auto add_tile = [&](std::int64_t offset, int length) KOHORT_IMPL_INLINE_LAMBDA {
        const Sum own = reduce_tile(thread, offset, length);
        if constexpr (is_commutative<Op, T>) {
          sum.add(own, op);
        } else {
          const T all = reduce_lanes(group, own.value(), op, divide_up(length, Plan::items));
          if (group.elect()) sum.add(all, op);
        }
      };
      std::int64_t offset = items.begin;
      constexpr int step = (pairs_tiles ? 2 : 1) * Places::size;
      KOHORT_IMPL_NO_UNROLL
      for (; offset + step <= items.end; offset += step) {
        if constexpr (pairs_tiles) {
          const T both = reduce_two_tiles(group, offset);
          if (group.elect()) sum.add(both, op);
        } else {
          add_tile(offset, Places::size);
        }
      }
      KOHORT_IMPL_NO_UNROLL
      for (; offset < items.end; offset += Places::size)
        add_tile(offset, clamp_count(items.end - offset, Places::size));
      return KOHORT_IMPL_CAPTURED(sum);
    }

    /// Gives lane 0 the combination of two full tiles, which share their shuffles: even lanes
    /// carry the first, and odd lanes the second.
    template <class Group>
    KOHORT_IMPL_FUNCTION T reduce_two_tiles(const Group& group, std::int64_t offset) const {
      T left = reduce_tile(group.lane(), offset, Places::size).value();
      T right = reduce_tile(group.lane(), offset + Places::size, Places::size).value();
      // A choice between references would put both in local memory.
      if (group.lane() % 2 != 0) Kokkos::kokkos_swap(left, right);
      right = group.shuffle_xor(right, 1);
      if (group.lane() % 2 != 0) Kokkos::kokkos_swap(left, right);
      auto value = static_cast<T>(op(left, right));
      KOHORT_IMPL_UNROLL
      for (int distance = 2; distance < Group::width; distance *= 2) {
        const T above = group.shuffle_down(value, distance);
        if (group.lane() + distance < Group::width) value = static_cast<T>(op(value, above));
      }
      const T second = group.shuffle_down(value, 1);
      if (group.elect()) value = static_cast<T>(op(value, second));
      return value;
    }

    /// Of the thread's items.
    KOHORT_IMPL_FUNCTION Sum reduce_tile(int thread, std::int64_t offset, int length) const {
      const auto fetch = [&]<class Source>(const Source& source) KOHORT_IMPL_INLINE_LAMBDA {
        using Item = typename Source::value_type;
        Tile<Item, Places> tile(thread, length);
        read_tile<Cache::normal, true>(tile, source + offset, blank<Item>());
        return tile;
      };
      const auto a = fetch(terms.a);
      if constexpr (Terms::is_binary) {
        const auto b = fetch(terms.b);
        return reduce_own<T>(
            a, [&](int i) { return terms.of(0, a[i], b[i]); }, op);
      } else if constexpr (locates) {
        // Positions within the thread are constants, and are known to rise.
        const auto item = [&](int i) { return T(terms.of(Places::distance(thread, i), a[i])); };
        T best = item(0);
        for_each_index(a, [&](int i) {
          if (i != 0) op.add_in_order(best, item(i));
        });
        return {moved_by(best, offset + a.position(0)), a.valid(0)};
      } else if constexpr (GivesFlags<Terms>) {
        return Sum(reduce_own<int>(
                       a, [&](int i) { return terms.of(0, a[i]); }, op)
                       .value());
      } else {
        return reduce_own<T>(
            a, [&](int i) { return terms.of(0, a[i]); }, op);
      }
    }
  };

  GpuReduce(const Context<Exec>& context, Arena& arena, std::int64_t count)
      : m_context(context),
        m_count(count),
        m_team_items(tiles_each(divide_up(count, Tiles::size)) * Tiles::size),
        m_teams(larger<std::int64_t>(divide_up(count, m_team_items), 1)),
        m_totals(arena.take<T>(m_teams)) {}

  template <class Deliver>
  void run(const Terms& terms, const Sum& initial, const Op& op, const Deliver& deliver) const {
    launch_teams(m_context, "reduce", m_teams,
                 Kernel<Deliver>{terms, m_count, m_team_items, initial, op, deliver, m_totals,
                                 &m_context.zeros->arrivals});
  }

 private:
  /// A team's end costs as much as several tiles. So there are 512 teams, which a large device runs
  /// at once, until each has 64 tiles. Then there are 4,096, which are enough to even out the last
  /// wave.
  static std::int64_t tiles_each(std::int64_t tiles) {
    return larger<std::int64_t>(divide_up(tiles, tiles <= 512 * 64 ? 512 : 4096), 1);
  }

  const Context<Exec>& m_context;
  std::int64_t m_count;
  std::int64_t m_team_items;
  std::int64_t m_teams;
  T* m_totals;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
