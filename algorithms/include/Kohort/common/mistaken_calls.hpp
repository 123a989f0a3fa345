// SPDX-License-Identifier: Apache-2.0
#pragma once

// Overloads that only fail. They catch likely calls that no public function takes, for which the
// compiler would say "no matching function", and name the argument at fault. Each takes its
// arguments by conversions, so it never hides an overload that can do the work.

#include <Kohort/common/expect.hpp>
#include <Kohort/subgroup.hpp>
#include <Kohort/tile.hpp>
#include <string>

namespace Kohort::inline KOHORT_MODE {
namespace Impl {

struct GivenAnything {
  GivenAnything() = default;
  template <class T>
  GivenAnything(const T&);
};

struct GivenLabel {
  GivenLabel(const char*);
  GivenLabel(const std::string&);
};

struct GivenResult {
  template <AnyView T>
    requires(T::rank == 0)
  GivenResult(const T&);
};

struct GivenMember {
  template <TeamMember T>
  GivenMember(const T&);
};

struct GivenTile {
  template <AnyTile T>
  GivenTile(const T&);
};

struct GivenNoPointer {
  template <class T>
    requires(!std::is_pointer_v<std::decay_t<T>>)
  GivenNoPointer(const T&);
};

}  // namespace Impl

// With an ellipsis, clang would add an error for each View.
#define KOHORT_IMPL_OTHERS                                                      \
  Impl::GivenAnything = {}, Impl::GivenAnything = {}, Impl::GivenAnything = {}, \
  Impl::GivenAnything = {}, Impl::GivenAnything = {}, Impl::GivenAnything = {}

// The result is `auto` so that the message comes at once, before any error in the result's use.
#define KOHORT_IMPL_MISTAKE(name, parameters, argument, fault) \
  template <bool Allowed = false>                              \
  auto name parameters {                                       \
    KOHORT_IMPL_EXPECT(Allowed, name, argument, fault);        \
  }

#define KOHORT_IMPL_NO_CALLER(name)                                                               \
  KOHORT_IMPL_MISTAKE(                                                                            \
      name, (Impl::GivenItems, KOHORT_IMPL_OTHERS), caller,                                       \
      "is missing before the input: an execution space, a Workspace or, in a kernel, the member") \
  KOHORT_IMPL_MISTAKE(name, (Impl::GivenLabel, Impl::GivenItems, KOHORT_IMPL_OTHERS), caller,     \
                      "is missing after the label: an execution space or a Workspace")

#define KOHORT_IMPL_NO_RESULT(name)                                               \
  KOHORT_IMPL_MISTAKE(                                                            \
      name, (Impl::GivenAnything, Impl::GivenResult, KOHORT_IMPL_OTHERS), result, \
      "is not taken, as this algorithm has none; drop the View after the workspace")

#define KOHORT_IMPL_NO_MEMBER(name)                                         \
  KOHORT_IMPL_MISTAKE(name, (Impl::GivenItems, KOHORT_IMPL_OTHERS), caller, \
                      "is missing before the input: the team member")

#define KOHORT_IMPL_NO_ADDRESS(name)                                             \
  KOHORT_IMPL_MISTAKE(name, (Impl::GivenNoPointer, KOHORT_IMPL_OTHERS), address, \
                      "must be a pointer; write & before the item")

#define KOHORT_IMPL_NO_TEAM(name)                                     \
  template <class... Options>                                         \
  auto name(Impl::GivenMember, Impl::GivenTile, KOHORT_IMPL_OTHERS) { \
    KOHORT_IMPL_EXPECT(Impl::never<Options...>, name, team,           \
                       "must be Plan::team(member), not the member"); \
  }

KOHORT_IMPL_NO_CALLER(reduce)
KOHORT_IMPL_NO_CALLER(transform_reduce)
KOHORT_IMPL_NO_CALLER(min_element)
KOHORT_IMPL_NO_CALLER(max_element)
KOHORT_IMPL_NO_CALLER(inclusive_scan)
KOHORT_IMPL_NO_CALLER(exclusive_scan)
KOHORT_IMPL_NO_CALLER(transform_inclusive_scan)
KOHORT_IMPL_NO_CALLER(transform_exclusive_scan)
KOHORT_IMPL_NO_CALLER(copy_if)
KOHORT_IMPL_NO_CALLER(remove_if)
KOHORT_IMPL_NO_CALLER(unique)
KOHORT_IMPL_NO_CALLER(unique_copy)
KOHORT_IMPL_NO_CALLER(partition_copy)
KOHORT_IMPL_NO_CALLER(reduce_by_key)
KOHORT_IMPL_NO_CALLER(histogram)

KOHORT_IMPL_NO_CALLER(sort_by_key)
KOHORT_IMPL_NO_CALLER(merge)
KOHORT_IMPL_NO_CALLER(run_length_encode)
KOHORT_IMPL_NO_CALLER(inclusive_scan_by_key)
KOHORT_IMPL_NO_CALLER(exclusive_scan_by_key)
KOHORT_IMPL_NO_CALLER(segmented_reduce)
KOHORT_IMPL_NO_CALLER(segmented_sort)
KOHORT_IMPL_NO_CALLER(segmented_sort_by_key)
KOHORT_IMPL_NO_CALLER(bin)
KOHORT_IMPL_NO_CALLER(stable_bin)
KOHORT_IMPL_NO_CALLER(permute)
KOHORT_IMPL_NO_CALLER(count_if)
KOHORT_IMPL_NO_CALLER(find_if)
KOHORT_IMPL_NO_CALLER(is_sorted)
KOHORT_IMPL_NO_CALLER(minmax_element)
KOHORT_IMPL_NO_CALLER(adjacent_difference)
KOHORT_IMPL_NO_CALLER(lower_bound)
KOHORT_IMPL_NO_CALLER(upper_bound)
KOHORT_IMPL_NO_CALLER(merge_by_key)
KOHORT_IMPL_NO_CALLER(segmented_inclusive_scan)
KOHORT_IMPL_NO_CALLER(segmented_exclusive_scan)
KOHORT_IMPL_NO_CALLER(batched_copy)
KOHORT_IMPL_NO_CALLER(top_k)
KOHORT_IMPL_NO_CALLER(top_k_by_key)
KOHORT_IMPL_NO_CALLER(top_k_indices)
KOHORT_IMPL_NO_CALLER(nth_element)
KOHORT_IMPL_NO_CALLER(argsort)
KOHORT_IMPL_NO_CALLER(offsets_from_counts)
KOHORT_IMPL_NO_CALLER(run_offsets)
KOHORT_IMPL_NO_CALLER(unpermute)
KOHORT_IMPL_NO_CALLER(invert_permutation)

KOHORT_IMPL_NO_MEMBER(sort_team)
KOHORT_IMPL_NO_MEMBER(sort_by_key_team)
KOHORT_IMPL_NO_MEMBER(stable_sort_team)
KOHORT_IMPL_NO_MEMBER(stable_sort_by_key_team)

KOHORT_IMPL_NO_RESULT(inclusive_scan)
KOHORT_IMPL_NO_RESULT(exclusive_scan)
KOHORT_IMPL_NO_RESULT(transform_inclusive_scan)
KOHORT_IMPL_NO_RESULT(transform_exclusive_scan)
KOHORT_IMPL_NO_RESULT(inclusive_scan_by_key)
KOHORT_IMPL_NO_RESULT(exclusive_scan_by_key)
KOHORT_IMPL_NO_RESULT(sort)
KOHORT_IMPL_NO_RESULT(sort_by_key)
KOHORT_IMPL_NO_RESULT(merge)
KOHORT_IMPL_NO_RESULT(merge_by_key)
KOHORT_IMPL_NO_RESULT(adjacent_difference)
KOHORT_IMPL_NO_RESULT(lower_bound)
KOHORT_IMPL_NO_RESULT(upper_bound)
KOHORT_IMPL_NO_RESULT(top_k)
KOHORT_IMPL_NO_RESULT(top_k_by_key)
KOHORT_IMPL_NO_RESULT(top_k_indices)
KOHORT_IMPL_NO_RESULT(nth_element)
KOHORT_IMPL_NO_RESULT(argsort)

KOHORT_IMPL_NO_ADDRESS(atomic_add)
KOHORT_IMPL_NO_ADDRESS(atomic_fetch_add)
KOHORT_IMPL_NO_ADDRESS(atomic_sub)
KOHORT_IMPL_NO_ADDRESS(atomic_fetch_sub)
KOHORT_IMPL_NO_ADDRESS(atomic_inc)
KOHORT_IMPL_NO_ADDRESS(atomic_fetch_inc)
KOHORT_IMPL_NO_ADDRESS(atomic_dec)
KOHORT_IMPL_NO_ADDRESS(atomic_fetch_dec)
KOHORT_IMPL_NO_ADDRESS(atomic_min)
KOHORT_IMPL_NO_ADDRESS(atomic_fetch_min)
KOHORT_IMPL_NO_ADDRESS(atomic_max)
KOHORT_IMPL_NO_ADDRESS(atomic_fetch_max)
KOHORT_IMPL_NO_ADDRESS(atomic_and)
KOHORT_IMPL_NO_ADDRESS(atomic_fetch_and)
KOHORT_IMPL_NO_ADDRESS(atomic_or)
KOHORT_IMPL_NO_ADDRESS(atomic_fetch_or)

KOHORT_IMPL_NO_TEAM(store)
KOHORT_IMPL_NO_TEAM(store_at)
KOHORT_IMPL_NO_TEAM(exchange)
KOHORT_IMPL_NO_TEAM(scatter)
KOHORT_IMPL_NO_TEAM(reduce)
KOHORT_IMPL_NO_TEAM(inclusive_scan)
KOHORT_IMPL_NO_TEAM(exclusive_scan)
KOHORT_IMPL_NO_TEAM(select)
KOHORT_IMPL_NO_TEAM(partition)
KOHORT_IMPL_NO_TEAM(radix_sort)
KOHORT_IMPL_NO_TEAM(radix_sort_by_key)
KOHORT_IMPL_NO_TEAM(merge_sort)
KOHORT_IMPL_NO_TEAM(merge_sort_by_key)

#undef KOHORT_IMPL_OTHERS
#undef KOHORT_IMPL_MISTAKE
#undef KOHORT_IMPL_NO_CALLER
#undef KOHORT_IMPL_NO_RESULT
#undef KOHORT_IMPL_NO_MEMBER
#undef KOHORT_IMPL_NO_ADDRESS
#undef KOHORT_IMPL_NO_TEAM

}  // namespace Kohort::inline KOHORT_MODE
