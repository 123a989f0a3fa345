// SPDX-License-Identifier: Apache-2.0
// Users' kernels that scan across their tiles.

#include <Kohort/device/fused_scan.hpp>
#include <Kohort/load.hpp>
#include <Kohort/store.hpp>
#include <Kohort/tile/reduce.hpp>
#include <Kohort/tile/select.hpp>

#include "support/whole_views.hpp"

namespace {
using namespace Support;

template <class Space, class T, class Op, class Shape>
struct ScanItems {
  using Plan = Kohort::Plan<Space, Shape, Kohort::Load<T>, Kohort::TilePrefix<T>, Kohort::Store<T>>;
  T* items;
  bool inclusive;
  /// Every third tile then has no items.
  bool with_gaps;

  KOKKOS_FUNCTION void operator()(const typename Plan::team_type& team, Kohort::Span span,
                                  Kohort::RunningPrefix<Space, T, Op>& prefix) const {
    if (with_gaps && span.offset / Plan::tile_size % 3 == 0) span.count = 0;
    auto tile = Kohort::load(team, items, span);
    inclusive ? prefix.inclusive_scan(team, tile) : prefix.exclusive_scan(team, tile);
    Kohort::store(team, tile, items, span);
  }
};

template <class Space, class T, class Op, class Shape>
void check_scans() {
  using Body = ScanItems<Space, T, Op, Shape>;
  constexpr int tile = Body::Plan::tile_size;
  for (const int count : whole_lengths(tile, 1000 + 140 * tile)) {
    const bool inclusive = random_int(0, 1) == 1;
    const bool with_gaps = random_int(0, 1) == 1;
    SCOPED_TRACE(testing::Message() << count << " " << inclusive << " " << with_gaps);
    auto items = random_items<T>(count);
    const Output<T> own(items);
    T running = random_items<T>(1)[0];
    const T total = Kohort::fused_scan<typename Body::Plan>(
        busy_instance<Space>(), count, running, Op{}, Body{own.data(), inclusive, with_gaps});
    for (int i = 0; i < count; ++i) {
      if (with_gaps && i / tile % 3 == 0) continue;
      const T before = std::exchange(running, Op{}(running, items[i]));
      items[i] = inclusive ? running : before;
    }
    EXPECT_TRUE(same(own.read(), items));
    EXPECT_EQ(total, running);
  }
}

TEST(FusedScan, ScansAcrossTiles) {
  using OddShape = Kohort::Shape<odd_threads<MainSpace>, 3>;
#if defined(KOHORT_TEST_EMULATOR) || defined(KOHORT_TEST_DEVICE)
  check_scans<MainSpace, std::uint32_t, Kohort::Plus, OddShape>();
  constexpr int whole = std::max(32, Backend<Gpu<8>>::width);
  check_scans<Gpu<8>, Bytes24, Compose, Kohort::Shape<whole, 2>>();
  check_scans<Gpu<1>, Overaligned, Compose, Kohort::Shape<whole + 1, 1>>();
#else
  check_scans<MainSpace, std::uint32_t, Kohort::Plus, Kohort::Shape<1, 512>>();
  check_scans<MainSpace, Overaligned, Compose, OddShape>();
  check_scans<Single, Bytes24, Compose, Kohort::Shape<1, 7>>();
#endif
}

/// Moves the odd items to the front, in place, by way of a ScratchArray.
struct KeepOdd {
  using Plan = Kohort::Plan<MainSpace, Kohort::DeviceShape<64, 4>, Kohort::HostShape<1, 256>,
                            Kohort::Select<int>, Kohort::TilePrefix<std::int64_t>>;
  int* items;
  Kohort::ScratchArray<int> held{Plan::tile_size};
  int calls = 1;

  KOKKOS_FUNCTION void operator()(const Plan::team_type& team, const Kohort::Span& span,
                                  Kohort::RunningPrefix<MainSpace, std::int64_t>& prefix) const {
    auto kept = Kohort::load(team, items, span);
    Kohort::select(team, kept, IsOdd{});
    const auto scratch = held.view(team.member());
    Kohort::for_each_index(kept, [&](int i) { scratch(kept.position(i)) = kept[i]; });
    std::int64_t first = 0;
    for (int call = 0; call < calls; ++call) first = prefix.advance(team, kept.count());
    for (int i = team.rank(); i < kept.count(); i += team.size()) items[first + i] = scratch(i);
  }
};

TEST(FusedScan, CompactsInPlaceInEveryForm) {
  using Plan = KeepOdd::Plan;
  Kohort::Workspace<MainSpace> workspace(busy_instance());
  const std::int64_t zero = 0;
  // The longest has too many tiles for the words that a workspace keeps clear.
  for (const int count : {0, 1000, 30000, 400 * Plan::tile_size + 1}) {
    for (int form = 0; form < 4; ++form) {
      if (count > 30000 && form != 3) continue;
      auto items = random_items<int>(count);
      const Output<int> own(items);
      const Result total;
      const KeepOdd body{own.data()};
      std::erase_if(items, [](int item) { return !IsOdd{}(item); });
      const auto run = [&](auto&&... caller) {
        return Kohort::fused_scan<Plan>(caller..., count, zero, Kohort::Plus{}, body, body.held);
      };
      if (form == 0) {
        EXPECT_EQ(run("odd", busy_instance()), std::ssize(items));
      } else if (form == 1) {
        run(workspace);
      } else {
        form == 2 ? run(workspace, total.view()) : run("odd", workspace, total.view());
        EXPECT_EQ(total.read(), std::ssize(items));
      }
      Kokkos::fence();
      auto found = own.read();
      found.resize(items.size());
      EXPECT_TRUE(same(found, items)) << count << " items in form " << form;
    }
  }
}

void keep_odd(std::int64_t count, int calls) {
  const Output<int> own(random_items<int>(1000));
  KeepOdd body{own.data()};
  body.calls = calls;
  Kohort::fused_scan<KeepOdd::Plan>(MainSpace(), count, std::int64_t{0}, Kohort::Plus{}, body,
                                    body.held);
}

TEST(FusedScan, RefusesBadCounts) {
  EXPECT_TRUE(throws_with([] { keep_odd(-1, 1); }, "Kohort::fused_scan: the count is -1"));
  EXPECT_TRUE(throws_with([] { keep_odd(INT64_MAX, 1); }, "too many tiles"));
}

TEST(FusedScanDeathTest, NeedsOneCallInEachTile) {
  KOHORT_EXPECT_ABORT(keep_odd(1000, 0), "the body made no call of its RunningPrefix");
  KOHORT_EXPECT_ABORT(keep_odd(1000, 2), "the body made a second call of its RunningPrefix");
}

}  // namespace
