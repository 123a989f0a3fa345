// SPDX-License-Identifier: Apache-2.0
// The forms in which a whole-View algorithm is called. Kernels on a GPU cannot call a plain
// function.

#if !defined(KOHORT_TEST_EMULATOR) && !defined(KOHORT_TEST_DEVICE)

#include <Kohort.hpp>

#include "support/whole_views.hpp"

namespace {

using Support::MainSpace;
using Ints = Kokkos::View<int*, MainSpace>;
using End = decltype(Kokkos::Experimental::begin(Ints()));
using Ends = Kokkos::pair<End, End>;

int add(int a, int b) { return a + b; }
int twice(int a) { return 2 * a; }
bool above(int a, int b) { return a > b; }
bool is_odd(int a) { return a % 2 != 0; }

template <class Expected, class T>
void gives(const T&) {
  static_assert(std::is_same_v<T, Expected>);
}

/// Only compiled: each call that takes a function takes one by name.
[[maybe_unused]] void functions_by_name(const MainSpace& exec, const Ints& v) {
  gives<int>(Kohort::reduce(exec, v, 0, add));
  gives<int>(Kohort::transform_reduce(exec, v, 0, add, twice));
  gives<int>(Kohort::transform_reduce(exec, v, v, 0, add, add));
  gives<End>(Kohort::min_element(exec, v, above));
  gives<End>(Kohort::max_element(exec, v, above));
  gives<End>(Kohort::inclusive_scan(exec, v, v, add));
  gives<End>(Kohort::inclusive_scan(exec, v, v, add, 0));
  gives<End>(Kohort::exclusive_scan(exec, v, v, 0, add));
  gives<End>(Kohort::transform_inclusive_scan(exec, v, v, add, twice));
  gives<End>(Kohort::transform_inclusive_scan(exec, v, v, add, twice, 0));
  gives<End>(Kohort::transform_exclusive_scan(exec, v, v, 0, add, twice));
  gives<End>(Kohort::copy_if(exec, v, v, is_odd));
  gives<End>(Kohort::remove_if(exec, v, is_odd));
  gives<End>(Kohort::unique(exec, v, above));
  gives<End>(Kohort::unique_copy(exec, v, v, above));
  gives<Ends>(Kohort::partition_copy(exec, v, v, v, is_odd));
  gives<Ends>(Kohort::reduce_by_key(exec, v, v, v, v, above, add));
  gives<Ends>(Kohort::run_length_encode(exec, v, v, v, above));
  gives<End>(Kohort::inclusive_scan_by_key(exec, v, v, v, above, add));
  gives<End>(Kohort::exclusive_scan_by_key(exec, v, v, v, 0, above, add));
  gives<End>(Kohort::merge(exec, v, v, v, above));
  Kohort::sort(v, above);
  Kohort::sort_by_key(exec, v, v, above);
  Kohort::segmented_sort(exec, v, v, above);
  Kohort::segmented_sort_by_key(exec, v, v, v, above);
  Kohort::segmented_reduce(exec, v, v, v, 0, add);
  Kohort::histogram(exec, v, v, twice);
  Kohort::histogram(exec, v, v, v, twice);
}

TEST(WholeForms, CombineALabelAWorkspaceAResultAndIterators) {
  const std::vector<int> items{1, 2, 3, 4};
  const Support::Result<int> total;
  const std::string label = "sum";
  Kohort::reduce(label, Kohort::Workspace<MainSpace>(), total.view(), items.begin() + 1,
                 items.end(), 10, add);
  EXPECT_EQ(total.read(), 19);
}

/// A user's function with a name of Kohort's. A call of it needs a conversion.
int reduce(const Kokkos::View<const int*, MainSpace>& items, Kohort::Plus) {
  return static_cast<int>(items.size());
}

TEST(WholeForms, ThatNameMistakesLeaveTheUsersOverloadsAlone) {
  EXPECT_EQ(reduce(Ints("items", 3), Kohort::Plus{}), 3);
}

}  // namespace

#endif
