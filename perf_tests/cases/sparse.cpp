// SPDX-License-Identifier: Apache-2.0
// The sum and the symbolic product of example/sparse. A size counts the entries of A, a stencil.

#include "sparse/check.hpp"
#include "sparse/inputs.hpp"
#include "sparse/kohort_product.hpp"
#include "sparse/kohort_sum.hpp"
#include "support/data.hpp"
#ifdef KOHORT_BENCH_KOKKOS_KERNELS
#include "sparse/kokkos_kernels.hpp"
#endif

namespace Bench::sparse_cases {

using namespace sparse;

/// Both sides count, scan and fill, into Views that they allocate in their first run.
struct Sums : Data {
  explicit Sums(std::int64_t size) : Sums(stencil(static_cast<int>(size / 27))) {}
  explicit Sums(const HostMatrix& host_a) : Sums(host_a, rotated(host_a)) {}
  Sums(const HostMatrix& host_a, const HostMatrix& host_b)
      : a(host_a), b(host_b), expected(serial_sum(host_a, host_b)) {
    bytes = static_cast<std::int64_t>(12 * (2 * a.column.size() + expected.column.size()));
  }
  void poison() override {
    spoil(c.offsets);
    spoil(c.column);
    spoil(c.value);
  }
  bool correct() override { return are_same(c.downloaded(), expected); }

  Matrix<Exec> a, b, c{a.rows, a.columns};
  HostMatrix expected;
  KohortSum<Exec> kohort{Exec(), a, b};
};

/// Both sides give the offsets of the product's rows, which is all that Kernels' symbolic phase
/// does.
struct Products : Data {
  explicit Products(std::int64_t size) : Products(stencil(static_cast<int>(size / 27))) {}
  explicit Products(const HostMatrix& host_a)
      : a(host_a), expected(serial_pattern(host_a, host_a).offsets) {
    bytes = static_cast<std::int64_t>(4 * (a.column.size() + 2 * a.offsets.size()));
  }
  void poison() override { spoil(c.offsets); }
  bool correct() override { return c.downloaded().offsets == expected; }

  Matrix<Exec> a, c{a.rows, a.columns};
  std::vector<int> expected;
  KohortProduct<Exec> kohort{Exec(), a, a};
};

#ifdef KOHORT_BENCH_KOKKOS_KERNELS
template <KokkosSparse::SPGEMMAlgorithm Algorithm>
void count_with(Products& data) {
  kernels_count(data.a, data.a, data.c, Algorithm);
}
#endif

const bool registered = [] {
  std::vector<Run<Sums>> sums{{"kohort", [](Sums& data) { data.kohort.run(data.c); }}};
  std::vector<Run<Products>> products{
      {"kohort", [](Products& data) { data.kohort.count(data.c); }}};
#ifdef KOHORT_BENCH_KOKKOS_KERNELS
  sums.push_back(
      {"kokkoskernels", [](Sums& data) { kernels_sum(Exec(), data.a, data.b, data.c); }});
  products.insert(products.end(),
                  {{"kokkoskernels", count_with<KokkosSparse::SPGEMM_KK>},
                   {"kokkoskernels_memory", count_with<KokkosSparse::SPGEMM_KK_MEMORY>},
                   {"kokkoskernels_linear_probing", count_with<KokkosSparse::SPGEMM_KK_LP>}});
#endif
  add<Sums>("spadd", on_gpu ? 24 : 22, sums);
  add<Products>("spgemm_symbolic", on_gpu ? 22 : 20, products);
  return true;
}();

}  // namespace Bench::sparse_cases
