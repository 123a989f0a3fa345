// SPDX-License-Identifier: Apache-2.0
// The prefix across tiles, on teams small enough that the clerk turns many pages.

#include <Kohort/device/gpu/chain.hpp>

#include "support/whole_views.hpp"

#if defined(KOHORT_TEST_EMULATOR) || defined(KOHORT_TEST_DEVICE)
namespace {

using namespace Support;
namespace Impl = Kohort::Impl;

template <class Space, class T, class Op>
struct ScanOfThreads {
  static constexpr int threads = 2 * Backend<Space>::width + (Backend<Space>::width == 1 ? 2 : 0);
  using Links = Impl::Chain<Backend<Space>, T, Op>;
  using Slots = typename Links::template Slots<threads>;
  using Plan = Kohort::Plan<Space, Kohort::Shape<threads, 1>, Impl::SharedStep<Slots>>;
  Links chain;
  T* items;
  T initial;

  KOKKOS_FUNCTION void operator()(const typename Plan::member_type& member) const {
    const auto team = Plan::team(member);
    auto& slots = Impl::shared_of<Slots>(team);
    const std::int64_t tile = chain.join(team, slots);
    T& own = items[tile * threads + team.rank()];
    own = chain.scan(team, slots, tile, own, threads, typename Links::Sum(initial), Op{}).value();
    chain.leave(team);
  }
};

template <class Op, class Space, class T>
std::vector<T> scanned(const Space& space, const std::vector<T>& values, const T& initial) {
  using Kernel = ScanOfThreads<Space, T, Op>;
  const Output<T> items(values);
  Impl::Storage<typename Space::memory_space> storage(space);
  storage.reserve(space, 1 << 20);
  const Impl::Context<Space> context{space, storage.zeros(), "test", nullptr};
  Impl::Arena arena(storage.data());
  const typename Kernel::Links chain(context, arena, std::ssize(values) / Kernel::threads);
  chain.launch(context, "scan", Kernel{chain, items.data(), initial});
  Kokkos::fence();
  return items.read();
}

/// With one team alive at a time, each is the clerk in turn.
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
      auto items = random_items<Bytes24>(tiles * page);
      const Bytes24 initial = random_items<Bytes24>(1)[0];
      const auto found = scanned<Compose>(space, items, initial);
      std::exclusive_scan(items.begin(), items.end(), items.begin(), initial, Compose{});
      EXPECT_TRUE(same(found, items));
    }
  }
}

TEST(WholeChain, KeepsOrderAcrossPagesAndClerks) {
  check_order<Gpu<8>>();
  check_order<Gpu<1>>();
}

TEST(WholeChain, GroupsOperandsAlikeOnEverySchedule) {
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

}  // namespace
#endif
