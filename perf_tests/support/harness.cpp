// SPDX-License-Identifier: Apache-2.0
#include "harness.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cstdio>
#include <set>

#include "context.hpp"
#include "cores.hpp"
#include "ranks.hpp"
#include "reporters.hpp"

namespace Bench {
namespace {

// A case's implementations take turns, so that a machine's changing load falls on all alike.
constexpr int rounds = 7;
constexpr double least_seconds = 0.003;
constexpr std::size_t most_runs = 50;
// A round's first run pays for what the implementation before left behind: up to 0.1 ms after one
// that allocates on a GPU. So it does not count, unless it is too long for that to matter.
constexpr double long_seconds = 0.01;

// An implementation that takes this long in each of its first rounds gets no more.
constexpr int first_rounds = 3;
constexpr double slow_seconds = 0.5;
std::set<std::string> quick;

// One case's data lives at a time.
std::unique_ptr<Data> current_data;
std::string current_case;
std::set<std::string> checked;
bool any_wrong = false;
std::vector<std::string> hosts;

/// All ranks start together.
double time_once(const Implementation& implementation) {
  current_data->prepare();
  Kokkos::fence();
  Ranks::barrier();
  const Kokkos::Timer timer;
  implementation.run(*current_data);
  Exec().fence();
  return timer.seconds();
}

/// This rank's median. The slowest rank sets the number of runs, so that all make the same.
double time_round(const Implementation& implementation) {
  const double first = time_once(implementation);
  if (Ranks::largest(first) >= long_seconds) return first;
  std::vector<double> times;
  for (double total = 0; total < least_seconds && times.size() < most_runs;
       total += Ranks::largest(times.back())) {
    times.push_back(time_once(implementation));
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

/// The first rank whose result is wrong, or -1.
int check(const Implementation& implementation) {
  current_data->collect();
  current_data->poison();
  time_once(implementation);
  current_data->collect();
  const auto verdicts = Ranks::gather(static_cast<int>(current_data->correct()));
  const auto wrong = std::find(verdicts.begin(), verdicts.end(), 0);
  return wrong == verdicts.end() ? -1 : static_cast<int>(wrong - verdicts.begin());
}

void report(benchmark::State& state, const Ranks::Spread& spread) {
  state.SetIterationTime(spread.median);
  if (Ranks::count() == 1) return;
  state.counters["rank_min"] = spread.least * 1e3;
  state.counters["rank_median"] = spread.median * 1e3;
  state.counters["rank_max"] = spread.most * 1e3;
  state.counters["slowest_rank"] = spread.slowest_rank;
  state.SetLabel(hosts[spread.slowest_rank]);
}

void measure(benchmark::State& state, const std::string& key, const std::string& title,
             const std::function<std::unique_ptr<Data>()>& make,
             const Implementation& implementation, int round) {
  Ranks::require_in_step(title);
  if (round >= first_rounds && checked.contains(title) && !quick.contains(title)) {
    for ([[maybe_unused]] auto iteration : state) state.SetIterationTime(slow_seconds);
    state.SetLabel(left_out);
    return;
  }
  if (current_case != key) {
    current_data.reset();
    current_data = make();
    current_case = key;
  }
  if (!checked.contains(title)) {
    if (const int rank = check(implementation); rank >= 0) {
      any_wrong = true;
      const auto message = "wrong result on rank " + std::to_string(rank) + ", " + hosts[rank];
      state.SkipWithError(message.c_str());
      return;
    }
    checked.insert(title);
  }
  for ([[maybe_unused]] auto iteration : state) {
    // Every rank sees the same spread, so all leave out the same rounds.
    const auto spread = Ranks::spread_of(time_round(implementation));
    if (spread.most <= slow_seconds) quick.insert(title);
    report(state, spread);
  }
  state.SetBytesProcessed(current_data->bytes);
}

/// The value of one of Google Benchmark's flags, which it does not give out.
std::string_view flag(const std::vector<char*>& words, std::string_view prefix,
                      const char* variable) {
  const char* inherited = std::getenv(variable);
  std::string_view value = inherited == nullptr ? "" : inherited;
  for (const std::string_view word : words) {
    if (word.starts_with(prefix)) value = word.substr(prefix.size());
  }
  return value;
}

/// Only rank 0 prints results and writes the file.
int run_cases(std::vector<char*> words) {
  const bool has_commit = std::any_of(words.begin(), words.end(), [](std::string_view word) {
    return word.starts_with("--benchmark_context=") && word.find("commit=") != word.npos;
  });
  std::string no_file = "--benchmark_out=";
  if (Ranks::own() != 0) words.push_back(no_file.data());
  const bool writes_file = !flag(words, no_file, "BENCHMARK_OUT").empty();
  const auto format = flag(words, "--benchmark_out_format=", "BENCHMARK_OUT_FORMAT");
  if (!format.empty() && format != "json") throw std::runtime_error("result files are JSON only");
  auto count = static_cast<int>(words.size());
  benchmark::Initialize(&count, words.data());
  if (benchmark::ReportUnrecognizedArguments(count, words.data()))
    throw std::runtime_error("see --help");

  describe_run(has_commit);
  DisplayReporter display(Ranks::own() == 0);
  FileReporter file;
  const std::size_t matched =
      benchmark::RunSpecifiedBenchmarks(&display, writes_file ? &file : nullptr);
  benchmark::Shutdown();
  Ranks::require_in_step("the end");
  return any_wrong || matched == 0 ? 1 : 0;
}

int run_rank(int argc, char** argv) {
  Ranks::require_joined();
  hosts = Ranks::gather(host_name());
  take_own_cores(host_name());
  const Kokkos::ScopeGuard kokkos(argc, argv);
  Kokkos::push_finalize_hook([] { current_data.reset(); });
  return run_cases({argv, argv + argc});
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
          [=](benchmark::State& state) { measure(state, key, title, make, implementation, round); })
          ->Iterations(1)
          ->UseManualTime()
          ->Unit(benchmark::kMillisecond);
    }
  }
}

}  // namespace Bench

int main(int argc, char** argv) {
  namespace Ranks = Bench::Ranks;
  Ranks::start(argc, argv);
  int status = 1;
  try {
    status = Bench::run_rank(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s: rank %d, %s: %s\n", argv[0], Ranks::own(), Bench::host_name().c_str(),
                 error.what());
    if (Ranks::count() > 1) Ranks::abandon();
  }
  Ranks::finish();
  return status;
}
