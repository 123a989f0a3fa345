#include "report.hpp"

#include <algorithm>
#include <cinttypes>
#include <cmath>
#include <cstdio>
#include <numeric>

namespace assemble {
namespace {

StageSeconds medians(const std::vector<StageSeconds>& runs) {
  StageSeconds result{};
  std::vector<double> times(runs.size());
  for (std::size_t stage = 0; stage < result.size(); ++stage) {
    std::transform(runs.begin(), runs.end(), times.begin(),
                   [stage](const StageSeconds& run) { return run[stage]; });
    std::sort(times.begin(), times.end());
    result[stage] = (times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2;
  }
  return result;
}

double total(const StageSeconds& seconds) {
  return std::accumulate(seconds.begin(), seconds.end(), 0.0);
}

const char* scalar_name(const Report& report) { return report.is_complex ? "complex" : "real"; }

void print_row(const char* name, double kokkos, double kohort) {
  std::printf("%-12s %12.3f %12.3f %9.2fx\n", name, 1e3 * kokkos, 1e3 * kohort, kokkos / kohort);
}

// JSON has no infinity and no NaN.
void print_json_number(double number) {
  if (std::isfinite(number)) {
    std::printf("%.17g", number);
  } else {
    std::printf("null");
  }
}

void print_json_seconds(const StageSeconds& seconds) {
  std::printf("{");
  for (std::size_t stage = 0; stage < seconds.size(); ++stage) {
    std::printf("\"%s\": %.6g, ", stage_names[stage], seconds[stage]);
  }
  std::printf("\"total\": %.6g}", total(seconds));
}

}  // namespace

void print_table(const Report& report) {
  const StageSeconds kokkos = medians(report.kokkos_runs);
  const StageSeconds kohort = medians(report.kohort_runs);
  std::printf("matrix    %d x %d, %s\n", report.rows, report.columns, scalar_name(report));
  std::printf("entries   %" PRId64 " (zeros dropped: %" PRId64 ")\n", report.entries, report.zeros);
  std::printf("|y|       %.15g\n", report.y_norm);
  std::printf("back end  %s, concurrency %d\n", report.backend.c_str(), report.concurrency);
  std::printf("check     Kohort and plain Kokkos agree, and the CRS gives the same y\n");
  std::printf("times     median of %zu\n\n", report.kohort_runs.size());
  std::printf("%-12s %12s %12s %10s\n", "stage", "Kokkos (ms)", "Kohort (ms)", "speed-up");
  for (std::size_t stage = 0; stage < stage_names.size(); ++stage) {
    print_row(stage_names[stage], kokkos[stage], kohort[stage]);
  }
  print_row("total", total(kokkos), total(kohort));
}

void print_json(const Report& report) {
  const StageSeconds kokkos = medians(report.kokkos_runs);
  const StageSeconds kohort = medians(report.kohort_runs);
  std::printf("{\"rows\": %d, \"columns\": %d, \"entries\": %" PRId64 ", \"zeros\": %" PRId64,
              report.rows, report.columns, report.entries, report.zeros);
  std::printf(", \"scalar\": \"%s\", \"y_norm\": ", scalar_name(report));
  print_json_number(report.y_norm);
  std::printf(", \"backend\": \"%s\", \"concurrency\": %d, \"repeat\": %zu", report.backend.c_str(),
              report.concurrency, report.kohort_runs.size());
  std::printf(", \"seconds\": {\"kokkos\": ");
  print_json_seconds(kokkos);
  std::printf(", \"kohort\": ");
  print_json_seconds(kohort);
  std::printf("}, \"speedup\": ");
  print_json_number(total(kokkos) / total(kohort));
  std::printf("}\n");
}

}  // namespace assemble
