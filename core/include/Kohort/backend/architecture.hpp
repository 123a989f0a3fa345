// SPDX-License-Identifier: Apache-2.0
#pragma once

// What each kind of GPU has room for. Shapes and launch bounds derive from this table.

#include <Kohort/backend/config.hpp>
#include <algorithm>
#include <string_view>

namespace Kohort::inline KOHORT_MODE::Impl {

/// The compiler keeps to the registers that let `teams` teams of `threads` share a multiprocessor,
/// and Kokkos refuses a launch unless as many teams fit one. No teams means no such demand.
struct LaunchBounds {
  int threads;
  int teams;
};

struct SortTile {
  int threads;
  int items;
};

/// Not measured: two such teams share the 64 KiB of scratch that an AMD multiprocessor has.
inline constexpr SortTile amd_sort_tile = {512, 11};

struct Architecture {
  const char* name;
  /// The lanes of the hardware's subgroup.
  int width;
  /// The most that one team may have. Scratch is in bytes, at level 0.
  int team_threads;
  int team_scratch;
  /// The most that one multiprocessor holds at a time.
  int resident_threads;
  int resident_scratch;
  int resident_teams;
  /// Whether a team that waits may keep an earlier one from running.
  bool may_starve;
  /// Whether a kernel with the buckets of `stable_sort_team` keeps to the registers that let it
  /// launch with 1,024 threads.
  bool may_spread;
  /// The tile of a whole-View sort, if the shipped one does not suit.
  SortTile sort_tile = {};

  /// What Kokkos and the driver add to a team's scratch.
  static constexpr int overhead(int threads) { return 8 * (threads + 2) + 1024; }

  constexpr bool holds(int threads, std::size_t scratch) const {
    return threads <= team_threads && scratch <= static_cast<std::size_t>(team_scratch);
  }

  /// How many of `wanted` teams share a multiprocessor: at least one, if any is wanted.
  constexpr int teams_that_fit(int wanted, int threads, std::size_t scratch) const {
    const auto by_scratch = static_cast<int>(resident_scratch / (scratch + overhead(threads)));
    return std::min(
        wanted, std::max(std::min({resident_teams, resident_threads / threads, by_scratch}), 1));
  }

  /// The scratch that each team may have if `teams` are to share a multiprocessor.
  constexpr int scratch_each(int teams, int threads) const {
    return std::min(team_scratch,
                    resident_scratch / teams_that_fit(teams, threads, 0) - overhead(threads));
  }

  /// Bounds that leave registers for as many of `wanted` teams as fit. They name one or two large
  /// teams, which limits the registers alike, so that the program also starts on a later card with
  /// less room, such as one for sm_80 on an sm_86.
  constexpr LaunchBounds launch_bounds(int wanted, int threads, std::size_t scratch) const {
    const int all = threads * teams_that_fit(wanted, threads, scratch);
    if (all == 0) return {threads, 0};
    const int parts = all <= std::max(team_threads, threads) ? 1 : 2;
    return {all / parts, parts};
  }
};

// clang-format off
inline constexpr Architecture architectures[] = {
    //                       of a team        of a multiprocessor
    // name         width  threads scratch  threads  scratch  teams  may_starve may_spread
    {"unknown",        32,     256,  32768,    1024,   49152,     1,  true,      false},
    {"unknown_steady", 32,     256,  32768,    1024,   49152,     1,  false,     false},  // CUDA and HIP
    {"sm_70",          32,    1024,  40936,    2048,   98304,    32,  false,     false},  // V100
    {"sm_75",          32,    1024,  40936,    1024,   65536,    16,  false,     false},  // T4
    {"sm_80",          32,    1024,  40936,    2048,  167936,    32,  false,     true},  // A100
    {"sm_86",          32,    1024,  40936,    1536,  102400,    16,  false,     true},  // A40, L40, sm_120
    {"sm_90",          32,    1024,  40936,    2048,  233472,    32,  false,     true},  // H100, H200, B200
    {"cdna",           64,    1024,  57312,    2048,   65536,    16,  false,     true, amd_sort_tile},  // MI200, MI300
    {"rdna",           32,    1024,  57312,    1024,   65536,    16,  false,     true, amd_sort_tile},  // gfx1100
    {"xe_hpc",         16,    1024,  32768,    1024,  131072,    16,  true,      false},   // Ponte Vecchio
};
// clang-format on

/// The index of the row of this name, or else of the first.
constexpr int architecture_index(std::string_view name) {
  for (const Architecture& row : architectures) {
    if (name == row.name) return static_cast<int>(&row - architectures);
  }
  return 0;
}

/// For a GPU of which only the vendor is known. NVIDIA's and AMD's keep running a team that
/// started.
inline constexpr int unknown_architecture = architecture_index(
#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP)
    "unknown_steady"
#else
    "unknown"
#endif
);

/// The NVIDIA card that Kokkos is built for.
inline constexpr int nvidia_architecture = architecture_index(
#if defined(KOKKOS_ARCH_VOLTA)
    "sm_70"
#elif defined(KOKKOS_ARCH_TURING75)
    "sm_75"
#elif defined(KOKKOS_ARCH_AMPERE80)
    "sm_80"
#elif defined(KOKKOS_ARCH_AMPERE) || defined(KOKKOS_ARCH_ADA89) || \
    defined(KOKKOS_ARCH_BLACKWELL120) || defined(KOKKOS_ARCH_BLACKWELL121)
    "sm_86"
#elif defined(KOKKOS_ARCH_HOPPER90) || defined(KOKKOS_ARCH_BLACKWELL100) || \
    defined(KOKKOS_ARCH_BLACKWELL103)
    "sm_90"
#else
    "unknown_steady"
#endif
);

/// The same for AMD.
inline constexpr int amd_architecture = architecture_index(
#if defined(KOKKOS_ARCH_AMD_GFX906) || defined(KOKKOS_ARCH_AMD_GFX908) ||     \
    defined(KOKKOS_ARCH_AMD_GFX90A) || defined(KOKKOS_ARCH_AMD_GFX940) ||     \
    defined(KOKKOS_ARCH_AMD_GFX942) || defined(KOKKOS_ARCH_AMD_GFX942_APU) || \
    defined(KOKKOS_ARCH_AMD_GFX950)
    "cdna"
#elif defined(KOKKOS_ARCH_AMD_GFX1030) || defined(KOKKOS_ARCH_AMD_GFX1100) || \
    defined(KOKKOS_ARCH_AMD_GFX1103) || defined(KOKKOS_ARCH_AMD_GFX1201)
    "rdna"
#else
    "unknown_steady"
#endif
);

/// The same for Intel.
inline constexpr int intel_architecture = architecture_index(
#ifdef KOKKOS_ARCH_INTEL_PVC
    "xe_hpc"
#else
    "unknown"
#endif
);

}  // namespace Kohort::inline KOHORT_MODE::Impl
