// SPDX-License-Identifier: Apache-2.0
// The prefix across tiles, on teams small enough that the scanner turns many pages.

#include <Kohort/device/gpu/tile_prefix.hpp>

#include "support/whole_views.hpp"

#if defined(KOHORT_TEST_EMULATOR) || defined(KOHORT_TEST_DEVICE)
namespace {

using namespace Support;
namespace Impl = Kohort::Impl;

template <class Space, class T, class Op, bool Several = false>
struct ScanOfThreads {
  static constexpr int threads = 2 * Backend<Space>::width + (Backend<Space>::width == 1 ? 2 : 0);
  using Prefix = Impl::GpuTilePrefix<Backend<Space>, T, Op, T, Several>;
  using Slots = typename Prefix::template Slots<threads>;
  using Plan = Kohort::Plan<Space, Kohort::Shape<threads, 1>, Impl::SharedStep<Slots>>;
  Prefix tile_prefix;
  T* items;
  T initial;

  KOKKOS_FUNCTION void operator()(const typename Plan::member_type& member) const {
    const auto team = Plan::team(member);
    auto& slots = Impl::shared_of<Slots>(team);
    const std::int64_t tile = tile_prefix.join(team, slots);
    T& own = items[tile * threads + team.rank()];
    const auto before =
        tile_prefix.scan(team, slots, tile, own, threads, typename Prefix::Sum(initial), Op{});
    if (tile_prefix.is_adding_up()) return;
    own = before.value();
    tile_prefix.leave(team);
  }
};

template <class Op, bool Several = false, class Space, class T>
std::vector<T> scanned(const Space& space, const std::vector<T>& values, const T& initial) {
  using Kernel = ScanOfThreads<Space, T, Op, Several>;
  const Output<T> items(values);
  Impl::Storage<typename Space::memory_space> storage(space);
  storage.reserve(space, 1 << 20);
  const Impl::Context<Space> context{space, storage.zeros(), "test", nullptr};
  Impl::Arena arena(storage.data());
  const typename Kernel::Prefix tile_prefix(context, arena, std::ssize(values) / Kernel::threads);
  tile_prefix.launch(context, "scan", Kernel{tile_prefix, items.data(), initial},
                     typename Kernel::Prefix::Sum(initial), Op{});
  Kokkos::fence();
  return items.read();
}

/// With one team alive at a time, each is the scanner in turn.
template <class Space>
std::vector<Space> schedules() {
  auto all = instances<Space>();
  all.push_back(busy_instance<Space>());
  return all;
}

template <class Space>
void check_order() {
  constexpr int page = ScanOfThreads<Space, Bytes24, Compose>::threads;
  for (const Space& space : schedules<Space>()) {
    for (const int tiles : {2, page, page + 1, page + 2, 3 * page + random_int(0, page)}) {
      SCOPED_TRACE(tiles);
      const auto items = random_items<Bytes24>(tiles * page);
      const Bytes24 initial = random_items<Bytes24>(1)[0];
      std::vector<Bytes24> expected{initial};
      for (const Bytes24& item : items) expected.push_back(Compose{}(expected.back(), item));
      expected.pop_back();
      EXPECT_TRUE(same(scanned<Compose>(space, items, initial), expected));
      EXPECT_TRUE(same(scanned<Compose, true>(space, items, initial), expected));
    }
  }
}

TEST(TilePrefix, KeepsOrderAcrossPagesAndScanners) {
  check_order<Gpu<8>>();
  check_order<Gpu<1>>();
}

TEST(TilePrefix, GroupsOperandsAlikeOnEverySchedule) {
  constexpr int page = ScanOfThreads<Gpu<8>, float, Kohort::Plus>::threads;
  std::vector<float> items;
  for (const int value : random_ints(5 * page * page, -999, 9999))
    items.push_back(static_cast<float>(value) / 7);
  const auto first = scanned<Kohort::Plus>(Gpu<8>(), items, 0.1F);
  const double exact = std::accumulate(items.begin(), items.end() - 1, 0.1);
  EXPECT_NEAR(first.back(), exact, exact * 1e-5);
  for (const auto& space : schedules<Gpu<8>>())
    EXPECT_TRUE(same(scanned<Kohort::Plus>(space, items, 0.1F), first));
}

TEST(TilePrefix, GivesTheSameBitsInSeveralPasses) {
  constexpr int tile = ScanOfThreads<Gpu<8>, float, Kohort::Plus>::threads;
  constexpr int page = Impl::RunningTotalsKernel<Gpu<8>, float, Kohort::Plus, float>::page;
  for (const int tiles : {1, 2, page, page + 1, page + 2, 2 * page + random_int(2, page)}) {
    std::vector<float> items;
    for (const int value : random_ints(tiles * tile, -999, 9999))
      items.push_back(static_cast<float>(value) / 7);
    EXPECT_TRUE(same(scanned<Kohort::Plus, true>(busy_instance<Gpu<8>>(), items, 0.1F),
                     scanned<Kohort::Plus>(Gpu<8>(), items, 0.1F)))
        << tiles;
  }
}

#ifdef KOHORT_TEST_EMULATOR
TEST(TilePrefix, NeedsSeveralPassesWhereTeamsStarve) {
  const Gpu<8> starving({Emulator::Order::random, 1, 6, false, true});
  const std::vector<float> ones(40 * 16, 1);
  EXPECT_TRUE(throws_with([&] { scanned<Kohort::Plus>(starving, ones, 0.0F); }, "deadlock"));
  EXPECT_TRUE(same(scanned<Kohort::Plus, true>(starving, ones, 0.0F),
                   converted<float>(indices(ones.size()))));
}
#endif

}  // namespace
#endif
