// SPDX-License-Identifier: Apache-2.0
// The same calls, compiled against Kokkos::Experimental and against Kohort, give the same results.

#ifndef KOHORT_TEST_EMULATOR

#include <Kohort.hpp>
#include <Kokkos_NestedSort.hpp>

#include "support/teams.hpp"

namespace {
using namespace Support;
using Kokkos::Experimental::begin;
using Kokkos::Experimental::cbegin;
using Kokkos::Experimental::cend;
using Kokkos::Experimental::end;

constexpr int length = 150;
constexpr int rows = 3;
constexpr int most_calls = 24;

// Kokkos's team scan is right only for sums, its extremes only for comparators that agree with <,
// and its unique_copy keeps the last of equivalent items. Other tests cover what that leaves out.
struct Add {
  KOKKOS_FUNCTION int operator()(int a, int b) const { return a + b; }
};
struct Twice {
  KOKKOS_FUNCTION int operator()(int a) const { return 2 * a; }
};
struct Larger {
  KOKKOS_FUNCTION bool operator()(int a, int b) const { return a > b; }
};
struct Smaller {
  KOKKOS_FUNCTION bool operator()(int a, int b) const { return a < b; }
};
struct Same {
  KOKKOS_FUNCTION bool operator()(int a, int b) const { return a == b; }
};

/// Before each call `a` and `b` are fresh copies of the input. Afterwards it notes the call's
/// result and checksums of as much of them as is defined.
template <class Row>
struct Bench {
  Row in;
  Row a;
  Row b;
  int* notes;

  template <class Member>
  KOKKOS_FUNCTION void note(const Member& member, std::ptrdiff_t result, int defined = length) {
    member.team_barrier();
    Kokkos::single(Kokkos::PerTeam(member), [&] {
      notes[0] = static_cast<int>(result);
      notes[1] = 0;
      for (int i = 0; i < length; ++i) {
        notes[1] += (i + 1) * ((i < defined ? a(i) : 0) + 7 * b(i));
        a(i) = b(i) = in(i);
      }
    });
    notes += 2;
    member.team_barrier();
  }
};

#define REDUCTIONS(NS)                                                               \
  t.note(m, NS::reduce(m, in));                                                      \
  t.note(m, NS::reduce(m, cbegin(in), cend(in)));                                    \
  t.note(m, NS::reduce(m, in, 3));                                                   \
  t.note(m, NS::reduce(m, cbegin(in), cend(in), 3));                                 \
  t.note(m, NS::reduce(m, in, 3, Add{}));                                            \
  t.note(m, NS::reduce(m, cbegin(in), cend(in), 3, Add{}));                          \
  t.note(m, NS::transform_reduce(m, in, a, 3));                                      \
  t.note(m, NS::transform_reduce(m, begin(in), end(in), begin(a), 3));               \
  t.note(m, NS::transform_reduce(m, in, a, 3, Add{}, Add{}));                        \
  t.note(m, NS::transform_reduce(m, begin(in), end(in), begin(a), 3, Add{}, Add{})); \
  t.note(m, NS::transform_reduce(m, in, 3, Add{}, Twice{}));                         \
  t.note(m, NS::transform_reduce(m, begin(in), end(in), 3, Add{}, Twice{}));         \
  t.note(m, NS::count_if(m, in, IsOdd{}));                                           \
  t.note(m, NS::count_if(m, begin(in), end(in), IsOdd{}));                           \
  t.note(m, NS::min_element(m, in) - begin(in));                                     \
  t.note(m, NS::min_element(m, begin(in), end(in), Smaller{}) - begin(in));          \
  t.note(m, NS::max_element(m, in, Smaller{}) - begin(in));                          \
  t.note(m, NS::max_element(m, begin(in), end(in)) - begin(in));                     \
  t.note(m, NS::minmax_element(m, in).second - begin(in));                           \
  t.note(m, NS::minmax_element(m, begin(in), end(in), Smaller{}).first - begin(in));

#define SCANS(NS)                                                                              \
  t.note(m, NS::inclusive_scan(m, in, a) - begin(a));                                          \
  t.note(m, NS::inclusive_scan(m, begin(in), end(in), begin(a), Add{}) - begin(a));            \
  t.note(m, NS::inclusive_scan(m, in, a, Add{}, 3) - begin(a));                                \
  t.note(m, NS::exclusive_scan(m, cbegin(in), cend(in), begin(a), 3) - begin(a));              \
  t.note(m, NS::exclusive_scan(m, in, a, 3, Add{}) - begin(a));                                \
  t.note(m, NS::transform_inclusive_scan(m, in, a, Add{}, Twice{}) - begin(a));                \
  t.note(m, NS::transform_inclusive_scan(m, begin(in), end(in), begin(a), Add{}, Twice{}, 3) - \
                begin(a));                                                                     \
  t.note(m, NS::transform_exclusive_scan(m, in, a, 3, Add{}, Twice{}) - begin(a));             \
  t.note(m, NS::transform_exclusive_scan(m, begin(in), end(in), begin(a), 3, Add{}, Twice{}) - \
                begin(a));

#define SELECTIONS(NS)                                                                      \
  t.note(m, NS::copy(m, in, a) - begin(a));                                                 \
  t.note(m, NS::copy(m, begin(in) + 5, end(in), begin(a)) - begin(a));                      \
  t.note(m, NS::adjacent_difference(m, in, a) - begin(a));                                  \
  t.note(m, NS::adjacent_difference(m, begin(in), end(in), begin(a), Add{}) - begin(a));    \
  t.note(m, NS::copy_if(m, in, a, IsOdd{}) - begin(a));                                     \
  t.note(m, NS::copy_if(m, begin(in), end(in), begin(a), IsOdd{}) - begin(a));              \
  t.note(m, NS::unique_copy(m, in, a) - begin(a));                                          \
  t.note(m, NS::unique_copy(m, begin(in), end(in), begin(a), Same{}) - begin(a));           \
  t.note(m, NS::partition_copy(m, in, a, b, IsOdd{}).first - begin(a));                     \
  t.note(m, NS::partition_copy(m, begin(in), end(in), begin(a), begin(b), IsOdd{}).second - \
                begin(b));                                                                  \
  t.note(m, NS::remove_if(m, a, IsOdd{}) - begin(a), 20);                                   \
  t.note(m, NS::remove_if(m, begin(a), end(a), IsOdd{}) - begin(a), 20);                    \
  t.note(m, NS::unique(m, a, Same{}) - begin(a), 20);                                       \
  t.note(m, NS::unique(m, begin(a), end(a)) - begin(a), 20);

#define SORTS(NS)                                                      \
  t.note(m, (NS::sort_team(m, a), 0));                                 \
  t.note(m, (NS::sort_by_key_team(m, a, b, Larger{}), 0));             \
  Kokkos::parallel_for(Kokkos::TeamThreadRange(m, 3), [&](int i) {     \
    if (i == 0) NS::sort_thread(m, a, Larger{});                       \
    if (i == 2) NS::sort_thread(m, b);                                 \
  });                                                                  \
  t.note(m, 0);                                                        \
  Kokkos::parallel_for(Kokkos::TeamThreadRange(m, 1),                  \
                       [&](int) { NS::sort_by_key_thread(m, a, b); }); \
  t.note(m, 0);

#define CALLS(Name, LIST)                                            \
  template <bool WithKohort>                                         \
  struct Name {                                                      \
    template <class Member, class Row>                               \
    KOKKOS_FUNCTION static void run(const Member& m, Bench<Row> t) { \
      [[maybe_unused]] const Row in = t.in, a = t.a, b = t.b;        \
      if constexpr (WithKohort) {                                    \
        LIST(Kohort)                                                 \
      } else {                                                       \
        LIST(Kokkos::Experimental)                                   \
      }                                                              \
    }                                                                \
  }
CALLS(Reductions, REDUCTIONS);
CALLS(Scans, SCANS);
CALLS(Selections, SELECTIONS);
CALLS(Sorts, SORTS);

/// Runs inside a parallel_reduce, with an AUTO team size and no launch bounds.
template <class Calls, class Space>
struct Rows {
  using Row =
      Kokkos::View<int*, typename Space::memory_space, Kokkos::MemoryTraits<Kokkos::Unmanaged>>;
  int* in;
  int* copies;
  int* notes;

