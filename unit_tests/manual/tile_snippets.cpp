// SPDX-License-Identifier: Apache-2.0
// The manual's snippets that need a plan.

#include "data.hpp"

namespace Manual {

#define TILE_KERNEL KOKKOS_LAMBDA(const Plan::team_type& team, [[maybe_unused]] Kohort::Span span)

/// Calls `body(team, span)` for each tile of `length` items.
template <class Plan, class Body, class... Arrays>
void for_tiles(int length, const Body& body, const Arrays&... arrays) {
  Kokkos::parallel_for(
      "tiles", Plan::policy(Exec(), length, arrays...),
      KOKKOS_LAMBDA(const typename Plan::member_type& member) {
        const auto team = Plan::team(member);
        body(team, team.span(length));
      });
}

template <class... Steps>
using RealsPlan = Kohort::Plan<Exec, Kohort::Load<double>, Kohort::Store<double>, Steps...>;

SNIPPET_TEST(plan) {
  const Exec exec;
  const Ints keys = make_keys();
  // snippet: plan
  using Plan = Kohort::Plan<Exec, Kohort::Load<int>, Kohort::RadixSort<int>, Kohort::Store<int>>;
  Kokkos::parallel_for(
      "sort", Plan::policy(exec, n), KOKKOS_LAMBDA(const Plan::member_type& member) {
        const auto team = Plan::team(member);
        auto tile = Kohort::load(team, keys, team.span(n));
        Kohort::radix_sort(team, tile);
        Kohort::store(team, tile, keys, team.span(n));
      });
  // end snippet
  EXPECT_EQ(downloaded(keys), gathered(sorted_order(Plan::tile_size, key_at), key_at));
}

// snippet: commutative
struct LargerMagnitude {
  static constexpr bool is_commutative = true;
  KOKKOS_FUNCTION double operator()(double a, double b) const {
    return Kokkos::fmax(Kokkos::fabs(a), Kokkos::fabs(b));
  }
};
// end snippet

SNIPPET_TEST(commutative) {
  using Plan = RealsPlan<Kohort::Reduce<double>>;
  const Reals in = uploaded(std::vector<double>{3, -7, 5}), out("out", 1);
  for_tiles<Plan>(
      3, TILE_KERNEL {
        // Only a commutative operator may reduce a striped tile.
        const auto tile = Kohort::load<Kohort::Striped>(team, in, span);
        const double largest = Kohort::reduce(team, tile, LargerMagnitude{});
        if (team.rank() == 0) out(0) = largest;
      });
  EXPECT_EQ(downloaded(out)[0], 7);
}

SNIPPET_TEST(keyed_fetch_inc) {
  using Plan = RealsPlan<Kohort::Keyed<int>>;
  const Ints keys = make_keys(), offsets = uploaded(starts_of(key_counts()));
  const Reals in = uploaded(listed(n, [](int i) { return 0.5 * key_at(i); })), out("out", n);
  for_tiles<Plan>(
      n, TILE_KERNEL {
        // snippet: keyed_fetch_inc
        // Groups values by key. `offsets` starts as each group's first slot.
        const auto places = Kohort::keyed_fetch_inc(team, Kohort::load(team, keys, span), offsets);
        Kohort::store_at(team, Kohort::load(team, in, span), out, places);
        // end snippet
      });
  EXPECT_EQ(downloaded(out), sorted(downloaded(in), n));
}

SNIPPET_TEST(append) {
  using Plan = RealsPlan<Kohort::Append<double>>;
  const Reals in = make_items(), out("out", n);
  const Ints counter("counter", 1);
  for_tiles<Plan>(
      n, TILE_KERNEL {
        // snippet: append
        const auto tile = Kohort::load(team, in, span);
        Kohort::append(
            team, tile, [](double x) { return x != 0; }, out, counter.data());
        // end snippet
      });
  auto expected = sorted(downloaded(in), n);
  std::erase(expected, 0);
  EXPECT_EQ(sorted(downloaded(out), downloaded(counter)[0]), expected);
}

SNIPPET_TEST(hints) {
  using Plan = RealsPlan<>;
  const Reals in = make_items(), out("out", n);
  for_tiles<Plan>(
      n, TILE_KERNEL {
        // snippet: hints
        const auto tile = Kohort::load<Kohort::ReadOnly>(team, in, span);
        Kohort::store<Kohort::Streaming>(team, tile, out, span);
        // end snippet
      });
  EXPECT_EQ(downloaded(out), listed(n, item_at));
}

SNIPPET_TEST(for_each) {
  using Plan = RealsPlan<>;
  const Reals in = make_items(), out("out", n);
  for_tiles<Plan>(
      n, TILE_KERNEL {
        // snippet: for_each
        auto tile = Kohort::load(team, in, span);
        Kohort::for_each_index(tile, [&](int i) { tile[i] *= span.offset + tile.position(i); });
        Kohort::store(team, tile, out, span);
        // end snippet
      });
  EXPECT_EQ(downloaded(out), listed(n, [](int i) { return item_at(i) * i; }));
}

SNIPPET_TEST(load_options) {
  using Plan = RealsPlan<Kohort::Load<double, Kohort::Blocked, Kohort::Transpose>>;
  const Ints keys = make_keys();
  const Reals out("out", Plan::tiles(n) * Plan::tile_size);
  Kokkos::deep_copy(out, -1);
  for_tiles<Plan>(
      n, TILE_KERNEL {
        // snippet: load_options
        // The plan has Load<double, Blocked, Transpose>.
        auto tile = Kohort::load<Kohort::Blocked, Kohort::Transpose, Kohort::As<double>>(team, keys,
                                                                                         span, 0.0);
        // end snippet
        tile.set_count(Plan::tile_size);
        Kohort::store(team, tile, out, team.full_span());
      });
  EXPECT_EQ(downloaded(out),
            listed(out.extent_int(0), [](int i) { return i < n ? key_at(i) : 0.0; }));
}

SNIPPET_TEST(scatter) {
  using Plan = RealsPlan<Kohort::Exchange<double>>;
  const Reals in = make_items(), out("out", n);
  for_tiles<Plan>(
      n, TILE_KERNEL {
        // snippet: scatter
        // Reverses a tile.
        const auto tile = Kohort::load(team, in, span);
        auto ranks = tile.like<int>();
        Kohort::for_each_index(tile,
                               [&](int i) { ranks[i] = tile.count() - 1 - tile.position(i); });
        Kohort::store(team, Kohort::scatter<Kohort::Striped>(team, tile, ranks), out, span);
        // end snippet
      });
  EXPECT_EQ(downloaded(out), gathered(sorted_order(Plan::tile_size, std::negate()), item_at));
}

SNIPPET_TEST(reductions) {
  using Plan = RealsPlan<Kohort::Reduce<double>, Kohort::ArgReduce<double>>;
  const Reals in = uploaded(std::vector<double>{3, 9, -7, 5, -7}), out("out", 3);
  for_tiles<Plan>(
      5, TILE_KERNEL {
        // snippet: reductions
        const auto tile = Kohort::load(team, in, span);
        double largest;
        Kohort::reduce(team, tile, Kokkos::Max<double>(largest));
        const auto [smallest, position] = Kohort::arg_min(team, tile);
        // end snippet
        if (team.rank() != 0) return;
        out(0) = largest;
        out(1) = smallest;
        out(2) = position;
      });
  EXPECT_EQ(downloaded(out), (std::vector<double>{9, -7, 2}));
}

SNIPPET_TEST(running_scan) {
  using Plan = RealsPlan<Kohort::Scan<double>>;
  const Reals in = make_items(), out("out", n);
  for_tiles<Plan>(
      1, TILE_KERNEL {
        // snippet: running_scan
        // One team scans a long sequence: each total is the next tile's initial value.
        double prefix = 0;
        for (std::int64_t index = 0; index < Plan::tiles(n); ++index) {
          auto tile = Kohort::load(team, in, team.span(n, index));
          prefix = Kohort::exclusive_scan(team, tile, prefix);
          Kohort::store(team, tile, out, team.span(n, index));
        }
        // end snippet
      });
  auto expected = listed(n, item_at);
  std::exclusive_scan(expected.begin(), expected.end(), expected.begin(), 0.0);
  EXPECT_EQ(downloaded(out), expected);
}

SNIPPET_TEST(segments) {
  using Plan = RealsPlan<Kohort::Neighbours<int>, Kohort::SegmentedReduce<double>>;
  const Ints keys = uploaded(std::vector{4, 4, 1, 4, 4, 4});
  const Reals in = uploaded(std::vector<double>{1, 2, 4, 8, 16, 32}), out("out", 6);
  for_tiles<Plan>(
      6, TILE_KERNEL {
        // snippet: segments
        const auto heads = Kohort::head_flags(team, Kohort::load(team, keys, span));
        const auto totals = Kohort::segmented_reduce(team, Kohort::load(team, in, span), heads);
        // end snippet
        Kohort::store(team, totals, out, span);
      });
  EXPECT_EQ(downloaded(out), (std::vector<double>{3, 4, 56, 0, 0, 0}));
}

SNIPPET_TEST(neighbours) {
  using Plan = RealsPlan<Kohort::Neighbours<double>>;
  const Reals in = make_items(), out("out", n);
  for_tiles<Plan>(
      n, TILE_KERNEL {
        // snippet: neighbours
        const double* before = span.offset > 0 ? &in(span.offset - 1) : nullptr;
        const auto steps = Kohort::adjacent_difference(team, Kohort::load(team, in, span), before);
        Kohort::store(team, steps, out, span);
        // end snippet
      });
  auto expected = listed(n, item_at);
  std::adjacent_difference(expected.begin(), expected.end(), expected.begin());
  EXPECT_EQ(downloaded(out), expected);
}

SNIPPET_TEST(distinct) {
  using Plan =
      Kohort::Plan<Exec, Kohort::RadixSort<int>, Kohort::Neighbours<int>, Kohort::Select<int>>;
  const Ints keys = uploaded(std::vector{7, 2, 7, 5, 2}), out("out", 5);
  for_tiles<Plan>(
      5, TILE_KERNEL {
        // snippet: distinct
        // The distinct keys of a tile.
        auto tile = Kohort::load(team, keys, span);
        Kohort::radix_sort(team, tile);
        const int distinct = Kohort::select(team, tile, Kohort::head_flags(team, tile));
        // end snippet
        Kohort::store(team, tile, out, span);
        if (team.rank() == 0) out(4) = distinct;
      });
  EXPECT_EQ(downloaded(out), (std::vector{2, 5, 7, 0, 3}));
}

SNIPPET_TEST(decode) {
  using Plan = Kohort::Plan<Exec, Kohort::RunLengthDecode<int>>;
  const Ints offsets = uploaded(std::vector{0, 2, 5}), counts = uploaded(std::vector{2, 0, n - 5});
  const Reals out = make_items();
  for_tiles<Plan>(
      3, TILE_KERNEL {
        // snippet: decode
        // Visits every entry of rows that start at `offsets` and have `counts` entries.
        const auto runs = Kohort::run_length_decode(team, Kohort::load(team, offsets, span),
                                                    Kohort::load(team, counts, span));
        for (std::int64_t first = 0; first < runs.size(); first += Plan::tile_size) {
          const auto part = runs.window(team, first);
          Kohort::for_each_index(part.values,
                                 [&](int i) { out(part.values[i] + part.offsets[i]) *= 2; });
        }
        // end snippet
      });
  EXPECT_EQ(downloaded(out),
            listed(n, [](int i) { return item_at(i) * (i < 2 || i >= 5 ? 2 : 1); }));
}

SNIPPET_TEST(histogram) {
  using Plan = Kohort::Plan<Exec, Kohort::Histogram<int>>;
  const Ints keys = make_keys(), counts("counts", 256);
  const Kohort::ScratchArray<int> room(256);
  const auto count = TILE_KERNEL {
    const auto scratch_counts = room.view(team.member());
    // snippet: histogram
    const auto bins =
        Kohort::transform(Kohort::load(team, keys, span), [](int key) { return key & 255; });
    Kohort::histogram(team, bins, scratch_counts);
    // end snippet
    for (int bin = team.rank(); bin < 256; bin += team.size()) {
      Kokkos::atomic_add(&counts(bin), scratch_counts(bin));
    }
  };
  for_tiles<Plan>(n, count, room);
  std::vector<int> expected(256);
  for (int i = 0; i < n; ++i) ++expected[key_at(i) & 255];
  EXPECT_EQ(downloaded(counts), expected);
}

SNIPPET_TEST(tile_sorts) {
  using Plan = RealsPlan<Kohort::RadixSort<int, double>, Kohort::MergeSort<double>>;
  const Ints keys = uploaded(std::vector{1, 4096, 3, 2});
  const Reals in = uploaded(std::vector<double>{-2, 1, 2, -5});
  for_tiles<Plan>(
      4, TILE_KERNEL {
        // snippet: tile_sorts
        auto cells = Kohort::load(team, keys, span);
        auto weights = Kohort::load(team, in, span);
        Kohort::radix_sort_by_key(team, cells, weights, Kohort::BitRange{0, 12}, Kohort::Greater{});
        Kohort::merge_sort(team, weights,
                           [](double a, double b) { return Kokkos::fabs(a) < Kokkos::fabs(b); });
        // end snippet
        Kohort::store(team, cells, keys, span);
        Kohort::store(team, weights, in, span);
      });
  EXPECT_EQ(downloaded(keys), (std::vector{3, 2, 1, 4096}));
  EXPECT_EQ(downloaded(in), (std::vector<double>{1, 2, -2, -5}));
}

}  // namespace Manual
