// SPDX-License-Identifier: Apache-2.0
#include <Kohort/team/box_copy.hpp>
#include <set>

#include "support/death.hpp"
#include "support/teams.hpp"

namespace {
using namespace Support;

template <std::size_t Rank>
using Indices = Kokkos::Array<std::int64_t, Rank>;
template <std::size_t Rank>
using Sizes = Kokkos::Array<int, Rank>;

template <class T, std::size_t Rank>
using Data = std::conditional_t<Rank == 2, T**, std::conditional_t<Rank == 3, T***, T****>>;
template <class T, std::size_t Rank, class Layout>
using Grid =
    Kokkos::View<Data<T, Rank>, Layout, MemorySpace, Kokkos::MemoryTraits<Kokkos::Unmanaged>>;

/// The memory of Views that stand only for their shapes.
int never_read = 0;

/// Random extents. A strided layout has its dimensions in any order, with gaps.
template <class Layout, std::size_t Rank>
Layout random_layout(int least) {
  Layout layout;
  std::size_t stride = random_int(1, 2);
  for (const int d : random_permutation(Rank)) {
    layout.dimension[d] = random_int(least, Rank == 2 ? 40 : 7);
    if constexpr (std::is_same_v<Layout, Kokkos::LayoutStride>) layout.stride[d] = stride;
    stride *= std::max<std::size_t>(layout.dimension[d], 1) + random_int(0, 1);
  }
  return layout;
}

template <class View>
std::size_t span_of(const View& view) {
  std::size_t span = 1;
  for (std::size_t d = 0; d < view.rank(); ++d) span += (view.extent(d) - 1) * view.stride(d);
  return view.size() == 0 ? 0 : span;
}

/// The indices of item `number` of a box with its halo, the last index fastest.
template <std::size_t Rank>
KOKKOS_FUNCTION Sizes<Rank> indices_of(int number, const Sizes<Rank>& extents,
                                       const Sizes<Rank>& halos) {
  Sizes<Rank> at{};
  for (int d = Rank - 1; d >= 0; --d) {
    const int width = extents[d] + 2 * halos[d];
    at[d] = number % width - halos[d];
    number /= width;
  }
  return at;
}

/// Loads a box twice, reports all its items, and stores it.
template <std::size_t Rank, class Layout, class Edges>
struct RoundTrip {
  Kohort::ScratchBox<double, Rank, Rank == 2 ? 0 : 1> room;
  Sizes<Rank> extents, halos;
  Grid<const int, Rank, Layout> in;
  Grid<int, Rank, Layout> out;
  Indices<Rank> from, to;
  Edges edges;
  View<double> seen;

  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& member) const {
    const auto box = room.view(member);
    for (int round = 0; round < 2; ++round) {
      Kohort::load_box(member, in, round == 0 ? to : from, box, edges);
      in_last_thread(member, [&] {
        for (int i = 0; i < seen.extent_int(0); ++i) {
          const auto at = indices_of(i, extents, halos);
          if constexpr (Rank == 2) seen(i) = box(at[0], at[1]);
          if constexpr (Rank == 3) seen(i) = box.template permuted<1, 2, 0>()(at[1], at[2], at[0]);
          if constexpr (Rank == 4) seen(i) = box(at[0], at[1], at[2], at[3]);
        }
      });
    }
    Kohort::store_box(member, box, out, to);
  }
};

/// The offset of the item that stands at `origin + at`, or -1.
template <class Edges, class View, std::size_t Rank>
std::int64_t offset_of(const View& view, const Indices<Rank>& origin, const Sizes<Rank>& at) {
  std::int64_t offset = 0;
  for (std::size_t d = 0; d < Rank; ++d) {
    const auto extent = static_cast<std::int64_t>(view.extent(d));
    std::int64_t index = origin[d] + at[d];
    if (std::is_same_v<Edges, Kohort::WrapEdges>) index = (index % extent + extent) % extent;
    if (std::is_same_v<Edges, Kohort::ClampEdges>)
      index = std::clamp<std::int64_t>(index, 0, extent - 1);
    if (index < 0 || index >= extent) return -1;
    offset += index * static_cast<std::int64_t>(view.stride(d));
  }
  return offset;
}

