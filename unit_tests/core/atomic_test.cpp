// SPDX-License-Identifier: Apache-2.0
#include <Kohort/atomic.hpp>
#include <algorithm>
#include <limits>
#include <map>

#include "support/death.hpp"
#include "support/spaces.hpp"

namespace {
using namespace Support;

KOHORT_TEST_SUITE(Atomic, Spaces);
KOHORT_TEST_SUITE(AtomicOperations, FewSpaces);

#define OPERATION(Name, name, result)                         \
  struct Name {                                               \
    template <class T>                                        \
    KOKKOS_FUNCTION static void update(T* address, T value) { \
      Kohort::atomic_##name(address, value);                  \
    }                                                         \
    template <class T>                                        \
    KOKKOS_FUNCTION static T fetch(T* address, T value) {     \
      return Kohort::atomic_fetch_##name(address, value);     \
    }                                                         \
    template <class T>                                        \
    static T apply(T old, T value) {                          \
      return result;                                          \
    }                                                         \
  }
OPERATION(Add, add, old + value);
OPERATION(Sub, sub, old - value);
OPERATION(Min, min, std::min(old, value));
OPERATION(Max, max, std::max(old, value));
OPERATION(And, and, (old & value));
OPERATION(Or, or, old | value);

constexpr int slots = 50;

/// Item i updates slot `keys[i]` of both arrays, unless its key is negative.
template <class Op, class T>
struct Update {
  const int* keys;
  const T* values;
  T* plain;
  T* fetched;
  T* olds;

  KOKKOS_FUNCTION void operator()(int i) const {
    if (keys[i] < 0) return;
    Op::update(plain + keys[i], values[i]);
    olds[i] = Op::fetch(fetched + keys[i], values[i]);
  }
};

template <class Work>
struct OverThreads {
  Work work;
  int count;

  template <Kohort::Impl::TeamMember Member>
  KOKKOS_FUNCTION void operator()(const Member& member) const {
    using Lanes = Kohort::Impl::BackendOf<Member>;
    const int threads = Lanes::thread_count(member);
    for (int i = member.league_rank() * threads + Lanes::thread_rank(member); i < count;
         i += member.league_size() * threads) {
      work(i);
    }
  }
};

template <class Space>
struct OnTeams {
  Space space;
  TeamSize size;

  template <class Work>
  void operator()(int count, const Work& work) const {
    launch(team_policy(space, 2, size), OverThreads<Work>{work, count});
  }
};

#if defined(KOKKOS_ENABLE_SYCL) && !defined(DESUL_SYCL_DEVICE_GLOBAL_SUPPORTED)
constexpr bool kokkos_has_locks = !Backend<MainSpace>::is_gpu;
#else
constexpr bool kokkos_has_locks = true;
#endif

/// An addition as it is made where Kokkos has no locks.
struct AddWithoutLock : Add {
  template <class T>
  KOKKOS_FUNCTION static void update(T* address, T value) {
    fetch(address, value);
  }
  template <class T>
  KOKKOS_FUNCTION static T fetch(T* address, T value) {
    return Kohort::Impl::update_without_lock<Kohort::Impl::AddUpdate>(address, value);
  }
};

template <class Op, class T>
constexpr bool goes_by_parts = std::is_same_v<T, Kokkos::complex<double>> &&
                               (!kokkos_has_locks || std::is_same_v<Op, AddWithoutLock>);

template <class T>
std::string bits(const T& value) {
  const T normal = value + T(0);  // Makes -0.0 into 0.0.
  return {reinterpret_cast<const char*>(&normal), sizeof(T)};
}

/// The fetched values must be those of some serial order: each value that a slot passes through is
/// left as often as it is reached.
template <class Op, class T, class Launcher>
void check(const Launcher& run, const std::vector<int>& keys, const std::vector<T>& values,
           T start) {
  const std::vector<T> initial(std::max(slots, *std::max_element(keys.begin(), keys.end()) + 1),
                               start);
  const Input<int> key_data(keys);
  const Input<T> value_data(values);
  const Output<T> plain(initial), fetched(initial), olds(keys.size());
  run(static_cast<int>(keys.size()),
      Update<Op, T>{key_data.data(), value_data.data(), plain.data(), fetched.data(), olds.data()});

  const auto old = olds.read();
  std::vector<T> expected = initial;
  std::map<std::pair<int, std::string>, int> balance;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (keys[i] < 0) continue;
    expected[keys[i]] = Op::apply(expected[keys[i]], values[i]);
    --balance[{keys[i], bits(old[i])}];
    ++balance[{keys[i], bits(Op::apply(old[i], values[i]))}];
  }
  for (int slot = 0; slot < static_cast<int>(initial.size()); ++slot) {
    ++balance[{slot, bits(start)}];
    --balance[{slot, bits(expected[slot])}];
  }
  EXPECT_TRUE(plain.read() == expected);
  EXPECT_TRUE(fetched.read() == expected);
  if (goes_by_parts<Op, T>) return;
  EXPECT_TRUE(std::all_of(balance.begin(), balance.end(), [](auto& entry) {
    return entry.second == 0;
  })) << "the fetched values fit no order";
}

