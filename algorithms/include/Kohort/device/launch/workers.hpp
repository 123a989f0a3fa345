// SPDX-License-Identifier: Apache-2.0
#pragma once

// Sharing work among a CPU instance's threads. A thread may run several workers, in rising order,
// so a worker may wait only for those before it, or for one that is known to be running.

#include <Kohort/device/launch/context.hpp>
#include <Kohort/thread/loops.hpp>
#include <atomic>
#include <functional>

namespace Kohort::inline KOHORT_MODE::Impl {

using CpuBackend = PortableBackend<false>;

/// Below this many items of light work, a launch costs more than it saves.
inline constexpr std::int64_t least_parallel_items = 8192;

template <class Exec>
int workers_for(const Context<Exec>& context, std::int64_t count,
                std::int64_t least = least_parallel_items) {
  return count <= least ? 1 : larger(context.exec.concurrency(), 1);
}

/// Calls `work(worker)` for each worker. A single one is the calling thread.
template <class Exec>
void each_worker(const Context<Exec>& context, const char* step, int workers,
                 const std::function<void(int)>& work) {
  if (workers > 1) {
    Kokkos::parallel_for(context.label(step),
                         Kokkos::RangePolicy<Exec, Kokkos::IndexType<int>>(context.exec, 0, workers,
                                                                           Kokkos::ChunkSize(1)),
                         [&work](int worker) { work(worker); });
  } else if (Kokkos::Tools::profileLibraryLoaded()) {
    std::uint64_t kernel = 0;
    Kokkos::Tools::beginParallelFor(context.label(step),
                                    Kokkos::Tools::Experimental::device_id(context.exec), &kernel);
    work(0);
    Kokkos::Tools::endParallelFor(kernel);
  } else {
    work(0);
  }
}

/// Calls `work(worker, stretch)` on equal parts of `count` items.
template <class Exec, class Work>
void each_part(const Context<Exec>& context, const char* step, int workers, std::int64_t count,
               const Work& work) {
  each_worker(context, step, workers,
              [&](int worker) { work(worker, Stretch::part(count, workers, worker)); });
}

/// Calls `work(task)` for tasks of unequal cost, which workers take as they come free.
template <class Exec, class Work>
void each_task(const Context<Exec>& context, const char* step, int workers, std::int64_t tasks,
               const Work& work) {
  std::atomic<std::int64_t> next = 0;
  each_worker(context, step, workers, [&](int) {
    for (std::int64_t task = next++; task < tasks; task = next++) work(task);
  });
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
