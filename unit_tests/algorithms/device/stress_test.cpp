// SPDX-License-Identifier: Apache-2.0
// Tests that need a real GPU: look-backs under competition, and more than 2^32 items.

#ifdef KOHORT_TEST_DEVICE

#include <Kohort.hpp>

#include "support/whole_views.hpp"

namespace Stress {

using namespace Support;
using Exec = MainSpace;
using Range = Kokkos::RangePolicy<Exec, Kokkos::IndexType<std::int64_t>>;
using Counter = Kokkos::View<std::int64_t, Exec>;
using Byte = std::uint8_t;
template <class T>
using Vector = Kokkos::View<T*, Exec>;

template <class T>
Vector<T> blank(std::int64_t length) {
  return Vector<T>(Kokkos::view_alloc(Kokkos::WithoutInitializing, "items"), length);
}

template <class T, class Item>
void fill(const Exec& exec, const Vector<T>& items, const Item& item) {
  Kokkos::parallel_for(
      Range(exec, 0, items.size()), KOKKOS_LAMBDA(std::int64_t i) { items(i) = item(i); });
}

/// Counts the indices at which `holds` fails, without waiting.
class Judge {
 public:
  explicit Judge(const Exec& exec) : m_exec(exec) {}

  template <class Test>
  void check(std::int64_t count, const Test& holds) const {
    const Counter wrong = m_wrong, made = m_made;
    if (count != 0) ++m_asked;
    Kokkos::parallel_for(
        Range(m_exec, 0, count), KOKKOS_LAMBDA(std::int64_t i) {
          if (i == 0) ++made();
          if (!holds(i)) Kokkos::atomic_inc(&wrong());
        });
  }

  /// A check that never ran is wrong too: a GPU that has hung can read as zeros, with no error.
  std::int64_t wrong() const {
    std::int64_t count = 0, made = 0;
    Kokkos::deep_copy(count, m_wrong);
    Kokkos::deep_copy(made, m_made);
    return count + (m_asked - made);
  }

 private:
  Exec m_exec;
  Counter m_wrong{"wrong"};
  Counter m_made{"made"};
  mutable std::int64_t m_asked = 0;
};

bool is_real_gpu() {
#ifdef KOKKOS_ENABLE_SYCL
  return Exec().sycl_queue().get_device().is_gpu();
#else
  return true;
#endif
}

/// Each round's input differs from the last, so that a stale total shows.
struct Soak {
  const int rounds = is_real_gpu() ? 10000 : 7;
  static constexpr int length = 1500000;

  template <class Round>
  std::int64_t run(const Round& round) {
    const auto traffic = blank<unsigned>(1 << 22);
    for (int i = 0; i < rounds; ++i) {
      compete(traffic, i % 7);
      round(i);
      if (i % 64 == 0) Kokkos::fence();
    }
    return judge.wrong();
  }

  /// Takes multiprocessors and bandwidth for a varying time.
  void compete(const Vector<unsigned>& traffic, int effort) const {
    Kokkos::parallel_for(
        Range(spaces[1], 0, traffic.size()), KOKKOS_LAMBDA(std::int64_t i) {
          unsigned value = traffic(i);
          for (int step = 0; step < 40 * effort; ++step) value = value * value + step;
          traffic(i) = value;
        });
  }

  std::vector<Exec> spaces = Kokkos::Experimental::partition_space(Exec(), std::vector<int>{1, 1});
  Exec exec = spaces[0];
  Kohort::Workspace<Exec> workspace{exec};
  Judge judge{exec};
  Counter count{"count"};
};

struct AddParts {
  KOKKOS_FUNCTION Overaligned operator()(Overaligned a, const Overaligned& b) const {
    for (int i = 0; i < Overaligned::count; ++i) a.parts[i] += b.parts[i];
    return a;
  }
};

/// Item i is `first + step * (i / run)`.
template <class T>
struct Ramp {
  std::uint64_t first;
  std::uint64_t step = 0;
  std::int64_t run = 1;

  KOKKOS_FUNCTION T operator()(std::int64_t i) const { return T(first + step * (i / run)); }
};

template <class T>
struct Matches {
  Vector<T> items;
  Ramp<T> ramp;

