// SPDX-License-Identifier: Apache-2.0
#include <Kohort/team/min_max.hpp>
#include <Kohort/team/reduce.hpp>
#include <Kohort/team/reproducible_sum.hpp>
#include <algorithm>
#include <cmath>
#include <numeric>

#include "support/keys.hpp"
#include "support/teams.hpp"

namespace {
using namespace Support;

KOHORT_TEST_SUITE(TeamReduce, TeamSpaces);

template <class T>
struct Ordered {
  View<const T> in;
  T* out;

  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& member) const {
    const T first = Kohort::reduce(member, in, T(5), Compose{});
    const T second = Kohort::reduce(member, in, first, Compose{});
    in_last_thread(member, [&] { *out = second; });
  }
};

template <class Space, class T>
void check_ordered(const Trial<Space>& trial) {
  const auto values = random_items<T>(trial.length);
  const Input<T> in(values);
  const Output<T> out(1);
  trial.run(Ordered<T>{in.view(), out.data()});
  const T first = std::accumulate(values.begin(), values.end(), T(5), Compose{});
  EXPECT_TRUE(same(out.read(), {std::accumulate(values.begin(), values.end(), first, Compose{})}));
}

TYPED_TEST(TeamReduce, KeepsOperandOrder) {
  for_trials<TypeParam>(check_ordered<TypeParam, Bytes3>);
}

TEST(TeamReduceLarge, ItemsTooLargeForEverySubgroupToHaveOneInTheBuffer) {
  for_trials<MainSpace>(check_ordered<MainSpace, Record<std::uint64_t, 9>>);
}

struct Summaries {
  View<const std::uint8_t> in;
  std::int64_t* out;

  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& member) const {
    const auto first = Kokkos::Experimental::begin(in);
    const auto both = Kohort::minmax_element(member, in, Coarse{});
    const std::int64_t found[] = {Kohort::reduce(member, in, std::int64_t{1} << 40),
                                  Kohort::transform_reduce(member, in, in, 7),
                                  Kohort::count_if(member, in, [](int item) { return item > 100; }),
                                  Kohort::min_element(member, in) - first,
                                  Kohort::max_element(member, in, Coarse{}) - first,
                                  both.first - first,
                                  both.second - first};
    copy_in_last_thread(member, found, 7, out);
  }
};

TYPED_TEST(TeamReduce, SumsCountsAndExtremes) {
  for_trials<TypeParam>([](const auto& trial) {
    const auto values = marked_items<std::uint8_t>(trial.length);
    const auto first = values.begin();
    const auto last = values.end();
    const Input<std::uint8_t> in(values);
    const Output<std::int64_t> out(7);
    trial.run(Summaries{in.view(), out.data()});
    const auto both = std::minmax_element(first, last, Coarse{});
    EXPECT_TRUE(same(out.read(), {std::accumulate(first, last, std::int64_t{1} << 40),
                                  std::inner_product(first, last, first, 7),
                                  std::count_if(first, last, [](int item) { return item > 100; }),
                                  std::min_element(first, last) - first,
                                  std::max_element(first, last, Coarse{}) - first,
                                  both.first - first, both.second - first}));
  });
}

struct AmongNaNs {
  View<const float> in;
  std::int64_t* out;

  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& member) const {
    const auto first = Kokkos::Experimental::begin(in);
    const auto both = Kohort::minmax_element(member, in);
    const std::int64_t found[] = {
        Kohort::min_element(member, in, Kohort::Greater{}) - first, both.first - first,
        both.second - first, static_cast<int>(Kohort::reduce(member, in, -1.0F, Kohort::Max{}))};
    copy_in_last_thread(member, found, 4, out);
  }
};

TYPED_TEST(TeamReduce, ExtremesSkipNaNs) {
  for_trials<TypeParam>([](const auto& trial) {
    const int amounts[] = {0, 3, trial.length};
    for (const int numbers : amounts) {
      std::vector<float> values(trial.length, NAN);
      for (int i = 0; i < numbers && trial.length > 0; ++i)
        values[random_int(0, trial.length - 1)] = static_cast<float>(random_int(0, numbers / 3));
      std::vector<std::int64_t> expected{0, 0, 0, -1};
      float low = HUGE_VALF, high = -1;
      for (int i = 0; i < trial.length; ++i) {
        if (values[i] > high) expected[0] = i;
        if (values[i] < low) low = values[expected[1] = i];
        if (values[i] >= high) high = values[expected[2] = i];
      }
      expected[3] = static_cast<int>(high);
      const Input<float> in(values);
      const Output<std::int64_t> out(4);
      trial.run(AmongNaNs{in.view(), out.data()});
      EXPECT_TRUE(same(out.read(), expected));
    }
  });
}

template <class T>
struct Reproducible {
  View<const T> in;
  T* out;

  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& member) const {
    const T sums[] = {Kohort::reproducible_sum(member, in),
                      Kohort::reproducible_sum(member, in.data(), in.data() + in.size() / 2)};
    copy_in_last_thread(member, sums, 2, out);
  }
};

/// The documented order, written another way: strand `first` with those `step` apart.
template <class T>
T strand_tree(const std::vector<T>& values, std::size_t count, std::size_t first = 0,
              std::size_t step = 1) {
  KOHORT_IMPL_SUMS_IN_ORDER
  if (count == 0) return T(0);
  if (step < 128 && first + step < count) {
    return strand_tree(values, count, first, 2 * step) +
           strand_tree(values, count, first + step, 2 * step);
  }
  T sum = values[first];
  for (std::size_t i = first + 128; i < count; i += 128) sum += values[i];
  return sum;
}

template <class Space, class T>
void check_reproducible() {
  for_trials<Space>([](const auto& trial) {
    std::vector<T> values(trial.length);
    for (T& value : values)
      value = T(std::ldexp(random_int(-1000000, 1000000) / 3.0, random_int(-30, 30)));
    const Input<T> in(values);
    const Output<T> out(2);
    trial.run(Reproducible<T>{in.view(), out.data()});
    EXPECT_TRUE(same(out.read(),
                     {strand_tree(values, values.size()), strand_tree(values, values.size() / 2)}));
  });
}

TYPED_TEST(TeamReduce, ReproducibleSumHasTheSameBitsEverywhere) {
  check_reproducible<TypeParam, float>();
  check_reproducible<TypeParam, Kokkos::complex<double>>();
}

#ifndef KOHORT_TEST_EMULATOR
TEST(TeamReduceHuge, MillionsOfItems) { check_ordered<MainSpace, Bytes3>(huge_trial()); }
#endif

}  // namespace
