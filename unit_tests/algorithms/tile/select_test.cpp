// SPDX-License-Identifier: Apache-2.0
// Selection, run-length decoding and histograms.

#include <Kohort/keyed.hpp>
#include <Kohort/tile/histogram.hpp>
#include <Kohort/tile/run_length_decode.hpp>
#include <Kohort/tile/select.hpp>
#include <algorithm>

#include "support/tiles.hpp"

namespace {
using namespace Support;

KOHORT_TEST_SUITE(TileSelect, FewTileCases);

template <class T, class Arrangement>
struct Selections {
  const T* in;
  T* selected;
  T* partitioned;
  int* counts;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Kohort::Span span, int round) const {
    auto a = Kohort::load<Arrangement>(team, in, span, T(1));
    auto b = a;
    const int kept = Kohort::select(team, a, IsOdd{});
    const int passed = Kohort::partition(team, b, Kohort::transform(b, IsOdd{}));
    Kohort::store(team, a, selected, span);
    Kohort::store(team, b, partitioned, span);
    if (team.rank() == team.size() - 1) counts[round] = kept == passed ? kept : -1;
  }
};

TYPED_TEST(TileSelect, SelectAndPartitionAreStable) {
  using T = typename TypeParam::T;
  using Plan =
      Kohort::Plan<typename TypeParam::Space, typename TypeParam::Shape, Kohort::Select<T>>;
  for_tile_counts<Plan>([](const auto& space, int count) {
    const auto values = random_items<T>(2 * count);
    const Input<T> in(values);
    const Output<T> selected(2 * count), partitioned(2 * count);
    const Output<int> counts(2);
    run_two_rounds<Plan>(space, count,
                         Selections<T, Runs<TypeParam>>{in.data(), selected.data(),
                                                        partitioned.data(), counts.data()});
    for (int round = 0; round < 2; ++round) {
      std::vector<T> odd, even;
      for (const T& value : round_of(values, round)) (IsOdd{}(value) ? odd : even).push_back(value);
      EXPECT_EQ(counts.read()[round], static_cast<int>(odd.size()));
      EXPECT_TRUE(same(round_of(selected.read(), round), padded(odd, count)));
      odd.insert(odd.end(), even.begin(), even.end());
      EXPECT_TRUE(same(round_of(partitioned.read(), round), odd));
    }
  });
}

/// Writes up to `room` decoded items of each round, starting `skip` items in.
template <class T>
struct Decode {
  const T* in;
  const std::int64_t* counts;
  T* values;
  std::int64_t* offsets;
  std::int64_t skip;
  int room;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Kohort::Span span, int round) const {
    const auto runs = Kohort::run_length_decode(team, Kohort::load(team, in, span),
                                                Kohort::load(team, counts, span, 9));
    for (std::int64_t first = skip; first < runs.size(); first += team.tile_size) {
      const auto window = runs.window(team, first);
      const Kohort::FullSpan place{round * room + first - skip};
      Kohort::store(team, window.values, values, place);
      Kohort::store(team, window.offsets, offsets, place);
    }
  }
};

TYPED_TEST(TileSelect, RunLengthDecodeExpandsEmptyShortAndHugeRuns) {
  using T = typename TypeParam::T;
  using Plan =
      Kohort::Plan<typename TypeParam::Space, Kohort::RunLengthDecode<T>,
                   Kohort::Shape<TypeParam::Shape::threads, std::min(TypeParam::Shape::items, 4)>>;
  for_tile_counts<Plan>([](const auto& space, int count) {
    // All but the end of each round's first run is skipped.
    constexpr std::int64_t skip = std::int64_t{5} << 30;
    const auto items = random_items<T>(2 * count);
    auto lengths = converted<std::int64_t>(random_runs(2 * count, 4, 5));
    const int room = 3 * count;
    std::vector<T> expected_values;
    std::vector<std::int64_t> expected_offsets;
    for (int i = 0; i < 2 * count; ++i) {
      const std::int64_t first = i % count == 0 ? skip : 0;
      lengths[i] += first;
      for (std::int64_t offset = first; offset < lengths[i]; ++offset) {
        expected_values.push_back(items[i]);
        expected_offsets.push_back(offset);
      }
      if ((i + 1) % count != 0) continue;
      expected_values = padded(expected_values, (i + 1) / count * room);
      expected_offsets = padded(expected_offsets, (i + 1) / count * room);
    }
    const Input<T> in(items);
    const Input<std::int64_t> counts(lengths);
    const Output<T> values(2 * room);
    const Output<std::int64_t> offsets(2 * room);
    run_two_rounds<Plan>(
        space, count,
        Decode<T>{in.data(), counts.data(), values.data(), offsets.data(), skip, room});
    EXPECT_TRUE(same(values.read(), expected_values));
    EXPECT_TRUE(same(offsets.read(), expected_offsets));
  });
}

constexpr int bins = 19;

/// Counts each tile twice over, and gives the last thread's sight of the counts.
template <class Plan>
struct Count {
  const int* in;
  int* ranks;
  int* counts;
  Kohort::ScratchArray<int> array;
  int count;

  KOKKOS_FUNCTION void operator()(const typename Plan::member_type& member) const {
    const auto team = Plan::team(member);
    const auto shared = array.view(member);
    for (int round = 0; round < 2; ++round) {
      const Kohort::Span span{std::int64_t{round} * count, count};
      const auto tile = Kohort::load(team, in, span, -1);
      Kohort::store(team, Kohort::ranked_histogram(team, tile, shared), ranks, span);
      if (round == 0) Kohort::histogram<Kohort::Accumulate>(team, tile, shared);
      if (round == 1) Kohort::keyed_inc(team, tile, shared);
      for (int bin = 0; bin < bins && team.rank() == team.size() - 1; ++bin)
        counts[round * bins + bin] = shared(bin);
    }
  }
};

TYPED_TEST(TileSelect, HistogramCountsAndRanks) {
  using Plan =
      Kohort::Plan<typename TypeParam::Space, typename TypeParam::Shape, Kohort::Histogram<int>>;
  for_tile_counts<Plan>([](const auto& space, int count) {
    const auto values = random_ints(2 * count, 0, bins - 1);
    const Input<int> in(values);
    const Output<int> ranks(2 * count), counts(2 * bins);
    const Kohort::ScratchArray<int> array(bins);
    launch(Plan::league_policy(space, 1, array),
           Count<Plan>{in.data(), ranks.data(), counts.data(), array, count});
    auto found = ranks.read();
    std::vector<int> expected(found.size()), expected_counts(std::size_t{2} * bins);
    for (int i = 0; i < 2 * count; ++i) {
      const int bin = i / count * bins + values[i];
      found[i] = found[i] * 2 * bins + bin;
      expected[i] = expected_counts[bin] * bins + bin;
      expected_counts[bin] += 2;
    }
    EXPECT_TRUE(same_in_any_order(found, expected));
    EXPECT_TRUE(same(counts.read(), expected_counts));
  });
}

}  // namespace
