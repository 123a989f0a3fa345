// SPDX-License-Identifier: Apache-2.0
#ifndef KOHORT_FORCE_MULTI_PASS
#define KOHORT_FORCE_MULTI_PASS
#endif

#include "multi_pass.hpp"

#include <Kohort/device/by_key.hpp>
#include <Kohort/device/scan.hpp>
#include <Kohort/device/sort.hpp>
#include <optional>

#include "functors.hpp"

namespace Bench::multi_pass {
namespace {

Kohort::Workspace<Exec>& workspace() {
  static std::optional<Kohort::Workspace<Exec>> shared;
  if (!shared) {
    shared.emplace(Exec());
    Kokkos::push_finalize_hook([] { shared.reset(); });
  }
  return *shared;
}

}  // namespace

void exclusive_scan(const Words& in, const Words& out) {
  Kohort::exclusive_scan(workspace(), in, out, std::uint32_t{0});
}

void copy_odd(const Words& in, const Words& out, const Vector<std::int64_t>& count) {
  Kohort::copy_if(workspace(), Kokkos::subview(count, 0), in, out, IsOdd{});
}

void reduce_by_key(const Vector<int>& keys, const Vector<double>& values,
                   const Vector<int>& keys_out, const Vector<double>& sums,
                   const Vector<std::int64_t>& count) {
  Kohort::reduce_by_key(workspace(), Kokkos::subview(count, 0), keys, values, keys_out, sums);
}

void sort(const Words& keys) { Kohort::sort(workspace(), keys); }

void sort_by_key(const Words& keys, const Words& values) {
  Kohort::sort_by_key(workspace(), keys, values);
}

}  // namespace Bench::multi_pass
