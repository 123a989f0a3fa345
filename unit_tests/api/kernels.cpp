// SPDX-License-Identifier: Apache-2.0
// What any kernel may use: atomics, loads, subgroups, scratch, operators and bins.

#include <Kohort/atomic.hpp>
#include <Kohort/bins.hpp>
#include <Kohort/ldg.hpp>
#include <Kohort/operators.hpp>
#include <Kohort/reserve.hpp>
#include <Kohort/scratch.hpp>
#include <Kohort/scratch_copy.hpp>
#include <Kohort/subgroup.hpp>
#include <Kohort/subgroup_scan.hpp>
#include <Kohort/subgroup_sort.hpp>

#include "common.hpp"

namespace Api {

static_assert(KOHORT_VERSION == PROJECT_VERSION && KOHORT_VERSION >= 100);
static_assert(Kohort::Plus{}(6, 3) == 9 && Kohort::Minus{}(6, 3) == 3 &&
              Kohort::Multiplies{}(6, 3) == 18);
static_assert(Kohort::Min{}(6, 3) == 3 && Kohort::Max{}(6, 3) == 6 && Kohort::Identity{}(6) == 6);
static_assert(Kohort::BitAnd{}(6, 3) == 2 && Kohort::BitOr{}(6, 3) == 7 &&
              Kohort::BitXor{}(6, 3) == 5);
static_assert(Kohort::Less{}(3, 6) && Kohort::Greater{}(6, 3) && Kohort::EqualTo{}(3, 3));
static_assert(std::is_same_v<Kohort::LaneMask, std::uint64_t> && Kohort::no_bin == -1);

struct Commutes {
  static constexpr bool is_commutative = true;
};
static_assert(Kohort::is_commutative<Commutes, int> && !Kohort::is_commutative<Kohort::Minus, int>);

KOKKOS_FUNCTION void atomics(int* word, double* real) {
  Kohort::atomic_add(real, 1);
  Kohort::atomic_sub(real, 1);
  Kohort::atomic_min(word, 1);
  Kohort::atomic_max(word, 1);
  Kohort::atomic_and(word, 1);
  Kohort::atomic_or(word, 1);
  Kohort::atomic_inc(word);
  Kohort::atomic_dec(word);
  gives<double>(Kohort::atomic_fetch_add(real, 1));
  gives<double>(Kohort::atomic_fetch_sub(real, 1));
  gives<int>(Kohort::atomic_fetch_min(word, 1));
  gives<int>(Kohort::atomic_fetch_max(word, 1));
  gives<int>(Kohort::atomic_fetch_and(word, 1));
  gives<int>(Kohort::atomic_fetch_or(word, 1));
  gives<int>(Kohort::atomic_fetch_inc(word));
  gives<int>(Kohort::atomic_fetch_dec(word));
  Kohort::Experimental::atomic_add_many(Kokkos::Array<double*, 1>{real},
                                        Kokkos::Array<double, 1>{1});
}

KOKKOS_FUNCTION void loads(const Reals& reals, const Kokkos::View<int**>& table) {
  gives<double>(Kohort::ldg(reals.data()));
  const Kohort::ReadOnlyView<Reals> fixed = Kohort::read_only(reals);
  gives<double>(fixed(0));
  gives<std::size_t>(fixed.size() + fixed.extent(0) + fixed.rank());
  gives<const double*>(fixed.view().data());
  gives<int>(Kohort::read_only(table)(0, 1));
}

KOKKOS_FUNCTION void subgroups(const Member& member, int* counter) {
  const auto group = Kohort::subgroup(member);
  static_assert(decltype(group)::width >= 1);
  const Kohort::LaneMask peers = group.lanes();
  gives<int>(group.size() + group.lane() + group.id() + group.count() + group.split<8>().lane());
  gives<int>(group.leader(peers) + group.rank_among(peers) + group.size_of(peers));
  gives<bool>(group.elect() && group.elect(peers) && group.any(true) && group.all(true) &&
              group.match_all(1));
  gives<Kohort::LaneMask>(group.ballot(true) & group.match_any(1));
  gives<double>(group.shuffle(1.0, 0) + group.shuffle_up(1.0, 1) + group.shuffle_down(1.0, 1));
  gives<double>(group.shuffle_xor(1.0, 1) + group.broadcast(1.0) + group.broadcast(1.0, 0));
  group.barrier();

  gives<int>(Kohort::reduce(group, 1) + Kohort::reduce(group, 1, Kohort::Max{}));
  gives<int>(Kohort::inclusive_scan(group, 1) + Kohort::inclusive_scan(group, 1, Kohort::Max{}));
  gives<double>(Kohort::exclusive_scan(group, 1, 0.0) +
                Kohort::exclusive_scan(group, 1, 0.0, Kohort::Max{}));
  int key = 0;
  double value = 0;
  Kohort::sort(group, key);
  Kohort::sort(group, key, Kohort::Greater{}, 1);
  Kohort::sort_by_key(group, key, value);
  Kohort::sort_by_key(group, key, value, Kohort::Greater{}, 1);
  gives<int>(Kohort::reserve(group, counter, 2) + Kohort::reserve<Kohort::Down>(group, counter, 2));
  gives<int>(Kohort::reserve_if(group, counter, true) +
             Kohort::reserve_if<Kohort::Up>(group, counter, true, 2));
}

KOKKOS_FUNCTION void scratch(const Member& member, const Kohort::ScratchArray<double, 1>& array,
                             const Reals& reals) {
  const auto view = array.view(member);
  gives<double*>(view.data());
  gives<std::size_t>(array.scratch_size(1));
  Kohort::copy_to_scratch(member, reals, view);
  Kohort::copy_to_scratch(member, reals.data(), Kohort::Span{0, 1}, view);
}

void on_the_host(const Reals& edges) {
  const Kokkos::TeamPolicy<Exec> policy(1, Kokkos::AUTO);
  gives<Kokkos::TeamPolicy<Exec>>(
      Kohort::with_scratch(policy, Kohort::ScratchArray<int>(4), Kohort::ScratchArray<char, 1>(4)));
  const Kohort::EvenBins even(4, 0.0, 1.0);
  const Kohort::EdgeBins uneven(edges);
  gives<bool>(even(0.5) == uneven(0.5) && even.bins() == uneven.bins() &&
              Kohort::EvenBins<int>(4, 0, 8)(1) == 0);
}

static_assert(Kohort::Concepts::Writable<int> && !Kohort::Concepts::Writable<const int>);

}  // namespace Api
