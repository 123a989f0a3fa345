// SPDX-License-Identifier: Apache-2.0
// The manual's snippets on loops and values in a team.

#include <Kohort/team/parallel_scan.hpp>
#include <Kohort/team/values.hpp>

#include "data.hpp"

// snippet: declared_type
struct Particle {
  double x[3];
  KOKKOS_FUNCTION Particle(const Particle& other) : x{other.x[0], other.x[1], other.x[2]} {}
  Particle& operator=(const Particle&) = default;
};

template <>
inline constexpr bool Kohort::moves_as_bytes<Particle> = true;
// end snippet

static_assert(!std::is_trivially_copyable_v<Particle> &&
              Kohort::moves_as_bytes<Kokkos::pair<int, Particle>>);

namespace Manual {

/// One team of 3 threads, or as many as the execution space has.
Kokkos::TeamPolicy<Exec> small_team() { return {1, std::min(Exec().concurrency(), 3)}; }

SNIPPET_TEST(nested_scan) {
  const Reals x = make_items();
  const Ints list("list", n), found("found", 1);
  Kokkos::parallel_for(
      small_team(), KOKKOS_LAMBDA(const Member& member) {
        // snippet: nested_scan
        int total = 0;
        Kohort::parallel_scan(
            Kokkos::TeamThreadRange(member, x.extent_int(0)),
            [&](int i, int& at, bool final) {
              if (x(i) <= 0) return;
              if (final) list(at) = i;
              ++at;
            },
            total);
        // end snippet
        if (member.team_rank() == 0) found(0) = total;
      });
  auto expected = listed(n, index_at);
  std::erase_if(expected, [](int i) { return item_at(i) <= 0; });
  auto positives = downloaded(list);
  positives.resize(downloaded(found)[0]);
  EXPECT_EQ(positives, expected);
}

SNIPPET_TEST(thread_values) {
  const Reals x = make_items(), out("out", 5);
  Kokkos::parallel_for(
      small_team(), KOKKOS_LAMBDA(const Member& member) {
        // snippet: thread_values
        double moments[3] = {};
        Kokkos::MinLoc<double, int>::value_type own{1e300, -1}, least{};
        for (int i = member.team_rank(); i < x.extent_int(0); i += member.team_size()) {
          moments[0] += 1;
          moments[1] += x(i);
          moments[2] += x(i) * x(i);
          if (x(i) < own.val) own = {x(i), i};
        }
        const Kohort::Scanned<int> place = Kohort::team_exclusive_scan(member, moments[0], 0);
        Kohort::team_reduce_each(member, moments);
        Kohort::team_reduce(member, own, Kokkos::MinLoc<double, int>(least));
        // end snippet
        if (member.team_rank() != 0) return;
        for (int i = 0; i < 3; ++i) out(i) = moments[i];
        out(3) = x(least.loc);
        out(4) = place.total - place.prefix;
      });
  const auto items = listed(n, item_at);
  const std::vector<double> expected{
      n, std::accumulate(items.begin(), items.end(), 0.0),
      std::inner_product(items.begin(), items.end(), items.begin(), 0.0), -50, n};
  EXPECT_EQ(downloaded(out), expected);
}

}  // namespace Manual
