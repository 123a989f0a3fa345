// SPDX-License-Identifier: Apache-2.0
// The drop-ins on what Kokkos takes: items with a copy constructor, and calls that are not const.

#include <Kohort/device/adjacent_difference.hpp>
#include <Kohort/device/find.hpp>
#include <Kohort/device/min_max.hpp>
#include <Kohort/device/scan.hpp>
#include <Kohort/device/select.hpp>
#include <Kohort/device/sort.hpp>

#include "support/copied.hpp"
#include "support/whole_views.hpp"

namespace {

using namespace Support;

struct Convert {
  Pinned* items;
  int* numbers;
  bool constructs;

  KOKKOS_FUNCTION void operator()(int i) const {
    constructs ? void(new (items + i) Pinned(numbers[i])) : void(numbers[i] = items[i].value());
  }
};

class PinnedItems {
 public:
  explicit PinnedItems(const std::vector<int>& numbers)
      : m_numbers(numbers), m_items("items", numbers.size()) {
    convert(true);
  }

  const auto& view() const { return m_items; }

  std::vector<int> read(std::size_t count) const {
    convert(false);
    auto numbers = m_numbers.read();
    numbers.resize(count);
    return numbers;
  }

 private:
  void convert(bool constructs) const {
    Kokkos::parallel_for(Kokkos::RangePolicy<MemorySpace::execution_space>(0, m_items.size()),
                         Convert{m_items.data(), m_numbers.data(), constructs});
    Kokkos::fence();
  }

  Output<int> m_numbers;
  Kokkos::View<Pinned*, MemorySpace> m_items;
};

// NOLINTBEGIN(readability-make-member-function-const)
struct IsEven {
  KOKKOS_FUNCTION bool operator()(const Pinned& item) { return item.value() % 2 == 0; }
};

struct ByTens {
  template <class T>
  KOKKOS_FUNCTION bool operator()(const T& a, const T& b) {
    return static_cast<int>(a) / 10 < static_cast<int>(b) / 10;
  }
};
// NOLINTEND(readability-make-member-function-const)

TEST(WholeAnyItems, AreSearchedAndSummed) {
  auto numbers = random_ints(9000, 1, 999);
  const PinnedItems items(numbers);
  const auto& view = items.view();
  const auto even = [](int number) { return number % 2 == 0; };
  const auto begin = numbers.begin();
  EXPECT_EQ(Kohort::count_if(busy_instance(), view, IsEven{}),
            std::count_if(begin, numbers.end(), even));
  EXPECT_EQ(index_of(Kohort::find_if(busy_instance(), view, IsEven{}), view),
            std::find_if(begin, numbers.end(), even) - begin);
  EXPECT_EQ(index_of(Kohort::max_element(busy_instance(), view, ByTens{}), view),
            std::max_element(begin, numbers.end(), ByTens{}) - begin);
  EXPECT_FALSE(Kohort::is_sorted(busy_instance(), view));

  const PinnedItems out(numbers);
  std::vector<int> sums(numbers.size());
  Kohort::adjacent_difference(busy_instance(), view, out.view(), Kohort::Plus{});
  std::adjacent_difference(begin, numbers.end(), sums.begin(), std::plus<>());
  EXPECT_TRUE(same(out.read(sums.size()), sums));
}

TEST(WholeAnyItems, AreSelectedAndSortedInPlace) {
  for (const int length : {0, 1, 9000}) {
    auto numbers = random_ints(length, 0, 999);
    const PinnedItems items(numbers);
    const Output<int> places(indices(length));
    Kohort::sort_by_key(busy_instance(), items.view(), places.view(), ByTens{});
    const auto order = stable_order(numbers, [](int a, int b) { return a / 10 < b / 10; });
    numbers = gathered(numbers, order);
    EXPECT_TRUE(same(items.read(length), numbers));
    EXPECT_TRUE(same(places.read(), order));

    std::erase_if(numbers, [](int number) { return number % 2 == 0; });
    EXPECT_EQ(index_of(Kohort::remove_if(busy_instance(), items.view(), IsEven{}), items.view()),
              std::ssize(numbers));
    EXPECT_TRUE(same(items.read(numbers.size()), numbers));
  }
}

TEST(WholeAnyItems, MayBeTooLargeForATile) {
  using Large = Record<std::uint32_t, 100>;
  auto items = random_items<Large>(9000);
  const Output<Large> own(items);
  std::erase_if(items, IsOdd{});
  EXPECT_EQ(index_of(Kohort::remove_if(busy_instance(), own.view(), IsOdd{}), own.view()),
            std::ssize(items));
  auto front = own.read();
  front.resize(items.size(), Large(0));
  EXPECT_TRUE(same(front, items));
}

#ifndef KOHORT_TEST_EMULATOR

struct Tally {
  int count = 0;

  KOKKOS_DEFAULTED_FUNCTION Tally() = default;
  KOKKOS_FUNCTION Tally(int number) : count(number) {}               // NOLINT: from an item
  KOKKOS_FUNCTION Tally(const Tally& other) : count(other.count) {}  // NOLINT: not trivial
  KOKKOS_DEFAULTED_FUNCTION Tally& operator=(const Tally&) = default;
  KOKKOS_FUNCTION Tally operator+(const Tally& other) const { return count + other.count; }
};

TEST(WholeAnyItems, ServeAsSums) {
  const Kokkos::View<Tally*, MemorySpace> items("items", 5000);
  Kokkos::deep_copy(items, Tally(1));
  Kohort::inclusive_scan(MainSpace(), items, items);
  EXPECT_EQ(Kohort::reduce(MainSpace(), items).count, 5000 * 5001 / 2);
  Kokkos::deep_copy(items, Tally(1));
  Kohort::exclusive_scan(MainSpace(), items, items, Tally(2));
  EXPECT_EQ(Kohort::reduce(MainSpace(), items).count, 5000 * 5003 / 2);
}

#endif

}  // namespace
