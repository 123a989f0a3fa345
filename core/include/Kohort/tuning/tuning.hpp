// SPDX-License-Identifier: Apache-2.0
#pragma once

// The sizes that suit a machine: with KOHORT_ENABLE_TUNING those of <KohortTuning.hpp>, and
// otherwise the shipped ones. A tuning header may leave out any setting.

#ifdef KOHORT_ENABLE_TUNING
#include <KohortTuning.hpp>
#if !defined(KOHORT_TUNING_FORMAT)
#error "KohortTuning.hpp is no tuning header: it lacks KOHORT_TUNING_FORMAT"
#elif KOHORT_TUNING_FORMAT != 1
#error "This Kohort reads tuning headers of format 1: upgrade it, or run its tuner again"
#endif
#ifndef KOHORT_TUNING_NAME
#define KOHORT_TUNING_NAME Tuned
#endif
#endif

// The shipped tile of a scan is a ceiling, which smaller cards stay under. A tuned one stands.
#ifdef KOHORT_TUNED_GPU_SCAN_BYTES
#define KOHORT_IMPL_SCAN_TILES_TO_FIT 1
#else
#define KOHORT_IMPL_SCAN_TILES_TO_FIT 4
#endif

// The shipped tile of a sort gives way to an architecture's own. A tuned one stands.
#if defined(KOHORT_TUNED_GPU_SORT_THREADS) || defined(KOHORT_TUNED_GPU_SORT_ITEMS)
#define KOHORT_IMPL_SORT_IS_TUNED true
#else
#define KOHORT_IMPL_SORT_IS_TUNED false
#endif

#include <Kohort/tuning/shipped.hpp>

// Part of the inline namespace's name, so files with different tunings can share a program.
#ifndef KOHORT_TUNING_NAME
#define KOHORT_TUNING_NAME
#endif

#define KOHORT_IMPL_REQUIRE_SETTING(name, least, most, step)                   \
  static_assert((name) >= (least) && (name) <= (most) && (name) % (step) == 0, \
                "Kohort: " #name " is a multiple of " #step " from " #least " to " #most)

KOHORT_IMPL_REQUIRE_SETTING(KOHORT_TUNED_GPU_TILE_THREADS, 64, 512, 64);
KOHORT_IMPL_REQUIRE_SETTING(KOHORT_TUNED_GPU_THREAD_BYTES, 16, 128, 16);
KOHORT_IMPL_REQUIRE_SETTING(KOHORT_TUNED_GPU_SCAN_THREADS, 128, 256, 128);
KOHORT_IMPL_REQUIRE_SETTING(KOHORT_TUNED_GPU_SCAN_BYTES, 8192, 40000, 1);
KOHORT_IMPL_REQUIRE_SETTING(KOHORT_TUNED_GPU_SCAN_TEAMS, 1, 16, 1);
KOHORT_IMPL_REQUIRE_SETTING(KOHORT_TUNED_GPU_SORT_THREADS, 256, 512, 64);
KOHORT_IMPL_REQUIRE_SETTING(KOHORT_TUNED_GPU_SORT_ITEMS, 8, 36, 1);
KOHORT_IMPL_REQUIRE_SETTING(KOHORT_TUNED_GPU_SORT_TEAMS, 1, 4, 1);
KOHORT_IMPL_REQUIRE_SETTING(KOHORT_TUNED_CPU_TILE_BYTES, 1024, 65536, 1024);
KOHORT_IMPL_REQUIRE_SETTING(KOHORT_TUNED_CPU_SCAN_BYTES, 16384, 16777216, 1);
KOHORT_IMPL_REQUIRE_SETTING(KOHORT_TUNED_CPU_SORT_BYTES, 16384, 16777216, 1);
#undef KOHORT_IMPL_REQUIRE_SETTING
static_assert(KOHORT_TUNED_GPU_TILE_THREADS * KOHORT_TUNED_GPU_THREAD_BYTES <= 32768 &&
                  KOHORT_TUNED_GPU_SORT_THREADS * KOHORT_TUNED_GPU_SORT_ITEMS <= 9600,
              "Kohort: the tuning header's GPU tiles do not fit in scratch");
