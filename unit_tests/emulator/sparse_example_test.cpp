// SPDX-License-Identifier: Apache-2.0
// The GPU code of example/sparse, on the emulator.

#include "sparse/check.hpp"
#include "sparse/inputs.hpp"
#include "sparse/kohort_product.hpp"
#include "sparse/kohort_sum.hpp"
#include "support/spaces.hpp"

namespace {
using namespace sparse;
using Support::random_int;

using Spaces = testing::Types<Support::Gpu<8>, Support::Gpu<64>>;
template <class Space>
using Sparse = Support::Typed<Space>;
TYPED_TEST_SUITE(Sparse, Spaces, );

/// Rows that are empty, short, about as long as a subgroup, and now and then `longest`.
HostMatrix random_matrix(int rows, int columns, int longest) {
  HostMatrix matrix{columns};
  std::vector<Entry> entries;
  for (int row = 0; row < rows; ++row) {
    const int lengths[] = {0, 1, 2, random_int(3, 9), random_int(60, 70), longest};
    const int length = lengths[row % 11 == 3 ? 5 : random_int(0, 4)];
    const int first = random_int(0, 1) == 0 ? 0 : std::max(columns - 2 * length - 1, 0);
    for (const int column : Support::random_ints(length, first, columns - 1))
      entries.push_back({column, static_cast<double>(random_int(-99, 99))});
    matrix.add_row(entries);
  }
  return matrix;
}

template <class Space>
void check_sum(const HostMatrix& a, const HostMatrix& b) {
  Matrix<Space> c(a.rows(), a.columns);
  KohortSum(Support::any_instance<Space>(), Matrix<Space>(a), Matrix<Space>(b)).run(c);
  EXPECT_TRUE(are_same(c.downloaded(), serial_sum(a, b)));
}

template <class Space>
void check_product(const HostMatrix& a, const HostMatrix& b) {
  Matrix<Space> c(a.rows(), b.columns);
  KohortProduct product(Support::any_instance<Space>(), Matrix<Space>(a), Matrix<Space>(b));
  product.fill(c, product.count(c));
  EXPECT_TRUE(are_same(c.downloaded(), serial_pattern(a, b)));
}

TYPED_TEST(Sparse, SumsRowsOfAnyLength) {
  check_sum<TypeParam>({}, {});
  check_sum<TypeParam>(stencil(130), stencil(130));
  check_sum<TypeParam>(stencil(130), rotated(stencil(130)));
  for (const int columns : {1, 100, 3000, INT32_MAX})
    check_sum<TypeParam>(random_matrix(40, columns, 2000), random_matrix(40, columns, 900));
}

TYPED_TEST(Sparse, FindsThePatternOfRowsThatOutgrowTheSetAndTheWindow) {
  check_product<TypeParam>({}, {});
  check_product<TypeParam>(stencil(130), stencil(130));
  for (const int columns : {1, 128, 1024, 1030, 400000})
    check_product<TypeParam>(random_matrix(14, 90, 200), random_matrix(90, columns, 700));
}

}  // namespace
