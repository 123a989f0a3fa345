// The example's generator makes a mesh, both versions pass its check, and wrong results do not.
#include <gtest/gtest.h>

#include <set>
#include <vector>

#include "check.hpp"
#include "generate.hpp"
#include "kohort_stages.hpp"
#include "kokkos_stages.hpp"
#include "run_stages.hpp"

namespace assemble {
namespace {

using Exec = Kokkos::DefaultExecutionSpace;

auto generate_on_host(std::int64_t size) {
  return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{},
                                             generate<Exec, double>(Exec{}, size).entries);
}

TEST(AssembleGenerator, ElementsAreRowMajorBlocksOverTheirCorners) {
  const auto entries = generate_on_host(8 * 64);
  // The last element of a 2 x 2 x 2 mesh, whose 27 nodes lie 1, 3 and 9 apart.
  const std::vector<int> corners{13, 14, 16, 17, 22, 23, 25, 26};
  for (int i = 0; i < 64; ++i) {
    EXPECT_EQ(entries(7 * 64 + i).row, corners[i / 8]);
    EXPECT_EQ(entries(7 * 64 + i).column, corners[i % 8]);
  }
}

TEST(AssembleGenerator, AnySizeStaysInsideTheMesh) {
  for (const int size : {1, 63, 64, 65, 513, 20011}) {
    const auto entries = generate_on_host(size);
    const int nodes = Mesh(size).nodes();
    ASSERT_EQ(entries.extent_int(0), size);
    for (int i = 0; i < size; ++i) {
      ASSERT_LT(std::max(entries(i).row, entries(i).column), nodes) << size;
    }
  }
}

TEST(AssembleGenerator, ValuesAreDistinctButForTheZeros) {
  constexpr int size = 16000;
  const auto entries = generate_on_host(size);
  std::set<double> distinct;
  int zeros = 0;
  for (int i = 0; i < size; ++i) {
    distinct.insert(entries(i).value);
    zeros += entries(i).value == 0;
  }
  EXPECT_NEAR(zeros, 3000, 200);
  EXPECT_EQ(std::ssize(distinct), size - zeros + 1);
}

template <class Scalar>
class AssembleCheck : public testing::Test {
 protected:
  void SetUp() override {
    run_stages<KohortStages<Exec, Scalar>>(kohort);
    run_stages<KokkosStages<Exec, Scalar>>(kokkos);
  }

  std::string verdict() const {
    try {
      check(kohort, kokkos);
      return "passed";
    } catch (const std::runtime_error& error) {
      return error.what();
    }
  }

  template <class View, class Change>
  static void spoil(const View& view, Change change) {
    const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, view);
    change(host(5));
    Kokkos::deep_copy(view, host);
  }

  Problem<Exec, Scalar> problem = generate<Exec, Scalar>(Exec{}, 30011);
  Workspace<Exec, Scalar> kohort{Exec{}, problem};
  Workspace<Exec, Scalar> kokkos{Exec{}, problem};
};

using Scalars = testing::Types<double, Kokkos::complex<double>>;
TYPED_TEST_SUITE(AssembleCheck, Scalars);

TYPED_TEST(AssembleCheck, BothVersionsPassAndCanRunAgain) {
  EXPECT_EQ(this->verdict(), "passed");
  this->SetUp();
  EXPECT_EQ(this->verdict(), "passed");
}

TYPED_TEST(AssembleCheck, CatchesALostEntry) {
  --this->kohort.kept_count;
  EXPECT_TRUE(this->verdict().starts_with("check failed: Kohort kept")) << this->verdict();
}

TYPED_TEST(AssembleCheck, CatchesAChangedEntry) {
  this->spoil(this->kohort.kept, [](auto& entry) { entry.value = -entry.value; });
  EXPECT_EQ(this->verdict(), "check failed: Kohort did not keep the input's nonzero entries");
}

TYPED_TEST(AssembleCheck, CatchesAShiftedOffset) {
  this->spoil(this->kohort.offsets, [](int& offset) { ++offset; });
  EXPECT_EQ(this->verdict(), "check failed: the offsets disagree in 2 rows");
}

TYPED_TEST(AssembleCheck, CatchesAWrongColumn) {
  this->spoil(this->kokkos.crs_columns, [](int& column) { column += 7; });  // same x, same y
  EXPECT_EQ(this->verdict(),
            "check failed: plain Kokkos's CRS does not hold the input's nonzero entries");
}

TYPED_TEST(AssembleCheck, CatchesASmallErrorInY) {
  this->spoil(this->kohort.y, [](auto& y) { y += 1e-9; });
  EXPECT_EQ(this->verdict(), "check failed: Kohort's y differs from its CRS's product in 1 rows");
}

}  // namespace
}  // namespace assemble

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  const Kokkos::ScopeGuard kokkos(argc, argv);
  return RUN_ALL_TESTS();
}
