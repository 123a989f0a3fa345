// SPDX-License-Identifier: Apache-2.0
// A CPU's workers do not copy a user's function as they go. Each copy of one that holds a View
// would update a reference count that all threads share.

#if !defined(KOHORT_TEST_EMULATOR) && !defined(KOHORT_TEST_DEVICE)

#include <Kohort.hpp>
#include <atomic>

#include "support/whole_views.hpp"

namespace {

using namespace Support;

std::atomic<int> copies = 0;

template <class Function>
struct Counted : Function {
  Counted() = default;
  Counted(const Counted& other) : Function(other) { ++copies; }
  Counted& operator=(const Counted&) = delete;
};

constexpr int length = 200000;

/// Enough to hand the function down to each worker, and too few for a copy to each 256 items.
int most_copies() { return 40 + 8 * MainSpace().concurrency(); }

#define EXPECT_FEW_COPIES(...) \
  copies = 0;                  \
  Kohort::__VA_ARGS__;         \
  EXPECT_LE(copies, most_copies()) << #__VA_ARGS__

struct FunctionCopies : testing::Test {
  MainSpace space;
  Input<int> input{random_ints(length, 0, 9)};
  Input<int> offsets{even_offsets(length / 5, 5)};
  Output<int> first{length};
  Output<int> second{length};
  View<const int> in = input.view();
  View<const int> rows = offsets.view();
  View<int> out = first.view();
  View<int> rest = second.view();

  Counted<IsOdd> test;
  Counted<std::negate<int>> negate;
  Counted<std::identity> same_bin;
  Counted<std::plus<int>> add;
  Counted<std::equal_to<int>> equal;
  Counted<std::less<int>> less;

  View<int> unsorted() const {
    Kokkos::deep_copy(out, in);
    return out;
  }
};

TEST_F(FunctionCopies, AreFewInSelections) {
  EXPECT_FEW_COPIES(copy_if(space, in, out, test));
  EXPECT_FEW_COPIES(partition_copy(space, in, out, rest, test));
  EXPECT_FEW_COPIES(select_indices(space, length, test, out));
  EXPECT_FEW_COPIES(unique_copy(space, in, out, equal));
  EXPECT_FEW_COPIES(run_offsets(space, in, out, equal));
  EXPECT_FEW_COPIES(count_if(space, in, test));
  EXPECT_FEW_COPIES(find_if(space, rest, test));
  EXPECT_FEW_COPIES(min_element(space, in, less));
  EXPECT_FEW_COPIES(minmax_element(space, in, less));
}

TEST_F(FunctionCopies, AreFewInSumsAndBins) {
  EXPECT_FEW_COPIES(transform_reduce(space, in, 0, add, negate));
  EXPECT_FEW_COPIES(transform_inclusive_scan(space, in, out, add, negate));
  EXPECT_FEW_COPIES(inclusive_scan(space, Kohort::transformed(in, negate), out));
  EXPECT_FEW_COPIES(adjacent_difference(space, in, out, add));
  EXPECT_FEW_COPIES(reduce_by_key(space, in, in, out, rest, equal, add));
  EXPECT_FEW_COPIES(inclusive_scan_by_key(space, in, in, out, equal, add));
  EXPECT_FEW_COPIES(segmented_reduce(space, rows, in, out, 0, add));
  EXPECT_FEW_COPIES(segmented_inclusive_scan(space, rows, in, out, add));
  EXPECT_FEW_COPIES(histogram(space, in, out, same_bin));
  EXPECT_FEW_COPIES(bin(space, in, rest, out, same_bin));
}

TEST_F(FunctionCopies, AreFewInSortsAndSearches) {
  EXPECT_FEW_COPIES(segmented_sort(space, rows, unsorted(), less));
  EXPECT_FEW_COPIES(nth_element(space, unsorted(), length / 2, less));
  EXPECT_FEW_COPIES(top_k(space, in, 1000, out, less));
  EXPECT_FEW_COPIES(sort(space, unsorted(), Kohort::order_by(negate)));
  EXPECT_FEW_COPIES(sort(space, unsorted(), less));
  EXPECT_FEW_COPIES(is_sorted(space, out, less));
  EXPECT_FEW_COPIES(lower_bound(space, out, in, rest, less));
  const auto half = Kokkos::subview(out, std::pair(0, length / 2));
  EXPECT_FEW_COPIES(merge(space, half, half, rest, less));
}

}  // namespace

#endif
