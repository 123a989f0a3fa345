// SPDX-License-Identifier: Apache-2.0
#pragma once

// Google Benchmark fixes its list of benchmarks before it runs any, and reports each. These
// reporters drop the rounds that the harness leaves out.

#include <benchmark/benchmark.h>

#include <vector>

namespace Bench {

/// The label of a round that did not run.
inline constexpr const char* left_out = "left out";

using Reports = std::vector<benchmark::BenchmarkReporter::Run>;

inline Reports measured(Reports reports) {
  std::erase_if(reports, [](const auto& report) { return report.report_label == left_out; });
  return reports;
}

struct FileReporter : benchmark::JSONReporter {
  void ReportRuns(const Reports& reports) override { JSONReporter::ReportRuns(measured(reports)); }
};

/// Prints as the command line says, or not at all.
class DisplayReporter : public benchmark::BenchmarkReporter {
 public:
  explicit DisplayReporter(bool prints)
      : m_display(prints ? benchmark::CreateDefaultDisplayReporter() : nullptr) {}

  bool ReportContext(const Context& context) override {
    return !m_display || m_display->ReportContext(context);
  }
  void ReportRuns(const Reports& reports) override {
    if (m_display) m_display->ReportRuns(measured(reports));
    GetOutputStream().flush();
  }
  void Finalize() override {
    if (m_display) m_display->Finalize();
  }

 private:
  /// Google Benchmark owns it.
  benchmark::BenchmarkReporter* m_display;
};

}  // namespace Bench
