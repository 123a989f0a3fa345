// SPDX-License-Identifier: Apache-2.0
// Hash tables and boxes in scratch, and the Views that merged atomics update.

#include <Kohort/keyed.hpp>
#include <Kohort/merged.hpp>
#include <Kohort/plan.hpp>
#include <Kohort/team/box_copy.hpp>
#include <Kohort/team/hash_map.hpp>
#include <Kokkos_ScatterView.hpp>

#include "common.hpp"

namespace Api {

struct HashTables {
  Kohort::ScratchHashSet<int> sets{64, 8};
  Kohort::ScratchHashMap<std::int64_t, double, 1> maps{64};
  Ints ints;
  Reals reals;

  KOKKOS_FUNCTION void operator()(const Member& member) const {
    const auto set = sets.for_subgroup(member, Kohort::subgroup(member));
    gives<int>(set.capacity());
    gives<bool>(set.insert(1));
    gives<Kohort::Insertion>(set.try_insert(2));
    gives<bool>(set.contains(3));
    gives<int>(set.size());
    set.for_each([&](int key) { ints(key) = 0; });
    gives<int>(set.copy_to(ints));
    set.shrunk(9).clear();
    sets.for_team(member).clear();
    sets.for_thread(member).clear();

    const auto map = maps.for_team(member);
    gives<int>(map.capacity());
    gives<bool>(map.insert(1, 0.5));
    gives<bool>(map.try_insert(2, 0.5) == Kohort::Insertion::added);
    gives<bool>(map.accumulate(3, 0.5));
    gives<bool>(map.accumulate(3, 0.5, Kohort::Max{}));
    gives<bool>(map.try_accumulate(4, 0.5) == Kohort::Insertion::present);
    gives<bool>(map.try_accumulate(4, 0.5, Kohort::Max{}) == Kohort::Insertion::full);
    gives<double*>(map.find(5));
    gives<bool>(map.contains(6));
    gives<int>(map.size());
    map.for_each([](std::int64_t, double& value) { value = 0; });
    gives<int>(map.copy_to(ints, reals));
    map.shrunk(9).clear(0.5);
    map.shrunk(9, 0.5).clear();
    maps.for_subgroup(member, Kohort::subgroup(member).split<4>()).clear();
    maps.for_thread(member).clear();
    gives<std::size_t>(sets.scratch_size(0) + maps.scratch_size(1));
  }
};

struct Boxes {
  Kohort::ScratchBox<float, 2> plane{{8, 8}};
  Kohort::ScratchBox<double, 3, 1> block{{4, 4, 4}, 1};
  Kohort::ScratchBox<double, 4> fields{{2, 4, 4, 4}, {0, 1, 1, 1}};
  Kokkos::View<double**> matrix;
  Kokkos::View<double***, Kokkos::LayoutStride> grid;
  Kokkos::View<double** [4][4], Kokkos::LayoutRight> state;

  KOKKOS_FUNCTION void operator()(const Member& member) const {
    const Kohort::Box<float, 2> box = plane.view(member);
    gives<float>(box(0, 1));
    gives<int>(box.extent(0) + box.halo(0) + box.stride(0));
    gives<float*>(box.data());
    gives<std::size_t>(box.rank() + plane.scratch_size(0));
    gives<Kokkos::Array<std::int64_t, 2>>(plane.origin(matrix, 0));
    Kohort::load_box(member, matrix, {0, 0}, box);
    Kohort::load_box(member, Kohort::read_only(matrix), {0, 0}, box, Kohort::FillEdges(1.0));
    Kohort::load_box(member, grid, block.origin(grid, 0), block.view(member), Kohort::ClampEdges{});
    Kohort::load_box(member, state, {0, 0, 0, 0}, fields.view(member), Kohort::WrapEdges{});
    Kohort::store_box(member, box.permuted<1, 0>(), matrix, {0, 0});
  }
};

struct MergedTargets {
  using Plan = Kohort::Plan<Exec, Kohort::Keyed<double>>;
  using Counts = Kokkos::View<int*, Kokkos::MemoryTraits<Kokkos::Atomic>>;
  Counts counts;
  Kokkos::Experimental::ScatterView<double*> scatter;

  KOKKOS_FUNCTION void operator()(const Plan::member_type& member) const {
    const Kohort::MergedView<Counts> merged = Kohort::merged(counts);
    merged(0) += 2, merged(0) -= 2, merged(0) &= 2, merged(0) |= 2, ++merged(0), --merged(0);
    gives<int>(merged(0)++ + merged(1)--);
    gives<int*>(merged(0).address());
    gives<Counts>(merged.view());

    const auto access = scatter.access();
    const auto sums = Kohort::merged(access);
    sums(0) += 2, sums(0) -= 2, ++sums(0), --sums(0), sums(0)++, sums(0)--;
    Kohort::merged(scatter.access())(0).update(2);

    const auto team = Plan::team(member);
    const auto keys = team.tile<int>(0);
    Kohort::keyed_add(team, keys, keys, access);
    Kohort::keyed_inc(team, keys, access);
    Kohort::keyed_add(team, keys, keys, counts);
    Kohort::keyed_inc(team, keys, counts);
    Kohort::keyed_fetch_inc(team, keys, counts);
  }
};

void scratch(const HashTables& tables, const Boxes& boxes, const MergedTargets& targets) {
  const Kokkos::TeamPolicy<Exec> policy(boxes.plane.boxes(boxes.matrix), 1);
  Kokkos::parallel_for(Kohort::with_scratch(policy, tables.sets, tables.maps), tables);
  Kokkos::parallel_for(Kohort::with_scratch(policy, boxes.plane, boxes.block, boxes.fields), boxes);
  Kokkos::parallel_for(MergedTargets::Plan::policy(Exec(), 1), targets);
  gives<int>(boxes.block.boxes(boxes.grid) + boxes.fields.boxes(boxes.state));
}

void scratch_with_defaults() { scratch({}, {}, {}); }

template <class Key, class Owners>
KOKKOS_FUNCTION void on_table(const Kohort::HashSet<Key, Owners>& set) {
  set.clear();
}

template <class Key, class Value, class Owners>
KOKKOS_FUNCTION void on_table(const Kohort::HashMap<Key, Value, Owners>& map) {
  map.clear();
}

template <class Access>
KOKKOS_FUNCTION void on_contribution(const Kohort::MergedContribution<Access>& element) {
  element.update(2);
}

template <class Access>
KOKKOS_FUNCTION void on_access(const Kohort::MergedAccess<Access>& access) {
  static_assert(Kohort::Concepts::ScatterAccess<Access>);
  on_contribution(access(0));
}

KOKKOS_FUNCTION void named_types(const Member& member, const HashTables& tables,
                                 const MergedTargets& targets) {
  on_table(tables.sets.for_team(member));
  on_table(tables.maps.for_team(member));
  static_assert(std::is_same_v<Kohort::Box<float, 2>::value_type, float>);
  gives<double>(Kohort::FillEdges<double>(1).value);

  static_assert(std::is_same_v<Kohort::MergedView<Ints>::value_type, int>);
  Kohort::MergedView<Ints> merged;
  merged = Kohort::MergedView<Ints>(tables.ints);
  gives<Kohort::MergedElement<int>>(merged(0));
  on_access(Kohort::merged(targets.scatter.access()));
}

}  // namespace Api
