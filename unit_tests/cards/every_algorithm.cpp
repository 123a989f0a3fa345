// SPDX-License-Identifier: Apache-2.0
// Every kernel that Kohort shapes itself launches on one card, and gives the right result. The card
// is the real GPU, or the emulator under the row of the table that KOHORT_TEST_CARD names.

#include <Kohort.hpp>

#include "support/whole_views.hpp"

// After the emulator, whose overloads it calls.
#include "assemble/kohort_stages.hpp"
#include "assemble/run_stages.hpp"

namespace {

using namespace Support;
using Word = std::uint32_t;
using Largest = Record<std::uint64_t, 32>;

#ifdef KOHORT_TEST_EMULATOR
constexpr int row = Emulator::architecture_index(KOHORT_TEST_CARD);
#ifndef KOHORT_TEST_CARD_WIDTH
#define KOHORT_TEST_CARD_WIDTH Emulator::architectures[row].width
#endif
using Card = Emulator::Space<KOHORT_TEST_CARD_WIDTH, row>;

/// The card that the kernels are built for, and a later one with less room that can run them.
std::vector<Card> cards() {
  EXPECT_STREQ(Card::architecture.name, KOHORT_TEST_CARD);
  const bool lockstep = !std::string_view(KOHORT_TEST_CARD).starts_with("sm_");
  const Emulator::Settings settings{
      Emulator::Order::random, random_bits(), 3, true, false, lockstep};
  if (row != Emulator::architecture_index("sm_80")) return {Card(settings)};
  return {Card(settings), Card(settings, Emulator::architecture_index("sm_86"))};
}
#else
#define KOHORT_TEST_CARD_SUITE ThisCard
using Card = MainSpace;
std::vector<Card> cards() { return {Card()}; }
#endif

/// More than one tile of any kernel.
template <class T>
constexpr int length = std::max<int>(44000 / sizeof(T), 700);

template <class T>
std::vector<T> running_totals(std::vector<T> items, int run) {
  for (std::size_t i = 1; i < items.size(); ++i) {
    if (i % run != 0) items[i] = Compose{}(items[i - 1], items[i]);
  }
  return items;
}

template <class T>
void check_scans(const Card& card) {
  const auto items = random_items<T>(length<T>);
  const Input<T> in(items);
  const Output<T> out(items.size());
  Kohort::inclusive_scan(card, in.view(), out.view(), Compose{});
  const auto totals = running_totals(items, length<T>);
  EXPECT_TRUE(same(out.read(), totals));
  const auto rest = Kokkos::subview(in.view(), std::pair(1, length<T>));
  EXPECT_TRUE(Kohort::reduce(card, rest, items[0], Compose{}) == totals.back());

  std::vector<T> keys;
  for (int i = 0; i < length<T>; ++i) keys.push_back(T(i / 50));
  Kohort::inclusive_scan_by_key(card, Input<T>(keys).view(), in.view(), out.view(),
                                Kohort::EqualTo{}, Compose{});
  EXPECT_TRUE(same(out.read(), running_totals(items, 50)));

  const int rows = length<T> / 50;
  const Output<T> sums(rows);
  Kohort::segmented_reduce(card, Input<int>(even_offsets(rows, 50)).view(), in.view(), sums.view(),
                           items[0], Compose{});
  std::vector<T> expected(rows, items[0]);
  for (int i = 0; i < rows * 50; ++i) expected[i / 50] = Compose{}(expected[i / 50], items[i]);
  EXPECT_TRUE(same(sums.read(), expected));

  expected.clear();
  std::copy_if(items.begin(), items.end(), back_inserter(expected), IsOdd{});
  const Output<T> kept(expected.size());
  Kohort::copy_if(card, in.view(), kept.view(), IsOdd{});
  EXPECT_TRUE(same(kept.read(), expected));
}

template <class T>
void check_merges(const Card& card) {
  const auto items = marked_items<T>(length<T>);
  const auto sorted = gathered(items, stable_order(items, Coarse{}));
  const Output<T> own(items);
  Kohort::sort(card, own.view(), Coarse{});
  EXPECT_TRUE(same(own.read(), sorted));

  auto twice = sorted;
  twice.insert(twice.end(), sorted.begin(), sorted.end());
  const Output<T> merged(twice.size());
  Kohort::merge(card, own.view(), own.view(), merged.view(), Coarse{});
  EXPECT_TRUE(same(merged.read(), gathered(twice, stable_order(twice, Coarse{}))));

  const std::vector<int> offsets{0, 3, 3, 35, 60, 92, 125, 150, length<T>};
  auto rows = items;
  for (std::size_t i = 1; i < offsets.size(); ++i)
    std::stable_sort(rows.begin() + offsets[i - 1], rows.begin() + offsets[i], Coarse{});
  const Output<T> segments(items);
  Kohort::segmented_sort(card, Input<int>(offsets).view(), segments.view(), Coarse{});
  EXPECT_TRUE(same(segments.read(), rows));
}

void check_radix_sorts(const Card& card) {
  for (const int count : {1000, length<Word>}) {
    const auto keys = random_items<std::uint64_t>(count);
    const Output<std::uint64_t> own(keys);
    Kohort::sort(card, own.view(), Kohort::BitRange{0, 8});
    const auto low_byte_less = [](std::uint64_t a, std::uint64_t b) { return a % 256 < b % 256; };
    EXPECT_TRUE(same(own.read(), gathered(keys, stable_order(keys, low_byte_less))));
  }
}

void check_bins(const Card& card) {
  // The most that fit scratch on some cards, and more than do on any.
  for (const int bins : {3, 6000, 8000, 8192, 9000}) {
    const auto keys = random_ints(length<Word>, 0, bins - 1);
    std::vector<int> expected(bins);
    for (const int key : keys) ++expected[key];
    const Output<int> counts(bins);
    Kohort::histogram(card, Input<int>(keys).view(), counts.view());
    EXPECT_TRUE(same(counts.read(), expected));
  }
  const auto keys = random_ints(3000, 0, 99);
  const auto expected = stable_order(keys, std::less<>());
  const Output<int> order(keys.size());
  const Output<int> own(keys);
  Kohort::stable_bin(card, own.view(), Output<int>(101).view(), order.view());
  EXPECT_TRUE(same(order.read(), expected));
  Kohort::permute(card, order.view(), own.view());
  EXPECT_TRUE(same(own.read(), gathered(keys, expected)));
}

struct ListOdd {
  View<const int> items;
  View<int> list;

