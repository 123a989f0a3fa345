// SPDX-License-Identifier: Apache-2.0
#pragma once

// The SYCL back end, for Intel's devices. Their compiler picks a subgroup size for each kernel, so
// Kohort's subgroups have the least size that the device has, and lie side by side in the device's.
// Those run in lockstep, and their shuffles and ballots work among the lanes that are switched on.

#include <Kohort/backend/ballots.hpp>
#include <Kohort/backend/portable.hpp>

#ifdef KOHORT_IMPL_SYCL_WIDTH
namespace Kohort::inline KOHORT_MODE::Impl {

/// Runs of `Width` lanes of the device's subgroup.
template <int Width>
struct SyclLanes : VisibleLanesBackend {
  static_assert(Width == 8 || Width == 16 || Width == 32,
                "Kohort: KOHORT_SYCL_WIDTH is 8, 16 or 32");
  static constexpr int width = Width;
  static constexpr bool has_match = false;

  KOHORT_IMPL_FUNCTION static int lane() { return device_lane() & (Width - 1); }
  KOHORT_IMPL_FUNCTION static Mask all_lanes() { return ~Mask{0} >> (32 - Width); }
  KOHORT_IMPL_FUNCTION static Mask active_lanes() { return ballot(all_lanes(), true); }

  /// SYCL's barrier would need all of the device's subgroup.
  KOHORT_IMPL_FUNCTION static void sync(Mask) {
    sycl::atomic_fence(sycl::memory_order::acq_rel, sycl::memory_scope::sub_group);
  }

  KOHORT_IMPL_FUNCTION static std::uint32_t shuffle(Mask, std::uint32_t word, int source) {
    return sycl::select_from_group(device_subgroup(), word, first_lane() + source);
  }

  KOHORT_IMPL_FUNCTION static std::uint32_t shuffle_up(Mask mask, std::uint32_t word,
                                                       int distance) {
    return shuffle(mask, word, lane() < distance ? lane() : lane() - distance);
  }

  KOHORT_IMPL_FUNCTION static Mask ballot(Mask mask, bool predicate) {
    std::uint64_t votes = 0;
    sycl::ext::oneapi::group_ballot(device_subgroup(), predicate).extract_bits(votes);
    return static_cast<Mask>(votes >> first_lane()) & mask;
  }

  KOHORT_IMPL_FUNCTION static Mask agree(std::uint32_t word, std::uint32_t bit) {
    return lanes_with_flag<SyclLanes>(all_lanes(), (word & bit) != 0);
  }

 protected:
  KOHORT_IMPL_FUNCTION static sycl::sub_group device_subgroup() {
    return sycl::ext::oneapi::this_work_item::get_sub_group();
  }
  KOHORT_IMPL_FUNCTION static int device_width() {
    return static_cast<int>(device_subgroup().get_max_local_range()[0]);
  }
  KOHORT_IMPL_FUNCTION static int device_lane() {
    return static_cast<int>(device_subgroup().get_local_linear_id());
  }
  KOHORT_IMPL_FUNCTION static int first_lane() { return device_lane() & -Width; }
};

/// For calls with no handle, which need no width to be known ahead: up to 32 of the device's lanes.
struct SyclDeviceLanes : SyclLanes<32> {
  KOHORT_IMPL_FUNCTION static Mask all_lanes() {
    return device_width() < width ? (Mask{1} << device_width()) - 1 : ~Mask{0};
  }
};

struct SyclBackend : SyclLanes<KOHORT_IMPL_SYCL_WIDTH> {
  static constexpr Architecture architecture = architectures[intel_architecture];
  static constexpr bool has_varying_width = true;

  static int max_threads(const Kokkos::SYCL& exec) {
    const std::size_t most =
        exec.sycl_queue().get_device().get_info<sycl::info::device::max_work_group_size>();
    return static_cast<int>(std::min<std::size_t>(most, 1024));
  }

  template <class Member>
  KOHORT_IMPL_FUNCTION static int thread_rank(const Member&) {
    return static_cast<int>(work_group().get_local_linear_id());
  }

  template <class Member>
  KOHORT_IMPL_FUNCTION static int thread_count(const Member&) {
    return static_cast<int>(work_group().get_local_linear_range());
  }

  template <class Member>
  KOHORT_IMPL_FUNCTION static int vector_length(const Member&) {
    return static_cast<int>(work_group().get_local_range(1));
  }

  template <class Member>
  KOHORT_IMPL_FUNCTION static bool has_subgroups(const Member& member) {
    const auto id = static_cast<int>(device_subgroup().get_group_linear_id());
    return device_width() >= width && id * device_width() + device_lane() == thread_rank(member);
  }

  KOHORT_IMPL_FUNCTION static char* static_storage() {
    struct alignas(static_storage_alignment) Storage {
      char bytes[static_storage_bytes];
    };
    return sycl::ext::oneapi::group_local_memory_for_overwrite<Storage>(work_group())->bytes;
  }

  KOHORT_IMPL_FUNCTION static char* as_fast_scratch(char* address) {
    return sycl::address_space_cast<sycl::access::address_space::local_space,
                                    sycl::access::decorated::yes>(address)
        .get_raw();
  }

 private:
  /// Kokkos launches a team as `team_size` rows of its vector length.
  KOHORT_IMPL_FUNCTION static sycl::group<2> work_group() {
    return sycl::ext::oneapi::this_work_item::get_work_group<2>();
  }
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
#endif
