// SPDX-License-Identifier: Apache-2.0
// The radix sort of a whole View, with and without values.

#include <Kohort/device/sort.hpp>

#include "probe.hpp"

namespace TUNER_NAMESPACE {

using Word = std::uint32_t;

struct Sort {
  std::shared_ptr<Kohort::Workspace<Exec>> workspace;
  /// Each value is its key.
  Vector<Word> values;

  void prepare(const Arrays<Word>& arrays) const {
    Kokkos::deep_copy(arrays.out, arrays.in);
    if (values.size() != 0) Kokkos::deep_copy(values, arrays.in);
  }
  void run(const Arrays<Word>& arrays) const {
    values.size() == 0 ? Kohort::sort(*workspace, arrays.out)
                       : Kohort::sort_by_key(*workspace, arrays.out, values);
  }
  bool correct(const Arrays<Word>& arrays) const {
    return holds_sorted(arrays) && (values.size() == 0 || Bench::equal(values, arrays.out));
  }
};

std::vector<Job> jobs(int log2_size) {
  const auto workspace = std::make_shared<Kohort::Workspace<Exec>>(Exec());
  const auto values = Bench::allocate<Word>((std::int64_t{1} << log2_size) / sizeof(Word));
  return {job<Word>(log2_size, Sort{workspace, {}}), job<Word>(log2_size, Sort{workspace, values})};
}

TUNER_REGISTER(jobs);

}  // namespace TUNER_NAMESPACE
