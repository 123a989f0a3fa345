// SPDX-License-Identifier: Apache-2.0
// The whole-View searches, selections by rank and calls on ranges, in each of their forms.

#include <Kohort/device/adjacent_difference.hpp>
#include <Kohort/device/batched_copy.hpp>
#include <Kohort/device/bounds.hpp>
#include <Kohort/device/find.hpp>
#include <Kohort/device/merge.hpp>
#include <Kohort/device/min_max.hpp>
#include <Kohort/device/nth_element.hpp>
#include <Kohort/device/segmented_scan.hpp>
#include <Kohort/device/top_k.hpp>
// The forms for teams and tiles have the same names.
#include <Kohort.hpp>

#include "common.hpp"

namespace Api::Searches {

namespace K = Kohort;
using End = decltype(Kokkos::Experimental::begin(Ints()));
using Ends = Kokkos::pair<End, End>;
using Count = Kokkos::View<std::int64_t>;
using Workspace = K::Workspace<Exec>;
constexpr K::Plus op;
constexpr K::Less less;

void drop_ins(const Exec& exec, const Ints& v, const End& end) {
  gives<std::int64_t>(K::count_if(exec, v, IsEven{}));
  gives<std::int64_t>(K::count_if("label", exec, end, end, IsEven{}));
  gives<End>(K::find_if(exec, v, IsEven{}));
  gives<End>(K::find_if("label", exec, end, end, IsEven{}));
  gives<bool>(K::is_sorted(exec, v));
  gives<bool>(K::is_sorted("label", exec, end, end, less));
  gives<Ends>(K::minmax_element(exec, v));
  gives<Ends>(K::minmax_element("label", exec, end, end, less));
  gives<End>(K::adjacent_difference(exec, v, v));
  gives<End>(K::adjacent_difference(exec, end, end, end));
  gives<End>(K::adjacent_difference("label", exec, end, end, end, op));
}

void sorted_views(const Exec& exec, const Ints& v, const End& end) {
  gives<End>(K::lower_bound(exec, v, v, v));
  gives<End>(K::lower_bound("label", exec, end, end, v, end, less));
  gives<End>(K::upper_bound(exec, v, v, v));
  gives<End>(K::upper_bound("label", exec, end, end, v, end, less));
  gives<Ends>(K::merge_by_key(exec, v, v, v, v, v, v));
  gives<Ends>(K::merge_by_key("label", exec, end, end, end, v, end, end, end, less));
}

void ranks(const Exec& exec, const Ints& v, const End& end) {
  gives<End>(K::top_k(exec, v, 1, v));
  gives<End>(K::top_k("label", exec, end, end, 1, end, K::Greater{}));
  gives<Ends>(K::top_k_by_key(exec, v, v, 1, v, v));
  gives<Ends>(K::top_k_by_key("label", exec, end, end, end, 1, end, end, K::Greater{}));
  gives<End>(K::top_k_indices(exec, v, 1, v));
  gives<End>(K::top_k_indices("label", exec, end, end, 1, end, K::Greater{}));
  K::nth_element(exec, v, 1);
  K::nth_element(exec, v, 1, K::Greater{});
  K::nth_element("label", exec, end, end, end, K::Greater{});
}

void ranges(const Exec& exec, const Ints& v, const End& end) {
  K::segmented_inclusive_scan(exec, v, v, v);
  K::segmented_inclusive_scan(exec, v, v, v, op);
  K::segmented_inclusive_scan("label", exec, end, end, v, end, op, 0);
  K::segmented_exclusive_scan(exec, v, v, v, 0);
  K::segmented_exclusive_scan("label", exec, end, end, v, end, 0, op);
  K::batched_copy(exec, v, v, v, v, v);
  K::batched_copy("label", exec, end, end, end, end, end, v);
}

void queued(Workspace& workspace, const Ints& v, const Count& result,
            const Kokkos::View<bool>& answer,
            const Kokkos::View<Kokkos::pair<std::int64_t, std::int64_t>>& indices) {
  K::count_if(workspace, result, v, IsEven{});
  K::find_if("label", workspace, result, v, IsEven{});
  K::is_sorted(workspace, answer, v);
  K::minmax_element(workspace, indices, v);
  K::adjacent_difference(workspace, v, v);
  K::lower_bound(workspace, v, v, v);
  K::upper_bound(workspace, v, v, v);
  K::merge_by_key(workspace, v, v, v, v, v, v);
  K::top_k(workspace, v, 1, v);
  K::top_k_by_key(workspace, v, v, 1, v, v);
  K::top_k_indices(workspace, v, 1, v);
  K::nth_element(workspace, v, 1);
  K::segmented_inclusive_scan(workspace, v, v, v);
  K::segmented_inclusive_scan(workspace, result, v, v, v);
  K::segmented_exclusive_scan(workspace, result, v, v, v, 0);
  K::batched_copy(workspace, v, v, v, v, v);
  K::batched_copy(workspace, result, v, v, v, v, v);
}

}  // namespace Api::Searches
