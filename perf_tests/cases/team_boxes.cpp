// SPDX-License-Identifier: Apache-2.0
// The transpose of a square matrix through boxes in scratch.

#include <Kohort/plan.hpp>
#include <Kohort/team/box_copy.hpp>

#include "peers/copy.hpp"

namespace Bench::team_boxes {

using Matrix = Kokkos::View<double**, Kokkos::LayoutRight, Exec::memory_space>;

struct IsMirrored {
  Matrix in, out;

  KOKKOS_FUNCTION bool operator()(std::int64_t i) const {
    const std::int64_t side = in.extent_int(0);
    return out(i / side, i % side) == in(i % side, i / side);
  }
};

struct Case : Data {
  explicit Case(std::int64_t size) : in(generate<double>(size)), out(allocate<double>(size)) {
    bytes = 16 * size;
    while (side * side < size) side *= 2;
  }
  void poison() override {
    spoil(out);
    is_copy = false;
  }
  bool correct() override {
    return is_copy ? equal(in, out)
                   : holds_for_all(side * side, IsMirrored{square(in), square(out)});
  }
  Matrix square(const Vector<double>& items) const { return Matrix(items.data(), side, side); }

  Vector<double> in;
  Vector<double> out;
  std::int64_t side = 1;
  bool is_copy = false;
};

template <int Rows, int Columns, int Threads>
void transpose(Case& data) {
  using Plan = Kohort::Plan<Exec, Kohort::DeviceShape<Threads, 1>, Kohort::HostShape<1, 1>>;
  const auto in = Kohort::read_only(data.square(data.in));
  const auto out = data.square(data.out);
  const Kohort::ScratchBox<double, 2> room({Rows, Columns});
  Kokkos::parallel_for(
      "transpose", Plan::league_policy(Exec(), room.boxes(in), room),
      KOKKOS_LAMBDA(const typename Plan::member_type& member) {
        const auto box = room.view(member);
        const auto at = room.origin(in, member.league_rank());
        Kohort::load_box(member, in, at, box);
        Kohort::store_box(member, box.template permuted<1, 0>(), out, {at[1], at[0]});
      });
}

const bool registered = [] {
  std::vector<Run<Case>> runs{{"kohort", transpose<32, 64, 128>},
                              {"kohort_narrow", transpose<32, 64, 64>},
                              {"kohort_32x32", transpose<32, 32, 64>},
                              {"kohort_64x32", transpose<64, 32, 128>},
                              {"kohort_64x32_wide", transpose<64, 32, 256>}};
  for (const auto& plain : copies<Case>()) runs.push_back(plain);
  add<Case>("transpose_2d_f64", on_gpu ? 26 : 24, runs);
  return true;
}();

}  // namespace Bench::team_boxes
