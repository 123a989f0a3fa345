// SPDX-License-Identifier: Apache-2.0
#pragma once

// The radix sort of a whole View on GPUs.

#include <Kohort/device/gpu/radix_sweep.hpp>
#include <Kohort/tile/radix_sort.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// Sorts a View that fits one tile.
template <class Exec, class Order, class Data>
struct OneTileSortKernel {
  template <int Threads>
  using PlanOf = Kohort::Plan<Exec, Shape<Threads, (Data::bytes <= 8 ? 8 : 4)>,
                              RadixSort<typename Data::Key, typename Data::Value>>;
  using Plan =
      PlanOf<BackendFor<Exec>::architecture.holds(512, PlanOf<512>::scratch_size(0)) ? 512 : 256>;
  Data data;
  int count;
  BitRange bits;

  KOHORT_IMPL_FUNCTION void operator()(const typename Plan::member_type& member) const {
    const auto team = Plan::team(member);
    const Span span{0, count};
    const auto fetch = [&](const auto& items) {
      return load<SubgroupStriped<1>, Direct>(team, items, span);
    };
    auto keys = fetch(data.keys);
    auto values = if_values(data.values, fetch);
    radix_sort_tiles<Order>(team, keys, values, bits);
    store<Direct>(team, keys, data.keys, span);
    if constexpr (has_values<typename Data::Value>) store<Direct>(team, values, data.values, span);
  }
};

template <class Exec, class Order, class Data>
class GpuRadixSort {
  using Tiles = SweepShape<BackendFor<Exec>, Data>;
  using Passes = typename Tiles::Passes;
  using Sweep = SweepKernel<Exec, Order, Data>;

 public:
  GpuRadixSort(const Context<Exec>& context, Arena& arena, std::int64_t count)
      : m_context(context),
        m_count(count),
        m_tiles(fits_one_tile() ? 0 : divide_up(count, Tiles::size)),
        m_words(arena.take<std::uint64_t>(words())),
        m_spare(take_spare<Data>(arena, m_tiles == 0 ? 0 : count)) {}

  void run(const Data& data, const BitRange& bits) const {
    if constexpr (Tiles::stages_values) {
      if (fits_one_tile()) {
        using Kernel = OneTileSortKernel<Exec, Order, Data>;
        return launch_teams(m_context, "tile", 1, Kernel{data, static_cast<int>(m_count), bits});
      }
    }
    const Passes passes(m_words + m_tiles * Passes::digits, bits);
    set_to_zero(m_context, passes.totals(0), Passes::words);
    launch_looping<1>(
        m_context, "count", m_count,
        CountDigitsKernel<Exec, Order, decltype(data.keys), Passes>{
            data.keys, m_count, passes, m_words, Sweep::looks_back ? m_tiles * Passes::digits : 0});
    for (int pass = 0; pass < passes.count(); ++pass) {
      const Sweep sweep{data, m_spare, m_count, passes, m_words, pass, bundle_tiles()};
      if constexpr (!Sweep::looks_back) {
        launch_teams(m_context, "totals", sweep.tile_starts().bundles(),
                     CountBundlesKernel<Exec, Order, Sweep>{sweep});
        launch_teams(m_context, "prefixes", Passes::digits, ScanBundlesKernel<Exec, Sweep>{sweep});
      }
      launch_teams(m_context, "pass", m_tiles, sweep);
    }
    launch_looping(m_context, "copy", m_count,
                   CopyBackKernel<Exec, Data, Passes>{data, m_spare, m_count, passes});
  }

 private:
  bool fits_one_tile() const {
    if constexpr (Tiles::stages_values) {
      return m_count <= OneTileSortKernel<Exec, Order, Data>::Plan::tile_size;
    } else {
      return false;
    }
  }

  /// The bundles fill the device once, and their counts fit an int.
  int bundle_tiles() const {
    if (Sweep::looks_back) return 0;
    return clamp_count(divide_up(m_tiles, teams_that_fill(m_context, Tiles::threads)),
                       INT32_MAX / Tiles::size);
  }

  std::int64_t words() const { return m_tiles == 0 ? 0 : m_tiles * Passes::digits + Passes::words; }

  const Context<Exec>& m_context;
  std::int64_t m_count;
  std::int64_t m_tiles;
  std::uint64_t* m_words;
  Data m_spare;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
