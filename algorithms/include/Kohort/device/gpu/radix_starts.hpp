// SPDX-License-Identifier: Apache-2.0
#pragma once

// Where each tile's keys of each digit go, found before a radix pass so that no team waits in it.
// One kernel counts through bundles of consecutive tiles, and another scans the bundles' totals.

#include <Kohort/common/stretch.hpp>
#include <Kohort/device/gpu/radix_passes.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// A word for each tile and digit. That of a bundle's first tile holds the bundle's total, and
/// after the scan its start. The others count from there.
template <int Digits>
struct TileStarts {
  std::uint64_t* words;
  int tiles;
  int bundle_tiles;

  KOHORT_IMPL_FUNCTION int bundles() const { return (tiles - 1) / bundle_tiles + 1; }
  KOHORT_IMPL_FUNCTION Stretch tiles_of(std::int64_t bundle) const {
    return {bundle * bundle_tiles, smaller((bundle + 1) * bundle_tiles, tiles)};
  }
  KOHORT_IMPL_FUNCTION std::uint64_t& word(std::int64_t tile, int digit) const {
    return words[tile * Digits + digit];
  }

  KOHORT_IMPL_FUNCTION std::int64_t start(int tile, int digit) const {
    const int first = tile - tile % bundle_tiles;
    return static_cast<std::int64_t>(word(first, digit) + (tile == first ? 0 : word(tile, digit)));
  }
};

/// A team for each bundle. `Sweep` is the pass's kernel.
template <class Exec, class Order, class Sweep>
struct CountBundlesKernel {
  struct Shared {
    int counts[Sweep::digits];
  };
  /// Launched directly it takes more registers, and the bundles no longer all run at once.
  using Plan = Kohort::Plan<Exec, Shape<Sweep::Plan::threads, Sweep::items>, SharedStep<Shared>>;
  Sweep sweep;

  KOHORT_IMPL_FUNCTION void operator()(const typename Plan::member_type& member) const {
    const auto team = Plan::team(member);
    const unsigned made = sweep.passes.made();
    if (!sweep.is_made(made)) return;
    const auto digit = sweep.passes.template digit<Order>(sweep.pass);
    const auto starts = sweep.tile_starts();
    const Stretch tiles = starts.tiles_of(member.league_rank());
    int* counts = shared_of<Shared>(team).counts;
    const bool has_digit = team.rank() < Sweep::digits;
    if (has_digit) counts[team.rank()] = 0;
    KOHORT_IMPL_NO_UNROLL
    for (std::int64_t tile = tiles.begin; tile < tiles.end; ++tile) {
      const auto own = sweep.load_keys(team, made, team.span(sweep.count, tile));
      team.barrier();
      for_each_index(own, [&](int i) { BackendFor<Exec>::increment(counts + digit(own[i])); });
      team.barrier();
      const std::int64_t next = tile + 1 == tiles.end ? tiles.begin : tile + 1;
      if (has_digit) starts.word(next, team.rank()) = counts[team.rank()];
    }
  }
};

/// A team for each digit.
template <class Exec, class Sweep>
struct ScanBundlesKernel {
  static constexpr int threads = 64;
  using Plan = KernelPlan<Exec, Shape<threads, 1>,
                          SharedStep<SubgroupSlots<BackendFor<Exec>, threads, std::uint64_t>>>;
  Sweep sweep;

  KOHORT_IMPL_FUNCTION void operator()(const typename Plan::member_type& member) const {
    const auto team = Plan::team(member);
    if (!sweep.is_made(sweep.passes.made())) return;
    const int digit = member.league_rank();
    const auto starts = sweep.tile_starts();
    const auto word = [&](std::int64_t bundle) -> std::uint64_t& {
      return starts.word(starts.tiles_of(bundle).begin, digit);
    };
    const Stretch bundles = Stretch::part(starts.bundles(), threads, team.rank());
    std::uint64_t lower = 0;
    for (int i = team.rank(); i < digit; i += threads) lower += sweep.passes.totals(sweep.pass)[i];
    std::uint64_t own = 0;
    for (std::int64_t i = bundles.begin; i < bundles.end; ++i) own += word(i);
    std::uint64_t start = combine_threads(team, lower, threads, Plus{}).all.value();
    start += combine_threads(team, own, threads, Plus{}).before.value();
    for (std::int64_t i = bundles.begin; i < bundles.end; ++i) {
      const std::uint64_t total = word(i);
      word(i) = start;
      start += total;
    }
  }
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
