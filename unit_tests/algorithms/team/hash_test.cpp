// SPDX-License-Identifier: Apache-2.0
#include <Kohort/team/hash_map.hpp>
#include <map>
#include <set>

#include "support/death.hpp"
#include "support/teams.hpp"

namespace {
using namespace Support;
using Kohort::Insertion;

KOHORT_TEST_SUITE(Hash, TeamSpaces);

enum class Owner { team, subgroup, quarter, thread };

/// Which table a thread owns, and which of its owners it is.
struct Seat {
  int table;
  int rank;
  int size;
};

template <Owner By, class Member, class Room, class Work>
KOKKOS_FUNCTION void with_table(const Member& member, const Room& room, const Work& work) {
  using Lanes = Kohort::Impl::BackendOf<Member>;
  if constexpr (By == Owner::team) {
    work(room.for_team(member), Seat{0, Lanes::thread_rank(member), Lanes::thread_count(member)});
  } else if constexpr (By == Owner::thread) {
    const int lanes = Lanes::vector_length(member);
    work(room.for_thread(member),
         Seat{member.team_rank(), Lanes::thread_rank(member) % lanes, lanes});
  } else {
    const auto group = Kohort::subgroup(member).template split < By == Owner::quarter ? 4 : 64 > ();
    work(room.for_subgroup(member, group), Seat{group.id(), group.lane(), group.size()});
  }
}

template <class Space>
int tables_of(Owner owner, const TeamSize& size) {
  if (owner == Owner::team) return 1;
  if (owner == Owner::thread) return size.team;
  const int width = std::min(+Backend<Space>::width, owner == Owner::quarter ? 4 : 64);
  return (size.threads<Space>() + width - 1) / width;
}

/// Each table takes `count` queries, shrinks to `capacity`, and then sums its own `count` keys.
template <Owner By, class Key>
struct Tally {
  Kohort::ScratchHashMap<Key, double, 1> room;
  int capacity;
  int count;
  const Key* keys;
  const Key* queries;
  int* results;
  double* found;
  int* sizes;
  Key* listed_keys;
  double* listed_sums;

  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& member) const {
    using Lanes = Kohort::Impl::BackendOf<Member>;
    with_table<By>(member, room, [&](const auto& whole, const Seat& seat) {
      const int first = seat.table * count;
      const auto for_own = [&](const auto& visit) {
        Lanes::once_per_thread(member, [&] {
          for (int i = seat.rank; i < count; i += seat.size) visit(first + i);
        });
      };
      for_own([&](int i) { results[i] = int(whole.try_insert(queries[i], -1)); });
      const auto map = whole.shrunk(capacity, 1000);
      for_own([&](int i) { results[i] = int(map.try_accumulate(keys[i], i)); });
      const int size = map.size();
      for_own([&](int i) {
        const double* sum = map.find(queries[i]);
        found[i] = map.contains(queries[i]) ? *sum : (sum == nullptr ? -1 : -2);
      });
      map.for_each([](const Key&, double& sum) { sum = -sum; });
      const int listed = map.copy_to(View<Key>(listed_keys + first, count),
                                     View<double>(listed_sums + first, size));
      if (seat.rank == seat.size - 1) sizes[seat.table] = listed == size ? size : -1;
    });
  }
};

/// Few distinct keys or many, strided or random, and always those at the ends of the type.
template <class Key>
std::vector<Key> some_keys(int count) {
  using Limits = std::numeric_limits<Key>;
  std::vector<Key> pool{0, static_cast<Key>(-1), Limits::min(), Limits::max()};
  const std::uint64_t stride = random_int(0, 1) == 0 ? random_bits() : 1ULL << random_int(0, 40);
  for (int i = random_int(0, 200); i > 0; --i) pool.push_back(static_cast<Key>(i * stride));
  std::vector<Key> keys(count);
  for (Key& key : keys) key = pool[random_bits() % pool.size()];
  return keys;
}

