// SPDX-License-Identifier: Apache-2.0
#include <Kohort/keyed.hpp>
#include <Kohort/load.hpp>
#include <Kohort/store.hpp>

#include "support/spaces.hpp"

namespace {
using namespace Support;

KOHORT_TEST_SUITE(Keyed, FewTileCases);

constexpr int bins = 37;

template <class Plan, class Arrangement>
struct Tally {
  View<const int> keys;
  const float* values;
  View<double> sums;
  unsigned* counts;
  View<std::int64_t> counters;
  std::int64_t* slots;
  int* pairs;

  KOKKOS_FUNCTION void operator()(const typename Plan::member_type& member) const {
    const auto team = Plan::team(member);
    const auto span = team.span(keys.extent(0));
    // The fill is a real key, so a run that strays into invalid items shows.
    const auto tile = Kohort::load<Arrangement>(team, keys, span, keys(keys.extent(0) - 1));
    Kohort::keyed_add(team, tile, Kohort::load<Arrangement>(team, values, span, 1000), sums);
    Kohort::keyed_inc(team, tile, counts);
    Kohort::Experimental::keyed_add_many(
        team, tile,
        [&](int i) {
          return Kokkos::Array<int, 2>{1, static_cast<int>(values[span.offset + tile.position(i)])};
        },
        [&](int key) {
          return Kokkos::Array<int*, 2>{pairs + key, pairs + key + 1};
        });
    Kohort::store(team, Kohort::keyed_fetch_inc(team, tile, counters), slots, span);
  }
};

template <class Case, class Arrangement>
void check(int longest_run) {
  using Space = typename Case::Space;
  using Plan = Kohort::Plan<Space, typename Case::Shape, Kohort::Keyed<double>>;
  constexpr std::int64_t spacing = std::int64_t{1} << 31;
  for (const int length : lengths(Plan::tile_size)) {
    const auto keys = random_runs(length, bins, longest_run);
    const auto values = converted<float>(random_ints(length, -99, 99));
    std::vector<double> expected_sums(bins, 0.5);
    std::vector<unsigned> expected_counts(bins, 3);
    std::vector<std::int64_t> next(bins);
    for (int bin = 0; bin < bins; ++bin) next[bin] = bin * spacing;

    std::vector<int> expected_pairs(bins + 1);
    const Output<int> pairs(expected_pairs);
    const Input<int> key_data(keys);
    const Input<float> value_data(values);
    const Output<double> sums(expected_sums);
    const Output<unsigned> counts(expected_counts);
    const Output<std::int64_t> counters(next), slots(length);
    launch(Plan::policy(any_instance<Space>(), length),
           Tally<Plan, Arrangement>{key_data.view(), value_data.data(), sums.view(), counts.data(),
                                    counters.view(), slots.data(), pairs.data()});

    const auto found = slots.read();
    std::vector<std::int64_t> expected_slots(length);
    std::vector<int> keys_of_slots(length);
    for (int i = 0; i < length; ++i) {
      expected_sums[keys[i]] += values[i];
      ++expected_counts[keys[i]];
      ++expected_pairs[keys[i]];
      expected_pairs[keys[i] + 1] += static_cast<int>(values[i]);
      expected_slots[i] = next[keys[i]]++;
      keys_of_slots[i] = static_cast<int>(found[i] / spacing);
    }
    EXPECT_TRUE(same(sums.read(), expected_sums));
    EXPECT_TRUE(same(pairs.read(), expected_pairs));
    EXPECT_TRUE(same(counts.read(), expected_counts));
    EXPECT_TRUE(same(counters.read(), next));
    EXPECT_TRUE(same(keys_of_slots, keys));
    EXPECT_TRUE(same_in_any_order(found, expected_slots));
  }
}

TYPED_TEST(Keyed, AddCountAndSlots) {
  for (const int longest_run : {1, 40}) check<TypeParam, Kohort::Blocked>(longest_run);
}

TEST(KeyedStriped, AddCountAndSlots) {
  check<TileCase<MainSpace, odd_threads<MainSpace>, 4, int>, Kohort::Striped>(200);
}

template <class Plan, class Key, class T>
struct AddAndPlace {
  View<const Key> keys;
  const T* values;
  View<T> sums;
  View<int> cursors;
  View<T> placed;

  KOKKOS_FUNCTION void operator()(const typename Plan::member_type& member) const {
    const auto team = Plan::team(member);
    const auto span = team.span(keys.extent(0));
    const auto tile = Kohort::load(team, keys, span);
    const auto terms = Kohort::load(team, values, span, T(1000));
    Kohort::keyed_add(team, tile, terms, sums);
    Kohort::store_at(team, terms, placed, Kohort::keyed_fetch_inc(team, tile, cursors));
  }
};

template <class Key, class T>
void check_runs_of_one_type() {
  using Plan = Kohort::Plan<MainSpace, Kohort::Load<T>, Kohort::Keyed<T>>;
  const int length = 2 * Plan::tile_size + 109;
  for (const int longest_run : {1, 9, 20, 3 * Plan::tile_size}) {
    const auto keys = random_runs(length, bins, longest_run);
    const auto values = converted<T>(random_ints(length, -99, 99));
    std::vector<T> expected(bins);
    std::vector<int> starts(bins + 1);
    for (int i = 0; i < length; ++i) {
      expected[keys[i]] += values[i];
      for (int bin = keys[i] + 1; bin <= bins; ++bin) ++starts[bin];
    }
    const Input<Key> key_data(converted<Key>(keys));
    const Input<T> value_data(values);
    const Output<T> sums{std::vector<T>(bins)}, placed(length);
    const Output<int> cursors(starts);
    launch(Plan::policy(any_instance<MainSpace>(), length),
           AddAndPlace<Plan, Key, T>{key_data.view(), value_data.data(), sums.view(),
                                     cursors.view(), placed.view()});

    EXPECT_TRUE(same(sums.read(), expected));
    const auto rows = placed.read();
    std::vector<T> row_sums(bins);
    for (int bin = 0; bin < bins; ++bin)
      for (int i = starts[bin]; i < starts[bin + 1]; ++i) row_sums[bin] += rows[i];
    EXPECT_TRUE(same(row_sums, expected));
    EXPECT_TRUE(same_in_any_order(rows, values));
  }
}

// A CPU sums and numbers these eight at a time.
TEST(KeyedRuns, ShortAndLongRunsOfEachWidth) {
  check_runs_of_one_type<int, double>();
  check_runs_of_one_type<unsigned, float>();
  check_runs_of_one_type<int, int>();
  check_runs_of_one_type<std::int64_t, std::int64_t>();
}

}  // namespace
