// SPDX-License-Identifier: Apache-2.0
#pragma once

// A few workers' share of a sort in vectors. Each round splits every part in two, so the first
// rounds leave workers idle.

#include <Kohort/device/launch/workers.hpp>
#include <algorithm>

namespace Kohort::inline KOHORT_MODE::Impl {

/// More workers lose less by dealing the keys into buckets.
inline constexpr int most_simd_workers = 8;

/// Takes a SimdPart.
template <class Exec, class Part>
void sort_part_together(const Context<Exec>& context, int workers, Part& all) {
  if (workers == 1) return all.sort();
  Part parts[4 * most_simd_workers] = {all};
  int size = 1;
  for (; size < 4 * workers; size *= 2) {
    each_task(context, "halve", size == 1 ? 1 : workers, size,
              [&](std::int64_t i) { parts[size + i] = parts[i].take_lower(); });
  }
  std::sort(parts, parts + size,
            [](const Part& a, const Part& b) { return a.count() > b.count(); });
  each_task(context, "buckets", workers, size, [&](std::int64_t i) { parts[i].sort(); });
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
