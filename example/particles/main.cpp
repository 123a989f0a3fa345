// SPDX-License-Identifier: Apache-2.0
// Particle-in-cell steps with Kohort and in plain Kokkos, checked against each other.

#include <array>

#include "check.hpp"
#include "kohort_step.hpp"
#include "kokkos_step.hpp"
#include "support/command_line.hpp"
#include "support/timing.hpp"

namespace particles {

using Exec = Kokkos::DefaultExecutionSpace;

constexpr const char* usage = R"(Usage: particles [--size N] [--clustered] [--repeat N]

  --size N     particles (default 1048576)
  --clustered  crowd them towards the middle
  --repeat N   timed steps (default 5)
)";

constexpr std::array stages{"bin", "reorder", "deposit", "neighbours"};

template <template <class> class Step>
struct Simulation {
  Simulation(int size, bool clustered, int repeat)
      : plasma(Exec(), size, clustered), neighbours(size) {
    const std::uint64_t particles_before = fingerprint(plasma);
    Step<Exec> step(plasma);
    const std::array<std::function<void()>, stages.size()> work{
        [&] { step.bin(); }, [&] { step.reorder(); }, [&] { step.deposit(); },
        [&] { step.find_neighbours(neighbours); }};
    // The first step starts from random order, and is not timed.
    for (int done = 0; done <= repeat; ++done) {
      plasma.move();
      for (std::size_t stage = 0; stage < stages.size(); ++stage) {
        const double seconds = seconds_of(work[stage]);
        if (done != 0) times[stage].push_back(seconds);
      }
    }
    require(fingerprint(plasma) == particles_before, "no particle is lost or doubled");
    require(is_binned(plasma), "the particles are in cell order");
  }

  Plasma<Exec> plasma;
  Neighbours<Exec> neighbours;
  std::array<std::vector<double>, stages.size()> times;
};

void compare(CommandLine& options) {
  const int size = options.number("--size", 1 << 20, 0, 1 << 30);
  const int repeat = options.number("--repeat", 5, 1, 1000);
  const bool clustered = options.flag("--clustered");
  options.finish();

  const Simulation<KohortStep> kohort(size, clustered, repeat);
  const Simulation<KokkosStep> kokkos(size, clustered, repeat);
  require(has_deposit(kohort.plasma, kokkos.plasma.deposit),
          "both deposit the same charge and current");
  require(fingerprint(kohort.plasma, kohort.neighbours) ==
              fingerprint(kokkos.plasma, kokkos.neighbours),
          "both find the same neighbours");

  std::printf("%d particles in %d cells\n", size, kohort.plasma.grid.cells());
  print_heading();
  for (std::size_t stage = 0; stage < stages.size(); ++stage) {
    print_times(stages[stage], median(kohort.times[stage]), median(kokkos.times[stage]));
  }
}

}  // namespace particles

int main(int argc, char** argv) {
  return example::run_main("particles", particles::usage, argc, argv, particles::compare);
}