template <class Space, Owner By, class Key>
void check_tally() {
  for (const TeamSize size : team_sizes<Space>(By == Owner::team || By == Owner::thread)) {
    if (size.team > 100 && (By != Owner::team || Backend<Space>::width == 1)) continue;
    for (const int capacity : {random_int(0, 3), random_int(4, 100), 300}) {
      SCOPED_TRACE(testing::Message() << size << ", capacity " << capacity);
      const int tables = tables_of<Space>(By, size);
      const int count = random_int(0, By == Owner::team ? 1500 : 150);
      const int total = tables * count;
      const auto both = some_keys<Key>(2 * total);
      const Input<Key> input(both);
      const Output<int> results(total);
      const Output<double> found(total), sums(total);
      const Output<int> sizes(tables);
      const Output<Key> listed(total);
      const Kohort::ScratchHashMap<Key, double, 1> room(capacity + random_int(0, 1) * 9, tables);
      launch(
          Kohort::with_scratch(team_policy(any_instance<Space>(), 1, size), room),
          Tally<By, Key>{room, capacity, count, input.data(), input.data() + total, results.data(),
                         found.data(), sizes.data(), listed.data(), sums.data()});

      const auto result = results.read();
      const auto found_sums = found.read(), listed_sums = sums.read();
      const auto listed_keys = listed.read();
      const auto found_sizes = sizes.read();
      for (int table = 0; table < tables; ++table) {
        const int first = table * count;
        std::map<Key, double> expected;
        std::set<Key> refused;
        std::multiset<Key> added;
        for (int i = first; i < first + count; ++i) {
          const auto outcome = Insertion(result[i]);
          if (outcome == Insertion::full) refused.insert(both[i]);
          if (outcome != Insertion::full) expected.emplace(both[i], 1000).first->second += i;
          if (outcome == Insertion::added) added.insert(both[i]);
        }
        const auto held = static_cast<int>(expected.size());
        ASSERT_EQ(found_sizes[table], held);
        ASSERT_TRUE(refused.empty() || held >= capacity);
        ASSERT_LE(held, capacity + 1);
        for (const Key key : refused) ASSERT_FALSE(expected.contains(key));
        for (const auto& entry : expected) ASSERT_EQ(added.count(entry.first), 1U);
        std::map<Key, double> written;
        for (int i = first; i < first + count; ++i) {
          const auto entry = expected.find(both[total + i]);
          ASSERT_EQ(found_sums[i], entry == expected.end() ? -1 : entry->second);
          if (i < first + held) written[listed_keys[i]] = -listed_sums[i];
          ASSERT_TRUE(i < first + held || listed_keys[i] == poison<Key>());
        }
        ASSERT_TRUE(written == expected);
      }
    }
  }
}

TYPED_TEST(Hash, ATeamsMapKeepsEveryKeyThatItAccepts) {
  check_tally<TypeParam, Owner::team, std::int64_t>();
}

TYPED_TEST(Hash, SubgroupsHaveMapsOfTheirOwn) {
  if constexpr (Backend<TypeParam>::width == 8) {
    check_tally<TypeParam, Owner::quarter, int>();
  } else {
    check_tally<TypeParam, Owner::subgroup, int>();
  }
}

TYPED_TEST(Hash, AThreadSharesItsMapWithItsVectorLanes) {
  check_tally<TypeParam, Owner::thread, int>();
}

struct Edge {
  std::int8_t from, to, colour;
};

/// Lists the distinct edges, and sums their colours.
struct ListEdges {
  Kohort::ScratchHashSet<Edge> room;
  View<const Edge> edges;
  View<Edge> distinct;
  int* totals;

  KOKKOS_FUNCTION void operator()(const Member<MainSpace>& member) const {
    const auto set = room.for_team(member);
    for (int i = member.team_rank(); i < edges.extent_int(0); i += member.team_size()) {
      if (set.insert(edges(i))) Kokkos::atomic_inc(totals);
    }
    set.for_each([&](const Edge& edge) { Kokkos::atomic_add(totals + 1, int{edge.colour}); });
    const int listed = set.copy_to(distinct);
    const bool knows = set.contains(edges(0)) && !set.contains({9, 9, 9}) && set.size() == listed;
    set.clear();
    if (set.size() == 0 && knows && member.team_rank() == 0) totals[2] = listed;
  }
};