std::vector<std::vector<int>> key_patterns(int count) {
  const auto pattern = [&](int (*key)(int)) {
    std::vector<int> keys(count);
    for (int i = 0; i < count; ++i) keys[i] = key(i);
    return keys;
  };
  return {pattern([](int) { return 3; }),
          pattern([](int i) { return i; }),
          pattern([](int i) { return i / 3; }),
          pattern([](int i) { return i % 3; }),
          pattern([](int i) { return i % 64 == 0 ? 1 : -1; }),
          pattern([](int i) { return i % 64 == 63 ? 1 : -1; }),
          pattern([](int i) { return i % 2 == 1 ? i % 5 : -1; }),
          pattern([](int) { return -1; }),
          random_permutation(count),
          random_ints(count, -1, slots - 1),
          random_runs(count, 4, 24)};
}

constexpr int count = 261;  // Leaves a last subgroup of 5 lanes.

template <class Op, class T, class Launcher>
void check_patterns(const Launcher& run, T start) {
  for (const auto& keys : key_patterns(count)) {
    check<Op>(run, keys, converted<T>(random_ints(count, -40, 40)), start);
  }
  check<Op>(run, random_runs(count, 4, 24), std::vector<T>(count, T(2)), start);
  check<Op>(run, random_ints(count, 0, 3), std::vector<T>(count, T(2)), start);
}

template <class Space>
OnTeams<Space> on_teams() {
  return {any_instance<Space>(), {Backend<Space>::is_gpu ? 128 : odd_threads<Space>}};
}

TYPED_TEST(Atomic, EachAddressGetsItsOwnSumWhicheverLanesTakePart) {
  for (const TypeParam& space : instances<TypeParam>()) {
    check_patterns<Add>(OnTeams<TypeParam>{space, on_teams<TypeParam>().size}, 1000);
  }
}

TYPED_TEST(Atomic, AnyTeamSizeAndVectorLength) {
  for (const TeamSize size : team_sizes<TypeParam>()) {
    check<Add>(OnTeams<TypeParam>{any_instance<TypeParam>(), size}, random_runs(2100, slots, 12),
               random_ints(2100, 1, 9), 5);
  }
}

TYPED_TEST(AtomicOperations, AddAndSub) {
  const auto run = on_teams<TypeParam>();
  check_patterns<Add>(run, (std::int64_t{1} << 32) - 3);
  check_patterns<Add>(run, 0.5);
  check_patterns<Add>(run, Kokkos::complex<double>(1, 2));
  check_patterns<Sub>(run, 7U);
  check_patterns<Sub>(run, 0.5F);
  check_patterns<Sub>(run, Kokkos::complex<float>(1, 2));
}

