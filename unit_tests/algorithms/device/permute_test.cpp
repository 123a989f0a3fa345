// SPDX-License-Identifier: Apache-2.0
#include <Kohort/device/compact.hpp>
#include <Kohort/device/permute.hpp>
#include <Kohort/sequences.hpp>

#include "support/whole_views.hpp"

namespace {

using namespace Support;

template <class Layout>
auto table(const Output<double>& items, int rows, int columns = 3) {
  return Kokkos::View<double**, Layout, MemorySpace>(items.data(), rows, columns);
}

TEST(WholePermute, ReordersSeveralViewsInAndOutOfPlace) {
  for (const int length : {0, 1, 20001}) {
    const auto order = random_permutation(length);
    const auto small = random_items<Bytes3>(length);
    const auto numbers = converted<double>(indices(3 * length));
    const Output<Bytes3> own(small);
    const Output<Bytes3> copy(length);
    const Output<double> by_rows(numbers);
    const Output<double> by_columns(numbers);
    Kohort::permute(busy_instance(), Input<int>(order).view(), own.view(),
                    table<Kokkos::LayoutRight>(by_rows, length),
                    std::pair(Input<Bytes3>(small).view(), copy.view()),
                    table<Kokkos::LayoutLeft>(by_columns, length));
    EXPECT_TRUE(same(own.read(), gathered(small, order)));
    EXPECT_TRUE(same(copy.read(), gathered(small, order)));
    auto rows = numbers;
    auto columns = numbers;
    for (int i = 0; i < 3 * length; ++i) {
      rows[i] = 3 * order[i / 3] + i % 3;
      columns[i] = order[i % length] + i - i % length;
    }
    EXPECT_TRUE(same(by_rows.read(), rows));
    EXPECT_TRUE(same(by_columns.read(), columns));
  }
}

TEST(WholePermute, MovesRowsOfAboutATile) {
  constexpr int rows = 9;
  const auto order = random_permutation(rows);
  for (const int columns : {1021, 1023, 1025, 2046, 2048}) {
    const Output<double> items(converted<double>(indices(rows * columns)));
    Kohort::permute(busy_instance(), Input<int>(order).view(),
                    table<Kokkos::LayoutRight>(items, rows, columns));
    std::vector<double> expected(rows * columns);
    for (int i = 0; i < rows * columns; ++i) {
      const int source = order[i / columns] * columns + i % columns;
      expected[i] = source;
    }
    EXPECT_TRUE(same(items.read(), expected)) << columns;
  }
}

TEST(WholePermute, TellsInterleavedTablesFromOverlappingOnes) {
  using Kohort::Impl::Footprint;
  const std::vector<short> memory(1000);
  for (int round = 0; round < 100000; ++round) {
    std::vector<unsigned char> users(memory.size());
    const int widest = random_int(2, 40);
    const auto random_table = [&](unsigned user) {
      const int first = random_int(0, 60), rows = random_int(0, 9), columns = random_int(0, 5);
      const int down = random_int(0, widest), across = random_int(0, widest);
      for (int i = 0; i < rows * columns; ++i)
        users[first + i % rows * down + i / rows * across] |= user;
      return Kohort::Impl::TableFootprint(Footprint(&memory[first], rows, down),
                                          Footprint(&memory[first], columns, across));
    };
    const auto a = random_table(1);
    const auto b = random_table(2);
    ASSERT_EQ(a.meets(b), std::count(users.begin(), users.end(), 3) != 0) << round;
  }
}

// Comparing these column with column would take minutes.
TEST(WholePermute, ChecksWideViewsQuickly) {
  constexpr int columns = 1 << 18;
  const Output<int> both(indices(4 * columns));
  const auto from = [&](int first) {
    return Kokkos::View<int**, Kokkos::LayoutStride, MemorySpace>(
        both.data() + first, Kokkos::LayoutStride(2, 2 * columns, columns - 1, 2));
  };
  const Input<int> order({1, 0});
  EXPECT_TRUE(throws_with(
      [&] { Kohort::permute(busy_instance(), order.view(), std::pair(from(0), from(2))); },
      "overlaps the source"));
  Kohort::permute(busy_instance(), order.view(), std::pair(from(0), from(1)));
  auto expected = indices(4 * columns);
  for (int i = 0; i < 2 * (columns - 1); i += 2) {
    expected[i + 1] = 2 * columns + i;
    expected[2 * columns + i + 1] = i;
  }
  EXPECT_TRUE(same(both.read(), expected));
}

TEST(WholePermute, RefusesBadIndicesAndSharedMemory) {
  auto order = random_permutation(5000);
  order[4000] = 5000;
  const Output<int> own(indices(5000));
  const Output<int> in(order);
  EXPECT_TRUE(throws_with([&] { Kohort::permute(busy_instance(), in.view(), own.view()); },
                          "item 4000 of the permutation is not among the 5000 rows"));
  EXPECT_TRUE(throws_with([&] { Kohort::permute(busy_instance(), in.view(), in.view()); },
                          "overlaps the permutation"));
  EXPECT_TRUE(throws_with(
      [&] { Kohort::permute(busy_instance(), in.view(), std::pair(own.view(), own.view())); },
      "overlaps the source"));
  EXPECT_TRUE(
      throws_with([&] { Kohort::permute(busy_instance(), in.view(), Output<int>(4999).view()); },
                  "has 4999 items, but 5000 are needed"));
  EXPECT_TRUE(same(own.read(), indices(5000)));
}

using Grid = Kokkos::View<int***, Kokkos::LayoutStride, MemorySpace>;

/// A View of rank 3 with its dimensions in any order, and perhaps with gaps.
struct RandomGrid {
  std::array<int, 3> extent;
  std::array<int, 3> stride{};
  int first = random_int(0, 4);
  int size = 1;

