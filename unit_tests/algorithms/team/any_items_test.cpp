// SPDX-License-Identifier: Apache-2.0
// The drop-ins on what Kokkos takes and tiles do not.

#include <Kohort/team/adjacent_difference.hpp>
#include <Kohort/team/copy.hpp>
#include <Kohort/team/min_max.hpp>
#include <Kohort/team/reduce.hpp>
#include <Kohort/team/scan.hpp>
#include <Kohort/team/select.hpp>
#include <Kohort/team/sort.hpp>
#include <Kohort/team/unique_thread.hpp>
#include <algorithm>
#include <cmath>
#include <numeric>

#include "support/copied.hpp"
#include "support/teams.hpp"

namespace {
using namespace Support;

#ifdef KOHORT_TEST_EMULATOR
namespace Lists {
using Spaces = testing::Types<Gpu<1>, Gpu<32>>;
}
#else
namespace Lists = Support;
#endif
template <class Space>
using AnyItems = Typed<Space>;
TYPED_TEST_SUITE(AnyItems, Lists::Spaces, );

/// It cannot be copied, and a move leaves -1 behind.
struct MoveOnly {
  int number;

  KOKKOS_FUNCTION explicit MoveOnly(int value) : number(value) {}
  KOKKOS_FUNCTION MoveOnly(MoveOnly&& other) noexcept : number(other.number) { other.number = -1; }
  KOKKOS_FUNCTION MoveOnly& operator=(MoveOnly&& other) noexcept {
    number = other.number;
    other.number = -1;
    return *this;
  }
  KOKKOS_FUNCTION explicit operator int() const { return number; }
};

// Neither these calls nor their operands are const.

struct Coarser {
  int calls = 0;
  KOKKOS_FUNCTION bool operator()(Pinned& a, Pinned& b) {
    return ++calls > 0 && a.value() / 4 < b.value() / 4;
  }
};

struct Odd {
  template <class T>
  KOKKOS_FUNCTION bool operator()(const T& item) {
    return static_cast<int>(item) % 2 != 0;
  }
};

struct Same {
  template <class T>
  KOKKOS_FUNCTION bool operator()(const T& a, const T& b) {
    return static_cast<int>(a) == static_cast<int>(b);
  }
};

/// The last operand that is odd, or else the first: associative and not commutative.
struct LastOdd {
  template <class T>
  KOKKOS_FUNCTION T operator()(T& a, T& b) {
    return static_cast<int>(b) % 2 != 0 ? b : a;
  }
};

/// Has the members by which Kokkos's sorts use a View.
template <class T>
struct Indexed {
  using non_const_value_type = T;
  T* first;
  std::size_t count;

  KOKKOS_FUNCTION std::size_t extent(int) const { return count; }
  KOKKOS_FUNCTION T& operator()(std::size_t i) const { return first[i]; }
};

enum Step {
  totals,
  extremes,
  inclusive,
  exclusive,
  copy,
  differences,
  partition,
  unique_copy,
  remove,
  unique,
  unique_in_thread,
  sort,
  sort_in_thread,
  steps
};

/// Builds its items in raw memory, and reports `a` and `b` or `moved` as numbers, then its results.
template <class Space>
struct Kernel {
  const int* numbers;
  Pinned* a;
  Pinned* b;
  MoveOnly* moved;
  int* out;
  int count;
  int step;