TYPED_TEST(AtomicOperations, MinMaxAndOr) {
  const auto run = on_teams<TypeParam>();
  check_patterns<Min>(run, 30);
  check_patterns<Min>(run, 30.5);
  check_patterns<Max>(run, std::uint64_t{3});
  check_patterns<Max>(run, -30.5F);
  check_patterns<And>(run, ~std::uint64_t{0});
  check_patterns<Or>(run, 1 << 20);
}

__attribute__((noinline)) void pass_bits_on(std::uint64_t* words, int length, std::uint64_t bits) {
  for (int i = 0; i < length; ++i) bits = Kohort::atomic_fetch_or(words + i, bits);
  for (int i = 0; i < length; ++i) bits = Kohort::atomic_fetch_and(words + length + i, bits);
}

TEST(AtomicOnHost, ResultMayReplaceTheOperand) {
  std::vector<std::uint64_t> words{2, 4, 24, 0xff, 0x0f, 0x3c};
  pass_bits_on(words.data(), static_cast<int>(words.size() / 2), 1);
  EXPECT_EQ(words, (std::vector<std::uint64_t>{3, 6, 28, 24, 0x0f, 0x0c}));
}

TYPED_TEST(AtomicOperations, TypesThatAreNotMergedStillWork) {
  const auto run = on_teams<TypeParam>();
  check<Max>(run, random_ints(count, 0, 3), random_items<short>(count), short{1});
  check<Add>(run, random_ints(count, 0, 7), random_items<std::uint8_t>(count), std::uint8_t{1});
}

std::vector<Kokkos::complex<double>> random_complex_numbers() {
  std::vector<Kokkos::complex<double>> numbers;
  for (const int part : random_ints(count, -40, 40)) numbers.emplace_back(part, 3 - 2 * part);
  return numbers;
}

/// Runs of one key merge, so two of them in a subgroup update one address at once.
TYPED_TEST(AtomicOperations, ComplexSumsLoseNoUpdate) {
  std::vector<int> keys(count);
  for (int i = 0; i < count; ++i) keys[i] = i / 8 % 2;
  const Kokkos::complex<double> start(1, 2);
  check<Add>(on_teams<TypeParam>(), keys, random_complex_numbers(), start);
  check<Sub>(on_teams<TypeParam>(), keys, random_complex_numbers(), start);
}

TYPED_TEST(AtomicOperations, UpdatesWithoutLocksLoseNothingAndSpareTheirNeighbours) {
  const auto run = on_teams<TypeParam>();
  const auto keys = random_ints(count, 1, 6);
  check<AddWithoutLock>(run, keys, random_items<std::uint8_t>(count), std::uint8_t{200});
  check<AddWithoutLock>(run, keys, random_items<short>(count), short{-3});
  check<AddWithoutLock>(run, keys, random_complex_numbers(), Kokkos::complex<double>(1, 2));
}

TEST(AtomicOnHost, AComplexUpdateWithoutLockReturnsTheOldValue) {
  Kokkos::complex<double> sum(1, 2);
  EXPECT_EQ(AddWithoutLock::fetch(&sum, {10, 20}), Kokkos::complex<double>(1, 2));
  EXPECT_EQ(sum, Kokkos::complex<double>(11, 22));
}

TEST(AtomicDeathTest, AnUpdateThatNeedsAMissingLockAborts) {
  Kokkos::Array<double, 3> sum{};
  KOHORT_EXPECT_ABORT(AddWithoutLock::fetch(&sum, sum), "no locks .* an item of 24 bytes");
}

struct Count {
  int* counters;
  int* olds;

  KOKKOS_FUNCTION void operator()(int i) const {
    for (int trip = 0; trip < i % 4; ++trip) Kohort::atomic_inc(counters);
    if (i % 3 == 0) {
      Kohort::atomic_dec(static_cast<volatile int*>(counters + 1));
      olds[i] = Kohort::atomic_fetch_dec(counters + 2);
    } else {
      olds[i] = Kohort::atomic_fetch_inc(counters + 3);
    }
  }
};