  explicit RandomGrid(const std::array<int, 3>& extents) : extent(extents) {
    for (const int d : random_permutation(3)) {
      stride[d] = size + (random_int(0, 3) == 0 ? random_int(1, 4) : 0);
      size = stride[d] * extent[d];
    }
    size += first;
  }

  Grid view(int* memory) const {
    return Grid(memory + first, Kokkos::LayoutStride(extent[0], stride[0], extent[1], stride[1],
                                                     extent[2], stride[2]));
  }

  int place(int row, int item) const {
    return first + row * stride[0] + item / extent[2] * stride[1] + item % extent[2] * stride[2];
  }
  int row_items() const { return extent[1] * extent[2]; }
};

TEST(WholePermute, TakesAnyRankAndLayout) {
  for (int round = 0; round < 60; ++round) {
    const int rows = round % 10 == 0 ? 1500 : random_int(1, 40);
    const std::array extents{rows, random_int(1, 4), round % 10 == 5 ? 700 : random_int(1, 8)};
    const RandomGrid from(extents);
    const RandomGrid to(extents);
    const auto order = random_ints(rows, 0, rows - 1);
    const Output<int> source(indices(from.size));
    const Output<int> target(to.size);
    auto own = source.read();
    auto copy = target.read();
    for (int row = 0; row < rows; ++row) {
      for (int item = 0; item < from.row_items(); ++item)
        copy[to.place(row, item)] = own[from.place(row, item)] = from.place(order[row], item);
    }
    const Input<int> list(order);
    Kohort::permute(busy_instance(), list.view(),
                    std::pair(from.view(source.data()), to.view(target.data())));
    ASSERT_TRUE(same(target.read(), copy)) << round;
    Kohort::permute(busy_instance(), list.view(), from.view(source.data()));
    ASSERT_TRUE(same(source.read(), own)) << round;
  }
}

TEST(WholePermute, TellsInterleavedGridsFromOverlappingOnes) {
  std::vector<int> memory(4000);
  for (int round = 0; round < 5000; ++round) {
    std::vector<unsigned char> users(memory.size());
    const auto random_grid = [&](unsigned user) {
      RandomGrid grid({random_int(1, 4), random_int(1, 3), random_int(1, 3)});
      grid.first = random_int(0, 30);
      for (int i = 0; i < grid.extent[0] * grid.row_items(); ++i)
        users[grid.place(i / grid.row_items(), i % grid.row_items())] |= user;
      const Grid view = grid.view(memory.data());
      return Kohort::Impl::TableArgument<Grid>{"", view, grid.extent[0]}.footprint();
    };
    const auto a = random_grid(1);
    const auto b = random_grid(2);
    ASSERT_EQ(a.meets(b), std::count(users.begin(), users.end(), 3) != 0) << round;
  }
}

/// A member of an array of structs of arrays.
struct Slice {
  int* data;
  KOKKOS_FUNCTION int& operator()(std::int64_t i) const { return data[i / 8 * 16 + i % 8]; }
};

TEST(WholePermute, MovesLargeStructsAndAccessorsThereAndBack) {
  for (const int length : {0, 8, 6000}) {
    auto order = random_permutation(length);
    const auto large = random_items<Bytes24>(length);
    const Output<Bytes24> own(large);
    const Output<int> blocks(indices(2 * length));
    const auto slice = Kohort::indexed(length, Slice{blocks.data()});
    const Input<int> list(order);
    Kohort::permute(busy_instance(), list.view(), own.view(), slice);
    EXPECT_TRUE(same(own.read(), gathered(large, order)));
    auto expected = indices(2 * length);
    for (int i = 0; i < length; ++i) Slice{expected.data()}(i) = order[i] / 8 * 16 + order[i] % 8;
    EXPECT_TRUE(same(blocks.read(), expected));

    Kohort::unpermute(busy_instance(), list.view(), own.view(), slice);
    EXPECT_TRUE(same(own.read(), large));
    EXPECT_TRUE(same(blocks.read(), indices(2 * length)));
    const Output<int> inverse(length);
    Kohort::invert_permutation(busy_instance(), list.view(), inverse.view());
    EXPECT_TRUE(same(inverse.read(), stable_order(order, std::less<>())));
    if (length == 0) continue;

    for (const int bad : {order[0], length, -1}) {
      order[5] = bad;
      EXPECT_TRUE(throws_with(
          [&] { Kohort::unpermute(busy_instance(), Input<int>(order).view(), own.view(), slice); },
          "repeats another, or is not below"));
    }
    EXPECT_TRUE(throws_with(
        [&] { Kohort::permute(busy_instance(), Input<int>(order).view(), own.view(), slice); },
        "item 5 of the permutation"));
    EXPECT_TRUE(same(own.read(), large));
    EXPECT_TRUE(same(blocks.read(), indices(2 * length)));
  }
}

struct IsAlive {
  View<int> marks;
  KOKKOS_FUNCTION bool operator()(std::int64_t i) const { return marks(i) != 0; }
};

TEST(WholeCompact, KeepsRowsInOrderOrMovesNone) {
  for (const int length : {0, 1, 20001}) {
    const auto marks = random_runs(length, 3, 30);
    const auto large = random_items<Bytes24>(length);
    std::vector<int> kept;
    for (int i = 0; i < length; ++i) {
      if (marks[i] != 0) kept.push_back(i);
    }
    const Output<int> own(marks);
    const Input<Bytes24> in(large);
    const auto compact = [&](const Output<Bytes24>& out) {
      return Kohort::compact(busy_instance(), length, IsAlive{own.view()}, own.view(),
                             std::pair(in.view(), out.view()));
    };
    if (!kept.empty()) {
      EXPECT_TRUE(throws_with([&] { compact(Output<Bytes24>(kept.size() - 1)); },
                              std::to_string(kept.size()) + " are needed"));
      EXPECT_TRUE(same(own.read(), marks));
    }
    const Output<Bytes24> out(kept.size() + 1);
    EXPECT_EQ(compact(out), std::ssize(kept));
    EXPECT_TRUE(same(out.read(), padded(gathered(large, kept), kept.size() + 1)));
    auto front = own.read();
    front.resize(kept.size());
    EXPECT_TRUE(same(front, gathered(marks, kept)));
  }
}

}  // namespace
