// SPDX-License-Identifier: Apache-2.0
#include <Kohort/exchange.hpp>
#include <Kohort/load.hpp>
#include <Kohort/scratch_copy.hpp>
#include <Kohort/store.hpp>

#include "support/spaces.hpp"

namespace {
using namespace Support;

KOHORT_TEST_SUITE(Scratch, FewSpaces);

/// Fills two arrays, then reports their misalignment, their sizes and how many items survived.
template <int Level>
struct FillArrays {
  Kohort::ScratchArray<char, Level> bytes;
  Kohort::ScratchArray<Overaligned, Level> records;
  std::size_t* out;

  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& member) const {
    const auto a = bytes.view(member);
    const auto b = records.view(member);
    if (member.team_rank() == 0) {
      for (std::size_t i = 0; i < b.extent(0); ++i) b(i) = Overaligned(i + 1);
      for (std::size_t i = 0; i < a.extent(0); ++i) a(i) = 'x';
    }
    member.team_barrier();
    if (member.team_rank() != member.team_size() - 1) return;
    out[0] = reinterpret_cast<std::uintptr_t>(b.data()) % 32;
    out[1] = bytes.scratch_size(Level) + records.scratch_size(Level);
    out[2] = 0;
    for (std::size_t i = 0; i < a.extent(0); ++i) out[2] += a(i) == 'x' ? 1 : 0;
    for (std::size_t i = 0; i < b.extent(0); ++i) out[2] += b(i) == Overaligned(i + 1) ? 1 : 0;
  }
};

template <class Space, int Level>
void check_arrays() {
  for (const int threads : {1, 3, 33}) {
    if (threads > odd_threads<Space>) continue;
    for (const std::size_t count : {0, 1, 5, 16, 17}) {
      const Output<std::size_t> out(3);
      const FillArrays<Level> kernel{Kohort::ScratchArray<char, Level>(count),
                                     Kohort::ScratchArray<Overaligned, Level>(7), out.data()};
      const auto policy = Kohort::with_scratch(team_policy(any_instance<Space>(), 1, {threads}),
                                               kernel.bytes, kernel.records);
      launch(policy, kernel);
      EXPECT_TRUE(same(out.read(), {0, policy.scratch_size(Level, 0), count + 7}));
      EXPECT_EQ(policy.scratch_size(1 - Level, 0), 0U);
    }
  }
}

TYPED_TEST(Scratch, ArraysAreAlignedAndFitWhatWasRequested) {
  check_arrays<TypeParam, 0>();
  check_arrays<TypeParam, 1>();
}

/// Stages two stretches of the input one after the other, and writes each out reversed.
template <class T>
struct StageTwice {
  View<const std::uint16_t> in;
  Kohort::ScratchArray<T> array;
  T* out;
  int count;

  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& member) const {
    const auto staged = array.view(member);
    for (int round = 0; round < 2; ++round) {
      if (round == 0) Kohort::copy_to_scratch(member, in, Kohort::Span{count, count}, staged);
      if (round == 1)
        Kohort::copy_to_scratch(member, View<const std::uint16_t>(in.data(), count), staged);
      Kohort::Impl::BackendOf<Member>::once_per_thread(member, [&] {
        for (int i = member.team_rank(); i < count; i += member.team_size()) {
          out[round * count + i] = staged(count - 1 - i);
        }
      });
    }
  }
};

template <class Space, class T>
void check_copy() {
  for (const TeamSize size : team_sizes<Space>(true)) {
    const int count = random_int(0, 1) == 0 ? 1000 : random_int(0, 2000);
    const auto values = random_items<std::uint16_t>(2 * count);
    const Input<std::uint16_t> in(values);
    const Output<T> out(values.size());
    const Kohort::ScratchArray<T> array(count);
    launch(Kohort::with_scratch(team_policy(any_instance<Space>(), 1, size), array),
           StageTwice<T>{in.view(), array, out.data(), count});
    EXPECT_TRUE(same(out.read(), std::vector<T>(values.rbegin(), values.rend()))) << size;
  }
}

TYPED_TEST(Scratch, ASecondCopyIsSeenAndDoesNotDisturbReadersOfTheFirst) {
  check_copy<TypeParam, std::uint16_t>();
  check_copy<TypeParam, double>();
}

/// Reverses each tile through the user's own array, twice over, between steps of the plan.
template <class Plan>
struct ReverseThroughArray {
  const int* in;
  int* out;
  Kohort::ScratchArray<int> array;

  KOKKOS_FUNCTION void operator()(const typename Plan::member_type& member) const {
    const auto own = array.view(member);
    const auto team = Plan::team(member);
    auto tile = Kohort::load<Kohort::Blocked, Kohort::Transpose>(team, in, team.full_span());
    for (int round = 0; round < 3; ++round) {
      Kohort::store(team, tile, own, Kohort::FullSpan{0});
      Kohort::for_each_index(tile,
                             [&](int i) { tile[i] = own(Plan::tile_size - 1 - tile.position(i)); });
    }
    Kohort::store<Kohort::Transpose>(team, tile, out, team.full_span());
  }
};

template <class Space, int Level>
void check_plan_with_array() {
  using Plan = Kohort::Plan<Space, Kohort::Exchange<int>, Kohort::Shape<odd_threads<Space>, 4>,
                            Kohort::ScratchLevel<Level>>;
  for (const Space& space : instances<Space>()) {
    auto values = random_items<int>(3 * Plan::tile_size);
    const Input<int> in(values);
    const Output<int> out(values.size());
    const Kohort::ScratchArray<int> array(Plan::tile_size);
    launch(Plan::league_policy(space, 3, array),
           ReverseThroughArray<Plan>{in.data(), out.data(), array});
    for (auto tile = values.begin(); tile != values.end(); tile += Plan::tile_size) {
      std::reverse(tile, tile + Plan::tile_size);
    }
    EXPECT_TRUE(same(out.read(), values));
  }
}

TYPED_TEST(Scratch, StepsAndOwnArraysShareAPolicyAtEitherLevel) {
  check_plan_with_array<TypeParam, 0>();
  check_plan_with_array<TypeParam, 1>();
}

TYPED_TEST(Scratch, StepsAreOverlaidAndTimeSlicingTakesLess) {
  using Kohort::Exchange;
  using Shape = Kohort::Shape<256, 4>;
  using Both = Kohort::Plan<TypeParam, Shape, Exchange<int>, Exchange<double>>;
  using Larger = Kohort::Plan<TypeParam, Shape, Exchange<double>>;
  using Sliced = Kohort::Plan<TypeParam, Shape, Exchange<double, Kohort::TimeSliced>>;
  EXPECT_EQ(Both::scratch_size(0), Larger::scratch_size(0));
  EXPECT_LT(3 * Sliced::scratch_size(0), Larger::scratch_size(0));
  EXPECT_EQ((Kohort::Plan<TypeParam, Kohort::Load<int>, Kohort::Store<int>>::scratch_size(0)), 0U);
}

}  // namespace