/// Returns the totals, followed by the numbers of the listed edges.
std::vector<int> list_edges(int capacity, int room_for) {
  std::vector<std::int8_t> bytes;
  for (int i = 0; i < 500; ++i) {
    for (const int part : {i % 4 - 1, i % 5 - 1, i % 2 * 7}) bytes.push_back(std::int8_t(part));
  }
  const Input<std::int8_t> edges(bytes);
  const Output<std::int8_t> distinct(3 * room_for);
  const Output<int> totals(std::vector<int>(3));
  const Kohort::ScratchHashSet<Edge> room(capacity);
  launch(Kohort::with_scratch(team_policy(any_instance<MainSpace>(), 1, {odd_threads<MainSpace>}),
                              room),
         ListEdges{room, View<const Edge>(reinterpret_cast<const Edge*>(edges.data()), 500),
                   View<Edge>(reinterpret_cast<Edge*>(distinct.data()), room_for), totals.data()});
  auto result = totals.read();
  bytes = distinct.read();
  for (int i = 0; i < room_for; ++i)
    result.push_back((bytes[3 * i] + 1) * 5 + bytes[3 * i + 1] + 1);
  std::sort(result.begin() + 3, result.end());
  return result;
}

TEST(HashSet, HoldsAsManyStructsAsItsCapacity) {
  std::vector<int> expected{20, 70, 20};
  for (int i = 0; i < 20; ++i) expected.push_back(i);
  EXPECT_TRUE(same(list_edges(20, 20), expected));
}

TEST(HashDeathTest, AFullTableAndAShortViewAreNamed) {
  KOHORT_EXPECT_ABORT(list_edges(19, 20), "a hash table of 19 keys is full");
  KOHORT_EXPECT_ABORT(list_edges(64, 19), "20 keys do not fit a View of 19");
}

/// Combines each value under `value % 7`, and writes the 7 results.
template <class T, class Op>
struct Combine {
  Kohort::ScratchHashMap<std::uint8_t, T> room;
  View<const T> values;
  T initial;
  T* out;

  KOKKOS_FUNCTION void operator()(const Member<MainSpace>& member) const {
    const auto map = room.for_team(member);
    map.clear(initial);
    for (int i = member.team_rank(); i < values.extent_int(0); i += member.team_size())
      map.accumulate(std::uint8_t(i % 7), values(i), Op{});
    member.team_barrier();
    if (map.insert(3, initial)) return;
    map.for_each([&](int key, const T& value) { out[key] = value; });
  }
};

template <class Op, class T>
void check_operator(const std::vector<T>& values, T initial) {
  std::vector<T> expected(7, initial);
  for (std::size_t i = 0; i < values.size(); ++i)
    expected[i % 7] = static_cast<T>(Op{}(expected[i % 7], values[i]));
  for (const int threads : {1, odd_threads<MainSpace>}) {
    const Input<T> in(values);
    const Output<T> out(7);
    const Kohort::ScratchHashMap<std::uint8_t, T> room(16);
    launch(Kohort::with_scratch(team_policy(any_instance<MainSpace>(), 1, {threads}), room),
           Combine<T, Op>{room, in.view(), initial, out.data()});
    EXPECT_TRUE(same(out.read(), expected));
  }
}

TEST(HashMap, AccumulatesWithAnyOperatorAndInsertKeepsAnOldValue) {
  check_operator<Kohort::Min>(random_items<int>(3000), INT32_MAX);
  auto reals = converted<double>(random_ints(3000, 1, 100000));
  reals[5] = std::nan("");
  check_operator<Kohort::Max>(reals, std::nan(""));
}

struct TakeSets {
  Kohort::ScratchHashSet<int> room;

  KOKKOS_FUNCTION void operator()(const Member<MainSpace>& member) const {
    room.for_thread(member).insert(1);
  }
};

TEST(HashDeathTest, TooFewTablesAreNamed) {
  if (odd_threads<MainSpace> == 1) GTEST_SKIP() << "a team has one thread";
  const Kohort::ScratchHashSet<int> room(8, 2);
  KOHORT_EXPECT_ABORT(
      launch(Kohort::with_scratch(team_policy(MainSpace(), 1, {3}), room), TakeSets{room}),
      "needs 3 hash tables, but 2 were declared");
}

TEST(HashSet, ABadDeclarationThrows) {
  using Set = Kohort::ScratchHashSet<int>;
  EXPECT_TRUE(throws_with([] { Set(-1); }, "cannot hold 1 hash tables of -1 keys"));
  EXPECT_TRUE(throws_with([] { Set(8, 0); }, "cannot hold 0 hash tables"));
  EXPECT_TRUE(throws_with([] { Set(1LL << 32); }, "of 4294967296 keys"));
  EXPECT_TRUE(throws_with([] { Set(1 << 20, 1 << 20); }, "cannot hold 1048576 hash tables"));
}

}  // namespace
