// SPDX-License-Identifier: Apache-2.0
#pragma once

// Many binary searches on CPUs.

#include <Kohort/device/impl/bounds.hpp>
#include <Kohort/device/launch/workers.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Exec, class Job>
struct CpuBounds {
  using Value = typename Job::Value;
  /// About as many reads as a core can have under way.
  static constexpr int batch = sizeof(Value) <= 256 ? 16 : 1;
  Job job;

  void run(const Context<Exec>& context) const {
    const auto search_part = [&](int, const Stretch& part) {
      const Job own = job;
      for (std::int64_t first = part.begin; first < part.end; first += batch) {
        const int count = clamp_count(part.end - first, batch);
        UninitializedArray<Value, batch> sought;
        for (int i = 0; i < batch; ++i)
          sought.value[i] = read<CpuBackend>(own.values, first + smaller(i, count - 1));
        std::int64_t places[batch] = {};
        own.search(own.sorted, own.sorted_count, sought.value, places);
        for (int i = 0; i < count; ++i) write<CpuBackend>(own.indices, first + i, places[i]);
      }
    };
    each_part(context, "search", workers_for(context, job.count, 512), job.count, search_part);
  }
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