template <class Space, std::size_t Rank, class Layout, class Edges>
void check_round_trip(const Edges& edges) {
  constexpr bool fills = std::is_same_v<Edges, Kohort::FillEdges<int>>;
  for (const TeamSize size : team_sizes<Space>(true)) {
    for (int trial = 0; trial < (size.team > 100 ? 2 : 20); ++trial) {
      SCOPED_TRACE(testing::Message() << size << ", trial " << trial);
      const auto layout = random_layout<Layout, Rank>(fills && trial % 4 == 3 ? 0 : 1);
      const Grid<int, Rank, Layout> shape(&never_read, layout);
      Sizes<Rank> extents, halos;
      Indices<Rank> from, to;
      int items = 1;
      for (std::size_t d = 0; d < Rank; ++d) {
        extents[d] = random_int(1, Rank == 2 ? 45 : 6);
        halos[d] = random_int(0, Rank == 2 ? 3 : 1);
        items *= extents[d] + 2 * halos[d];
        const int beyond = trial % 5 == 4 ? 3 : 0;
        for (auto* origin : {&from, &to})
          (*origin)[d] = random_int(1 - extents[d] - beyond, shape.extent_int(d) + beyond);
      }
      if (trial == 5) from[0] = to[0] = -(std::int64_t{1} << 40) - 3;
      if (trial == 6) from[Rank - 1] = to[Rank - 1] = (std::int64_t{1} << 32) + 1;

      const auto values = random_items<int>(span_of(shape));
      std::vector<double> expected_seen(items);
      auto expected = padded<int>({}, values.size());
      for (int i = 0; i < items; ++i) {
        const auto at = indices_of(i, extents, halos);
        const std::int64_t source = offset_of<Edges>(shape, from, at);
        expected_seen[i] = source < 0 ? 77 : values[source];
        std::int64_t target = offset_of<void>(shape, to, at);
        for (std::size_t d = 0; d < Rank; ++d)
          target = at[d] < 0 || at[d] >= extents[d] ? -1 : target;
        if (target >= 0) expected[target] = static_cast<int>(expected_seen[i]);
      }

      const Input<int> in(values);
      const Output<int> out(values.size());
      const Output<double> seen(items);
      using Kernel = RoundTrip<Rank, Layout, Edges>;
      const Kernel kernel{decltype(Kernel::room)(extents, halos),
                          extents,
                          halos,
                          decltype(Kernel::in)(in.data(), layout),
                          decltype(Kernel::out)(out.data(), layout),
                          from,
                          to,
                          edges,
                          seen.view()};
      launch(Kohort::with_scratch(team_policy(any_instance<Space>(), 1, size), kernel.room),
             kernel);
      ASSERT_TRUE(same(seen.read(), expected_seen));
      ASSERT_TRUE(same(out.read(), expected));
    }
  }
}

#ifdef KOHORT_TEST_EMULATOR
using OtherSpace = Gpu<1>;
#else
using OtherSpace = MainSpace;
#endif

TEST(Box, FillsBeyondTheEdges) {
  check_round_trip<MainSpace, 2, Kokkos::LayoutLeft>(Kohort::FillEdges(77));
  check_round_trip<OtherSpace, 4, Kokkos::LayoutStride>(Kohort::FillEdges(77));
}

TEST(Box, ClampsToTheEdges) {
  check_round_trip<MainSpace, 3, Kokkos::LayoutRight>(Kohort::ClampEdges{});
  check_round_trip<OtherSpace, 2, Kokkos::LayoutLeft>(Kohort::ClampEdges{});
}

TEST(Box, WrapsAroundTheEdges) {
  check_round_trip<MainSpace, 4, Kokkos::LayoutStride>(Kohort::WrapEdges{});
  check_round_trip<OtherSpace, 2, Kokkos::LayoutLeft>(Kohort::WrapEdges{});
}

using Matrix = Grid<int, 2, Kokkos::LayoutLeft>;

struct TransposeBoxes {
  Kohort::ScratchBox<int, 2> room;
  Kohort::ReadOnlyView<Matrix> in;
  Matrix out;

  KOKKOS_FUNCTION void operator()(const Member<MainSpace>& member) const {
    const auto box = room.view(member);
    const auto at = room.origin(in, member.league_rank());
    Kohort::load_box(member, in, at, box);
    Kohort::store_box(member, box.permuted<1, 0>(), out, {at[1], at[0]});
  }
};

