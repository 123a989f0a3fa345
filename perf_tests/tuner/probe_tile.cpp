// SPDX-License-Identifier: Apache-2.0
// The default shape of a plan, on jobs whose work does not depend on the size of a tile.

#include <Kohort/append.hpp>
#include <Kohort/load.hpp>
#include <Kohort/plan.hpp>
#include <Kohort/store.hpp>
#include <Kohort/tile/scan.hpp>

#include "probe.hpp"

namespace TUNER_NAMESPACE {

using Word = std::uint32_t;

template <class T>
struct Scan {
  using Plan = Kohort::Plan<Exec, Kohort::Scan<T>>;

  static void prepare(const Arrays<T>&) {}
  static void run(const Arrays<T>& arrays) {
    Kokkos::parallel_for(
        "scan", Plan::policy(Exec(), arrays.in.size()),
        KOKKOS_LAMBDA(const typename Plan::member_type& member) {
          const auto team = Plan::team(member);
          const auto span = team.span(arrays.in.size());
          auto tile = Kohort::load(team, arrays.in, span);
          Kohort::exclusive_scan(team, tile, T(0));
          Kohort::store(team, tile, arrays.out, span);
        });
  }
  static bool correct(const Arrays<T>& arrays) { return holds_sums(arrays, Plan::tile_size); }
};

struct Append {
  using Plan = Kohort::Plan<Exec, Kohort::Append<Word>>;
  Vector<std::int64_t> kept{"kept", 1};

  void prepare(const Arrays<Word>&) const { Kokkos::deep_copy(kept, 0); }
  void run(const Arrays<Word>& arrays) const {
    std::int64_t* counter = kept.data();
    Kokkos::parallel_for(
        "append", Plan::policy(Exec(), arrays.in.size()),
        KOKKOS_LAMBDA(const Plan::member_type& member) {
          const auto team = Plan::team(member);
          Kohort::append(team, Kohort::load(team, arrays.in, team.span(arrays.in.size())),
                         Bench::IsOdd{}, arrays.out, counter);
        });
  }
  bool correct(const Arrays<Word>& arrays) const {
    return holds_odd_items(arrays, Bench::first_of(kept));
  }
};

std::vector<Job> jobs(int log2_size) {
  return {job<Word>(log2_size + 2, Scan<Word>{}),
          job<std::uint64_t>(log2_size + 2, Scan<std::uint64_t>{}),
          job<Word>(log2_size + 2, Append{})};
}

TUNER_REGISTER(jobs);

}  // namespace TUNER_NAMESPACE