  KOKKOS_FUNCTION void operator()(int i, int& at, bool is_final) const {
    if (IsOdd{}(items(i)) && is_final) list(at) = items(i);
    at += IsOdd{}(items(i)) ? 1 : 0;
  }
};

/// The other kernels that are built on these have no scratch.
void check_loops_and_searches(const Card& card) {
  auto items = random_ints(length<int>, 0, 9999);
  const Input<int> in(items);
  const Output<int> out(items.size());
  const Input<int> rows({0, 1, length<int>});
  Kohort::segmented_exclusive_scan(card, rows.view(), in.view(), out.view(), 0);
  EXPECT_EQ(out.read().back(), std::accumulate(items.begin() + 1, items.end() - 1, 0));
  Kohort::batched_copy(card, in.view(), out.view(), rows.view(), rows.view(),
                       Input<int>({1, length<int> - 1, 0}).view());
  EXPECT_TRUE(same(out.read(), items));
  EXPECT_FALSE(Kohort::is_sorted(card, in.view()));

  const Output<int> top(9);
  Kohort::top_k(card, in.view(), 9, top.view());
  auto largest = gathered(items, stable_order(items, std::greater<>()));
  largest.resize(9);
  EXPECT_TRUE(same(top.read(), largest));

  std::erase_if(items, [](int item) { return item % 2 == 0; });
  const Output<int> odd(items.size());
  Kohort::parallel_scan(card, length<int>, ListOdd{in.view(), odd.view()});
  EXPECT_TRUE(same(odd.read(), items));
}

struct SortTile {
  using Plan = Kohort::Plan<Card, Kohort::RadixSort<Word>, Kohort::MergeSort<Word>,
                            Kohort::Experimental::ResidentTeams<8>>;
  View<Word> keys;

  KOKKOS_FUNCTION void operator()(const Plan::member_type& member) const {
    const auto team = Plan::team(member);
    const auto span = team.span(keys.size());
    auto tile = Kohort::load<Kohort::Blocked, Kohort::Direct>(team, keys, span);
    Kohort::merge_sort(team, tile);
    Kohort::store<Kohort::Direct>(team, tile, keys, span);
  }
};

void check_default_shape(const Card& card) {
  const auto keys = random_items<Word>(SortTile::Plan::tile_size);
  const Output<Word> own(keys);
  launch(SortTile::Plan::policy(card, std::ssize(keys)), SortTile{own.view()});
  EXPECT_TRUE(same(own.read(), gathered(keys, stable_order(keys, std::less<>()))));
}

struct CountItems {
  using Plan = Kohort::Plan<Card, Kohort::TilePrefix<int>>;

  KOKKOS_FUNCTION void operator()(const Plan::team_type& team, const Kohort::Span& span,
                                  Kohort::RunningPrefix<Card, int>& prefix) const {
    prefix.advance(team, span.count);
  }
};

TEST(KOHORT_TEST_CARD_SUITE, LaunchesEveryAlgorithm) {
  for (const Card& card : cards()) {
    check_scans<Word>(card);
    check_merges<Word>(card);
    check_radix_sorts(card);
    check_bins(card);
    check_loops_and_searches(card);
    check_default_shape(card);
    EXPECT_EQ(
        Kohort::fused_scan<CountItems::Plan>(card, length<Word>, 1, Kohort::Plus{}, CountItems{}),
        length<Word> + 1);
  }
}

TEST(KOHORT_TEST_CARD_SUITE, TakesTheLargestItems) {
  for (const Card& card : cards()) {
    check_scans<Largest>(card);
    check_merges<Largest>(card);
  }
}

TEST(KOHORT_TEST_CARD_SUITE, RunsTheStagesOfAssemble) {
  constexpr int rows = 300;
  std::vector<assemble::Entry<double>> entries;
  std::vector<double> y(rows);
  std::vector<int> offsets(rows + 1);
  for (const int at : random_runs(3000, rows, 8)) {
    entries.push_back({at, 0, static_cast<double>(random_int(0, 4))});
    y[at] += entries.back().value;
    offsets[at + 1] += entries.back().value != 0 ? 1 : 0;
  }
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  const auto read = [](const auto& view) {
    const auto host = example::on_host(view);
    return std::vector(host.data(), host.data() + host.size());
  };
  for (const Card& card : cards()) {
    assemble::Workspace<Card, double> work(card,
                                           {rows, 1, example::uploaded<Card>("entries", entries),
                                            example::uploaded<Card, double>("x", {1})});
    assemble::run_stages<assemble::KohortStages<Card, double>>(work);
    EXPECT_TRUE(same(read(work.offsets), offsets));
    EXPECT_TRUE(same(read(work.y), y));
    const auto values = read(work.crs_values);
    for (int i = 0; i < rows; ++i)
      ASSERT_EQ(std::reduce(values.begin() + offsets[i], values.begin() + offsets[i + 1]), y[i]);
  }
}

}  // namespace
