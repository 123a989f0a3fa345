// SPDX-License-Identifier: Apache-2.0
#pragma once

// What a result file says of the machine and the build. docs/clusters.md lists the fields.

#include <benchmark/benchmark.h>
#include <unistd.h>

#include <sstream>

#include "cores.hpp"
#include "gpu.hpp"
#include "harness.hpp"
#include "instructions.hpp"
#include "peers/vendor.hpp"

#if defined(KOHORT_BENCH_GPU) && defined(KOKKOS_ENABLE_CUDA)
#include <cub/version.cuh>
#endif

#if __has_include("kohort_commit.hpp")
#include "kohort_commit.hpp"
#else
#define KOHORT_BENCH_COMMIT "unknown"
#endif

namespace Bench {

/// Raise it, here and in report/results.py, when an older reader would misread a file.
inline constexpr int format_version = 1;

inline std::string host_name() {
  char name[256] = {};
  return gethostname(name, sizeof(name) - 1) == 0 ? name : "unknown";
}

/// The value of the first line of `text` that holds `key`.
inline std::string field(std::istream&& text, const std::string& key) {
  for (std::string line; std::getline(text, line);) {
    const auto at = line.find(key);
    if (at == std::string::npos) continue;
    const auto first = line.find_first_not_of(" \t:", at + key.size());
    return first == std::string::npos ? "unknown" : line.substr(first);
  }
  return "unknown";
}

/// Kokkos's configuration on one line, less its headings and what is turned off.
inline std::string settings_in(std::istream&& text) {
  std::string settings;
  for (std::string line; std::getline(text >> std::ws, line);) {
    if (line.ends_with(':') || line.ends_with(": no") || line.ends_with("not defined")) continue;
    settings.append(settings.empty() ? "" : "; ").append(line);
  }
  return settings;
}

inline void describe_ranks(const std::string& cpu, const Gpu& gpu) {
  const std::string cpus = cpu_list(own_cpus());
  std::string hardware = host_name() + ", CPUs " + cpus + " of " + cpu;
  if (!gpu.name.empty()) hardware += ", " + gpu.name + " at " + gpu.address;
  const auto all = Ranks::gather(hardware);
  for (std::size_t rank = 0; rank < all.size(); ++rank)
    benchmark::AddCustomContext("rank_" + std::to_string(rank), all[rank]);

  const auto claims = Ranks::gather(host_name() + " " + (gpu.name.empty() ? cpus : gpu.address));
  const std::multiset<std::string> users(claims.begin(), claims.end());
  const auto sharing = std::count_if(claims.begin(), claims.end(),
                                     [&](const auto& claim) { return users.count(claim) > 1; });
  if (sharing == 0) return;
  benchmark::AddCustomContext("warning", std::to_string(sharing) + " ranks share " +
                                             (gpu.name.empty() ? "cores" : "GPUs") +
                                             ", and slow each other down");
}

/// All ranks call it. `has_commit` is whether the command line already names one.
inline void describe_run(bool has_commit) {
  std::ostringstream configuration;
  Kokkos::print_configuration(configuration);
  const auto from_kokkos = [&] { return std::istringstream(configuration.str()); };
  const std::string cpu = field(std::ifstream("/proc/cpuinfo"), "model name");
  const Gpu gpu = on_gpu ? default_gpu() : Gpu{};
  benchmark::AddCustomContext("format_version", std::to_string(format_version));
  if (!has_commit) benchmark::AddCustomContext("commit", KOHORT_BENCH_COMMIT);
  benchmark::AddCustomContext("kokkos", field(from_kokkos(), "Kokkos Version"));
  benchmark::AddCustomContext("kokkos_cpu_architecture", field(from_kokkos(), "CPU architecture"));
  benchmark::AddCustomContext("kokkos_configuration", settings_in(from_kokkos()));
  benchmark::AddCustomContext("execution_space", Exec::name());
  benchmark::AddCustomContext("concurrency", std::to_string(Exec().concurrency()));
  benchmark::AddCustomContext("cpu", cpu);
  const std::string flags = field(std::ifstream("/proc/cpuinfo"), "flags") + " " +
                            field(std::ifstream("/proc/cpuinfo"), "Features");
  benchmark::AddCustomContext("cpu_instructions", compiled_instructions() + " (the CPU has " +
                                                      best_instructions(flags) + ")");
#if defined(__GNUC__) && !defined(__clang__)
  benchmark::AddCustomContext("compiler", "GCC " __VERSION__);
#else
  benchmark::AddCustomContext("compiler", __VERSION__);
#endif
  if (on_gpu) benchmark::AddCustomContext("gpu", gpu.name);
#ifdef KOHORT_BENCH_VENDOR
  benchmark::AddCustomContext(vendor::name, vendor::version());
#endif
#if defined(KOHORT_BENCH_GPU) && defined(KOKKOS_ENABLE_CUDA)
  benchmark::AddCustomContext("cuda", std::to_string(CUDART_VERSION));
  benchmark::AddCustomContext("cub", std::to_string(CUB_MAJOR_VERSION) + "." +
                                         std::to_string(CUB_MINOR_VERSION) + "." +
                                         std::to_string(CUB_SUBMINOR_VERSION));
#endif
  benchmark::AddCustomContext("ranks", std::to_string(Ranks::count()));
  if (Ranks::count() > 1) describe_ranks(cpu, gpu);
}

}  // namespace Bench
