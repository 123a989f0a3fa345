// SPDX-License-Identifier: Apache-2.0
// The whole-View algorithms, in each of their forms.

#include <Kohort.hpp>

#include "common.hpp"

namespace Api {

namespace K = Kohort;
using End = decltype(Kokkos::Experimental::begin(Ints()));
using Count = Kokkos::View<std::int64_t>;
constexpr K::Plus op;
constexpr K::Identity same;
constexpr K::EqualTo equal;
constexpr K::Less less;

void reductions(const Exec& exec, const Ints& v) {
  gives<int>(K::reduce(exec, v) + K::reduce(exec, v, 0) + K::reduce("label", exec, v, 0, op));
  gives<int>(K::transform_reduce(exec, v, 0, op, same) + K::transform_reduce(exec, v, v, 0) +
             K::transform_reduce(exec, v, v, 0, op, K::Multiplies{}));
  gives<End>(K::min_element(exec, v));
  gives<End>(K::min_element(exec, v, less));
  gives<End>(K::max_element(exec, v));
  gives<End>(K::max_element(exec, v, less));
}

void scans(const Exec& exec, const Ints& v, const End& end) {
  gives<End>(K::inclusive_scan(exec, v, v));
  gives<End>(K::inclusive_scan(exec, v, v, op));
  gives<End>(K::inclusive_scan(exec, v, v, op, 0));
  gives<End>(K::exclusive_scan(exec, v, v, 0));
  gives<End>(K::exclusive_scan("label", exec, end, end, end, 0, op));
  gives<End>(K::transform_inclusive_scan(exec, v, v, op, same));
  gives<End>(K::transform_inclusive_scan(exec, v, v, op, same, 0));
  gives<End>(K::transform_exclusive_scan(exec, v, v, 0, op, same));
}

void selections(const Exec& exec, const Ints& v) {
  gives<End>(K::copy_if(exec, v, v, IsEven{}));
  gives<End>(K::unique_copy(exec, v, v));
  gives<End>(K::unique_copy(exec, v, v, equal));
  gives<End>(K::partition_copy(exec, v, v, v, IsEven{}).second);
  gives<End>(K::remove_if(exec, v, IsEven{}));
  gives<End>(K::unique(exec, v));
  gives<End>(K::unique(exec, v, equal));
}

void sorts(const Exec& exec, const Ints& v) {
  K::sort(v);
  K::sort(v, less);
  K::sort(exec, v);
  K::sort(exec, v, less);
  K::sort(exec, v, 0, 1);
  K::sort(exec, v, K::BitRange{0, 8});
  K::sort(exec, v, K::BitRange{0, 8}, less);
  K::sort_by_key(exec, v, v);
  K::sort_by_key(exec, v, v, less);
  K::sort_by_key(exec, v, v, K::BitRange{0, 8});
  K::sort_by_key(exec, v, v, K::BitRange{0, 8}, less);
  gives<End>(K::merge(exec, v, v, v));
  gives<End>(K::merge(exec, v, v, v, less));
}

void runs_and_rows(const Exec& exec, const Ints& v) {
  gives<End>(K::reduce_by_key(exec, v, v, v, v).first);
  gives<End>(K::reduce_by_key(exec, v, v, v, v, equal, op).second);
  gives<End>(K::run_length_encode(exec, v, v, v).first);
  gives<End>(K::run_length_encode(exec, v, v, v, equal).second);
  gives<End>(K::inclusive_scan_by_key(exec, v, v, v));
  gives<End>(K::inclusive_scan_by_key(exec, v, v, v, equal, op));
  gives<End>(K::exclusive_scan_by_key(exec, v, v, v, 0));
  gives<End>(K::exclusive_scan_by_key(exec, v, v, v, 0, equal, op));
  K::segmented_reduce(exec, v, v, v);
  K::segmented_reduce(exec, v, v, v, 0);
  K::segmented_reduce(exec, v, v, v, 0, op);
  K::segmented_sort(exec, v, v);
  K::segmented_sort(exec, v, v, less);
  K::segmented_sort_by_key(exec, v, v, v);
  K::segmented_sort_by_key(exec, v, v, v, less);
}

void bins(const Exec& exec, const Ints& v, const Kokkos::View<int**>& table) {
  K::histogram(exec, v, v);
  K::histogram(exec, v, v, same);
  K::histogram(exec, v, v, v);
  K::histogram(exec, v, v, v, same);
  K::bin(exec, v, v, v);
  K::stable_bin(exec, v, v, v);
  K::permute(exec, v, table, std::pair(v, v));
}

void workspaces(const Exec& exec, const Ints& v, const Count& count, const Kokkos::View<int>& total,
                const Kokkos::View<char*>& buffer) {
  K::Workspace<Exec> borrowed(exec, buffer);
  K::Workspace workspace(exec);
  workspace.reserve(borrowed.size() + borrowed.needed());
  gives<Exec>(workspace.space());
  K::reduce(workspace, total, v);
  K::min_element(workspace, count, v);
  K::exclusive_scan("label", workspace, v, v, 0);
  K::copy_if("label", workspace, count, v, v, IsEven{});
  K::reduce_by_key(workspace, count, v, v, v, v);
  K::sort(workspace, v);
  K::histogram(workspace, v, v);
  K::histogram(workspace, count, v, v);
}

}  // namespace Api
