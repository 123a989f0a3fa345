// SPDX-License-Identifier: Apache-2.0
#include <Kohort/team/reduce.hpp>
#include <Kohort/team/reduce_by_key.hpp>
#include <Kohort/team/scan.hpp>
#include <numeric>

#include "support/teams.hpp"

namespace {
using namespace Support;

KOHORT_TEST_SUITE(TeamScan, TeamSpaces);

/// The second scan runs in place, on what the first wrote.
template <class T>
struct ScanTwice {
  View<const T> in;
  View<T> out;
  T* seen;

  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& member) const {
    Kohort::inclusive_scan(member, in, out, Compose{});
    const auto end = Kohort::exclusive_scan(member, out, out, T(5), Compose{});
    copy_in_last_thread(member, out.data(), end - Kokkos::Experimental::begin(out), seen);
  }
};

template <class Space, class T>
void check_twice(const Trial<Space>& trial) {
  auto values = random_items<T>(trial.length);
  const Input<T> in(values, random_int(0, 1));
  const Output<T> out(values.size(), random_int(0, 1)), seen(values.size());
  trial.run(ScanTwice<T>{in.view(), out.view(), seen.data()});
  std::partial_sum(values.begin(), values.end(), values.begin(), Compose{});
  auto expected = values;
  std::exclusive_scan(values.begin(), values.end(), expected.begin(), T(5), Compose{});
  EXPECT_TRUE(same(out.read(), expected));
  EXPECT_TRUE(same(seen.read(), expected));
}

TYPED_TEST(TeamScan, KeepsOperandOrderAndRunsInPlace) {
  for_trials<TypeParam>(check_twice<TypeParam, unsigned>);
}

TEST(TeamScanTypes, OddAndOveralignedItems) {
  for_trials<MainSpace>(check_twice<MainSpace, Bytes3>);
  for_trials<MainSpace>(check_twice<MainSpace, Overaligned>);
}

/// Works in the caller's scratch, which is then used for something else.
struct Widen {
  View<const std::uint8_t> in;
  StridedView<std::int64_t> out;
  Kohort::ScratchArray<char> array;

  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& member) const {
    const auto buffer = array.view(member);
    const auto spoil = [&] {
      for (std::size_t i = 0; i < buffer.size(); ++i) buffer(i) = 'x';
    };
    in_last_thread(member, spoil);
    Kohort::exclusive_scan(Kohort::with_team_buffer(member, buffer),
                           Kokkos::Experimental::begin(in), Kokkos::Experimental::end(in),
                           Kokkos::Experimental::begin(out), std::int64_t{1} << 40);
    in_last_thread(member, spoil);
    const std::int64_t total =
        Kohort::reduce(Kohort::with_team_buffer(member, buffer), in, std::int64_t{0});
    in_last_thread(member, spoil);
    if (total < 0 || total > std::int64_t{255} * in.extent_int(0))
      Kokkos::abort("the buffer was not free");
  }
};

TYPED_TEST(TeamScan, SumsBytesInSixtyFourBitsIntoAStridedViewInTheCallersScratch) {
  for_trials<TypeParam>([](const auto& trial) {
    const auto values = random_items<std::uint8_t>(trial.length);
    const Input<std::uint8_t> in(values);
    const Output<std::int64_t> out(2 * values.size());
    const Kohort::ScratchArray<char> array(Kohort::team_buffer_size);
    trial.run(Widen{in.view(), out.every(2), array}, array);
    auto expected = padded<std::int64_t>({}, 2 * values.size());
    std::int64_t sum = std::int64_t{1} << 40;
    for (std::size_t i = 0; i < values.size(); ++i)
      expected[2 * i] = std::exchange(sum, sum + values[i]);
    EXPECT_TRUE(same(out.read(), expected));
  });
}

struct SameTen {
  KOKKOS_FUNCTION bool operator()(int a, int b) const { return a / 10 == b / 10; }
};

struct ByKey {
  View<const int> keys;
  View<const unsigned> values;
  View<int> keys_out;
  View<unsigned> values_out;
  std::ptrdiff_t* ends;

  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& member) const {
    const auto end =
        Kohort::reduce_by_key(member, keys, values, keys_out, values_out, SameTen{}, Compose{});
    const std::ptrdiff_t found[] = {end.first - Kokkos::Experimental::begin(keys_out),
                                    end.second - Kokkos::Experimental::begin(values_out)};
    copy_in_last_thread(member, found, 2, ends);
  }
};

TYPED_TEST(TeamScan, ReduceByKeyKeepsEachRunsFirstKey) {
  for_trials<TypeParam>([](const auto& trial) {
    const auto keys = random_runs(trial.length, 30, random_int(0, 1) == 0 ? 2 : 200);
    const auto values = random_items<unsigned>(trial.length);
    std::vector<int> heads;
    std::vector<unsigned> totals;
    for (int i = 0; i < trial.length; ++i) {
      if (i > 0 && SameTen{}(keys[i - 1], keys[i])) {
        totals.back() = Compose{}(totals.back(), values[i]);
      } else {
        heads.push_back(keys[i]);
        totals.push_back(values[i]);
      }
    }
    const Input<int> key_data(keys);
    const Input<unsigned> value_data(values);
    const Output<int> keys_out(heads.size());
    const Output<unsigned> values_out(heads.size());
    const Output<std::ptrdiff_t> ends(2);
    trial.run(
        ByKey{key_data.view(), value_data.view(), keys_out.view(), values_out.view(), ends.data()});
    EXPECT_TRUE(same(keys_out.read(), heads));
    EXPECT_TRUE(same(values_out.read(), totals));
    EXPECT_TRUE(same(ends.read(), {std::ssize(heads), std::ssize(heads)}));
  });
}

#ifndef KOHORT_TEST_EMULATOR
TEST(TeamScanHuge, MillionsOfItems) { check_twice<MainSpace, unsigned>(huge_trial()); }
#endif

}  // namespace