  KOKKOS_FUNCTION bool operator()(std::int64_t i) const { return items(i) == ramp(i); }
};

template <class T>
void expect(const Judge& judge, std::int64_t count, const Vector<T>& items, const Ramp<T>& ramp) {
  judge.check(count, Matches<T>{items, ramp});
}

void expect_count(const Judge& judge, const Counter& count, std::int64_t value) {
  judge.check(
      1, KOKKOS_LAMBDA(std::int64_t) { return count() == value; });
}

template <class T, class Op>
std::int64_t soak_scan(int length) {
  Soak soak;
  const auto items = blank<T>(length);
  return soak.run([&](int round) {
    const std::uint64_t step = 0x100000001U * (round + 1);
    fill(soak.exec, items, Ramp<T>{step});
    Kohort::inclusive_scan(soak.workspace, items, items, Op{});
    expect(soak.judge, length, items, {step, step});
  });
}

TEST(WholeSoak, Scan) { EXPECT_EQ((soak_scan<unsigned, Kohort::Plus>(Soak::length)), 0); }
TEST(WholeSoak, ScanOfLargeItems) { EXPECT_EQ((soak_scan<Overaligned, AddParts>(300000)), 0); }

TEST(WholeSoak, SelectionInPlace) {
  Soak soak;
  const auto items = blank<unsigned>(Soak::length);
  const auto round = [&](unsigned i) {
    const int run = 1 + i % 3;
    fill(soak.exec, items, Ramp<unsigned>{i, 1, run});
    Kohort::unique(soak.workspace, soak.count, items);
    expect_count(soak.judge, soak.count, Soak::length / run);
    expect(soak.judge, Soak::length / run, items, {i, 1});
  };
  EXPECT_EQ(soak.run(round), 0);
}

TEST(WholeSoak, ReductionByKeyAndByRow) {
  Soak soak;
  const auto keys = blank<unsigned>(Soak::length);
  const auto values = blank<double>(Soak::length);
  const auto keys_out = blank<unsigned>(Soak::length);
  const auto sums = blank<double>(Soak::length);
  const auto round = [&](unsigned i) {
    const unsigned run = i % 2 == 0 ? 30 : 50000;
    const std::int64_t runs = Soak::length / run;
    fill(soak.exec, keys, Ramp<unsigned>{i, 1, run});
    fill(soak.exec, values, Ramp<double>{i});
    Kohort::reduce_by_key(soak.workspace, soak.count, keys, values, keys_out, sums);
    expect_count(soak.judge, soak.count, runs);
    expect(soak.judge, runs, keys_out, {i, 1});
    expect(soak.judge, runs, sums, {i * run});

    const Vector<unsigned> offsets(keys_out, std::pair<std::int64_t, std::int64_t>(0, runs + 1));
    fill(soak.exec, offsets, Ramp<unsigned>{0, run});
    Kohort::segmented_reduce(soak.workspace, offsets, values, sums, 1.0);
    expect(soak.judge, runs, sums, {i * run + 1});
  };
  EXPECT_EQ(soak.run(round), 0);
}

/// A permutation of the numbers below 2^20.
struct Shuffled {
  unsigned round;

  KOKKOS_FUNCTION unsigned operator()(std::int64_t i) const {
    return (static_cast<unsigned>(i) * (2654435761U + 2 * round) + round) % (1U << 20U);
  }
};

TEST(WholeSoak, RadixSort) {
  Soak soak;
  const auto keys = blank<unsigned>(1 << 20);
  const auto round = [&](unsigned i) {
    fill(soak.exec, keys, Shuffled{i});
    Kohort::sort(soak.workspace, keys);
    expect(soak.judge, 1 << 20, keys, {0, 1});
  };
  EXPECT_EQ(soak.run(round), 0);
}

/// Bytes 0 to 255, round and round. It needs 13 GiB of GPU memory.
class WholeHuge : public testing::Test {
 protected:
  static constexpr std::int64_t each = (std::int64_t{1} << 24) + 1;
  static constexpr std::int64_t length = 256 * each;

  void SetUp() override {
    if (!is_real_gpu()) GTEST_SKIP() << "a CPU device would take hours";
    items = blank<Byte>(length);
    fill(exec, items, Ramp<Byte>{0, 1});
  }
  void TearDown() override { EXPECT_EQ(judge.wrong(), 0); }

  const Exec exec;
  const Judge judge{exec};
  Vector<Byte> items;
};

struct Always {
  KOKKOS_FUNCTION bool operator()(Byte) const { return true; }
};

struct Above {
  KOKKOS_FUNCTION bool operator()(Byte a, Byte b) const { return a > b; }
};

TEST_F(WholeHuge, ReducesAndScans) {
  EXPECT_EQ(Kohort::reduce(exec, items, std::int64_t{0}), each * 255 * 128);
  const auto counts = blank<std::int64_t>(256);
  Kohort::histogram(exec, items, counts);
  expect(judge, 256, counts, {each});
  fill(exec, items, Ramp<Byte>{3});
  Kokkos::deep_copy(Kokkos::subview(items, length - 1), 4);
  EXPECT_EQ(index_of(Kohort::max_element(exec, items), items), length - 1);
  Kohort::exclusive_scan(exec, items, items, Byte{1});
  expect(judge, length, items, {1, 3});
}

TEST_F(WholeHuge, Selects) {
  const auto out = blank<Byte>(length);
  for (const std::int64_t count : {(std::int64_t{1} << 31) + 5, length}) {
    const auto part = Kokkos::subview(items, std::pair<std::int64_t, std::int64_t>(0, count));
    EXPECT_EQ(index_of(Kohort::copy_if(exec, part, out, Always{}), out), count);
    expect(judge, count, out, {0, 1});
  }
  fill(exec, items, Ramp<Byte>{9});
  const auto lengths = blank<std::int64_t>(1);
  Kohort::run_length_encode(exec, items, out, lengths);
  expect(judge, 1, lengths, {length});
}

TEST_F(WholeHuge, Sorts) {
  Kohort::sort(exec, items);
  expect(judge, length, items, {0, 1, each});
  Kohort::sort(exec, items, Above{});
  expect(judge, length, items, {255, 255, each});
}

TEST_F(WholeHuge, SortsAndReducesRows) {
  const auto offsets = blank<std::int64_t>(each + 1);
  fill(exec, offsets, Ramp<std::int64_t>{0, 256});
  Kohort::segmented_sort(exec, offsets, items, Above{});
  expect(judge, length, items, {255, 255});
  const auto sums = blank<unsigned>(each);
  Kohort::segmented_reduce(exec, offsets, items, sums);
  expect(judge, each, sums, {255 * 128});
}

}  // namespace Stress

#endif
