// SPDX-License-Identifier: Apache-2.0
// Particles that leave for other MPI ranks, packed with Kohort and in plain Kokkos.

#include "check.hpp"
#include "exchange.hpp"
#include "kohort_pack.hpp"
#include "kokkos_pack.hpp"
#include "support/command_line.hpp"
#include "support/timing.hpp"

namespace migrate {

constexpr const char* usage =
    R"(Usage: migrate [--size N] [--capacity N] [--speed N] [--repeat N]

Start it with mpirun or srun. Rank 0's arguments hold for all ranks.

  --size N      particles that each rank starts with (default 1048576)
  --capacity N  the most that a rank can hold (default a quarter more, plus 1000)
  --speed N     the longest step, in percent of a rank's strip (default 20)
  --repeat N    timed steps (default 5)
)";

struct Settings {
  /// The exit status, or -1 to run.
  int status = -1;
  int size = 0, capacity = 0, speed = 0, repeat = 0;
};

Settings read_settings(CommandLine options) try {
  if (options.flag("--help") || options.flag("-h")) {
    std::fputs(usage, stdout);
    return {0};
  }
  const int size = options.number("--size", 1 << 20, 0, 1 << 30);
  const Settings settings{
      -1, size, options.number("--capacity", size + size / 4 + 1000, size, INT32_MAX),
      options.number("--speed", 20, 0, 1'000'000), options.number("--repeat", 5, 1, 1000)};
  options.finish();
  return settings;
} catch (const UsageError& error) {
  std::fprintf(stderr, "migrate: %s\n\n%s", error.what(), usage);
  return {2};
}

struct Outcome {
  /// Medians over the steps of the slowest rank's seconds.
  double packing, migration;
  /// Particles that changed rank, in all.
  std::uint64_t moves;
  std::uint64_t states;
};

template <class Pack>
Outcome simulate(Strips strips, const Settings& settings) {
  Swarm swarm(strips, settings.size, settings.capacity, settings.speed / 100.0);
  const std::uint64_t identities = over_ranks(census_of(swarm).identities, MPI_SUM);
  Pack pack(swarm);
  Exchange exchange(swarm);
  std::vector<double> packing, migration;
  std::uint64_t moves = 0;
  Census census;
  for (int step = 0; step <= settings.repeat; ++step) {
    swarm.move();
    swarm.exec.fence();
    MPI_Barrier(MPI_COMM_WORLD);
    const double packed = seconds_of([&] { pack.run(); });
    const double sent = seconds_of([&] { moves += exchange.run(); });
    if (step != 0) {  // The first step warms up.
      packing.push_back(over_ranks(packed, MPI_MAX));
      migration.push_back(over_ranks(packed + sent, MPI_MAX));
    }
    census = census_of(swarm);
    require(census.strays == 0, "each particle is with its owner");
    require(
        over_ranks<std::uint64_t>(swarm.count, MPI_SUM) == 1ULL * settings.size * strips.ranks &&
            over_ranks(census.identities, MPI_SUM) == identities,
        "no particle is lost or doubled");
  }
  return {median(packing), median(migration), over_ranks(moves, MPI_SUM), census.states};
}

int compare(Strips strips, int argc, char** argv) {
  Settings settings;
  if (strips.rank == 0) settings = read_settings(CommandLine(argc, argv));
  MPI_Bcast(&settings, sizeof(settings), MPI_BYTE, 0, MPI_COMM_WORLD);
  if (settings.status >= 0) return settings.status;

  const Outcome kohort = simulate<KohortPack>(strips, settings);
  const Outcome kokkos = simulate<KokkosPack>(strips, settings);
  require(kohort.states == kokkos.states && kohort.moves == kokkos.moves,
          "both leave this rank the same particles");
  MPI_Barrier(MPI_COMM_WORLD);  // No rank has failed.
  if (strips.rank == 0) {
    std::printf("%lld particles on %d ranks, %llu moves in %d steps, none lost or doubled\n",
                1LL * settings.size * strips.ranks, strips.ranks, 0ULL + kohort.moves,
                settings.repeat + 1);
    print_heading();
    print_times("pack", kohort.packing, kokkos.packing);
    print_times("pack, send and unpack", kohort.migration, kokkos.migration);
  }
  return 0;
}

}  // namespace migrate

int main(int argc, char** argv) {
  int threading = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
  migrate::Strips strips{};
  MPI_Comm_rank(MPI_COMM_WORLD, &strips.rank);
  MPI_Comm_size(MPI_COMM_WORLD, &strips.ranks);
  int status = 1;
  try {
    // This deals a host's GPUs out to its ranks.
    const Kokkos::ScopeGuard kokkos(argc, argv);
    status = migrate::compare(strips, argc, argv);
  } catch (const std::exception& error) {
    // The other ranks may be waiting for this one.
    std::fprintf(stderr, "migrate: rank %d: %s\n", strips.rank, error.what());
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Finalize();
  return status;
}
