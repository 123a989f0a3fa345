// SPDX-License-Identifier: Apache-2.0
// The same calls compile against Kokkos and Kohort, and give the same results. Kokkos cannot run on
// the emulator.

#ifndef KOHORT_TEST_EMULATOR

#include <Kohort.hpp>
#include <Kokkos_Sort.hpp>

#include "support/whole_views.hpp"

namespace {

using namespace Support;
using Kokkos::Experimental::begin;
using Kokkos::Experimental::end;
using Items = Kokkos::View<int*, MainSpace>;

struct Add {
  KOKKOS_FUNCTION int operator()(int a, int b) const { return a + b; }
};

struct Twice {
  KOKKOS_FUNCTION int operator()(int a) const { return 2 * a; }
};

struct Above {
  KOKKOS_FUNCTION bool operator()(int a, int b) const { return a > b; }
};

struct SameHalf {
  KOKKOS_FUNCTION bool operator()(int a, int b) const { return a / 2 == b / 2; }
};

constexpr int length = 20000;

/// A call's Views, of which the outputs are longer than needed.
struct Views {
  explicit Views(const std::vector<int>& items) {
    Kokkos::deep_copy(in, Input<int>(items).view());
    Kokkos::deep_copy(twin, in);
  }

  /// The first `count` items of the input, and all of the other Views.
  std::vector<int> contents(int count = length) const {
    std::vector<int> all;
    for (const Items& view : {Items(in, std::pair(0, count)), twin, out, rest}) {
      const auto copy = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
      all.insert(all.end(), copy.data(), copy.data() + copy.size());
    }
    return all;
  }

  Items in{"in", length};
  Items twin{"twin", length};
  Items out{"out", length + 5};
  Items rest{"rest", length + 5};
};

template <class Call>
std::pair<int, std::vector<int>> outcome(const std::vector<int>& items, bool compacts,
                                         const Call& call) {
  const Views views(items);
  const auto result = static_cast<int>(call(views.in, views.twin, views.out, views.rest));
  return {result, views.contents(compacts ? result : length)};
}

#define OUTCOME(compacts, ...)                                                                    \
  outcome(items, compacts,                                                                        \
          [&]([[maybe_unused]] Items in, [[maybe_unused]] Items twin, [[maybe_unused]] Items out, \
              [[maybe_unused]] Items rest) { return __VA_ARGS__; })

/// `suffix` turns the call's result into a number.
#define EXPECT_ALIKE(name, suffix, compacts, ...)                                  \
  EXPECT_TRUE((OUTCOME(compacts, Kohort::name(__VA_ARGS__) suffix) ==              \
               OUTCOME(compacts, Kokkos::Experimental::name(__VA_ARGS__) suffix))) \
      << #name "(" #__VA_ARGS__ ")"

#define VIEWS(name, suffix, compacts, ...)                  \
  EXPECT_ALIKE(name, suffix, compacts, space, __VA_ARGS__); \
  EXPECT_ALIKE(name, suffix, compacts, "label", space, __VA_ARGS__)

TEST(WholeDropIns, Reductions) {
  const MainSpace space;
  const auto items = random_runs(length, 100, 3);
  VIEWS(reduce, , false, in);
  VIEWS(reduce, , false, begin(in) + 3, end(in), 7);
  VIEWS(reduce, , false, in, 7, Add{});
  VIEWS(transform_reduce, , false, in, twin, 7);
  VIEWS(transform_reduce, , false, begin(in), end(in) - 1, begin(twin) + 1, 7, Add{}, Add{});
  VIEWS(transform_reduce, , false, in, 7, Add{}, Twice{});
  VIEWS(min_element, -begin(in), false, in);
  VIEWS(max_element, -begin(in), false, begin(in) + 9, end(in), Kohort::Less{});
}

TEST(WholeDropIns, Scans) {
  const MainSpace space;
  const auto items = random_runs(length, 100, 3);
  VIEWS(inclusive_scan, -begin(out), false, in, out);
  VIEWS(inclusive_scan, -begin(out), false, in, out, Add{});
  VIEWS(inclusive_scan, -begin(out), false, in, out, Add{}, 7);
  VIEWS(exclusive_scan, -begin(out), false, begin(in) + 1, end(in), begin(out) + 2, 7);
  VIEWS(exclusive_scan, -begin(out), false, in, out, 7, Add{});
  VIEWS(transform_inclusive_scan, -begin(out), false, in, out, Add{}, Twice{});
  VIEWS(transform_inclusive_scan, -begin(out), false, in, out, Add{}, Twice{}, 7);
  VIEWS(transform_exclusive_scan, -begin(out), false, in, out, 7, Add{}, Twice{});
}

TEST(WholeDropIns, Selections) {
  const MainSpace space;
  auto items = random_runs(length, 100, 3);
  VIEWS(copy_if, -begin(out), false, in, out, IsOdd{});
  VIEWS(copy_if, -begin(out), false, begin(in) + 1, end(in), begin(out) + 2, IsOdd{});
  VIEWS(remove_if, -begin(in), true, in, IsOdd{});
  VIEWS(unique, -begin(in), true, begin(in) + 1, end(in));
  VIEWS(unique_copy, -begin(out), false, in, out);
  VIEWS(partition_copy, .second - begin(rest), false, in, out, rest, IsOdd{});
  // Of equivalent items Kokkos keeps the last, unlike the standard library; so none differ here.
  for (int& item : items) item *= 2;
  VIEWS(unique, -begin(in), true, in, SameHalf{});
  VIEWS(unique_copy, -begin(out), false, in, out, SameHalf{});
}

#define EXPECT_SORTS_ALIKE(kokkos, name, ...)                  \
  EXPECT_TRUE((OUTCOME(false, Kohort::name(__VA_ARGS__), 0) == \
               OUTCOME(false, kokkos::name(__VA_ARGS__), 0)))  \
      << #name "(" #__VA_ARGS__ ")"

TEST(WholeDropIns, Sorts) {
  const MainSpace space;
  const auto items = random_permutation(length);
  EXPECT_SORTS_ALIKE(Kokkos, sort, in);
  EXPECT_SORTS_ALIKE(Kokkos, sort, space, in);
  EXPECT_SORTS_ALIKE(Kokkos, sort, in, Above{});
  EXPECT_SORTS_ALIKE(Kokkos, sort, space, in, Above{});
  EXPECT_SORTS_ALIKE(Kokkos, sort, in, 10, 9000);
  EXPECT_SORTS_ALIKE(Kokkos, sort, space, in, 10, 9000);
  EXPECT_SORTS_ALIKE(Kokkos::Experimental, sort_by_key, space, in, twin);
  EXPECT_SORTS_ALIKE(Kokkos::Experimental, sort_by_key, space, in, twin, Above{});
}

}  // namespace

#endif
