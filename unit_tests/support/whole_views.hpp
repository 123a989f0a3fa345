// SPDX-License-Identifier: Apache-2.0
#pragma once

// The spaces, types and lengths for tests of whole-View algorithms.

#include <Kohort/device/workspace.hpp>

#include "death.hpp"
#include "keys.hpp"
#include "spaces.hpp"

namespace Support {

template <class ExecutionSpace, class Item>
struct WholeCase {
  using Space = ExecutionSpace;
  using T = Item;
};

#if defined(KOHORT_TEST_EMULATOR) || defined(KOHORT_TEST_DEVICE)
using WholeCases = testing::Types<WholeCase<Gpu<32>, std::uint32_t>, WholeCase<Gpu<8>, Overaligned>,
                                  WholeCase<Gpu<1>, Bytes3>, WholeCase<Gpu<64>, std::uint64_t>>;
using FewWholeCases = testing::Types<WholeCase<Gpu<64>, std::uint32_t>, WholeCase<Gpu<1>, Bytes24>>;
#else
using WholeCases = testing::Types<WholeCase<MainSpace, std::uint32_t>,
                                  WholeCase<MainSpace, Overaligned>, WholeCase<Single, Bytes3>>;
using FewWholeCases =
    testing::Types<WholeCase<MainSpace, std::uint32_t>, WholeCase<Single, Bytes24>>;
#endif

/// For the emulator, teams start in any order, and enough are alive to look back past several.
template <class Space = MainSpace>
Space busy_instance() {
#ifdef KOHORT_TEST_EMULATOR
  return Space({static_cast<Emulator::Order>(random_int(0, 2)), random_bits(), random_int(2, 12),
                true, false, random_int(0, 1) == 0});
#else
  return Space();
#endif
}

/// For the emulator, a card with so many threads that it takes the methods for short inputs.
template <class Space = MainSpace>
Space wide_instance() {
#ifdef KOHORT_TEST_EMULATOR
  auto settings = busy_instance<Space>().settings();
  settings.concurrency = 40000;
  return Space(settings);
#else
  return Space();
#endif
}

/// Both sides of each length at which a GPU's rank sort takes more levels, or gives way to a sort
/// of this many passes.
inline std::vector<int> rank_sort_lengths(int passes) {
  const int most =
      std::clamp(wide_instance().concurrency() * std::min(2 * passes, 5) / 16, 2048, 1 << 17);
  std::vector<int> lengths{33, most, most + 1};
  for (int length = 1024; length < std::min(most, 65536); length *= 2)
    lengths.insert(lengths.end(), {length, length + 1});
  return lengths;
}

/// The longest length that is worth its time: CPUs need megabytes to take several rounds.
inline int long_length(std::size_t item_bytes, [[maybe_unused]] int on_emulator) {
  int length = static_cast<int>((7 << 20) / item_bytes);
#ifdef __SANITIZE_ADDRESS__
  length = std::min(length, 1000000);
  on_emulator = std::min(on_emulator, 100000);
#endif
#ifdef KOHORT_TEST_EMULATOR
  length = std::min(length, on_emulator);
#endif
  return length;
}

/// Lengths around the edges of a GPU's tile, and a long one.
inline std::vector<int> whole_lengths(int tile, int longest) {
  return {0,    1,        2,        random_int(3, 300),          tile - 1,
          tile, tile + 1, 2 * tile, longest - random_int(0, 999)};
}

template <class Iterator, class View>
std::int64_t index_of(const Iterator& iterator, const View& view) {
  return iterator - Kokkos::Experimental::begin(view);
}

/// A rank-0 View for the result of a call with a workspace.
template <class T = std::int64_t>
class Result {
 public:
  auto view() const { return Kokkos::subview(m_item.view(), 0); }
  T read() const {
    Kokkos::fence();
    return m_item.read()[0];
  }

 private:
  Output<T> m_item{1};
};

/// Offsets that begin at `first` and end by `count`, with rows of very different lengths.
inline std::vector<int> mixed_offsets(int first, int count) {
  std::vector<int> offsets{first};
  while (true) {
    const int longest = 1 << random_int(0, std::bit_width(static_cast<unsigned>(count / 3)));
    for (int rows = longest < 600 ? random_int(1, 40) : 1; rows > 0; --rows) {
      const int end = offsets.back() + random_int(0, longest);
      if (end > count || offsets.size() > 2U * count) return offsets;
      offsets.push_back(end);
    }
  }
}

inline std::vector<int> even_offsets(int rows, int length) {
  auto offsets = indices(rows + 1);
  for (int& offset : offsets) offset *= length;
  return offsets;
}

}  // namespace Support
