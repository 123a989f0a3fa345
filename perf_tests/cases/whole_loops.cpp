// SPDX-License-Identifier: Apache-2.0
// Scans and selections of loop bodies. Every side waits for its total.

#include <Kohort/device/parallel_scan.hpp>
#include <Kohort/device/select_indices.hpp>

#include "support/whole_data.hpp"

namespace Bench::whole_loops {

/// The policy's default index type is Kokkos's fastest.
using Loop = Kokkos::RangePolicy<Exec>;

struct Count {
  KOKKOS_FUNCTION int operator()(std::int64_t i) const {
    return static_cast<int>(random_bits(i) % 8);
  }
};

struct Offsets : Data {
  explicit Offsets(std::int64_t size)
      : counts(generate<int>(size, Count{})), offsets(allocate<int>(size)) {
    bytes = 8 * size;
  }
  void poison() override {
    spoil(offsets);
    total = -1;
  }
  bool correct() override {
    const auto out = offsets;
    return static_cast<std::uint64_t>(total) == sum_of(out.size(), Count{}) &&
           holds_for_all(
               out.size(), KOKKOS_LAMBDA(std::int64_t i) {
                 return out(i) == (i == 0 ? 0 : out(i - 1) + Count{}(i - 1));
               });
  }

  struct Body {
    Vector<int> counts, offsets;
    KOKKOS_FUNCTION void operator()(int i, int& sum, bool is_final) const {
      const int count = counts(i);
      if (is_final) offsets(i) = sum;
      sum += count;
    }
  };
  Body body() const { return {counts, offsets}; }
  Loop loop() const { return Loop(0, counts.size()); }

  Vector<int> counts, offsets;
  int total = 0;
};

struct IsOddAt {
  Vector<int> items;
  explicit IsOddAt(std::int64_t size) : items(generate<int>(size)) {}
  KOKKOS_FUNCTION bool operator()(int i) const { return (items(i) & 1) != 0; }
};

/// `Random<float>` is even from 1 to 2^20.
struct IsInTopTenth {
  Vector<float> items;
  explicit IsInTopTenth(std::int64_t size) : items(generate<float>(size)) {}
  KOKKOS_FUNCTION bool operator()(int i) const { return items(i) > 0.9F * (1U << 20U); }
};

template <class Test>
struct Lists : Data {
  explicit Lists(std::int64_t size) : test(size), list(allocate<int>(size)) {
    const Test passes = test;
    wanted = static_cast<std::int64_t>(sum_of(size, passes));
    bytes = 4 * (size + wanted);
  }
  void poison() override {
    spoil(list);
    total = -1;
  }
  bool correct() override {
    const auto out = list;
    const Test passes = test;
    return total == wanted && holds_for_all(
                                  total, KOKKOS_LAMBDA(std::int64_t i) {
                                    return (i == 0 || out(i - 1) < out(i)) && passes(out(i));
                                  });
  }

  struct Body {
    Test test;
    Vector<int> list;
    KOKKOS_FUNCTION void operator()(int i, int& at, bool is_final) const {
      if (!test(i)) return;
      if (is_final) list(at) = i;
      ++at;
    }
  };
  Body body() const { return {test, list}; }
  Loop loop() const { return Loop(0, list.size()); }

  Test test;
  Vector<int> list;
  std::int64_t wanted;
  int total = 0;
};

template <class Case>
void with_kokkos(Case& data) {
  Kokkos::parallel_scan("loop", data.loop(), data.body(), data.total);
}

template <class Case>
void with_kohort(Case& data) {
  Kohort::parallel_scan("loop", data.loop(), data.body(), data.total);
}

void select_indices(Lists<IsInTopTenth>& data) {
  data.total = static_cast<int>(
      Kohort::select_indices(Exec(), data.list.extent_int(0), data.test, data.list));
}

const bool registered = [] {
  const int large = on_gpu ? 27 : 26;
  for (const int size : {20, large}) {
    add<Offsets>("loop_scan_offsets", size,
                 {{"kohort", with_kohort<Offsets>}, {"kokkos", with_kokkos<Offsets>}});
  }
  using Odd = Lists<IsOddAt>;
  add<Odd>("loop_scan_compact", large,
           {{"kohort", with_kohort<Odd>}, {"kokkos", with_kokkos<Odd>}});
  using Tenth = Lists<IsInTopTenth>;
  add<Tenth>("select_indices_10pc", large,
             {{"kohort", select_indices}, {"kokkos", with_kokkos<Tenth>}});
  return true;
}();

}  // namespace Bench::whole_loops
