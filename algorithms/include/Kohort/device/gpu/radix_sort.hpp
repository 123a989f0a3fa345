// SPDX-License-Identifier: Apache-2.0
#pragma once

// The radix sort of a whole View on GPUs.

#include <Kohort/device/gpu/radix_count.hpp>
#include <Kohort/device/gpu/radix_sweep.hpp>
#include <Kohort/device/gpu/rank_sort.hpp>
#include <Kohort/tile/radix_sort.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// The count and the passes.
template <class Exec, class Order, class Data>
class GpuRadixSweeps {
  using Tiles = SweepShape<BackendFor<Exec>, Data>;
  using ShortTiles = SweepShape<BackendFor<Exec>, Data, true>;

 public:
  using Passes = typename Tiles::Passes;

  GpuRadixSweeps(const Context<Exec>& context, Arena& arena, std::int64_t count)
      : m_context(context),
        m_count(count),
        m_tiles(divide_up(count, has_short_tiles() ? ShortTiles::size : Tiles::size)),
        m_words(arena.take<std::uint64_t>(count == 0 ? 0 : reserved_words() + Passes::words)) {}

  template <class Origin>
  Passes run(const Origin& origin, const Data& home, const Data& spare,
             const BitRange& bits) const {
    if constexpr (Tiles::may_be_short) {
      if (has_short_tiles()) return run_in_tiles<true>(origin, home, spare, bits);
    }
    return run_in_tiles<false>(origin, home, spare, bits);
  }

 private:
  /// While each has a multiprocessor to itself, a pass takes as long as one tile does. With 4-byte
  /// keys, two at once are still quicker than a long one.
  std::int64_t most_in_short_tiles() const {
    constexpr int at_once = sizeof(typename Data::Key) == 4 ? 2 : 1;
    return Tiles::may_be_short
               ? teams_in_a_wave(m_context, Tiles::threads, at_once) * ShortTiles::size
               : 0;
  }
  bool has_short_tiles() const { return m_count <= most_in_short_tiles(); }

  /// A buffer that suits a View then suits any shorter one.
  std::int64_t reserved_words() const {
    return larger(m_tiles, divide_up(smaller(m_count, most_in_short_tiles()), ShortTiles::size)) *
           Passes::digits;
  }

  template <bool Short, class Origin>
  Passes run_in_tiles(const Origin& origin, const Data& home, const Data& spare,
                      const BitRange& bits) const {
    using Sweep = SweepKernel<Exec, Order, Data, Origin, Short>;
    const Passes passes(m_words + state_words(), bits);
    const CountDigitsKernel<Exec, Order, Origin, Passes> counting{
        origin,
        m_count,
        passes,
        least_saved(),
        m_context.zeros,
        m_words,
        Sweep::looks_back ? state_words() : 0};
    launch_teams(m_context, "count", counting.league_size(m_context), counting);
    for (int pass = 0; pass < passes.count(); ++pass) {
      const Sweep sweep{origin, home, spare, m_count, passes, m_words, pass, bundle_tiles()};
      if constexpr (!Sweep::looks_back) {
        launch_teams(m_context, "totals", sweep.tile_starts().bundles(),
                     CountBundlesKernel<Exec, Order, Sweep>{sweep});
        launch_teams(m_context, "prefixes", Passes::digits, ScanBundlesKernel<Exec, Sweep>{sweep});
      }
      // Of the passes of long keys, most are seldom made.
      const bool loops =
          Sweep::looks_back && (origin.is_doubtful() || sizeof(typename Data::Key) == 8);
      launch_teams(m_context, "pass",
                   loops ? smaller(m_tiles, teams_that_fill(m_context, Tiles::threads)) : m_tiles,
                   sweep);
    }
    return passes;
  }

  /// The passes that settling must save. It takes as long as a pass of short items on a busy
  /// device.
  int least_saved() const {
    return Data::bytes >= 8 || m_count <= 4 * std::int64_t{m_context.exec.concurrency()} ? 1 : 2;
  }

