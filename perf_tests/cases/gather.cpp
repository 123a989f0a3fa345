// SPDX-License-Identifier: Apache-2.0
// Random gathers of a 16-byte struct from a table of 64 MiB.

#include <Kohort/ldg.hpp>

#include "support/data.hpp"

namespace Bench::gather {

struct Float4 {
  float x, y, z, w;
};

constexpr int table_size = (64 << 20) / sizeof(Float4);

struct RandomIndex {
  KOKKOS_FUNCTION int operator()(std::int64_t i) const {
    return static_cast<int>(random_bits(i) % table_size);
  }
};

struct Row {
  KOKKOS_FUNCTION Float4 operator()(std::int64_t i) const {
    return {Random<float>{1}(i), Random<float>{2}(i), Random<float>{3}(i), Random<float>{4}(i)};
  }
};

KOKKOS_INLINE_FUNCTION float sum(const Float4& row) { return row.x + row.y + row.z + row.w; }

struct Expected {
  KOKKOS_FUNCTION float operator()(std::int64_t i) const { return sum(Row{}(RandomIndex{}(i))); }
};

struct Case : Data {
  explicit Case(std::int64_t size)
      : table(generate<Float4>(table_size, Row{})),
        indices(generate<int>(size, RandomIndex{})),
        out(allocate<float>(size)) {
    bytes = size * 8 + std::int64_t{table_size} * 16;
  }
  void poison() override { spoil(out); }
  bool correct() override { return equal(out, generate<float>(out.size(), Expected{})); }

  Vector<Float4> table;
  Vector<int> indices;
  Vector<float> out;
};

template <class Table>
void gather(Case& data) {
  const Table table(data.table);
  const auto indices = data.indices;
  const auto out = data.out;
  Kokkos::parallel_for(
      "gather", Range(0, out.size()),
      KOKKOS_LAMBDA(std::int64_t i) { out(i) = sum(table(indices(i))); });
}

const bool registered = [] {
  using RandomAccess =
      Kokkos::View<const Float4*, Exec::memory_space, Kokkos::MemoryTraits<Kokkos::RandomAccess>>;
  if (on_gpu) {
    add<Case>("gather_ldg_f32x4", 26,
              {{"kohort", gather<Kohort::ReadOnlyView<Vector<Float4>>>},
               {"kokkos", gather<RandomAccess>}});
  }
  return true;
}();

}  // namespace Bench::gather
