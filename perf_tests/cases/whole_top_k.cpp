// SPDX-License-Identifier: Apache-2.0
// The largest keys of a whole View.

#include <Kohort/device/top_k.hpp>
#include <algorithm>

#include "support/whole_data.hpp"
#if defined(KOHORT_BENCH_CUB) && __has_include(<cub/device/device_topk.cuh>)
#define KOHORT_BENCH_CUB_TOP_K
#include <cub/device/device_topk.cuh>
#endif

namespace Bench::whole_top_k {

constexpr int k = 1024;

/// Evenly spread from 0 to 1.
struct KeyAt {
  KOKKOS_FUNCTION float operator()(std::int64_t i) const {
    return static_cast<float>(random_bits(static_cast<std::uint64_t>(i)) >> 40U) * 0x1p-24F;
  }
};

struct Case : WholeData {
  explicit Case(std::int64_t size)
      : keys(generate<float>(size, KeyAt{})), found(allocate<float>(k)) {
    bytes = (size + k) * static_cast<std::int64_t>(sizeof(float));
  }

  void poison() override { spoil(found); }

  /// In any order, since CUB does not sort them.
  bool correct() override {
    const auto all = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), keys);
    const auto given = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), found);
    std::vector<float> expected(k);
    std::partial_sort_copy(all.data(), all.data() + all.size(), expected.begin(), expected.end(),
                           std::greater<>());
    return std::is_permutation(expected.begin(), expected.end(), given.data());
  }

  Vector<float> keys, found;
};

#ifdef KOHORT_BENCH_CUB_TOP_K
/// CUB's only form: it neither sorts the keys nor picks among ties repeatably. Kohort does both.
void cub_top_k(Case& data) {
  namespace Execution = cuda::execution;
  const cuda::std::execution::env settings{
      cuda::stream_ref{stream()}, Execution::require(Execution::determinism::not_guaranteed,
                                                     Execution::output_ordering::unsorted)};
  with_storage(data.storage, [&](void* storage, std::size_t& bytes) {
    cub::DeviceTopK::MaxKeys(storage, bytes, data.keys.data(), data.found.data(),
                             static_cast<int>(data.keys.size()), k, settings);
  });
}
#endif

const bool registered = [] {
  add<Case>(
      "top_k_1024_f32", on_gpu ? 26 : 24,
      {
          {"kohort", [](Case& data) { Kohort::top_k(data.workspace, data.keys, k, data.found); }},
#ifdef KOHORT_BENCH_CUB_TOP_K
          {"cub", cub_top_k},
#endif
      });
  return true;
}();

}  // namespace Bench::whole_top_k