template <class Launcher>
void check_count(const Launcher& run) {
  const Output<int> counters(std::vector<int>{10, 20, -1, 0});
  const Output<int> olds(240);
  run(240, Count{counters.data(), olds.data()});
  EXPECT_TRUE(same(counters.read(), {370, -60, -81, 160}));
  auto expected = random_permutation(240);
  for (int& old : expected) old -= 80;
  EXPECT_TRUE(same_in_any_order(olds.read(), expected));
}

TYPED_TEST(Atomic, IncAndDecInDivergentBranchesAndUnevenLoops) {
  check_count(on_teams<TypeParam>());
}

/// Each lane adds its own bit and must then see it; it writes before it counts itself, and the
/// last to arrive sums all writes.
struct Ordering {
  unsigned* bits;
  int* seen;
  int* written;
  int* arrived;

  KOKKOS_FUNCTION void operator()(int i) const {
    Kohort::atomic_add(bits + i / 32, 1U << (i % 32));
    seen[i] = static_cast<int>(Kokkos::atomic_load(bits + i / 32) >> (i % 32) & 1U);
    written[i] = 2;
    Kokkos::memory_fence();
    if (Kohort::atomic_fetch_inc(arrived) != count - 1) return;
    Kokkos::memory_fence();
    for (int j = 0; j < count; ++j) arrived[1] += Kokkos::atomic_load(written + j);
  }
};

TYPED_TEST(Atomic, ALanesOwnAccessesStayInOrder) {
  for (const TypeParam& space : instances<TypeParam>()) {
    const Output<unsigned> bits(std::vector<unsigned>(9));
    const Output<int> seen(count), written(count), arrived(std::vector<int>(2));
    OnTeams<TypeParam>{space, on_teams<TypeParam>().size}(
        count, Ordering{bits.data(), seen.data(), written.data(), arrived.data()});
    EXPECT_TRUE(same(seen.read(), std::vector<int>(count, 1)));
    EXPECT_TRUE(same(arrived.read(), {count, 2 * count}));
  }
}

struct Deposit {
  const int* cells;
  double* grid;

  KOKKOS_FUNCTION void operator()(int i) const {
    if (cells[i] < 0) return;
    double* corner = grid + cells[i];
    Kohort::Experimental::atomic_add_many(
        Kokkos::Array<double*, 3>{corner, corner + 1, corner + 10},
        Kokkos::Array<double, 3>{1.0 * i, 0.5, -2.0 * i});
  }
};

TYPED_TEST(Atomic, SeveralValuesUnderOneKey) {
  for (const auto& cells : key_patterns(count)) {
    std::vector<double> expected(count + 10, 1.0);
    const Output<double> grid(expected);
    const Input<int> in(cells);
    on_teams<TypeParam>()(count, Deposit{in.data(), grid.data()});
    for (int i = 0; i < count; ++i) {
      if (cells[i] < 0) continue;
      expected[cells[i]] += i;
      expected[cells[i] + 1] += 0.5;
      expected[cells[i] + 10] -= 2 * i;
    }
    EXPECT_TRUE(same(grid.read(), expected));
  }
}

#ifdef KOHORT_TEST_EMULATOR

TEST(AtomicMerging, IssuesOneAtomicPerAddressAndSubgroup) {
  const OnTeams<MainSpace> run{MainSpace(), {64}};
  const auto patterns = key_patterns(128);
  for (const auto& [pattern, per_subgroup] : {std::pair{0, 1}, {1, 32}, {3, 3}, {6, 5}}) {
    check<Add>(run, patterns[pattern], std::vector<double>(128, 1.0), 0.5);
    EXPECT_EQ(Emulator::atomics_issued(), 2 * 4 * per_subgroup) << "pattern " << pattern;
  }
}

struct ConvergedLanes : Kohort::Impl::EmulatedLanes {
  static constexpr bool works_when_divergent = false;
};