TEST(Box, BoxesCoverAViewAndTransposeIt) {
  for (const int rows : {0, 1, 32, 33, 100}) {
    const int columns = random_int(1, 70);
    const auto values = random_items<int>(rows * columns);
    auto expected = values;
    for (int i = 0; i < rows * columns; ++i) expected[i % rows * columns + i / rows] = values[i];
    const Output<int> in(values), out(values.size());
    const TransposeBoxes kernel{Kohort::ScratchBox<int, 2>({32, 16}),
                                Kohort::read_only(Matrix(in.data(), rows, columns)),
                                Matrix(out.data(), columns, rows)};
    const int teams = kernel.room.boxes(kernel.in);
    EXPECT_EQ(teams, (rows + 31) / 32 * ((columns + 15) / 16));
    launch(
        Kohort::with_scratch(
            team_policy(any_instance<MainSpace>(), teams, {odd_threads<MainSpace>}), kernel.room),
        kernel);
    EXPECT_TRUE(same(out.read(), expected));
  }
}

#ifndef KOHORT_TEST_DEVICE  // It walks on the host.
TEST(Box, ThreadsTakeNeighboursOfAStridedViewEvenBeyondTwoBillionItems) {
  using Walk = Kohort::Impl::BoxWalk<3, Kohort::Impl::EdgeRule::wrap>;
  constexpr std::int64_t line = std::int64_t{3} << 30;
  const Grid<int, 3, Kokkos::LayoutStride> view(
      &never_read, Kokkos::LayoutStride(4, 4 * line, line, 1, 4, line));
  const Kohort::Box<int, 3> box(nullptr, {2, 32, 2}, {0, 0, 0}, {65, 2, 1});
  const Walk walk(box, view, {1, line - 30, 2});
  for (int thread = 0; thread < 32; ++thread) {
    std::int64_t offsets[2] = {};
    int columns = 0;
    walk.for_columns(thread, 32, [&](const Walk::Steps& at, int) {
      offsets[columns++ % 2] = walk.view_offset(at) - (line - 30 + thread) % line;
    });
    EXPECT_TRUE(same<std::int64_t>({columns, offsets[0], offsets[1]}, {2, 6 * line, 7 * line}));
  }
}
#endif

template <class T>
struct ReportStrides {
  Kohort::ScratchBox<T, 3, 1> room;
  int* strides;

  KOKKOS_FUNCTION void operator()(const Member<MainSpace>& member) const {
    const auto box = room.view(member);
    for (int d = 0; d < 3; ++d) strides[d] = box.stride(d);
  }
};

template <class T>
void check_banks() {
  constexpr int word = std::max<int>(sizeof(T), 4);
  for (const int width : {8, 30, 32, 33, 128}) {
    const Output<int> strides(3);
    const Kohort::ScratchBox<T, 3, 1> room({2, 32, width}, width == 30 ? 1 : 0);
    launch(Kohort::with_scratch(team_policy(MainSpace(), 1, {1}), room),
           ReportStrides<T>{room, strides.data()});
    const auto found = strides.read();
    for (const int stride : {found[0], found[1]}) {
      std::set<std::size_t> banks;
      for (int lane = 0; lane < 128 / word; ++lane)
        banks.insert(lane * stride * sizeof(T) / 4 % 32);
      EXPECT_EQ(std::ssize(banks), 128 / word) << "stride " << stride;
    }
  }
}

TEST(Box, NeighboursInEachDimensionLieInDifferentBanks) {
  check_banks<char>();
  check_banks<double>();
}

TEST(Box, ABadDeclarationThrows) {
  using Room = Kohort::ScratchBox<int, 2>;
  EXPECT_TRUE(throws_with([] { Room({4, 0}); }, "an extent of 0 with a halo of 0 in dimension 1"));
  EXPECT_TRUE(throws_with([] { Room({4, 4}, {-1, 0}); }, "a halo of -1 in dimension 0"));
  EXPECT_TRUE(throws_with([] { Room({1 << 16, 1 << 16}); }, "cannot hold an extent of 65536"));
  EXPECT_TRUE(throws_with([] { Room({1, 1}, INT32_MAX); }, "a halo of 2147483647"));
  EXPECT_TRUE(throws_with(
      [] {
        Room({1, 1}).boxes(Matrix(&never_read, 1 << 16, 1 << 16));
      },
      "cannot launch 4294967296 teams"));
}

TEST(BoxDeathTest, AnEmptyViewCannotBeWrapped) {
  const RoundTrip<2, Kokkos::LayoutLeft, Kohort::WrapEdges> kernel{
      Kohort::ScratchBox<double, 2>({2, 2}), {2, 2}, {}, {}, {}, {}, {}, {}, {}};
  KOHORT_EXPECT_ABORT(
      launch(Kohort::with_scratch(team_policy(OtherSpace(), 1, {1}), kernel.room), kernel),
      "an empty View has no items");
}

}  // namespace
