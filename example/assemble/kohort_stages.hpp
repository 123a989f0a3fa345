// The five stages with Kohort's primitives.
#pragma once

#include <Kohort.hpp>

#include "workspace.hpp"

namespace assemble {

template <class Exec, class Scalar>
struct KohortStages {
  using Work = Workspace<Exec, Scalar>;
  using Item = Entry<Scalar>;
  using AppendPlan = Kohort::Plan<Exec, Kohort::Load<Item>, Kohort::Append<Item>>;
  using KeyedPlan = Kohort::Plan<Exec, Kohort::Load<Item>, Kohort::Keyed<Scalar>>;
  using GroupingPlan =
      Kohort::Plan<Exec, Kohort::DeviceShape<256, 4>, Kohort::Experimental::ResidentTeams<5>,
                   Kohort::RadixRank<int>, Kohort::Exchange<Item>>;
  /// Narrower subgroups would take several passes to rank a byte.
  static constexpr bool groups_rows = KeyedPlan::team_type::subgroup_type::width >= 32;
  using FillPlan = std::conditional_t<groups_rows, GroupingPlan, KeyedPlan>;

  struct RowOf {
    KOKKOS_FUNCTION int operator()(const Item& entry) const { return entry.row; }
  };

  struct ColumnOf {
    KOKKOS_FUNCTION int operator()(const Item& entry) const { return entry.column; }
  };

  struct ValueOf {
    KOKKOS_FUNCTION Scalar operator()(const Item& entry) const { return entry.value; }
  };

  static void drop_zeros(Work& work) {
    const auto entries = work.problem.entries;
    const auto kept = work.kept;
    const auto counter = work.kept_counter;
    const std::int64_t size = entries.size();
    Kokkos::deep_copy(work.exec, counter, 0);
    Kokkos::parallel_for(
        "assemble::kohort::drop_zeros", AppendPlan::policy(work.exec, size),
        KOKKOS_LAMBDA(const typename AppendPlan::member_type& member) {
          const auto team = AppendPlan::team(member);
          const auto tile = Kohort::load(team, entries, team.span(size));
          const auto is_nonzero = [](const Item& entry) { return entry.value != Scalar(0); };
          Kohort::append<Kohort::Streaming>(team, tile, is_nonzero, kept, counter.data());
        });
    Kokkos::deep_copy(work.exec, work.kept_count, counter);
    work.exec.fence();
  }

  static void count_rows(Work& work) {
    const auto kept = work.kept;
    const auto counts = work.counts;
    const std::int64_t size = work.kept_count;
    Kokkos::deep_copy(work.exec, counts, 0);
    Kokkos::parallel_for(
        "assemble::kohort::count_rows", KeyedPlan::policy(work.exec, size),
        KOKKOS_LAMBDA(const typename KeyedPlan::member_type& member) {
          const auto team = KeyedPlan::team(member);
          const auto tile = Kohort::load(team, kept, team.span(size));
          Kohort::keyed_inc(team, Kohort::transform(tile, RowOf{}), counts);
        });
  }

  static void offsets(Work& work) {
    const int rows = work.problem.rows;
    const auto starts = Kokkos::subview(work.offsets, std::pair(0, rows));
    const auto ends = Kokkos::subview(work.offsets, std::pair(1, rows + 1));
    Kokkos::deep_copy(work.exec, Kokkos::subview(work.offsets, 0), 0);
    Kohort::inclusive_scan(work.temporary, work.counts, ends);
    Kokkos::deep_copy(work.exec, work.cursors, starts);
  }

  /// Scattered stores bound a GPU's fill. With each row's entries side by side, fewer are needed.
  /// Rows in one tile seldom share their low byte, so ranking by that is enough.
  template <class Team, class Entries>
  KOKKOS_FUNCTION static auto load_by_rows(const Team& team, const Entries& entries,
                                           const Kohort::Span& span) {
    if constexpr (groups_rows) {
      const auto tile = Kohort::load<Kohort::SubgroupStriped<1>>(team, entries, span);
      const auto rows = Kohort::transform(tile, RowOf{});
      return Kohort::scatter(team, tile, Kohort::radix_rank(team, rows, Kohort::BitRange{0, 8}));
    } else {
      return Kohort::load(team, entries, span);
    }
  }

  static void fill(Work& work) {
    const auto kept = work.kept;
    const auto cursors = work.cursors;
    const auto columns = work.crs_columns;
    const auto values = work.crs_values;
    const std::int64_t size = work.kept_count;
    Kokkos::parallel_for(
        "assemble::kohort::fill", FillPlan::policy(work.exec, size),
        KOKKOS_LAMBDA(const typename FillPlan::member_type& member) {
          const auto team = FillPlan::team(member);
          const auto tile = load_by_rows(team, kept, team.span(size));
          const auto slots =
              Kohort::keyed_fetch_inc(team, Kohort::transform(tile, RowOf{}), cursors);
          Kohort::store_at(team, Kohort::transform(tile, ColumnOf{}), columns, slots);
          Kohort::store_at(team, Kohort::transform(tile, ValueOf{}), values, slots);
        });
  }

  static void multiply(Work& work) {
    const auto kept = work.kept;
    const auto x = work.problem.x;
    const auto y = work.y;
    const std::int64_t size = work.kept_count;
    Kokkos::deep_copy(work.exec, y, Scalar(0));
    Kokkos::parallel_for(
        "assemble::kohort::multiply", KeyedPlan::policy(work.exec, size),
        KOKKOS_LAMBDA(const typename KeyedPlan::member_type& member) {
          const auto team = KeyedPlan::team(member);
          const auto tile = Kohort::load(team, kept, team.span(size));
          const auto terms = Kohort::transform(
              tile, [&](const Item& entry) { return entry.value * Kohort::ldg(&x(entry.column)); });
          Kohort::keyed_add(team, Kohort::transform(tile, RowOf{}), terms, y);
        });
  }
};

}  // namespace assemble
