// SPDX-License-Identifier: Apache-2.0
#include <Kohort.hpp>  // All of it, so that the overloads of one name meet.
#include <limits>
#include <numeric>

#include "support/spaces.hpp"

namespace {
using namespace Support;
using Kohort::LaneMask;

KOHORT_TEST_SUITE(Subgroup, Spaces);

/// Runs `Work` in every lane of subgroups cut to `Narrow` lanes; each lane has `Work::results`
/// slots.
template <int Narrow, class Work, class In, class Out>
struct InLanes {
  const In* in;
  Out* out;

  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& member) const {
    const auto group = Kohort::subgroup(member).template split<Narrow>();
    const int thread = group.id() * group.width + group.lane();
    Work::run(group, in[thread], out + thread * Work::results);
  }
};

struct Position {
  int width;
  int id;
  int count;
  int lane;
};

/// Compares with `Work::expected(position, the subgroup's inputs)`, for every team size.
template <class Space, int Narrow, class Work, class Out, class Generate>
void check(const Generate& generate) {
  const int width = std::min(Narrow, int{Backend<Space>::width});
  for (const TeamSize size : team_sizes<Space>()) {
    const int threads = size.threads<Space>();
    const auto values = generate(threads);
    using In = typename decltype(values)::value_type;
    const Input<In> in(values);
    const Output<Out> out(threads * Work::results);
    launch(team_policy(any_instance<Space>(), 1, size),
           InLanes<Narrow, Work, In, Out>{in.data(), out.data()});

    std::vector<Out> expected;
    for (int thread = 0; thread < threads; ++thread) {
      const int first = thread / width * width;
      const std::vector<In> own(values.begin() + first,
                                values.begin() + std::min(first + width, threads));
      const Position at{width, thread / width, (threads + width - 1) / width, thread % width};
      for (const Out& result : Work::expected(at, own)) expected.push_back(result);
    }
    EXPECT_TRUE(same(out.read(), expected)) << size << ", width " << width;
  }
}

std::vector<int> few_values(int count) { return random_ints(count, 0, 3); }

struct Identity {
  static constexpr int results = 6;

  template <class Group>
  KOKKOS_FUNCTION static void run(const Group& group, int, int* out) {
    const int found[results] = {group.width, group.size(),  group.lane(),
                                group.id(),  group.count(), group.size_of(group.lanes())};
    for (int i = 0; i < results; ++i) out[i] = found[i];
  }

  static std::vector<int> expected(Position at, const std::vector<int>& own) {
    const int size = static_cast<int>(own.size());
    return {at.width, size, at.lane, at.id, at.count, size};
  }
};

TYPED_TEST(Subgroup, LanesCountUpAndTheLastSubgroupHasItsRealSize) {
  check<TypeParam, 64, Identity, int>(few_values);
  check<TypeParam, 4, Identity, int>(few_values);
}

#if defined(KOHORT_TEST_DEVICE) && !defined(KOHORT_FORCE_PORTABLE)
/// Leaves the number of lanes that answer a vote, and the thread that the last lane is.
struct CountLanes {
  int* out;

  KOKKOS_FUNCTION void operator()(const Member<MainSpace>& member) const {
    const auto group = Kohort::subgroup(member);
    const int voters = group.size_of(group.ballot(true));
    const int last = group.broadcast(member.team_rank(), group.width - 1);
    if (member.team_rank() != 0) return;
    out[0] = voters;
    out[1] = last;
  }
};

// The other tests would pass with subgroups of one lane.
TEST(NativeSubgroups, HaveManyLanes) {
  constexpr int width = Backend<MainSpace>::width;
  EXPECT_GE(width, 8) << "on SYCL, build Kokkos for an Intel GPU, or set KOHORT_SYCL_WIDTH";
  const Output<int> out(2);
  launch(team_policy(MainSpace(), 1, {128}), CountLanes{out.data()});
  EXPECT_EQ(out.read(), (std::vector{width, width - 1}));
}
#endif

struct Shuffles {
  static constexpr int results = 7;

  template <class Group, class T>
  KOKKOS_FUNCTION static void run(const Group& group, const T& value, T* out) {
    out[0] = group.shuffle(value, group.lane() * 5 % 7 - 1);
    out[1] = group.shuffle_up(value, 3);
    out[2] = group.shuffle_up(value, group.width);
    out[3] = group.shuffle_down(value, 2);
    out[4] = group.shuffle_xor(value, 5);
    out[5] = group.broadcast(value);
    out[6] = group.broadcast(value, group.size() - 1);
  }

  template <class T>
  static std::vector<T> expected(Position at, const std::vector<T>& own) {
    const auto from = [&](int lane) {
      return own.at(lane >= 0 && lane < static_cast<int>(own.size()) ? lane : at.lane);
    };
    return {from(at.lane * 5 % 7 - 1), from(at.lane - 3), own[at.lane], from(at.lane + 2),
            from(at.lane ^ 5),         own.front(),       own.back()};
  }
};

TYPED_TEST(Subgroup, ShufflesMoveAnyTypeAndKeepTheOwnValueAtTheEdges) {
  check<TypeParam, 64, Shuffles, Bytes3>(random_items<Bytes3>);
  check<TypeParam, 64, Shuffles, Overaligned>(random_items<Overaligned>);
  check<TypeParam, 8, Shuffles, std::uint64_t>(random_items<std::uint64_t>);
}

