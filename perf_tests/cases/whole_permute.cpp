// SPDX-License-Identifier: Apache-2.0
// Moving rows and structs into another View by a random permutation.

#include <Kohort/device/argsort.hpp>
#include <Kohort/device/permute.hpp>

#include "support/whole_data.hpp"

namespace Bench::whole_permute {

template <class Layout>
struct Rows : WholeData {
  using Table = Kokkos::View<double**, Layout, Exec::memory_space>;

  Rows(std::int64_t size, int columns)
      : order(allocate<int>(size)),
        source(generate<double>(size * columns)),
        target(allocate<double>(size * columns)),
        from(source.data(), size, columns),
        to(target.data(), size, columns) {
    Kohort::argsort(Exec(), generate<std::uint32_t>(size), order);
    bytes = size * (4 + 16 * columns);
  }
  void poison() override { spoil(target); }
  bool correct() override {
    const auto in = from, out = to;
    const auto at = order;
    const std::int64_t columns = in.extent_int(1);
    return holds_for_all(
        in.size(), KOKKOS_LAMBDA(std::int64_t i) {
          return out(i / columns, i % columns) == in(at(i / columns), i % columns);
        });
  }

  Vector<int> order;
  Vector<double> source, target;
  Table from, to;
};

template <class Layout>
void permute_rows(Rows<Layout>& data) {
  Kohort::permute(data.workspace, data.order, std::pair(data.from, data.to));
}

/// A thread for each element, in the order of memory.
template <class Layout>
void by_elements(Rows<Layout>& data) {
  const auto from = data.from, to = data.to;
  const auto order = data.order;
  constexpr bool is_left = std::is_same_v<Layout, Kokkos::LayoutLeft>;
  const auto line = static_cast<unsigned>(from.extent(is_left ? 0 : 1));
  Kokkos::parallel_for(
      "permute", Kokkos::RangePolicy<Exec>(0, from.size()), KOKKOS_LAMBDA(unsigned i) {
        const unsigned row = is_left ? i % line : i / line;
        const unsigned column = is_left ? i / line : i % line;
        to(row, column) = from(order(row), column);
      });
}

/// A thread for each row.
template <class Layout>
void by_rows(Rows<Layout>& data) {
  const auto from = data.from, to = data.to;
  const auto order = data.order;
  Kokkos::parallel_for(
      "permute", Kokkos::RangePolicy<Exec>(0, order.size()), KOKKOS_LAMBDA(int row) {
        const int source = order(row);
        for (int column = 0; column < from.extent_int(1); ++column)
          to(row, column) = from(source, column);
      });
}

template <class Layout>
void add_rows(const std::string& name, int log2_size, int columns) {
  add<Rows<Layout>>(name + std::to_string(columns), log2_size,
                    {{"kohort", permute_rows<Layout>},
                     {"kokkos", by_elements<Layout>},
                     {"kokkos_rows", by_rows<Layout>}},
                    columns);
}

struct Body {
  double parts[12];
};

struct Bodies : Rows<Kokkos::LayoutRight> {
  explicit Bodies(std::int64_t size)
      : Rows(size, 12),
        in(reinterpret_cast<Body*>(source.data()), size),
        out(reinterpret_cast<Body*>(target.data()), size) {}

  Vector<Body> in, out;
};

void by_structs(Bodies& data) {
  const auto in = data.in, out = data.out;
  const auto order = data.order;
  Kokkos::parallel_for(
      "permute", Kokkos::RangePolicy<Exec>(0, order.size()),
      KOKKOS_LAMBDA(int i) { out(i) = in(order(i)); });
}

const bool registered = [] {
  add_rows<Kokkos::LayoutRight>("permute_right_x", 20, 3);
  add_rows<Kokkos::LayoutRight>("permute_right_x", 20, 64);
  add_rows<Kokkos::LayoutRight>("permute_right_x", 10, 4096);
  add_rows<Kokkos::LayoutLeft>("permute_left_x", 20, 64);
  add<Bodies>("permute_96byte", 22,
              {{"kohort",
                [](Bodies& data) {
                  Kohort::permute(data.workspace, data.order, std::pair(data.in, data.out));
                }},
               {"kokkos", by_structs},
               {"kokkos_elements", [](Bodies& data) { by_elements<Kokkos::LayoutRight>(data); }}});
  return true;
}();

}  // namespace Bench::whole_permute
