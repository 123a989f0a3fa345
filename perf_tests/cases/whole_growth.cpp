// SPDX-License-Identifier: Apache-2.0
// Time against size, from 2^20 to 2^30 items, with no peer. Each run is checked.

#include <Kohort.hpp>

#include "support/functors.hpp"
#include "support/whole_sorts.hpp"

namespace Bench::whole_growth {

using T = std::uint32_t;
using Case = Sorts<T, T>;

struct Below {
  KOKKOS_FUNCTION bool operator()(T a, T b) const { return a < b; }
};

/// Items 0, 1, 2, ... give results that a formula can check.
struct Counting : WholeData {
  struct Index {
    KOKKOS_FUNCTION T operator()(std::int64_t i) const { return static_cast<T>(i); }
  };

  Counting(std::int64_t size, bool selection)
      : in(generate<T>(size, Index{})), out(allocate<T>(size)), selects(selection) {
    bytes = (selects ? 6 : 8) * size;
  }
  void poison() override { spoil(out); }
  bool correct() override {
    const auto found = out;
    const bool odd = selects;
    return holds_for_all(
        in.size() / (odd ? 2 : 1), KOKKOS_LAMBDA(std::int64_t i) {
          return found(i) == static_cast<T>(odd ? 2 * i + 1 : i * (i + 1) / 2);
        });
  }

  Vector<T> in;
  Vector<T> out;
  bool selects;
};

const bool registered = [] {
  for (const int size : {20, 25, 30}) {
    add<Counting>(
        "growth_scan", size,
        {{"kohort",
          [](Counting& data) { Kohort::inclusive_scan(data.workspace, data.in, data.out); }}},
        false);
    add<Counting>("growth_copy_if", size,
                  {{"kohort",
                    [](Counting& data) {
                      Kohort::copy_if(data.workspace, data.result(), data.in, data.out, IsOdd{});
                    }}},
                  true);
    add<Case>("growth_sort", size,
              {{"kohort", [](Case& data) { Kohort::sort(data.workspace, data.keys); }}}, false);
    // A CPU takes most of a minute for the largest merge sorts.
    add<Case>("growth_sort_comparator", on_gpu ? size : std::min(size, 28),
              {{"kohort", [](Case& data) { Kohort::sort(data.workspace, data.keys, Below{}); }}},
              false);
  }
  return true;
}();

}  // namespace Bench::whole_growth
