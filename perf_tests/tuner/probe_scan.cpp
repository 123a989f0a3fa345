// SPDX-License-Identifier: Apache-2.0
// The single-pass algorithms on whole Views: scans and selections.

#include <Kohort/device/scan.hpp>
#include <Kohort/device/select.hpp>

#include "probe.hpp"

namespace TUNER_NAMESPACE {

using Word = std::uint32_t;
using Workspace = Kohort::Workspace<Exec>;

template <class T>
struct Scan {
  std::shared_ptr<Workspace> workspace;

  static void prepare(const Arrays<T>&) {}
  void run(const Arrays<T>& arrays) const {
    Kohort::exclusive_scan(*workspace, arrays.in, arrays.out, T(0));
  }
  static bool correct(const Arrays<T>& arrays) { return holds_sums(arrays, arrays.in.size()); }
};

struct Select {
  std::shared_ptr<Workspace> workspace;
  Vector<std::int64_t> kept{"kept", 1};

  static void prepare(const Arrays<Word>&) {}
  void run(const Arrays<Word>& arrays) const {
    Kohort::copy_if(*workspace, Kokkos::subview(kept, 0), arrays.in, arrays.out, Bench::IsOdd{});
  }
  bool correct(const Arrays<Word>& arrays) const {
    return holds_odd_items(arrays, Bench::first_of(kept));
  }
};

std::vector<Job> jobs(int log2_size) {
  const auto workspace = std::make_shared<Workspace>(Exec());
  return {job<Word>(log2_size + 2, Scan<Word>{workspace}),
          job<std::uint64_t>(log2_size + 2, Scan<std::uint64_t>{workspace}),
          job<Word>(log2_size + 2, Select{workspace})};
}

TUNER_REGISTER(jobs);

}  // namespace TUNER_NAMESPACE
