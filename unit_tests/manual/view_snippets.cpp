// SPDX-License-Identifier: Apache-2.0
// The manual's snippets that need no plan.

#include "data.hpp"

namespace Manual {

/// One team of 7 threads, or as many as the execution space has.
Kokkos::TeamPolicy<Exec> one_team() { return {1, std::min(Exec().concurrency(), 7)}; }

SNIPPET_TEST(fetch_add) {
  const Ints keys = make_keys(), counts("counts", key_limit), slots("slots", n);
  // snippet: fetch_add
  Kokkos::parallel_for(
      "bin", n, KOKKOS_LAMBDA(int i) { slots(i) = Kohort::atomic_fetch_add(&counts(keys(i)), 1); });
  // end snippet
  EXPECT_EQ(downloaded(counts), key_counts());
  const auto starts = starts_of(key_counts());
  auto places = downloaded(slots);
  for (int i = 0; i < n; ++i) places[i] += starts[key_at(i)];
  EXPECT_EQ(sorted(places, n), listed(n, index_at));
}

SNIPPET_TEST(add_many) {
  const Ints keys = make_keys();
  const Reals in = make_items(), out("out", key_limit + 1);
  // snippet: add_many
  Kokkos::parallel_for(
      "deposit", n, KOKKOS_LAMBDA(int i) {
        const Kokkos::Array<double*, 2> nodes{&out(keys(i)), &out(keys(i) + 1)};
        Kohort::Experimental::atomic_add_many(nodes, Kokkos::Array<double, 2>{1 - in(i), in(i)});
      });
  // end snippet
  std::vector<double> expected(key_limit + 1);
  for (int i = 0; i < n; ++i) {
    expected[key_at(i)] += 1 - item_at(i);
    expected[key_at(i) + 1] += item_at(i);
  }
  EXPECT_EQ(downloaded(out), expected);
}

SNIPPET_TEST(reserve_if) {
  const Reals in = uploaded(std::vector<double>{4, -1, 2, 0, 9, 3, -6}), out("out", 7);
  const Ints counter("counter", 1);
  Kokkos::parallel_for(
      "reserve", one_team(), KOKKOS_LAMBDA(const Member& member) {
        // snippet: reserve_if
        const double x = in(member.team_rank());
        const int slot = Kohort::reserve_if(Kohort::subgroup(member), counter.data(), x > 0);
        if (x > 0) out(slot) = x;
        // end snippet
      });
  auto expected = sorted(downloaded(in), one_team().team_size());
  std::erase_if(expected, [](double x) { return x <= 0; });
  EXPECT_EQ(sorted(downloaded(out), downloaded(counter)[0]), expected);
}

SNIPPET_TEST(read_only) {
  const Ints keys = make_keys();
  const Reals in = make_items(), out("out", n);
  // snippet: read_only
  const auto x = Kohort::read_only(in);
  Kokkos::parallel_for(
      "gather", n, KOKKOS_LAMBDA(int i) { out(i) = x(Kohort::ldg(&keys(i))); });
  // end snippet
  EXPECT_EQ(downloaded(out), gathered(listed(n, key_at), item_at));
}

SNIPPET_TEST(scratch_array) {
  const Exec exec;
  const Reals in = uploaded(listed(99, item_at)), medians("medians", 3);
  // snippet: scratch_array
  // The medians of rows of 33 items, which stay as they are.
  const Kohort::ScratchArray<double> room(33);
  const auto policy = Kohort::with_scratch(Kokkos::TeamPolicy<Exec>(exec, 3, Kokkos::AUTO), room);
  Kokkos::parallel_for(
      "medians", policy, KOKKOS_LAMBDA(const Member& member) {
        const int row = member.league_rank();
        const auto copy = room.view(member);
        Kohort::copy_to_scratch(member, in, Kohort::Span{33 * row, 33}, copy);
        Kohort::sort_team(member, copy);
        if (member.team_rank() == 0) medians(row) = copy(16);
      });
  // end snippet
  const auto order = sorted_order(33, item_at);
  EXPECT_EQ(downloaded(medians), gathered({order[16], order[49], order[82]}, item_at));
}

SNIPPET_TEST(match) {
  const Ints keys = make_keys(), counts("counts", key_limit);
  Kokkos::parallel_for(
      "match", one_team(), KOKKOS_LAMBDA(const Member& member) {
        // snippet: match
        const auto group = Kohort::subgroup(member);  // or team.subgroup()
        const int cell = keys(member.team_rank());
        const Kohort::LaneMask peers = group.match_any(cell);
        if (group.elect(peers)) Kokkos::atomic_add(&counts(cell), group.size_of(peers));
        // end snippet
      });
  std::vector<int> expected(key_limit);
  for (int i = 0; i < one_team().team_size(); ++i) ++expected[key_at(i)];
  EXPECT_EQ(downloaded(counts), expected);
}

SNIPPET_TEST(split) {
  const Reals in = make_items(), out("out", one_team().team_size());
  Kokkos::parallel_for(
      "split", one_team(), KOKKOS_LAMBDA(const Member& member) {
        // snippet: split
        // A part of up to 8 lanes sums the values.
        const auto part = Kohort::subgroup(member).split<8>();
        double sum = 0;
        for (int i = part.lane(); i < n; i += part.size()) sum += in(i);
        sum = Kohort::reduce(part, sum);
        // end snippet
        out(member.team_rank()) = sum;
      });
  const auto items = listed(n, item_at);
  EXPECT_EQ(downloaded(out), std::vector(out.size(), std::reduce(items.begin(), items.end())));
}

SNIPPET_TEST(stable_sort) {
  const Exec exec;
  const Ints keys = make_keys();
  const Reals values = make_items();
  // snippet: stable_sort
  const Kohort::ScratchArray<char, 1> room(
      Kohort::stable_sort_scratch_size<int, double>(keys.extent(0)));
  const auto policy = Kohort::with_scratch(Kokkos::TeamPolicy<Exec>(exec, 1, Kokkos::AUTO), room);
  Kokkos::parallel_for(
      "stable", policy, KOKKOS_LAMBDA(const Member& member) {
        Kohort::stable_sort_by_key_team(member, keys, values, room.view(member));
      });
  // end snippet
  EXPECT_EQ(downloaded(keys), sorted(listed(n, key_at), n));
  EXPECT_EQ(downloaded(values), gathered(sorted_order(n, key_at), item_at));
}

SNIPPET_TEST(in_scratch) {
  const Exec exec;
  const Reals in = make_items(), out("out", n);
  // snippet: in_scratch
  const Kohort::ScratchArray<char, 1> room(Kohort::team_buffer_size);
  const auto policy = Kohort::with_scratch(Kokkos::TeamPolicy<Exec>(exec, 1, Kokkos::AUTO), room);
  Kokkos::parallel_for(
      "scan", policy, KOKKOS_LAMBDA(const Member& member) {
        Kohort::inclusive_scan(Kohort::with_team_buffer(member, room.view(member)), in, out);
      });
  // end snippet
  auto expected = listed(n, item_at);
  std::partial_sum(expected.begin(), expected.end(), expected.begin());
  EXPECT_EQ(downloaded(out), expected);
}

SNIPPET_TEST(whole_views) {
  const Ints counts = uploaded(std::vector{3, 0, 2, 0});
  const Kokkos::View<std::int64_t*> offsets("offsets", 4);
  const Ints columns = uploaded(std::vector{8, 2, 5, 1, 0});
  const Reals values = uploaded(std::vector<double>{1, 2, 3, 4, 5});
  // snippet: whole_views
  const Kokkos::DefaultExecutionSpace exec;
  Kohort::exclusive_scan(exec, counts, offsets, std::int64_t{0});
  Kohort::segmented_sort_by_key("sort rows", exec, offsets, columns, values);
  // end snippet
  EXPECT_EQ(downloaded(columns), (std::vector{2, 5, 8, 0, 1}));
  EXPECT_EQ(downloaded(values), (std::vector<double>{2, 3, 1, 5, 4}));
}

SNIPPET_TEST(bin) {
  const Exec exec;
  const Ints cell = make_keys(), cell_offsets("offsets", key_limit + 1), order("order", n);
  const Reals position = make_items(),
              velocity = uploaded(listed(n, [](int i) { return 0.5 * i; }));
  // snippet: bin
  // cell_offsets has one item more than there are cells.
  Kohort::bin(exec, cell, cell_offsets, order);
  Kohort::permute(exec, order, cell, position, velocity);
  // end snippet
  EXPECT_EQ(downloaded(cell_offsets), starts_of(key_counts()));
  EXPECT_EQ(sorted(downloaded(order), n), listed(n, index_at));
  EXPECT_EQ(downloaded(cell), sorted(listed(n, key_at), n));
  EXPECT_EQ(downloaded(position), gathered(downloaded(order), item_at));
  EXPECT_EQ(downloaded(velocity), gathered(downloaded(order), [](int i) { return 0.5 * i; }));
}

struct IsAlive {
  KOKKOS_FUNCTION bool operator()(double energy) const { return energy > 0; }
};

SNIPPET_TEST(workspace) {
  const Exec exec;
  const int steps = 2;
  const Reals particles = make_items(), alive("alive", n);
  // snippet: workspace
  Kohort::Workspace workspace(exec);
  Kokkos::View<std::int64_t> kept("kept");
  for (int step = 0; step < steps; ++step) {
    Kohort::copy_if(workspace, kept, particles, alive, IsAlive{});  // returns at once on a GPU
    // Later kernels on `exec` read kept().
  }
  // end snippet
  std::int64_t count = 0;
  Kokkos::deep_copy(count, kept);
  auto found = downloaded(alive), expected = listed(n, item_at);
  found.resize(count);
  std::erase_if(expected, std::not_fn(IsAlive{}));
  EXPECT_EQ(found, expected);
}

}  // namespace Manual
