// SPDX-License-Identifier: Apache-2.0
#include <Kohort/device/nth_element.hpp>
#include <Kohort/device/top_k.hpp>

#include "support/whole_views.hpp"

namespace {

using namespace Support;

#ifdef KOHORT_TEST_EMULATOR
/// On this card the emulator's few threads make more than one team of a select.
template <int Width>
using TwoTeams = Emulator::Space<Width, Emulator::architecture_index("sm_75")>;
#else
template <int>
using TwoTeams = MainSpace;
#endif

/// Keys of any bits, close together, few, all equal, in long runs, rising and falling.
template <class T>
std::vector<std::vector<T>> distributions(int length) {
  auto rising = converted<T>(indices(length));
  auto outliers = converted<T>(random_ints(length, 100, 120));
  outliers[length / 2] = std::numeric_limits<T>::max();
  outliers[length / 3] = std::numeric_limits<T>::lowest();
  return {random_items<T>(length),
          outliers,
          converted<T>(random_ints(length, -1, 1)),
          std::vector<T>(length, T(7)),
          converted<T>(random_runs(length, 9000, 2000)),
          rising,
          {rising.rbegin(), rising.rend()}};
}

/// The order of `sort`, in which NaNs have a place.
template <class T, class Compare>
std::vector<int> sorted_order(const std::vector<T>& keys, const Compare& compare) {
  return stable_order(keys, Kohort::Impl::merging_order<T>(compare));
}

std::vector<int> first_of(std::vector<int> order, int count) {
  order.resize(count);
  return order;
}

TEST(TopK, IsTheStartOfAStableSort) {
  Kohort::Workspace workspace(busy_instance<TwoTeams<32>>());
  for (const int length : {1, 300, 4097, long_length(64, 60000) - 1}) {
    for (const auto& keys : distributions<float>(length)) {
      const auto order = sorted_order(keys, Kohort::Greater{});
      const Input<float> in(keys, random_int(0, 1));
      const Input<int> values(indices(length));
      for (const int k : {1, std::min(length, 20), random_int(0, length)}) {
        SCOPED_TRACE(std::to_string(k) + " of " + std::to_string(length));
        const Output<float> found(k);
        const Output<int> moved(k);
        const Output<int> places(k);
        Kohort::top_k_by_key(workspace, in.view(), values.view(), k, found.view(), moved.view());
        Kohort::top_k_indices(workspace, in.view(), k, places.view());
        Kokkos::fence();
        EXPECT_TRUE(same(found.read(), gathered(keys, first_of(order, k))));
        EXPECT_TRUE(same(moved.read(), first_of(order, k)));
        EXPECT_TRUE(same(places.read(), first_of(order, k)));
      }
    }
  }
}

#if defined(KOHORT_TEST_EMULATOR) || defined(KOHORT_TEST_DEVICE)
// Both sides of the k, and of the length, from which the chunks' ranges bound the k-th key.
TEST(TopK, BoundsALargeKByTheChunksRanges) {
  constexpr int length = 1026 * 1024;
  for (const auto& keys : distributions<float>(length)) {
    const auto greater = Kohort::Impl::merging_order<float>(Kohort::Greater{});
    auto order = indices(length);
    std::partial_sort(order.begin(), order.begin() + 1027, order.end(), [&](int a, int b) {
      return greater(keys[a], keys[b]) || (a < b && !greater(keys[b], keys[a]));
    });
    const Input<float> in(keys);
    for (const int k : {1024, 1026, 1027}) {
      const Output<int> places(k);
      Kohort::top_k_indices(wide_instance<TwoTeams<32>>(), in.view(), k, places.view());
      EXPECT_TRUE(same(places.read(), first_of(order, k))) << k;
    }
#ifdef KOHORT_TEST_EMULATOR
    const Output<int> places(1025);
    using NeverWaits = Emulator::Space<32, Emulator::architecture_index("unknown")>;
    Kohort::top_k_indices(busy_instance<NeverWaits>(), in.view(), 1025, places.view());
    EXPECT_TRUE(same(places.read(), first_of(order, 1025)));
#endif
  }
}

using NumberCases = testing::Types<WholeCase<TwoTeams<64>, double>, WholeCase<Gpu<8>, std::int8_t>,
                                   WholeCase<Gpu<1>, std::uint32_t>>;
using OtherSpace = Gpu<16>;
#else
using NumberCases = testing::Types<WholeCase<MainSpace, double>, WholeCase<MainSpace, std::int8_t>,
                                   WholeCase<Single, std::uint32_t>>;
using OtherSpace = MainSpace;
#endif
template <class Case>
using NthElement = Typed<Case>;
TYPED_TEST_SUITE(NthElement, NumberCases, );

TYPED_TEST(NthElement, PartitionsNumbersAroundIt) {
  using T = typename TypeParam::T;
  const auto less = Kohort::Impl::merging_order<T>(Kohort::Less{});
  for (const int length : {2, 513, long_length(64, 40000) - 1}) {
    for (const auto& keys : distributions<T>(length)) {
      const auto order = sorted_order(keys, Kohort::Less{});
      for (const int nth : {0, length / 4000, random_int(0, length - 1), length - 1}) {
        const T pivot = keys[order[nth]];
        const auto side = [&](T key) { return less(key, pivot) ? 0 : (less(pivot, key) ? 2 : 1); };
        std::vector<T> expected;
        for (const int wanted : {0, 1, 2}) {
          for (const T key : keys) {
            if (side(key) == wanted) expected.push_back(key);
          }
        }
        const Output<T> own(keys, random_int(0, 1));
        Kohort::nth_element(busy_instance<typename TypeParam::Space>(), own.view(), nth);
        EXPECT_TRUE(same(own.read(), expected)) << nth << " of " << length;
      }
    }
  }
}

TEST(TopK, TakesAnyComparator) {
  for (const int length : {0, 1, 9, 30001}) {
    const auto keys = marked_items<Bytes3>(length);
    const auto order = stable_order(keys, Coarse{});
    const Input<Bytes3> in(keys);
    for (const int k : {0, std::min(length, 1), length / 100, length / 8, length}) {
      const Output<Bytes3> found(k + 1);
      const auto end =
          Kohort::top_k(busy_instance<OtherSpace>(), in.view(), k, found.view(), Coarse{});
      EXPECT_EQ(index_of(end, found.view()), k);
      EXPECT_TRUE(same(found.read(), padded(gathered(keys, first_of(order, k)), k + 1)));
      const Output<int> places(k);
      Kohort::top_k_indices(busy_instance<OtherSpace>(), in.view(), k, places.view(), Coarse{});
      EXPECT_TRUE(same(places.read(), first_of(order, k)));
    }
  }
}

TEST(NthElementOfRecords, TakesAnyComparatorAndIterators) {
  const auto keys = marked_items<Bytes24>(3000);
  const Output<Bytes24> own(keys);
  Kohort::nth_element(busy_instance<OtherSpace>(), own.data(), own.data() + 1000, own.data() + 3000,
                      Coarse{});
  const auto after = own.read();
  EXPECT_TRUE(same_in_any_order(after, keys));
  for (int i = 0; i < 3000; ++i)
    ASSERT_FALSE(i < 1000 ? Coarse{}(after[1000], after[i]) : Coarse{}(after[i], after[1000])) << i;
}

TEST(TopK, RefusesWhatItCannotGive) {
  const Output<float> keys(std::vector<float>{3, 1, 2});
  const Output<int> places(4);
  const auto top = [&](int k, int room) {
    return [&, k, room] {
      Kohort::top_k_indices(busy_instance<TwoTeams<32>>(), View<const float>(keys.view()), k,
                            View<int>(places.data(), room));
    };
  };
  EXPECT_TRUE(throws_with(top(4, 4), "cannot take 4 of the keys of length 3"));
  EXPECT_TRUE(throws_with(top(-1, 4), "cannot take -1 of the keys"));
  EXPECT_TRUE(throws_with(top(3, 2), "the output has 2 items, but 3 are needed"));
  EXPECT_TRUE(same(places.read(), padded<int>({}, 4)));
}

TYPED_TEST(NthElement, TakesTheEndAndRefusesWhatLiesOutside) {
  using T = typename TypeParam::T;
  const auto space = busy_instance<typename TypeParam::Space>();
  const Output<T> keys(std::vector<T>{3, 1, 2});
  Kohort::nth_element(space, keys.view(), 3);
  EXPECT_TRUE(throws_with([&] { Kohort::nth_element(space, keys.view(), 4); },
                          "position 4 is outside the keys of length 3"));
  EXPECT_TRUE(throws_with([&] { Kohort::nth_element(space, keys.view(), -1); }, "position -1"));
  EXPECT_TRUE(same(keys.read(), {3, 1, 2}));
}

}  // namespace