TEST(AtomicMerging, NeedsSubgroupCallsThatWorkInDivergentCode) {
  int total = 0;
  TeamPolicy<MainSpace>(MainSpace(), 1, 32).launch([&](const Member<MainSpace>&) {
    Kohort::Impl::merged_atomic<ConvergedLanes, Kohort::Impl::AddUpdate, false>(&total, 2);
  });
  EXPECT_EQ(total, 64);
  EXPECT_EQ(Emulator::atomics_issued(), 32);
}

struct MinWithNans {
  double* smallest;
  double nan;

  KOKKOS_FUNCTION void operator()(int i) const {
    Kohort::atomic_min(smallest, i % 8 == 5 ? 1.0 : i % 8 < 5 ? nan : 2.0);
  }
};

TEST(AtomicMerging, ANanKeepsTheOtherOperandsFromBeingMergedWithIt) {
  const Output<double> smallest(std::vector{9.0});
  OnTeams<MainSpace>{MainSpace(), {32}}(32, MinWithNans{smallest.data(), std::nan("")});
  EXPECT_EQ(Emulator::atomics_issued(), 32);
}

TEST(AtomicMerging, PeersSynchroniseBeforeOneUpdatesForAll) {
  const OnTeams<MainSpace> run{MainSpace(), {32}};
  check<Add>(run, std::vector<int>(32, 3), std::vector<double>(32, 1.0), 0.5);
  EXPECT_EQ(Emulator::atomics_after_sync(), 2);
}

TEST(AtomicMerging, AddressesFourGibibytesApartAreNotPeers) {
  std::vector<int> ranks(32, -1);
  TeamPolicy<MainSpace>(MainSpace(), 1, 32).launch([&](const Member<MainSpace>& member) {
    using Lanes = Kohort::Impl::HostLanes;
    const auto address = static_cast<std::uintptr_t>(member.thread() % 2) << 32U;
    Kohort::Impl::with_peers<Lanes>(
        Lanes::all_lanes(), std::bit_cast<const void*>(address), [] {},
        [&](const auto& peers) { ranks[member.thread()] = peers.rank(); });
  });
  for (int lane = 0; lane < 32; ++lane) EXPECT_EQ(ranks[lane], lane / 2);
}

#else

template <class Work>
struct OverGrid {
  Work work;
  int count;

  KOKKOS_FUNCTION void operator()(int row, int column) const {
    if (row * 7 + column < count) work(row * 7 + column);
  }
};

TYPED_TEST(Atomic, RangePolicy) {
  const auto run = [](int items, const auto& work) {
    Kokkos::parallel_for(Kokkos::RangePolicy<TypeParam>(0, items), work);
  };
  check_patterns<Add>(run, 1000);
  check_count(run);
}

TYPED_TEST(Atomic, MDRangePolicy) {
  const auto run = [](int items, const auto& work) {
    using Policy = Kokkos::MDRangePolicy<TypeParam, Kokkos::Rank<2>>;
    Kokkos::parallel_for(Policy({0, 0}, {items / 7 + 1, 7}, {5, 3}),
                         OverGrid<std::decay_t<decltype(work)>>{work, items});
  };
  check_patterns<Add>(run, 1000);
}

struct CountCallers {
  int* counters;

  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& member) const {
    Kokkos::parallel_for(Kokkos::TeamVectorRange(member, 100),
                         [&](int i) { Kohort::atomic_add(counters, i); });
    Kohort::atomic_inc(counters + 1);
    Kokkos::atomic_inc(counters + 2);
  }
};

TYPED_TEST(Atomic, VectorLanesCountAsTheyDoInKokkos) {
  for (const int vector_length : {1, 4, 32}) {
    const Output<int> counters(std::vector<int>(3, 1));
    launch(team_policy(TypeParam(), 2, {std::min(3, odd_threads<TypeParam>), vector_length}),
           CountCallers{counters.data()});
    const auto found = counters.read();
    EXPECT_EQ(found[0], 9901);
    EXPECT_EQ(found[1], found[2]);
  }
}

#endif

}  // namespace
