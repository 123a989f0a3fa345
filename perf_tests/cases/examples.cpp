// SPDX-License-Identifier: Apache-2.0
// The particle step and the breadth-first search of the examples.

#include "bfs/check.hpp"
#include "bfs/kohort_search.hpp"
#include "bfs/kokkos_search.hpp"
#include "particles/check.hpp"
#include "particles/kohort_step.hpp"
#include "particles/kokkos_step.hpp"
#include "support/harness.hpp"

namespace Bench::examples {

template <class Step>
void bin_reorder_deposit(Step& step) {
  step.bin();
  step.reorder();
  step.deposit();
}

/// Each run follows a move of particles that were in cell order.
struct Steps : Data {
  explicit Steps(std::int64_t size) : plasma(Exec(), static_cast<int>(size), false) {
    bytes = 2 * 36 * size;
    bin_reorder_deposit(kokkos);
  }
  void prepare() override { plasma.move(); }
  bool correct() override {
    const auto found = example::uninitialized_vector<Exec, double>("found", plasma.deposit.size());
    Kokkos::deep_copy(found, plasma.deposit);
    kokkos.deposit();
    return fingerprint(plasma) == at_start && is_binned(plasma) && has_deposit(plasma, found);
  }

  particles::Plasma<Exec> plasma;
  std::uint64_t at_start = fingerprint(plasma);
  particles::KohortStep<Exec> kohort{plasma};
  particles::KokkosStep<Exec> kokkos{plasma};
};

struct Searches : Data {
  Searches(std::int64_t, int scale) : search(Exec(), bfs::rmat(Exec(), scale)) {
    bytes = static_cast<std::int64_t>(4 * search.graph.targets.size());
  }
  bool correct() override { return has_levels(search, expected); }

  bfs::Search<Exec> search;
  bfs::KohortSearch<Exec> kohort{search};
  std::vector<int> expected = serial_levels(search.graph, 0);
};

const bool registered = [] {
  add<Steps>("particles_step", on_gpu ? 26 : 24,
             {{"kohort", [](Steps& data) { bin_reorder_deposit(data.kohort); }},
              {"kokkos", [](Steps& data) { bin_reorder_deposit(data.kokkos); }}});
  const int scale = on_gpu ? 22 : 20;
  add<Searches>("bfs_rmat", scale,
                {{"kohort", [](Searches& data) { data.kohort.run(0); }},
                 {"kokkos_threads", [](Searches& data) { search_with_threads(data.search, 0); }},
                 {"kokkos_teams", [](Searches& data) { search_with_teams(data.search, 0); }}},
                scale);
  return true;
}();

}  // namespace Bench::examples
