// SPDX-License-Identifier: Apache-2.0
// All stages of example/assemble, on generated entries.

#include "assemble/check.hpp"
#include "assemble/generate.hpp"
#include "assemble/kohort_stages.hpp"
#include "assemble/kokkos_stages.hpp"
#include "assemble/run_stages.hpp"
#include "support/data.hpp"

namespace Bench::assembly {

using Plain = assemble::KokkosStages<Exec, double>;

struct Case : Data {
  explicit Case(std::int64_t size) : work(Exec(), assemble::generate<Exec, double>(Exec(), size)) {
    bytes = size * 28;
  }

  void poison() override {
    spoil(work.crs_values);
    spoil(work.offsets);
    spoil(work.y);
  }

  bool correct() override {
    Plain::Work reference(Exec(), work.problem);
    assemble::run_stages<Plain>(reference);
    try {
      assemble::check(work, reference);
    } catch (const std::runtime_error&) {
      return false;
    }
    return true;
  }

  Plain::Work work;
};

template <class Stages>
void run(Case& data) {
  assemble::run_stages<Stages>(data.work);
}

const bool registered = [] {
  add<Case>("assemble", on_gpu ? 26 : 24,
            {{"kohort", run<assemble::KohortStages<Exec, double>>}, {"kokkos", run<Plain>}});
  return true;
}();

}  // namespace Bench::assembly
