// SPDX-License-Identifier: Apache-2.0
// Twenty sums at once, of one term each from every thread of a team.

#include <Kohort/team/values.hpp>

#include "support/rows.hpp"

namespace Bench::team_sums {

constexpr int count = 20;
constexpr int threads = 256;

struct Sums {
  double of[count];

  KOKKOS_FUNCTION Sums& operator+=(const Sums& other) {
    KOHORT_IMPL_UNROLL
    for (int k = 0; k < count; ++k) of[k] += other.of[k];
    return *this;
  }
};

/// Whole numbers, so that the sums are exact in any order.
KOKKOS_INLINE_FUNCTION Sums terms(double item) {
  Sums sums;
  KOHORT_IMPL_UNROLL
  for (int k = 0; k < count; ++k) sums.of[k] = item * (item + k);
  return sums;
}

}  // namespace Bench::team_sums

template <>
struct Kokkos::reduction_identity<Bench::team_sums::Sums> {
  KOKKOS_FUNCTION static Bench::team_sums::Sums sum() { return {}; }
};

namespace Bench::team_sums {

struct Moments : Data {
  explicit Moments(std::int64_t size)
      : in(generate<double>(size)), out(allocate<double>(size / threads * count)) {
    bytes = static_cast<std::int64_t>((in.size() + out.size()) * sizeof(double));
  }
  void poison() override { spoil(out); }

  bool correct() override {
    const auto items = in;
    const auto sums = out;
    return holds_for_all(
        out.size(), KOKKOS_LAMBDA(std::int64_t i) {
          double sum = 0;
          for (int j = 0; j < threads; ++j)
            sum += terms(items(i / count * threads + j)).of[i % count];
          return sums(i) == sum;
        });
  }

  Vector<double> in;
  Vector<double> out;
};

template <bool WithKohort>
struct Kernel {
  Vector<double> in;
  Vector<double> out;

  KOKKOS_FUNCTION void operator()(const Member& member) const {
    const auto items = row_of(in, member, threads);
    Sums sums;
    if constexpr (WithKohort) {
      sums = terms(items(member.team_rank()));
      Kohort::team_reduce_each(member, sums.of);
    } else {
      Kokkos::parallel_reduce(
          Kokkos::TeamThreadRange(member, threads),
          [&](int i, Sums& partial) { partial += terms(items(i)); }, Kokkos::Sum<Sums>(sums));
    }
    if (member.team_rank() != 0) return;
    const auto totals = row_of(out, member, count);
    KOHORT_IMPL_UNROLL
    for (int k = 0; k < count; ++k) totals(k) = sums.of[k];
  }
};

template <bool WithKohort, int... Bounds>
void run(Moments& data) {
  using Policy = Kokkos::TeamPolicy<Exec, Kokkos::LaunchBounds<Bounds...>>;
  Kokkos::parallel_for("sums", Policy(static_cast<int>(data.in.size() / threads), threads),
                       Kernel<WithKohort>{data.in, data.out});
}

// Launch bounds may let more of Kokkos's teams run at a time, so it runs with and without.
[[maybe_unused]] const bool registered = [] {
  if constexpr (on_gpu) {
    add<Moments>("team_reduce_20_sums", 24,
                 {{"kohort", run<true>},
                  {"kokkos", run<false>},
                  {"kokkos_bounded", run<false, threads, 4>}});
  }
  return true;
}();

}  // namespace Bench::team_sums
