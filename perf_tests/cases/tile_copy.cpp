// SPDX-License-Identifier: Apache-2.0
// Loading, exchanging and storing tiles.

#include <Kohort/load.hpp>
#include <Kohort/plan.hpp>
#include <Kohort/store.hpp>

#include "peers/copy.hpp"
#include "peers/cub_tiles.hpp"

namespace Bench::tile_copy {

struct Triple {
  double x, y, z;

  Triple() = default;
  KOKKOS_FUNCTION explicit Triple(double value) : x(value), y(value + 1), z(-value) {}
  KOKKOS_FUNCTION bool operator==(const Triple& other) const {
    return x == other.x && y == other.y && z == other.z;
  }
};

template <class T>
struct Case : Data {
  explicit Case(std::int64_t size) : in(generate<T>(size)), out(allocate<T>(size)) {
    bytes = 2 * size * std::int64_t{sizeof(T)};
  }
  void poison() override { spoil(out); }
  bool correct() override { return equal(in, out); }

  Vector<T> in;
  Vector<T> out;
};

using Kohort::Blocked;
using StoreHint = std::conditional_t<on_gpu, Kohort::DefaultCaching, Kohort::Streaming>;

template <bool IsDynamic, class Shape, class... Method>
void scheduled_copy(Case<std::uint32_t>& data) {
  using T = std::uint32_t;
  using Plan = Kohort::Plan<Exec, Shape, Kohort::Load<T, Blocked, Method...>>;
  using Policy = std::conditional_t<IsDynamic, DynamicTeams, typename Plan::policy_type>;
  const auto in = Kohort::read_only(data.in);
  const auto out = data.out;
  Kokkos::parallel_for(
      "tile_copy", Policy(Plan::policy(Exec(), in.size())),
      KOKKOS_LAMBDA(const typename Plan::member_type& member) {
        const auto team = Plan::team(member);
        const auto span = team.span(in.size());
        const auto tile = Kohort::load<Blocked, Method...>(team, in, span);
        Kohort::store<StoreHint, Method...>(team, tile, out, span);
      });
}

template <class Shape, class... Method>
void copy(Case<std::uint32_t>& data) {
  scheduled_copy<!on_gpu, Shape, Method...>(data);
}

template <class T, class... Shape>
void transpose(Case<T>& data) {
  using Plan = Kohort::Plan<Exec, Shape..., Kohort::Exchange<T>>;
  const auto in = data.in;
  const auto out = data.out;
  Kokkos::parallel_for(
      "tile_transpose", Plan::policy(Exec(), in.size()),
      KOKKOS_LAMBDA(const typename Plan::member_type& member) {
        const auto team = Plan::team(member);
        const auto span = team.span(in.size());
        const auto striped = Kohort::load<Kohort::Striped>(team, in, span);
        const auto blocked = Kohort::exchange<Blocked>(team, striped);
        Kohort::store<Kohort::SubgroupTranspose>(team, blocked, out, span);
      });
}

template <class T, int Threads, int Items, int Few, int Many>
void add_transposes(const std::string& name, int log2_size) {
  std::vector<Run<Case<T>>> runs{{"kohort", transpose<T, Kohort::DeviceShape<Threads, Items>>},
                                 {"kohort_default", transpose<T>}};
#ifdef KOHORT_BENCH_CUB
  using namespace cub;
  runs.insert(
      runs.end(),
      {{"cub_few", cub_copy<256, Few, BLOCK_LOAD_STRIPED, BLOCK_STORE_TRANSPOSE>},
       {"cub_many", cub_copy<256, Many, BLOCK_LOAD_STRIPED, BLOCK_STORE_TRANSPOSE>},
       {"cub_warp_few", cub_copy<256, Few, BLOCK_LOAD_STRIPED, BLOCK_STORE_WARP_TRANSPOSE>},
       {"cub_warp_many", cub_copy<256, Many, BLOCK_LOAD_STRIPED, BLOCK_STORE_WARP_TRANSPOSE>},
       {"cub_warp_narrow", cub_copy<128, Many, BLOCK_LOAD_STRIPED, BLOCK_STORE_WARP_TRANSPOSE>},
       {"cub_odd_few", cub_copy<128, Few + 1, BLOCK_LOAD_STRIPED, BLOCK_STORE_WARP_TRANSPOSE>},
       {"cub_odd_wide", cub_copy<256, Few / 2 | 1, BLOCK_LOAD_STRIPED, BLOCK_STORE_WARP_TRANSPOSE>},
       {"cub_single", cub_copy<128, 1, BLOCK_LOAD_STRIPED, BLOCK_STORE_WARP_TRANSPOSE>},
       {"cub_odd_many", cub_copy<128, Many + 1, BLOCK_LOAD_STRIPED, BLOCK_STORE_WARP_TRANSPOSE>}});
#endif
  add<Case<T>>(name, log2_size, runs);
}

const bool registered = [] {
  using Kohort::DeviceShape;
  using Words = Case<std::uint32_t>;
  std::vector<Run<Words>> runs{{"kohort", copy<DeviceShape<256, 4>>}};
  for (const auto& plain : copies<Words>()) runs.push_back(plain);
  if constexpr (on_gpu) {
    runs.insert(runs.end(),
                {{"kohort_8", copy<DeviceShape<256, 8>>},
                 {"kohort_16", copy<DeviceShape<256, 16>>},
                 {"kohort_16_vectorized", copy<DeviceShape<256, 16>, Kohort::Vectorized>},
                 {"kohort_16_transpose", copy<DeviceShape<256, 16>, Kohort::Transpose>},
                 {"kohort_16_sliced", copy<DeviceShape<256, 16>, Kohort::TimeSliced>}});
    add_transposes<std::uint32_t, 128, 8, 8, 16>("tile_transpose_u32", 28);
    add_transposes<Triple, 32, 4, 2, 4>("tile_transpose_24byte", 25);
  } else {
    runs.push_back({"kohort_static", scheduled_copy<false, DeviceShape<256, 4>>});
  }
#ifdef KOHORT_BENCH_CUB
  using namespace cub;
  runs.insert(
      runs.end(),
      {{"cub_vectorized_4", cub_copy<256, 4, BLOCK_LOAD_VECTORIZE, BLOCK_STORE_VECTORIZE>},
       {"cub_vectorized_8", cub_copy<256, 8, BLOCK_LOAD_VECTORIZE, BLOCK_STORE_VECTORIZE>},
       {"cub_warp_8", cub_copy<256, 8, BLOCK_LOAD_WARP_TRANSPOSE, BLOCK_STORE_WARP_TRANSPOSE>},
       {"cub_warp_16", cub_copy<256, 16, BLOCK_LOAD_WARP_TRANSPOSE, BLOCK_STORE_WARP_TRANSPOSE>},
       {"cub_warp_15", cub_copy<256, 15, BLOCK_LOAD_WARP_TRANSPOSE, BLOCK_STORE_WARP_TRANSPOSE>},
       {"cub_transpose_16", cub_copy<256, 16, BLOCK_LOAD_TRANSPOSE, BLOCK_STORE_TRANSPOSE>}});
#endif
  add<Words>("tile_copy_u32", on_gpu ? 28 : 26, runs);
  return true;
}();

}  // namespace Bench::tile_copy
