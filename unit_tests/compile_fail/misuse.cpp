// SPDX-License-Identifier: Apache-2.0
#include <Kohort.hpp>
#include <string>

using namespace Kohort;
using Exec = Kokkos::DefaultHostExecutionSpace;
using Bare =
    Plan<Exec, Shape<1, 4>>;  // One thread needs no scratch, and must still list its steps.
using Roomy = Plan<Exec, Shape<4, 4>, Exchange<double>, Scan<int>, MergeSort<int>>;
using Scratch = Kokkos::View<int*, Exec::scratch_memory_space>;

struct Padded {
  char letter;
  int number;
};

void no_room(const Bare::team_type& team, Kokkos::View<int*, Exec> view, int* counter) {
  auto tile = team.tile<int>();
  load<Blocked, Transpose>(team, view, Span{0, 1});  // error: Kohort::load: the plan has no room
  store<Transpose>(team, tile, view, Span{0, 1});    // error: Kohort::store: the plan has no room
  exchange<Striped>(team, tile);            // error: Kohort::exchange: the plan has no room
  scatter(team, tile, tile);                // error: Kohort::scatter: the plan has no room
  reserve(team, counter, 1);                // error: Kohort::reserve: the plan has no room
  append(team, tile, tile, view, counter);  // error: Kohort::append: the plan has no room
  reduce(team, tile);                       // error: Kohort::reduce: the plan has no room
  inclusive_scan(team, tile);               // error: add Kohort::Scan<T>
  select(team, tile, tile);                 // error: add Kohort::Select<T>
  radix_sort(team, tile);                   // error: add Kohort::RadixSort<Key, Value>
  merge_sort(team, tile);                   // error: add Kohort::MergeSort<Key, Value>
}

void arrangements(const Roomy::team_type& team, Kokkos::View<int*, Exec> view) {
  auto striped = team.tile<int, Striped>();
  keyed_add(team, striped, team.tile<int, Blocked>(), view);  // error: need one arrangement
  exclusive_scan(team, striped, 0);                           // error: cannot use a Striped tile
  team.tile<int, SubgroupStriped<3>>();                       // error: the run length must divide
  load<Striped, SubgroupTranspose>(team, view, Span{0, 1});   // error: cannot reach the Striped
  load<Striped, Blocked>(team, view, Span{0, 1});             // error: two options of one kind
}

void memory(const Roomy::team_type& team, Scratch scratch, Kokkos::View<int**, Exec> matrix,
            const std::string* text) {
  const auto tile = team.tile<int>();
  store<ReadOnly>(team, tile, matrix.data(), Span{0, 1});  // error: cannot write read-only
  load<Streaming>(team, scratch, Span{0, 1});  // error: cache hints are for global memory
  read_only(scratch);                          // error: Kohort::read_only is for global memory
  load(team, matrix, Span{0, 1});              // error: Kohort takes Views of rank 1
  ldg(text);                                   // error: Kohort::ldg reads bytes
}

struct alignas(32) Wide {
  char bytes[32];
};

void alignment(
    const Plan<Exec, Shape<4, 64>, Exchange<double>, Neighbours<char[32]>>::team_type& team) {
  shift_left(team, team.tile<Wide>());  // error: need Kohort::Neighbours<T> in the plan
}

void subgroups(const Roomy::team_type& team) {
  team.subgroup().match_any(Padded{});  // error: this type may have padding
  team.subgroup().split<3>();           // error: the width must be a power of two
}

void whole_views(Workspace<Exec>& workspace, Kokkos::View<int*, Exec> view,
                 Kokkos::View<float*, Exec> floats, Kokkos::View<std::int64_t, Exec> count) {
  unique(workspace, view);               // error: Kohort::unique: 'result' follows the workspace
  Kohort::sort(workspace, count, view);  // error: Kohort::sort: 'result' is not taken
  histogram(Exec(), view, floats);       // error: a float stops counting
}

struct Huge {
  char bytes[131073];
};

void large_items(Kokkos::View<Huge*, Exec> view) {
  sort(Exec(), view, [](auto&, auto&) { return true; });  // error: have at most 128 KiB
}

void arguments(const Roomy::team_type& team, Kokkos::View<int*, Exec> view,
               Kokkos::View<const int*, Exec> fixed) {
  const auto tile = team.tile<int>();
  inclusive_scan(team, tile);             // error: inclusive_scan changes its tile
  load(team.member(), view, Span{0, 1});  // error: Kohort::load: 'team' must be Plan::team(member)
  store(team, tile, fixed, Span{0, 1});   // error: writes to a View of const items
  Kohort::sort(Exec(), view, view);       // error: Kohort::sort: 'compare' is a View
  reduce(Exec(), view, Max{});            // error: Kohort::reduce: 'initial' must be a value
  reduce_by_key(Exec(), view, view, view, view, Max{});  // error: take the keys' equality
}

void named_arguments(const Roomy::team_type& team, Kokkos::View<int*, Exec> view,
                     Kokkos::View<const int*, Exec> fixed) {
  const auto tile = team.tile<int>();
  argsort(Exec(), view, fixed);      // error: Kohort::argsort: 'order' is written
  merge("label", view, view, view);  // error: Kohort::merge: 'caller' is missing after the label
  unique_copy(Exec(), view, Kokkos::Experimental::begin(fixed));  // error: unique_copy: 'out' is
  copy_if(Exec(), view, view, 0);  // error: Kohort::copy_if: 'predicate' must be a function
  store<Direct>(team.member(), tile, view, Span{0, 1});  // error: Kohort::store: 'team' must be
}

void team_arguments(const Roomy::member_type& member, Kokkos::View<int*, Exec> view) {
  sort_team(view);                     // error: Kohort::sort_team: 'caller' is missing
  sort_team(member, view, view);       // error: call sort_by_key_team
  exclusive_scan(member, view, view);  // error: Kohort::exclusive_scan: 'initial' is missing
  count_if(member, view, Less{});      // error: Kohort::count_if: 'predicate' must be a function
}

Plan<Load<int>> no_space;              // error: takes an execution space first
Plan<Exec, Blocked> misplaced_option;  // error: put arrangements, methods and hints inside a step
