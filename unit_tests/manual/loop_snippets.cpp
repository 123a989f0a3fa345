// SPDX-License-Identifier: Apache-2.0
// The manual's snippets on loop bodies and lazy sequences, and the loops that they replace.

#include <Kokkos_Sort.hpp>

#include "data.hpp"

namespace Manual {

inline std::vector<int> above_top() {
  auto list = listed(n, index_at);
  std::erase_if(list, [](int i) { return item_at(i) <= 40; });
  return list;
}

inline std::vector<int> front(const Ints& view, std::int64_t count) {
  auto list = downloaded(view);
  list.resize(count);
  return list;
}

SNIPPET_TEST(loop_scan) {
  const Reals z = make_items();
  const Ints list("list", n);
  const double top = 40;
  // snippet: loop_scan
  int leaving = 0;
  Kohort::parallel_scan(
      "leaving", n,
      KOKKOS_LAMBDA(int i, int& at, bool is_final) {
        if (z(i) <= top) return;
        if (is_final) list(at) = i;
        ++at;
      },
      leaving);
  // end snippet
  EXPECT_EQ(front(list, leaving), above_top());
}

SNIPPET_TEST(port_list) {
  const Exec exec;
  const Reals z = make_items();
  const Ints list("list", n);
  const double top = 40;
  // snippet: port_list
  // Before
  int found = 0;
  Kokkos::parallel_scan(
      n,
      KOKKOS_LAMBDA(int i, int& at, bool is_final) {
        if (z(i) > top && is_final) list(at) = i;
        at += z(i) > top ? 1 : 0;
      },
      found);
  // After
  const auto leaving = Kohort::select_indices(
      exec, n, KOKKOS_LAMBDA(int i) { return z(i) > top; }, list);
  // end snippet
  EXPECT_EQ(leaving, found);
  EXPECT_EQ(front(list, leaving), above_top());
}

SNIPPET_TEST(port_offsets) {
  const Exec exec;
  const int rows = key_limit;
  const Ints counts = uploaded(key_counts()), before("before", rows + 1), after("after", rows + 1);
  // snippet: port_offsets
  // Before
  Kokkos::parallel_scan(
      rows + 1, KOKKOS_LAMBDA(int row, int& sum, bool is_final) {
        if (is_final) before(row) = sum;
        if (row < rows) sum += counts(row);
      });
  // After: it also throws if the total overflows.
  const auto entries = Kohort::offsets_from_counts(exec, counts, after);
  // end snippet
  EXPECT_EQ(entries, n);
  EXPECT_EQ(downloaded(after), downloaded(before));
}

SNIPPET_TEST(port_reorder) {
  const Exec exec;
  const Reals z = make_items();
  const Ints order("order", n), keys("keys", n), ids = uploaded(listed(n, index_at));
  const Ints spare("spare", n);
  // snippet: port_reorder
  // Before
  Kokkos::parallel_for(
      n, KOKKOS_LAMBDA(int i) {
        keys(i) = static_cast<int>(z(i) / 8);
        order(i) = i;
      });
  Kokkos::Experimental::sort_by_key(exec, keys, order);
  Kokkos::parallel_for(
      n, KOKKOS_LAMBDA(int i) { spare(i) = ids(order(i)); });
  // After
  const auto layers = Kohort::indexed(
      n, KOKKOS_LAMBDA(int i) { return static_cast<int>(z(i) / 8); });
  Kohort::argsort(exec, layers, order);
  Kohort::permute(exec, order, ids);
  // end snippet
  const auto layer = [](int i) { return static_cast<int>(item_at(i) / 8); };
  EXPECT_EQ(downloaded(ids), sorted_order(n, layer));
  EXPECT_EQ(gathered(downloaded(ids), layer), gathered(downloaded(spare), layer));
}

SNIPPET_TEST(lazy) {
  const Exec exec;
  const Ints cell = make_keys();
  const Reals mass = make_items(), cell_mass("cell_mass", n);
  // snippet: lazy
  // The mass in each run of equal cells, in grams. The cells themselves are not wanted.
  const auto grams = Kohort::transformed(
      mass, KOKKOS_LAMBDA(double kg) { return 1000 * kg; });
  const auto runs =
      Kohort::reduce_by_key(exec, cell, grams, Kohort::discard, cell_mass).first.index();
  // end snippet
  EXPECT_EQ(runs, n / 3);
  EXPECT_EQ(downloaded(cell_mass)[1], 1000 * (item_at(3) + item_at(4) + item_at(5)));
}

}  // namespace Manual