  KOKKOS_FUNCTION Kokkos::pair<int, int> work(const Member<Space>& m) const {
    const auto pair = [](auto first, auto second) {
      return Kokkos::pair<int, int>(static_cast<int>(first), static_cast<int>(second));
    };
    Pinned* end = a + count;
    const bool is_last = m.team_rank() == m.team_size() - 1;
    switch (step) {
      case totals:
        return pair(Kohort::reduce(m, a, end, Pinned(2), LastOdd{}),
                    Kohort::count_if(m, moved, moved + count, Odd{}));
      case extremes: {
        const auto found = Kohort::minmax_element(m, a, end, Coarser{});
        return pair(found.first - a, found.second - a);
      }
      case inclusive:
        return pair(Kohort::inclusive_scan(m, a, end, a) - a, 0);
      case exclusive:
        return pair(Kohort::exclusive_scan(m, a, end, b, Pinned(2), LastOdd{}) - b, 0);
      case copy:
        return pair(Kohort::copy(m, a, end, b) - b, Kohort::max_element(m, a, end, Coarser{}) - a);
      case differences:
        return pair(Kohort::adjacent_difference(m, a, end, b, LastOdd{}) - b, 0);
      case partition: {
        const auto ends = Kohort::partition_copy(m, a, end, b, b + count, Odd{});
        return pair(ends.first - b, ends.second - b);
      }
      case unique_copy:
        return pair(Kohort::unique_copy(m, a, end, b, Same{}) - b, 0);
      case remove:
        return pair(Kohort::remove_if(m, moved, moved + count, Odd{}) - moved, 0);
      case unique:
        return pair(Kohort::unique(m, moved, moved + count, Same{}) - moved, 0);
      case unique_in_thread:
        return pair(is_last ? Kohort::unique_thread(m, moved, moved + count, Same{}) - moved : 0,
                    0);
      case sort:
        Kohort::sort_by_key_team(m, View<Pinned>(a, count), View<MoveOnly>(moved, count));
        return {};
      default:
        if (is_last) Kohort::sort_thread(m, Indexed<Pinned>{a, std::size_t(count)}, Coarser{});
        return {};
    }
  }

  KOKKOS_FUNCTION void operator()(const Member<Space>& member) const {
    in_last_thread(member, [&] {
      for (int i = 0; i < count; ++i) {
        ::new (a + i) Pinned(numbers[i]);
        ::new (moved + i) MoveOnly(numbers[i]);
      }
      for (int i = 0; i < 2 * count; ++i) ::new (b + i) Pinned();
    });
    const auto results = work(member);
    in_last_thread(member, [&] {
      for (int i = 0; i < count; ++i) {
        out[i] = a[i].value();
        out[3 * count + i] = moved[i].number;
      }
      for (int i = 0; i < 2 * count; ++i) out[count + i] = b[i].value();
      out[4 * count] = results.first;
      out[4 * count + 1] = results.second;
    });
  }
};

/// What the kernel should report. It copies from `found` what is left open.
std::vector<int> expected_of(int step, const std::vector<int>& numbers,
                             const std::vector<int>& found) {
  const auto count = static_cast<std::ptrdiff_t>(numbers.size());
  std::vector<int> all(4 * count + 2);
  const auto a = all.begin();
  const auto b = a + count;
  const auto moved = b + 2 * count;
  std::copy(numbers.begin(), numbers.end(), a);
  std::copy(numbers.begin(), numbers.end(), moved);
  const auto give = [&](std::ptrdiff_t first, std::ptrdiff_t second = 0) {
    moved[count] = static_cast<int>(first);
    moved[count + 1] = static_cast<int>(second);
  };
  const auto compacted = [&](auto end) {
    give(end - moved);
    std::copy(found.begin() + (end - a), found.end() - 2, end);
  };
  const auto coarser = [](int x, int y) { return x / 4 < y / 4; };
  const auto last_odd = [](int x, int y) { return LastOdd{}(x, y); };
  const auto ends = std::minmax_element(a, b, coarser);
  const auto odd = std::count_if(a, b, Odd{});
  if (step == totals) give(std::accumulate(a, b, 2, last_odd), odd);
  if (step == extremes) give(ends.first - a, ends.second - a);
  if (step == inclusive) give(std::partial_sum(a, b, a) - a);
  if (step == exclusive) give(std::exclusive_scan(a, b, b, 2, last_odd) - b);
  if (step == copy) give(std::copy(a, b, b) - b, std::max_element(a, b, coarser) - a);
  if (step == differences) give(std::adjacent_difference(a, b, b, last_odd) - b);
  if (step == partition) give(odd, std::partition_copy(a, b, b, b + count, Odd{}).second - b);
  if (step == unique_copy) give(std::unique_copy(a, b, b) - b);
  if (step == remove) compacted(std::remove_if(moved, moved + count, Odd{}));
  if (step == unique || step == unique_in_thread) compacted(std::unique(moved, moved + count));
  if (step == sort) {
    std::sort(a, b);
    std::sort(moved, moved + count);
  }
  if (step == sort_in_thread && std::is_sorted(found.begin(), found.begin() + count, coarser) &&
      std::is_permutation(a, b, found.begin())) {
    std::copy_n(found.begin(), count, a);
  } else if (step == sort_in_thread) {
    all.clear();
  }
  return all;
}

template <class Space>
void check(const Trial<Space>& trial) {
  const int count = trial.length;
  const auto numbers = random_runs(count, 40, 3);
  const Input<int> in(numbers);
  const Output<Pinned> a(count);
  const Output<Pinned> b(2 * count);
  const Output<MoveOnly> moved(count);
  for (int step = 0; step < steps; ++step) {
    const Output<int> out(4 * count + 2);
    trial.run(Kernel<Space>{in.data(), a.data(), b.data(), moved.data(), out.data(), count, step});
    const auto found = out.read();
    EXPECT_TRUE(same(found, expected_of(step, numbers, found))) << "step " << step;
  }
}

TYPED_TEST(AnyItems, MoveOnlyByTheirOwnMembers) { for_trials<TypeParam>(check<TypeParam>, 600); }

using Large = Record<std::uint32_t, 600>;

/// Plain items on the fast paths, with functions that are not const and with reducers.
struct PlainItems {
  View<int> items;
  View<const double> reals;
  View<const Large> large;
  Large* total;
  double* out;