  KOKKOS_FUNCTION void operator()(const Member<Space>& member, int& teams) const {
    const int row = member.league_rank();
    int* own = copies + 2 * length * row;
    Bench<Row> bench{Row(in + length * row, length), Row(own, length), Row(own + length, length),
                     notes + 2 * most_calls * row};
    bench.note(member, 0);
    Calls::run(member, bench);
    Kokkos::single(Kokkos::PerTeam(member), [&] { ++teams; });
  }
};

template <class Calls, class Space>
std::vector<int> notes_of(std::vector<int> values) {
  using OnHost = Kokkos::View<int*, Kokkos::HostSpace>;
  using Own = Kokkos::View<int*, typename Space::memory_space>;
  std::vector<int> found(2 * most_calls * rows);
  const Own in("in", values.size()), copies("copies", 2 * values.size()),
      notes("notes", found.size());
  Kokkos::deep_copy(in, OnHost(values.data(), values.size()));
  int teams = 0;
  Kokkos::parallel_reduce(Kokkos::TeamPolicy<Space>(rows, Kokkos::AUTO),
                          Rows<Calls, Space>{in.data(), copies.data(), notes.data()}, teams);
  EXPECT_EQ(teams, rows);
  Kokkos::deep_copy(OnHost(found.data(), found.size()), notes);
  return found;
}

#ifdef KOKKOS_ENABLE_SYCL
// On SYCL's CPU device, Kokkos's own team scan gives wrong sums.
using ReferenceSpace = Kokkos::DefaultHostExecutionSpace;
#else
using ReferenceSpace = MainSpace;
#endif

template <template <bool> class Calls>
void expect_agreement() {
  const auto values = random_runs(std::size_t{rows} * length, 40, 2);
  EXPECT_TRUE(same(notes_of<Calls<true>, MainSpace>(values),
                   notes_of<Calls<false>, ReferenceSpace>(values)));
}

TEST(DropIn, Reductions) { expect_agreement<Reductions>(); }
TEST(DropIn, Scans) { expect_agreement<Scans>(); }
TEST(DropIn, Selections) { expect_agreement<Selections>(); }
TEST(DropIn, Sorts) { expect_agreement<Sorts>(); }

}  // namespace

#endif
