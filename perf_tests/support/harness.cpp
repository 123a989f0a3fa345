// SPDX-License-Identifier: Apache-2.0
#include "harness.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <fstream>
#include <set>
#include <sstream>

namespace Bench {
namespace {

// A case's implementations take turns, so that a machine's changing load falls on all alike.
constexpr int rounds = 7;
constexpr double least_seconds = 0.003;
constexpr std::size_t most_runs = 50;

// One case's data lives at a time.
std::unique_ptr<Data> current_data;
std::string current_case;
std::set<std::string> checked;
bool any_wrong = false;

double time_once(const Implementation& implementation) {
  current_data->prepare();
  Kokkos::fence();
  const Kokkos::Timer timer;
  implementation.run(*current_data);
  Exec().fence();
  return timer.seconds();
}

void measure(benchmark::State& state, const std::string& key,
             const std::function<std::unique_ptr<Data>()>& make,
             const Implementation& implementation) {
  if (current_case != key) {
    current_data.reset();
    current_data = make();
    current_case = key;
  }
  if (!checked.contains(key + implementation.name)) {
    current_data->poison();
    time_once(implementation);
    if (!current_data->correct()) {
      any_wrong = true;
      state.SkipWithError("wrong result");
      return;
    }
    checked.insert(key + implementation.name);
  }
  for ([[maybe_unused]] auto iteration : state) {
    std::vector<double> times;
    for (double total = 0; total < least_seconds && times.size() < most_runs;
         total += times.back()) {
      times.push_back(time_once(implementation));
    }
    std::sort(times.begin(), times.end());
    state.SetIterationTime(times[times.size() / 2]);
  }
  state.SetBytesProcessed(current_data->bytes);
}

/// The value of the first line of `text` that holds `key`.
std::string field(std::istream&& text, const std::string& key) {
  for (std::string line; std::getline(text, line);) {
    const auto at = line.find(key);
    if (at == std::string::npos) continue;
    const auto first = line.find_first_not_of(" \t:", at + key.size());
    return first == std::string::npos ? "unknown" : line.substr(first);
  }
  return "unknown";
}

void describe_machine() {
  std::ostringstream configuration;
  Kokkos::print_configuration(configuration);
  const auto from_kokkos = [&](const std::string& key) {
    return field(std::istringstream(configuration.str()), key);
  };
  benchmark::AddCustomContext("kokkos", from_kokkos("Kokkos Version"));
  benchmark::AddCustomContext("kokkos_cpu_architecture", from_kokkos("CPU architecture"));
  benchmark::AddCustomContext("execution_space", Exec::name());
  benchmark::AddCustomContext("concurrency", std::to_string(Exec().concurrency()));
  benchmark::AddCustomContext("cpu", field(std::ifstream("/proc/cpuinfo"), "model name"));
  benchmark::AddCustomContext("compiler", __VERSION__);
#if defined(KOHORT_BENCH_GPU) && defined(KOKKOS_ENABLE_CUDA)
  benchmark::AddCustomContext("gpu", Exec().cuda_device_prop().name);
  benchmark::AddCustomContext("cuda", std::to_string(CUDART_VERSION));
#endif
}

}  // namespace

void add_case(const std::string& name, std::int64_t size,
              const std::function<std::unique_ptr<Data>()>& make,
              const std::vector<Implementation>& implementations) {
  const std::string key = name + "/" + std::to_string(size);
  for (int round = 0; round < rounds; ++round) {
    for (const auto& implementation : implementations) {
      const std::string title = name + "/" + implementation.name + "/" + std::to_string(size);
      benchmark::RegisterBenchmark(
          title.c_str(),
          [=](benchmark::State& state) { measure(state, key, make, implementation); })
          ->Iterations(1)

          ->UseManualTime()
          ->Unit(benchmark::kMillisecond);
    }
  }
}

}  // namespace Bench

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 1;
  Bench::describe_machine();
  const std::size_t matched = benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  Bench::current_data.reset();
  return Bench::any_wrong || matched == 0 ? 1 : 0;
}
