// SPDX-License-Identifier: Apache-2.0
#include <Kohort/team/values.hpp>
#include <cmath>
#include <numeric>

#include "support/copied.hpp"
#include "support/teams.hpp"

namespace {
using namespace Support;

KOHORT_TEST_SUITE(TeamValues, TeamSpaces);

template <class Space>
void for_teams(const std::function<void(const Trial<Space>&, int threads)>& check,
               int most = 1024) {
  for (const TeamSize size : team_sizes<Space>(true)) {
    if (size.team > (Backend<Space>::width == 1 ? std::min(most, 40) : most)) continue;
    SCOPED_TRACE(testing::Message() << size);
    check({any_instance<Space>(), size, 0}, size.team);
  }
}

/// Lets each thread's last lane report, where it has several.
template <class Member, class Report>
KOKKOS_FUNCTION void report(const Member& member, const Report& work) {
  Kokkos::parallel_for(Kokkos::ThreadVectorRange(member, 0, 64), [&](int lane) {
    if (lane == 63) work();
  });
}

/// Three calls in a row, with no barrier between. Each thread has five results.
template <class Space, class T, class Stored, class Op>
struct AllThree {
  const Stored* values;
  Stored* results;
  Stored initial;

  KOKKOS_FUNCTION void operator()(const Member<Space>& member) const {
    const T own(values[member.team_rank()]);
    const T total = Kohort::team_reduce(member, own, Op{});
    const auto through = Kohort::team_inclusive_scan(member, own, Op{});
    const auto before = Kohort::team_exclusive_scan(member, own, T(initial), Op{});
    report(member, [&] {
      Stored* out = results + 5 * member.team_rank();
      for (const T* result :
           {&total, &through.prefix, &through.total, &before.prefix, &before.total})
        *out++ = static_cast<Stored>(*result);
    });
  }
};

template <class Space, class T, class Op, class Stored>
void check_all_three(const Trial<Space>& trial, const std::vector<Stored>& values) {
  const Input<Stored> in(values);
  const Output<Stored> results(5 * values.size());
  const Stored initial = values.back();
  trial.run(AllThree<Space, T, Stored, Op>{in.data(), results.data(), initial});
  auto sums = values;
  std::partial_sum(values.begin(), values.end(), sums.begin(), Op{});
  std::vector<Stored> expected;
  for (std::size_t i = 0; i < values.size(); ++i) {
    expected.insert(expected.end(),
                    {sums.back(), sums[i], sums.back(),
                     i == 0 ? initial : Op{}(initial, sums[i - 1]), Op{}(initial, sums.back())});
  }
  EXPECT_TRUE(same(results.read(), expected));
}

TYPED_TEST(TeamValues, KeepTheOrderOfThreads) {
  for_teams<TypeParam>([](const auto& trial, int threads) {
    check_all_three<TypeParam, Bytes24, Compose>(trial, random_items<Bytes24>(threads));
  });
}

TEST(TeamValuesOfOtherTypes, AreSummed) {
  for_teams<MainSpace>([](const auto& trial, int threads) {
    check_all_three<MainSpace, int, Kohort::Plus>(trial, random_ints(threads, 0, 999));
    check_all_three<MainSpace, Pinned, Kohort::Plus>(trial, random_ints(threads, 0, 999));
  });
}

TEST(TeamValuesOfOtherTypes, MayExceedTheBuffer) {
  using Large = Record<std::uint32_t, 600>;
  for_teams<MainSpace>(
      [](const auto& trial, int threads) {
        check_all_three<MainSpace, Large, Compose>(trial, random_items<Large>(threads));
      },
      33);
}

constexpr int columns = 21;

template <class Space, class Op>
struct Columns {
  const std::uint64_t* values;
  std::uint64_t* results;

