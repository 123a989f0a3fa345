// SPDX-License-Identifier: Apache-2.0
// Every drop-in but the sorts, over row lengths. Kohort's result is checked against Kokkos's.

#include "support/drop_ins.hpp"
#include "support/functors.hpp"

namespace Bench::team_sweep {

using T = std::uint32_t;
using Kokkos::Experimental::begin;

struct Rows {
  Vector<T> in;
  Vector<T> out;
  Vector<T> second;
  Vector<std::int64_t> results;
  int row;
};

template <template <bool> class Call, bool WithKohort>
struct Kernel {
  Rows rows;

  KOKKOS_FUNCTION void operator()(const Member& member) const {
    const std::int64_t result = Call<WithKohort>::run(member, row_of(rows.in, member, rows.row),
                                                      row_of(rows.out, member, rows.row),
                                                      row_of(rows.second, member, rows.row));
    Kokkos::single(Kokkos::PerTeam(member), [&] { rows.results(member.league_rank()) = result; });
  }
};

Rows make_rows(std::int64_t size, int row) {
  return {generate<T>(size, Small{}), allocate<T>(size), allocate<T>(size),
          allocate<std::int64_t>(size / row), row};
}

void reset(const Rows& rows) {
  Kokkos::deep_copy(rows.out, rows.in);
  spoil(rows.second);
}

struct Case : Data {
  Case(std::int64_t size, int row, bool compacts, void (*reference)(const Rows&))
      : rows(make_rows(size, row)), expected(make_rows(size, row)), in_place(compacts) {
    bytes = 4 * size;
    reset(expected);
    reference(expected);
  }
  void poison() override {
    reset(rows);
    spoil(rows.results);
  }
  void prepare() override {
    if (in_place) Kokkos::deep_copy(rows.out, rows.in);
  }

  bool correct() override {
    const Rows a = rows;
    const Rows b = expected;
    const bool tails_undefined = in_place;
    return equal(a.results, b.results) && equal(a.second, b.second) &&
           holds_for_all(
               a.out.size(), KOKKOS_LAMBDA(std::int64_t i) {
                 return a.out(i) == b.out(i) ||
                        (tails_undefined && i % a.row >= a.results(i / a.row));
               });
  }

  Rows rows;
  Rows expected;
  bool in_place;
};

template <template <bool> class Call, bool WithKohort>
void launch(const Rows& rows) {
  Kokkos::parallel_for("rows", row_policy(rows.in.size(), rows.row, threads_for(rows.row)),
                       Kernel<Call, WithKohort>{rows});
}

template <template <bool> class Call>
bool add_sweep(const std::string& name) {
  // On a CPU these run at the speed of memory on both sides, so noise needs more rounds to settle.
  const bool is_close = !on_gpu && (name == "copy" || name == "adjacent_difference" ||
                                    name == "unique" || name.ends_with("reduce"));
  for (const int row : sweep_lengths) {
    for (int repeat = 0; repeat < (is_close ? 3 : 1); ++repeat)
      add<Case>("sweep_" + name + "_" + std::to_string(row), on_gpu ? 25 : 24,
                {{"kohort", [](Case& data) { launch<Call, true>(data.rows); }},
                 {"kokkos", [](Case& data) { launch<Call, false>(data.rows); }}},
                row, name == "remove_if" || name == "unique", launch<Call, false>);
  }
  return true;
}

/// `suffix` turns the call's result into a number.
#define SWEEP(name, arguments, suffix)                                                       \
  template <bool WithKohort>                                                                 \
  struct name##_call {                                                                       \
    template <class Row>                                                                     \
    KOKKOS_FUNCTION static std::int64_t run(const Member& m, [[maybe_unused]] const Row& in, \
                                            [[maybe_unused]] const Row& out,                 \
                                            [[maybe_unused]] const Row& second) {            \
      return BENCH_EITHER(name arguments) suffix;                                            \
    }                                                                                        \
  };                                                                                         \
  const bool name##_registered = add_sweep<name##_call>(#name)

SWEEP(reduce, (m, in), );
SWEEP(transform_reduce, (m, in, out, T{0}), );
SWEEP(count_if, (m, in, IsOdd{}), );
SWEEP(min_element, (m, in), -begin(in));
SWEEP(max_element, (m, in), -begin(in));
SWEEP(minmax_element, (m, in), .second - begin(in));
SWEEP(inclusive_scan, (m, in, out), -begin(out));
SWEEP(exclusive_scan, (m, in, out, T{1}), -begin(out));
SWEEP(transform_inclusive_scan, (m, in, out, Kohort::Plus{}, Square{}), -begin(out));
SWEEP(transform_exclusive_scan, (m, in, out, T{0}, Kohort::Plus{}, Square{}), -begin(out));
SWEEP(copy, (m, in, second), -begin(second));
SWEEP(adjacent_difference, (m, in, out), -begin(out));
SWEEP(copy_if, (m, in, out, IsOdd{}), -begin(out));
SWEEP(remove_if, (m, out, IsOdd{}), -begin(out));
SWEEP(unique, (m, out), -begin(out));
SWEEP(unique_copy, (m, in, out), -begin(out));
SWEEP(partition_copy, (m, in, out, second, IsOdd{}), .first - begin(out));

}  // namespace Bench::team_sweep
