// SPDX-License-Identifier: Apache-2.0
// The manual's snippets on hash tables, boxes and the targets of merged atomics.

#include <Kohort/merged.hpp>
#include <Kohort/team/box_copy.hpp>
#include <Kohort/team/hash_map.hpp>
#include <Kokkos_ScatterView.hpp>

#include "data.hpp"

namespace Manual {

SNIPPET_TEST(hash_map) {
  const Exec exec;
  const Ints keys = make_keys(), distinct("distinct", key_limit);
  const Reals in = make_items(), sums("sums", key_limit);
  // snippet: hash_map
  // One team sums the items of each key, and lists the sums in the keys' order.
  const Kohort::ScratchHashMap<int, double> room(1024);
  const auto policy = Kohort::with_scratch(Kokkos::TeamPolicy<Exec>(exec, 1, Kokkos::AUTO), room);
  Kokkos::parallel_for(
      "sums", policy, KOKKOS_LAMBDA(const Member& member) {
        const auto map = room.for_team(member);
        Kokkos::parallel_for(Kokkos::TeamVectorRange(member, +n),
                             [&](int i) { map.accumulate(keys(i), in(i)); });
        const int count = map.copy_to(distinct, sums);
        Kohort::sort_by_key_team(member, Kokkos::subview(distinct, Kokkos::pair(0, count)), sums);
      });
  // end snippet
  std::vector<double> expected(key_limit);
  for (int i = 0; i < n; ++i) expected[key_at(i)] += item_at(i);
  EXPECT_EQ(downloaded(distinct), listed(key_limit, index_at));
  EXPECT_EQ(downloaded(sums), expected);
}

using Plane = Kokkos::View<double**, Kokkos::LayoutRight>;

SNIPPET_TEST(box_stencil) {
  const Exec exec;
  const Reals items = make_items(), results("results", 50 * 100);
  const Plane u(items.data(), 50, 100), change(results.data(), 50, 100);
  // snippet: box_stencil
  // The five-point Laplacian of a periodic field.
  const Kohort::ScratchBox<double, 2> with_halo({16, 32}, 1), plain({16, 32});
  const Kokkos::TeamPolicy<Exec> teams(exec, plain.boxes(u), Kokkos::AUTO);
  Kokkos::parallel_for(
      "laplacian", Kohort::with_scratch(teams, with_halo, plain),
      KOKKOS_LAMBDA(const Member& member) {
        const auto in = with_halo.view(member), out = plain.view(member);
        const auto at = plain.origin(u, member.league_rank());
        Kohort::load_box(member, u, at, in, Kohort::WrapEdges{});
        Kokkos::parallel_for(Kokkos::TeamVectorRange(member, 16 * 32), [&](int item) {
          const int i = item / 32, j = item % 32;
          out(i, j) = in(i - 1, j) + in(i + 1, j) + in(i, j - 1) + in(i, j + 1) - 4 * in(i, j);
        });
        Kohort::store_box(member, out, change, at);
      });
  // end snippet
  EXPECT_EQ(downloaded(results), listed(50 * 100, [](int item) {
              const auto near = [&](int di, int dj) {
                return item_at((item / 100 + di + 50) % 50 * 100 + (item + dj + 100) % 100);
              };
              return near(-1, 0) + near(1, 0) + near(0, -1) + near(0, 1) - 4 * near(0, 0);
            }));
}

SNIPPET_TEST(box_transpose) {
  const Reals items = make_items(), results("results", 50 * 100);
  const Plane a(items.data(), 50, 100), transposed(results.data(), 100, 50);
  const Kohort::ScratchBox<double, 2> room({32, 32});
  Kokkos::parallel_for(
      Kohort::with_scratch(Kokkos::TeamPolicy<Exec>(room.boxes(a), Kokkos::AUTO), room),
      KOKKOS_LAMBDA(const Member& member) {
        // snippet: box_transpose
        const auto box = room.view(member);
        const auto at = room.origin(a, member.league_rank());
        Kohort::load_box(member, a, at, box);
        Kohort::store_box(member, box.permuted<1, 0>(), transposed, {at[1], at[0]});
        // end snippet
      });
  EXPECT_EQ(downloaded(results),
            listed(50 * 100, [](int item) { return item_at(item % 50 * 100 + item / 50); }));
}

SNIPPET_TEST(merged_scatter) {
  const Ints keys = make_keys();
  Ints counts("counts", key_limit);
  // snippet: merged_scatter
  const auto scatter = Kokkos::Experimental::create_scatter_view(counts);
  Kokkos::parallel_for(
      "count", n, KOKKOS_LAMBDA(int i) {
        const auto sums = Kohort::merged(scatter.access());
        sums(keys(i)) += 1;
      });
  Kokkos::Experimental::contribute(counts, scatter);
  // end snippet
  EXPECT_EQ(downloaded(counts), key_counts());
}

}  // namespace Manual
