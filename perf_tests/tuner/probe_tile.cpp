// SPDX-License-Identifier: Apache-2.0
// The default shape of a plan: tile scans and sorts.

#include <Kohort/load.hpp>
#include <Kohort/plan.hpp>
#include <Kohort/store.hpp>
#include <Kohort/tile/radix_sort.hpp>
#include <Kohort/tile/scan.hpp>

#include "probe.hpp"

namespace TUNER_NAMESPACE {

template <class T, bool Sorts>
struct EachTile {
  using Plan = Kohort::Plan<Exec, Kohort::Load<T>, Kohort::Store<T>,
                            std::conditional_t<Sorts, Kohort::RadixSort<T>, Kohort::Scan<T>>>;

  struct Kernel {
    Arrays<T> arrays;

    KOKKOS_FUNCTION void operator()(const typename Plan::member_type& member) const {
      const auto team = Plan::team(member);
      const auto span = team.span(arrays.in.size());
      auto tile = Kohort::load(team, arrays.in, span);
      if constexpr (Sorts) {
        Kohort::radix_sort(team, tile);
      } else {
        Kohort::exclusive_scan(team, tile, T(0));
      }
      Kohort::store(team, tile, arrays.out, span);
    }
  };

  static void prepare(const Arrays<T>&) {}
  static void run(const Arrays<T>& arrays) {
    Kokkos::parallel_for("tiles", Plan::policy(Exec(), arrays.in.size()), Kernel{arrays});
  }
  static bool correct(const Arrays<T>& arrays) {
    return Sorts ? holds_sorted(arrays, Plan::tile_size) : holds_sums(arrays, Plan::tile_size);
  }
};

std::vector<Job> jobs(int log2_size) {
  return {job<std::uint32_t>(log2_size + 2, EachTile<std::uint32_t, false>{}),
          job<std::uint64_t>(log2_size + 2, EachTile<std::uint64_t, false>{}),
          job<std::uint32_t>(log2_size, EachTile<std::uint32_t, true>{})};
}

TUNER_REGISTER(jobs);

}  // namespace TUNER_NAMESPACE
