// SPDX-License-Identifier: Apache-2.0
// Sorts that give indices, or order structs by a member.

#include <Kohort/device/argsort.hpp>

#include "support/whole_data.hpp"
#ifdef KOHORT_BENCH_CUB
#include <cub/device/device_radix_sort.cuh>

namespace Bench::whole_orders {

struct Signed {
  KOKKOS_FUNCTION float operator()(std::int64_t i) const {
    return static_cast<float>(static_cast<std::int32_t>(random_bits(i))) * 0x1p-31F;
  }
};

struct Index {
  KOKKOS_FUNCTION int operator()(std::int64_t i) const { return static_cast<int>(i); }
};

struct Orders : WholeData {
  explicit Orders(std::int64_t size)
      : keys(generate<float>(size, Signed{})),
        sorted(allocate<float>(size)),
        order(allocate<int>(size)),
        indices(allocate<int>(size)) {
    bytes = 8 * size;
  }
  void poison() override { spoil(order); }
  bool correct() override {
    const auto key = keys;
    const auto at = order;
    const int size = keys.extent_int(0);
    // Pairs that rise strictly repeat no index.
    return holds_for_all(
        size, KOKKOS_LAMBDA(std::int64_t i) {
          if (at(i) < 0 || at(i) >= size || key(i) != Signed{}(i)) return false;
          const float own = Signed{}(at(i));
          return i == 0 || Signed{}(at(i - 1)) < own ||
                 (Signed{}(at(i - 1)) == own && at(i - 1) < at(i));
        });
  }

  Vector<float> keys, sorted;
  Vector<int> order, indices;
};

void argsort_by_cub(Orders& data) {
  fill(data.indices, Index{});
  with_storage(data.storage, [&](void* storage, std::size_t& bytes) {
    cub::DeviceRadixSort::SortPairs(storage, bytes, data.keys.data(), data.sorted.data(),
                                    data.indices.data(), data.order.data(), data.keys.extent_int(0),
                                    0, 32, stream());
  });
}

struct alignas(16) Particle {
  int cell;
  int id;
  double mass;
};

struct ParticleAt {
  KOKKOS_FUNCTION Particle operator()(std::int64_t i) const {
    return {Random<int>{}(i), static_cast<int>(i), 0.5 * static_cast<double>(i)};
  }
};

struct CellOf {
  KOKKOS_FUNCTION int operator()(const Particle& particle) const { return particle.cell; }
};

struct Decomposer {
  KOKKOS_FUNCTION ::cuda::std::tuple<int&> operator()(Particle& particle) const {
    return {particle.cell};
  }
};

struct Members : WholeData {
  explicit Members(std::int64_t size)
      : items(allocate<Particle>(size)), others(allocate<Particle>(size)) {
    bytes = 32 * size;
  }
  void prepare() override { fill(items, ParticleAt{}); }
  bool correct() override {
    const auto all = items;
    return holds_for_all(
        all.size(), KOKKOS_LAMBDA(std::int64_t i) {
          const Particle own = all(i);
          const Particle made = ParticleAt{}(own.id);
          return own.cell == made.cell && own.mass == made.mass &&
                 (i == 0 || all(i - 1).cell < own.cell ||
                  (all(i - 1).cell == own.cell && all(i - 1).id < own.id));
        });
  }

  Vector<Particle> items, others;
};

void sort_by_cub(Members& data) {
  cub::DoubleBuffer<Particle> both(data.items.data(), data.others.data());
  with_storage(data.storage, [&](void* storage, std::size_t& bytes) {
    cub::DeviceRadixSort::SortKeys(storage, bytes, both, data.items.extent_int(0), Decomposer{},
                                   stream());
  });
  if (both.selector != 0) std::swap(data.items, data.others);
}

const bool registered = [] {
  add<Orders>(
      "argsort_f32", 25,
      {{"kohort", [](Orders& data) { Kohort::argsort(data.workspace, data.keys, data.order); }},
       {"cub", argsort_by_cub}});
  add<Members>("sort_by_member_16byte", 25,
               {{"kohort",
                 [](Members& data) {
                   Kohort::sort(data.workspace, data.items, Kohort::order_by(CellOf{}));
                 }},
                {"cub", sort_by_cub}});
  return true;
}();

}  // namespace Bench::whole_orders
#endif
