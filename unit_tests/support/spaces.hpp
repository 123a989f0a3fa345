// SPDX-License-Identifier: Apache-2.0
#pragma once

// The execution spaces, teams and shapes that each test program covers.

#include <Kohort/plan.hpp>
#include <vector>

#include "buffer.hpp"

namespace Support {

template <class Space>
inline constexpr bool is_serial = false;
#ifdef KOKKOS_ENABLE_SERIAL
template <>
inline constexpr bool is_serial<Kokkos::Serial> = true;
#endif

template <class ExecutionSpace, int Threads, int Items, class Item>
struct TileCase {
  using Space = ExecutionSpace;
  using Shape = Kohort::Shape<Threads, Items>;
  using T = Item;
};

#if defined(KOHORT_TEST_EMULATOR) || defined(KOHORT_TEST_DEVICE)

#ifdef KOHORT_TEST_EMULATOR
template <int Width>
using Gpu = Emulator::Space<Width>;
using Spaces = testing::Types<Gpu<1>, Gpu<8>, Gpu<16>, Gpu<32>, Gpu<64>>;
using FewSpaces = testing::Types<Gpu<8>, Gpu<64>>;
#else
template <int>
using Gpu = Kokkos::DefaultExecutionSpace;
using Spaces = testing::Types<Kokkos::DefaultExecutionSpace>;
using FewSpaces = Spaces;
#endif
using MainSpace = Gpu<32>;

// A sample of width x threads x items x type in which every value of each appears.
using TileCases =
    testing::Types<TileCase<Gpu<32>, 256, 16, std::uint32_t>, TileCase<Gpu<64>, 65, 3, Bytes3>,
                   TileCase<Gpu<8>, 17, 4, Bytes24>, TileCase<Gpu<16>, 96, 11, std::uint64_t>,
                   TileCase<Gpu<32>, 33, 16, std::uint16_t>, TileCase<Gpu<1>, 7, 3, Overaligned>,
                   TileCase<Gpu<64>, 1024, 1, std::uint8_t>, TileCase<Gpu<32>, 32, 4, Bytes16>,
                   TileCase<Gpu<16>, 1, 11, std::uint32_t>>;
/// A tile of 256 x 16 doubles with its padding is more than SYCL's scratch.
inline constexpr int most_items =
    Kohort::Impl::BackendFor<MainSpace>::architecture.team_scratch > 32768 ? 16 : 12;
/// For kernels that take long to compile.
using FewTileCases =
    testing::Types<TileCase<Gpu<32>, 256, most_items, std::uint32_t>,
                   TileCase<Gpu<64>, 65, 3, Bytes3>, TileCase<Gpu<8>, 17, 4, Bytes24>,
                   TileCase<Gpu<1>, 7, 3, Overaligned>, TileCase<Gpu<16>, 1024, 1, std::uint16_t>>;

#else

using MainSpace = Kokkos::DefaultHostExecutionSpace;
#ifdef KOKKOS_ENABLE_SERIAL
using Single = Kokkos::Serial;
#else
using Single = MainSpace;
#endif
using Spaces = std::conditional_t<std::is_same_v<MainSpace, Single>, testing::Types<MainSpace>,
                                  testing::Types<Single, MainSpace>>;
using FewSpaces = Spaces;

template <int Threads, int Items, class T>
using HostCase = TileCase<MainSpace, is_serial<MainSpace> ? 1 : Threads, Items, T>;
using TileCases =
    testing::Types<TileCase<Single, 1, 512, std::uint32_t>, HostCase<1, 11, Overaligned>,
                   HostCase<2, 16, Bytes3>, HostCase<3, 4, Bytes24>, HostCase<7, 3, std::uint16_t>>;
using FewTileCases = testing::Types<TileCase<Single, 1, 512, std::uint32_t>,
                                    HostCase<3, 4, Bytes24>, HostCase<7, 3, std::uint16_t>>;

#endif

template <class Space>
using Backend = Kohort::Impl::BackendFor<Space>;

/// Bounded like a user's largest team, so that every team size launches.
template <class Space>
using TeamPolicy = typename Backend<Space>::template Policy<Space, 1024, 0>;

template <class Space>
using Member = typename TeamPolicy<Space>::member_type;

/// A number of threads that leaves a partial subgroup on GPUs, and that this CPU space can run.
template <class Space>
inline constexpr int odd_threads = Backend<Space>::is_gpu ? 72 : (is_serial<Space> ? 1 : 3);

struct TeamSize {
  int team;
  int vector = 1;

  template <class Space>
  int threads() const {
    return Backend<Space>::sees_vector_lanes ? team * vector : team;
  }
};

inline std::ostream& operator<<(std::ostream& out, const TeamSize& size) {
  return out << "team " << size.team << " x " << size.vector;
}

/// With `hidden_lanes`, includes vector lengths on back ends that cannot see them.
template <class Space>
std::vector<TeamSize> team_sizes(bool hidden_lanes = false) {
  if (!Backend<Space>::is_gpu) {
    if (is_serial<Space>) return {{1}, {1, 4}};
    return {{1}, {2}, {3, 4}, {7}};
  }
  std::vector<TeamSize> sizes{{1}, {7}, {17}, {32}, {33}, {40}, {65}, {96}, {256}, {1024}};
  if (Backend<Space>::sees_vector_lanes || hidden_lanes) {
    const int widest = Backend<Space>::width == 1 && hidden_lanes ? 32 : Backend<Space>::width;
    sizes.push_back({9, std::min(4, widest)});
    sizes.push_back({3, widest});
  }
  return sizes;
}

/// The instances to run on: for the emulator, one for each order of lanes.
template <class Space>
std::vector<Space> instances() {
#ifdef KOHORT_TEST_EMULATOR
  using Emulator::Order;
  return {Space({Order::forward, 0, 1, false}), Space({Order::reverse, 0, 2, false, false, true}),
          Space({Order::random, random_bits(), 3, true})};
#else
  return {Space()};
#endif
}

/// One of them, at random: for loops that have many rounds anyway.
template <class Space>
Space any_instance() {
  const auto all = instances<Space>();
  return all[random_bits() % all.size()];
}

template <class Policy, class Kernel>
void launch(const Policy& policy, const Kernel& kernel) {
  Backend<typename Policy::execution_space>::launch("test", policy, kernel);
  Kokkos::fence();
}

template <class Space>
TeamPolicy<Space> team_policy(const Space& space, int teams, const TeamSize& size) {
  return TeamPolicy<Space>(space, teams, size.team, size.vector);
}

/// Lengths around the edges of tiles, and a random one.
inline std::vector<int> lengths(int tile) {
  return {0, 1, tile - 1, tile, tile + 1, 2 * tile + random_int(0, tile)};
}

template <class>
class Typed : public testing::Test {};

}  // namespace Support

/// Declares a typed suite over one of the lists above.
#define KOHORT_TEST_SUITE(Name, List) \
  template <class Case>               \
  using Name = Support::Typed<Case>;  \
  TYPED_TEST_SUITE(Name, Support::List, )
