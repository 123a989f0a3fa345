// Runs a version of the job, `KokkosStages` or `KohortStages`, with or without a clock.
#pragma once

#include <Kokkos_Core.hpp>
#include <array>

#include "stage_names.hpp"

namespace assemble {

/// In the order of `stage_names`.
template <class Stages>
inline constexpr std::array stage_functions{&Stages::drop_zeros, &Stages::count_rows,
                                            &Stages::offsets, &Stages::fill, &Stages::multiply};

/// Runs every stage, and waits for the last.
template <class Stages>
void run_stages(typename Stages::Work& work) {
  for (const auto stage : stage_functions<Stages>) stage(work);
  work.exec.fence();
}

/// Runs every stage, and waits for each.
template <class Stages>
StageSeconds time_stages(typename Stages::Work& work) {
  StageSeconds seconds{};
  work.exec.fence();
  for (std::size_t stage = 0; stage < seconds.size(); ++stage) {
    const Kokkos::Timer timer;
    stage_functions<Stages>[stage](work);
    work.exec.fence();
    seconds[stage] = timer.seconds();
  }
  return seconds;
}

}  // namespace assemble
