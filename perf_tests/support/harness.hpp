// SPDX-License-Identifier: Apache-2.0
#pragma once

// Registers cases with Google Benchmark as CASE/IMPL/SIZE.

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace Bench {

#ifdef KOHORT_BENCH_GPU
using Exec = Kokkos::DefaultExecutionSpace;
inline constexpr bool on_gpu = true;
#else
using Exec = Kokkos::DefaultHostExecutionSpace;
inline constexpr bool on_gpu = false;
#endif

/// A case's data at one size, which all its implementations share.
struct Data {
  virtual ~Data() = default;
  /// Before the run that is checked: spoils the outputs.
  virtual void poison() {}
  /// Before every run, untimed: restores what a run uses up.
  virtual void prepare() {}
  /// Untimed: moves the last run's results to where `poison` and `correct` find them.
  virtual void collect() {}
  virtual bool correct() = 0;

  /// The fewest bytes that a run must read and write.
  std::int64_t bytes = 0;
};

struct Implementation {
  std::string name;
  std::function<void(Data&)> run;
};

void add_case(const std::string& name, std::int64_t size,
              const std::function<std::unique_ptr<Data>()>& make,
              const std::vector<Implementation>& implementations);

template <class CaseData>
struct Run {
  std::string name;
  void (*run)(CaseData&);
};

/// Registers a case of 2^`log2_size` items, whose data is `CaseData(size, arguments...)`.
template <class CaseData, class... Arguments>
void add(const std::string& name, int log2_size, const std::vector<Run<CaseData>>& runs,
         Arguments... arguments) {
  const std::int64_t size = std::int64_t{1} << log2_size;
  std::vector<Implementation> implementations;
  implementations.reserve(runs.size());
  for (const auto& run : runs) {
    implementations.push_back(
        {run.name, [run](Data& data) { run.run(static_cast<CaseData&>(data)); }});
  }
  add_case(
      name, size, [=] { return std::make_unique<CaseData>(size, arguments...); }, implementations);
}

}  // namespace Bench