struct Votes {
  static constexpr int results = 9;

  template <class Group, class T>
  KOKKOS_FUNCTION static void run(const Group& group, const T& value, LaneMask* out) {
    const LaneMask peers = group.match_any(value);
    out[0] = peers;
    out[1] = group.match_all(value);
    out[2] = group.ballot(value == 0);
    out[3] = group.any(value == 0);
    out[4] = group.all(value == 0);
    out[5] = group.leader(peers);
    out[6] = group.elect(peers);
    out[7] = group.rank_among(peers);
    out[8] = group.elect();
  }

  template <class T>
  static std::vector<LaneMask> expected(Position at, const std::vector<T>& own) {
    LaneMask peers = 0;
    LaneMask zeros = 0;
    LaneMask all = 0;
    LaneMask below = 0;
    for (int lane = 0; lane < static_cast<int>(own.size()); ++lane) {
      const bool matches = same(std::vector{own[lane]}, std::vector{own[at.lane]});
      peers |= LaneMask{matches} << lane;
      zeros |= LaneMask{own[lane] == 0} << lane;
      all |= LaneMask{1} << lane;
      below += matches && lane < at.lane;
    }
    return {peers,      peers == all, zeros,
            zeros != 0, zeros == all, static_cast<LaneMask>(std::countr_zero(peers)),
            below == 0, below,        at.lane == 0};
  }
};

TYPED_TEST(Subgroup, VotesMatchesAndLeaders) {
  check<TypeParam, 64, Votes, LaneMask>(few_values);
  check<TypeParam, 64, Votes, LaneMask>([](int count) { return random_runs(count, 2, 150); });
  check<TypeParam, 2, Votes, LaneMask>(few_values);
}

TYPED_TEST(Subgroup, MatchTellsZerosApartAndPairsANanWithItself) {
  check<TypeParam, 64, Votes, LaneMask>([](int count) {
    const double special[] = {0.0, -0.0, std::numeric_limits<double>::quiet_NaN(), 5e-324};
    std::vector<double> values;
    for (const int index : few_values(count)) values.push_back(special[index]);
    return values;
  });
}

template <class Op>
struct Scans {
  static constexpr int results = 3;

  template <class Group, class T>
  KOKKOS_FUNCTION static void run(const Group& group, const T& value, T* out) {
    out[0] = Kohort::reduce(group, value, Op{});
    out[1] = Kohort::inclusive_scan(group, value, Op{});
    out[2] = Kohort::exclusive_scan(group, value, T(77), Op{});
  }

  template <class T>
  static std::vector<T> expected(Position at, const std::vector<T>& own) {
    const auto lane = own.begin() + at.lane;
    return {std::accumulate(own.begin() + 1, own.end(), own[0], Op{}),
            std::accumulate(own.begin() + 1, lane + 1, own[0], Op{}),
            std::accumulate(own.begin(), lane, T(77), Op{})};
  }
};

TYPED_TEST(Subgroup, ReduceAndScanKeepOperandOrder) {
  check<TypeParam, 64, Scans<Compose>, Bytes24>(random_items<Bytes24>);
  check<TypeParam, 8, Scans<Compose>, std::uint16_t>(random_items<std::uint16_t>);
}

TYPED_TEST(Subgroup, ReduceAndScanWithTheOperatorsThatHardwareHas) {
  check<TypeParam, 64, Scans<Kohort::Plus>, unsigned>(random_items<unsigned>);
  check<TypeParam, 64, Scans<Kohort::Min>, int>(random_items<int>);
  check<TypeParam, 64, Scans<Kohort::Max>, unsigned>(random_items<unsigned>);
  check<TypeParam, 64, Scans<Kohort::BitXor>, int>(random_items<int>);
  check<TypeParam, 64, Scans<Kohort::BitAnd>, int>(
      [](int n) { return random_runs(n, 1 << 30, 20); });
  check<TypeParam, 64, Scans<Kohort::BitOr>, int>(
      [](int n) { return random_runs(n, 1 << 30, 20); });
}

struct UnevenScans {
  static constexpr int results = 1;

  template <class Group>
  KOKKOS_FUNCTION static void run(const Group& group, int, int* out) {
    int sum = 0;
    for (int round = 0; round <= group.id() % 16; ++round) sum += Kohort::inclusive_scan(group, 1);
    *out = sum;
  }

  static std::vector<int> expected(Position at, const std::vector<int>&) {
    return {(at.id % 16 + 1) * (at.lane + 1)};
  }
};

TYPED_TEST(Subgroup, LogicalSubgroupsRunIndependently) {
  check<TypeParam, 8, UnevenScans, int>(few_values);
}

struct ThroughMemory {
  static constexpr int results = 2;

  template <class Group>
  KOKKOS_FUNCTION static void run(const Group& group, int value, int* out) {
    out[0] = value;
    group.barrier();
    out[1] = out[(group.size() - 1 - 2 * group.lane()) * results];
  }

  static std::vector<int> expected(Position at, const std::vector<int>& own) {
    return {own[at.lane], own[own.size() - 1 - at.lane]};
  }
};

TYPED_TEST(Subgroup, BarrierMakesWritesVisible) {
  check<TypeParam, 64, ThroughMemory, int>(random_items<int>);
}

}  // namespace