  KOKKOS_FUNCTION void operator()(const Member<Space>& member) const {
    const int first = columns * member.team_rank();
    std::uint64_t sums[columns];
    for (int i = 0; i < columns; ++i) sums[i] = values[first + i];
    Kohort::team_reduce_each(member, sums, Op{});
    report(member, [&] {
      for (int i = 0; i < columns; ++i) results[first + i] = sums[i];
    });
  }
};

template <class Space, class Op>
void check_columns(const Trial<Space>& trial, int threads) {
  const auto values = random_items<std::uint64_t>(columns * threads);
  const Input<std::uint64_t> in(values);
  const Output<std::uint64_t> results(values.size());
  trial.run(Columns<Space, Op>{in.data(), results.data()});
  auto expected = values;
  for (std::size_t i = columns; i < values.size(); ++i)
    expected[i % columns] = Op{}(expected[i % columns], values[i]);
  for (std::size_t i = columns; i < values.size(); ++i) expected[i] = expected[i % columns];
  EXPECT_TRUE(same(results.read(), expected));
}

TYPED_TEST(TeamValues, ManyAtOnceKeepTheOrderOfThreads) {
  for_teams<TypeParam>(check_columns<TypeParam, Compose>);
}

TEST(TeamValuesAtOnce, AreSummed) { for_teams<MainSpace>(check_columns<MainSpace, Kohort::Plus>); }

/// Works in lent scratch, which it overwrites after each call.
struct WithReducers {
  const double* values;
  double* results;
  Kohort::ScratchArray<char> room{Kohort::team_buffer_size};

  KOKKOS_FUNCTION void operator()(const Member<MainSpace>& member) const {
    using Least = Kokkos::MinLoc<double, int>;
    const auto scratch = room.view(member);
    const auto team = Kohort::with_team_buffer(member, scratch);
    const int rank = member.team_rank();
    const double own = values[rank];
    Least::value_type least{};
    Kohort::team_reduce(team, {own, rank}, Least(least));
    if (rank == 0) report(member, [&] { memset(scratch.data(), 0xff, scratch.size()); });
    double most = 0;
    const double through = Kohort::team_inclusive_scan(team, own, Kokkos::Max<double>(most)).prefix;
    int count = 0;
    const int before = Kohort::team_exclusive_scan(team, 2, Kokkos::Sum<int>(count)).prefix;
    Kokkos::Array<double, 2> extremes{own, -own};
    Kohort::team_reduce_each(team, extremes, Kokkos::Max<double>(most));
    const int ones = Kohort::team_reduce(team, 1, Kohort::as_operator(Kokkos::Sum<int>(count)));
    report(member, [&] {
      double* out = results + 9 * rank;
      for (const double result : {least.val, 1.0 * least.loc, most, through, 1.0 * before,
                                  1.0 * count, extremes[0], extremes[1], 1.0 * ones})
        *out++ = result;
    });
  }
};

TEST(TeamValuesWithReducers, SkipNansAsKokkosDoes) {
  for_teams<MainSpace>([](const auto& trial, int threads) {
    auto values = converted<double>(random_permutation(threads));
    for (int i = 1; i < threads; ++i) {
      if (i % 4 == 0 && values[i] != 0 && values[i] != threads - 1) values[i] = std::nan("");
    }
    const Input<double> in(values);
    const Output<double> results(9 * values.size());
    const WithReducers kernel{in.data(), results.data()};
    trial.run(kernel, kernel.room);
    const auto zero_at =
        static_cast<double>(std::find(values.begin(), values.end(), 0) - values.begin());
    std::vector<double> expected;
    double through = 0;
    for (int i = 0; i < threads; ++i) {
      through = std::fmax(through, values[i]);
      expected.insert(expected.end(), {0.0, zero_at, threads - 1.0, through, 2.0 * i, 2.0 * threads,
                                       threads - 1.0, -0.0, 1.0 * threads});
    }
    EXPECT_EQ(results.read(), expected);
  });
}

using Plan = Kohort::Plan<MainSpace, Kohort::Shape<odd_threads<MainSpace>, 1>>;

struct InPlan {
  int* ranks;

  KOKKOS_FUNCTION void operator()(const Plan::member_type& member) const {
    const auto team = Plan::team(member);
    ranks[team.rank()] = Kohort::team_exclusive_scan(team, true, 0).prefix;
  }
};

TEST(TeamValuesInAPlan, FollowItsRanks) {
  const Output<int> ranks(Plan::team_type::threads);
  launch(Plan::league_policy(any_instance<MainSpace>(), 1), InPlan{ranks.data()});
  std::vector<int> expected(Plan::team_type::threads);
  std::iota(expected.begin(), expected.end(), 0);
  EXPECT_TRUE(same(ranks.read(), expected));
}

}  // namespace