  /// The bundles fill the device once, and their counts fit an int.
  int bundle_tiles() const {
    if (!is_multi_pass<BackendFor<Exec>>) return 0;
    return clamp_count(divide_up(m_tiles, teams_that_fill(m_context, Tiles::threads)),
                       INT32_MAX / Tiles::size);
  }

  std::int64_t state_words() const { return m_tiles * Passes::digits; }

  const Context<Exec>& m_context;
  std::int64_t m_count;
  std::int64_t m_tiles;
  std::uint64_t* m_words;
};

/// Sorts a View that fits one tile. For keys of one or two passes that is quicker than ranking
/// them.
template <class Exec, class Order, class Data, int Items>
struct OneTileSortKernel {
  using Plan =
      KernelPlan<Exec, Shape<smaller(512, BackendFor<Exec>::architecture.team_threads), Items>,
                 RadixSort<typename Data::Key>>;
  Data data;
  int count;
  BitRange bits;

  KOHORT_IMPL_FUNCTION void operator()(const typename Plan::member_type& member) const {
    const auto team = Plan::team(member);
    // A full tile takes fewer steps. Its padding stays at the end.
    using Compare = std::conditional_t<std::is_same_v<Order, Descending>, Greater, Less>;
    auto keys = load<SubgroupStriped<1>, Direct>(team, data.keys, Span{0, count},
                                                 last_key<typename Data::Key, Compare>());
    keys.set_count(Plan::tile_size);
    NoValues none;
    radix_sort_tiles<Order>(team, keys, none, bits);
    keys.set_count(count);
    store<Direct>(team, keys, data.keys, Span{0, count});
  }
};

/// The caller has the spare copy.
template <class Exec, class Order, class Data>
class GpuRadixSortWithSpare {
  using Key = typename Data::Key;
  using Sweeps = GpuRadixSweeps<Exec, Order, Data>;

 public:
  GpuRadixSortWithSpare(const Context<Exec>& context, Arena& arena, std::int64_t count)
      : m_context(context),
        m_count(count),
        m_sweeps(context, arena, suits_rank_sort(context, count, 1) ? 0 : count) {}

  void run(const Data& data, const Data& spare, const BitRange& bits) const {
    if constexpr (sizeof(Key) <= 2 && !has_values<typename Data::Value>) {
      if (sort_in_one_tile<5>(data, bits) || sort_in_one_tile<10>(data, bits)) return;
    }
    if (suits_rank_sort(m_context, m_count, divide_up(bits.last - bits.first, 8)))
      return rank_sort(m_context, data, spare, m_count, InRadixOrder<Order, Key>(bits));
    const auto passes = m_sweeps.run(AtHome<decltype(data.keys)>{data.keys}, data, spare, bits);
    launch_looping<4>(
        m_context, "settle", m_count,
        SettleKernel<Exec, Order, Data, typename Sweeps::Passes>{data, spare, m_count, passes});
  }

 private:
  /// False if the keys do not fit.
  template <int Items>
  bool sort_in_one_tile(const Data& data, const BitRange& bits) const {
    using Kernel = OneTileSortKernel<Exec, Order, Data, Items>;
    if (m_count > Kernel::Plan::tile_size) return false;
    launch_teams(m_context, "tile", 1, Kernel{data, static_cast<int>(m_count), bits});
    return true;
  }

  const Context<Exec>& m_context;
  std::int64_t m_count;
  Sweeps m_sweeps;
};

template <class Exec, class Order, class Data>
class GpuRadixSort {
 public:
  GpuRadixSort(const Context<Exec>& context, Arena& arena, std::int64_t count)
      : m_sort(context, arena, count), m_spare(take_spare<Data>(arena, count)) {}

  void run(const Data& data, const BitRange& bits) const { m_sort.run(data, m_spare, bits); }

  const Data& spare() const { return m_spare; }

 private:
  GpuRadixSortWithSpare<Exec, Order, Data> m_sort;
  Data m_spare;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