  KOKKOS_FUNCTION void operator()(const Member<MainSpace>& member) const {
    Kohort::sort_team(member, items,
                      [calls = 0](int& a, int& b) mutable { return ++calls > 0 && a > b; });
    Kokkos::MinMax<double>::value_type range{};
    Kohort::transform_reduce(member, reals, Kokkos::MinMax<double>(range), [](double x) mutable {
      return Kokkos::MinMax<double>::value_type{x, x};
    });
    long sum = 0;
    Kohort::reduce(member, items, Kokkos::Sum<long>(sum));
    const Large product = Kohort::reduce(member, large, Large(1), Compose{});
    in_last_thread(member, [&] {
      *total = product;
      out[0] = range.min_val;
      out[1] = range.max_val;
      out[2] = static_cast<double>(sum);
    });
  }
};

TEST(AnyFunctions, ServePlainItemsAndLargeSums) {
  for_trials<MainSpace>(
      [](const auto& trial) {
        if (trial.length == 0 || trial.size.team > 100) return;
        auto numbers = random_permutation(trial.length);
        auto with_nans = converted<double>(numbers);
        for (int i = 0; i < trial.length; i += 4)
          with_nans.insert(with_nans.begin() + i, std::nan(""));
        const auto records = random_items<Large>(trial.length);
        const Output<int> items(numbers);
        const Input<double> reals(with_nans);
        const Input<Large> large(records);
        const Output<Large> total(1);
        const Output<double> out(3);
        trial.run(PlainItems{items.view(), reals.view(), large.view(), total.data(), out.data()});
        std::sort(numbers.rbegin(), numbers.rend());
        EXPECT_TRUE(same(items.read(), numbers));
        const double last = trial.length - 1;
        EXPECT_TRUE(same(out.read(), {0.0, last, last * trial.length / 2}));
        EXPECT_TRUE(same(total.read(),
                         {std::accumulate(records.begin(), records.end(), Large(1), Compose{})}));
      },
      200);
}

TEST(AnyFunctions, AreNeverCalledThroughAPointerThatTheUserDidNotGive) {
  const auto changing = [](int item) mutable { return item; };
  const auto constant = [](int item) { return item; };
  EXPECT_FALSE((Kohort::Impl::CallableAsConst<std::remove_const_t<decltype(changing)>, int>));
  EXPECT_TRUE((Kohort::Impl::CallableAsConst<std::remove_const_t<decltype(constant)>, int>));
  EXPECT_TRUE((Kohort::Impl::CallableAsConst<int (*)(int), int>));
}

}  // namespace
