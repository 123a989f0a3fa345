// SPDX-License-Identifier: Apache-2.0
#include <Kohort/tile/radix_sort.hpp>
#include <limits>

#include "support/keys.hpp"
#include "support/tiles.hpp"

namespace {
using namespace Support;
using Kohort::BitRange;
using Kohort::Greater;
using Kohort::Less;

KOHORT_TEST_SUITE(TileRadixSort, FewTileCases);

enum class Form { keys, pairs, ranks };

/// `out` gets each sorted key's first position, or each key's rank.
template <Form What, class Key, class Order, class Arrangement>
struct Sort {
  Key* keys;
  int* out;
  BitRange bits;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Kohort::Span span, int) const {
    auto tile = Kohort::load<Arrangement>(team, keys, span);
    auto origins = tile.template like<int>();
    Kohort::for_each_index(tile, [&](int i) { origins[i] = tile.position(i); });
    if constexpr (What == Form::keys) Kohort::radix_sort(team, tile, bits, Order{});
    if constexpr (What == Form::pairs)
      Kohort::radix_sort_by_key(team, tile, origins, bits, Order{});
    if constexpr (What == Form::ranks) origins = Kohort::radix_rank(team, tile, bits, Order{});
    Kohort::store(team, tile, keys, span);
    Kohort::store(team, origins, out, span);
  }
};

/// A part of a key is compared as an unsigned number, so partial ranges go with unsigned keys.
template <class Plan, Form What, class Order, class Arrangement, class Key>
void check(const typename Plan::execution_space& space, const std::vector<Key>& values,
           BitRange bits = {0, 8 * sizeof(Key)}) {
  const Output<Key> keys(values);
  const Output<int> out(values.size());
  run_two_rounds<Plan>(space, static_cast<int>(values.size() / 2),
                       Sort<What, Key, Order, Arrangement>{keys.data(), out.data(), bits});
  const auto part = [&](Key key) -> Key {
    if constexpr (std::is_unsigned_v<Key>) {
      return bits.first == bits.last
                 ? 0
                 : std::uint64_t{key} << (64 - bits.last) >> (64 - bits.last + bits.first);
    }
    return key;
  };
  for (int round = 0; round < 2; ++round) {
    const auto own = round_of(values, round);
    const auto order = stable_order(own, [&](Key a, Key b) {
      return std::is_same_v<Order, Less> ? part(a) < part(b) : part(b) < part(a);
    });
    const auto found = round_of(out.read(), round);
    if (What != Form::ranks) {
      EXPECT_TRUE(same(round_of(keys.read(), round), gathered(own, order)));
    }
    if (What == Form::pairs) {
      EXPECT_TRUE(same(found, order));
    }
    if (What == Form::ranks) {
      EXPECT_TRUE(same(gathered(found, order), indices(own.size())));
    }
  }
}

template <class Case, class Key>
using PlanOf = Kohort::Plan<
    typename Case::Space, Kohort::RadixRank<Key>,
    Kohort::Shape<std::min(Case::Shape::threads, 256), Backend<typename Case::Space>::is_gpu
                                                           ? std::min(Case::Shape::items, 4)
                                                           : Case::Shape::items>>;

TYPED_TEST(TileRadixSort, SignedKeysAlone) {
  using Plan = PlanOf<TypeParam, std::int16_t>;
  for_tile_counts<Plan>([](const auto& space, int count) {
    check<Plan, Form::keys, Less, Kohort::Blocked>(space, random_items<std::int16_t>(2 * count));
  });
}

TYPED_TEST(TileRadixSort, PairsDescendingOnABitRange) {
  using Plan = PlanOf<TypeParam, unsigned>;
  for_tile_counts<Plan>([](const auto& space, int count) {
    const int first = random_int(0, 20);
    check<Plan, Form::pairs, Greater, Runs<TileCase<void, 1, Plan::items, void>>>(
        space, random_items<unsigned>(2 * count), {first, first + random_int(1, 12)});
  });
}

using Odd = TileCase<MainSpace, odd_threads<MainSpace>, 3, void>;

TEST(TileRadixCases, RanksOfOneDigitAndOfSeveral) {
  using Plan = Kohort::Plan<MainSpace, Odd::Shape, Kohort::RadixRank<unsigned>>;
  const BitRange ranges[] = {{3, 8}, {24, 32}, {1, 14}, {5, 5}};
  for (const BitRange bits : ranges) {
    for_tile_counts<Plan>([&](const auto& space, int count) {
      check<Plan, Form::ranks, Less, Kohort::Striped>(space, random_items<unsigned>(2 * count),
                                                      bits);
    });
  }
}

TEST(TileRadixCases, ATeamOf1024) {
  using Plan =
      Kohort::Plan<MainSpace, Kohort::DeviceShape<1024, 1>, Kohort::RadixSort<std::uint8_t>>;
  check<Plan, Form::keys, Greater, Kohort::Blocked>(
      any_instance<MainSpace>(), random_items<std::uint8_t>(2 * Plan::tile_size));
}

template <class Order, class Key>
void check_pairs(const std::vector<Key>& keys, BitRange bits = {0, 8 * sizeof(Key)}) {
  using Plan = Kohort::Plan<MainSpace, Kohort::RadixRank<Key>, Kohort::DeviceShape<40, 3>,
                            Kohort::HostShape<1, 120>>;
  auto both = keys;
  both.insert(both.end(), keys.rbegin(), keys.rend());
  check<Plan, Form::pairs, Order, Kohort::Blocked>(any_instance<MainSpace>(), both, bits);
}

template <class Key>
std::vector<Key> special_floats() {
  using Limits = std::numeric_limits<Key>;
  return {Key(0.0),
          Key(-0.0),
          Key(0.0),
          Limits::infinity(),
          -Limits::infinity(),
          Limits::denorm_min(),
          -Limits::denorm_min(),
          Key(-1.5),
          Key(1.5),
          Key(-0.0),
          Limits::lowest(),
          Limits::max(),
          Key(-1.25)};
}

TEST(TileRadixCases, ZerosOfEitherSignKeepTheirOrderAndBits) {
  check_pairs<Less>(special_floats<float>());
  check_pairs<Greater>(special_floats<double>());
}

TEST(TileRadixCases, APartialTileOfLargestKeysKeepsEveryPayload) {
  check_pairs<Less>(std::vector(77, ~std::uint64_t{0}));
}

TEST(TileRadixCases, EmptyAndUpperBitRanges) {
  check_pairs<Less>(random_items<std::uint64_t>(100), {7, 7});
  auto keys = random_items<std::uint64_t>(100);
  for (auto& key : keys) key &= 0xc0000001ffffffffU;
  check_pairs<Less>(keys, {32, 64});
}

}  // namespace
