// SPDX-License-Identifier: Apache-2.0
#include <Kohort/ldg.hpp>

#include "support/spaces.hpp"

namespace {
using namespace Support;

struct FourFloats {
  float x, y, z, w;
};

/// Items go to the output as bytes, so that any type and any alignment will do.
template <class T>
struct Gather {
  const T* in;
  char* out;
  int count;

  KOKKOS_FUNCTION void operator()(const Member<MainSpace>& member) const {
    for (int i = member.team_rank(); i < count; i += member.team_size()) {
      const T item = Kohort::ldg(in + i);
      memcpy(out + i * sizeof(T), &item, sizeof(T));
    }
  }
};

template <class T>
using Ldg = Typed<T>;
using Types =
    testing::Types<std::int8_t, std::uint16_t, int, std::int64_t, float, double, Bytes3, Bytes24,
                   Overaligned, FourFloats, Kokkos::Array<float, 3>, Kokkos::Array<char, 16>,
                   Kokkos::complex<float>, Kokkos::complex<double>>;
TYPED_TEST_SUITE(Ldg, Types, );

TYPED_TEST(Ldg, IsExactAtEveryAlignmentThatTheTypeAllows) {
  using T = TypeParam;
  constexpr int count = 100;
  for (std::size_t skew = 0; skew <= 32; skew += alignof(T)) {
    const auto bytes = random_items<char>(count * sizeof(T));
    const Input<char> in(bytes, static_cast<int>(skew));
    const Output<char> out(bytes.size());
    launch(team_policy(MainSpace(), 1, {odd_threads<MainSpace>}),
           Gather<T>{reinterpret_cast<const T*>(in.data()), out.data(), count});
    EXPECT_TRUE(same(out.read(), bytes)) << "offset " << skew;
  }
}

template <class Table>
struct ReadTable {
  Kohort::ReadOnlyView<Table> table;
  int* out;

  KOKKOS_FUNCTION void operator()(const Member<MainSpace>&) const {
    int next = 0;
    for (std::size_t i = 0; i < table.extent(0); ++i) {
      for (std::size_t j = 0; j < table.extent(1); ++j) out[next++] = table(i, j, 1);
    }
  }
};

TEST(ReadOnlyView, IndexesLikeItsView) {
  using Table = Kokkos::View<const int***, Kokkos::LayoutLeft, MemorySpace,
                             Kokkos::MemoryTraits<Kokkos::Unmanaged | Kokkos::RandomAccess>>;
  const auto values = random_items<int>(12);
  const Input<int> in(values);
  const Output<int> out(6);
  const auto table = Kohort::read_only(Table(in.data(), 2, 3, 2));
  EXPECT_EQ(table.rank(), 3U);
  EXPECT_EQ(table.size(), 12U);
  launch(team_policy(MainSpace(), 1, {1}), ReadTable<Table>{table, out.data()});
  EXPECT_TRUE(
      same(out.read(), {values[6], values[8], values[10], values[7], values[9], values[11]}));
}

}  // namespace
