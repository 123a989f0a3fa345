// SPDX-License-Identifier: Apache-2.0
#pragma once

// Guesses at the bins that take most of a CPU worker's samples, which it then counts in vectors.

#include <Kohort/backend/simd/loops.hpp>
#include <Kohort/backend/simd/matches.hpp>
#include <Kohort/thread/pieces.hpp>
#include <algorithm>
#include <functional>
#include <utility>

namespace Kohort::inline KOHORT_MODE::Impl {

/// One bin among any number.
struct CommonBin {
  std::uint32_t slot = 0;
  /// The pieces to go before the next guess, after a poor one.
  int rest = 0;

  /// Counts the bin's samples, and returns how many others are left, which `bins` then lists.
  template <class Sum>
  int take_from(const std::uint32_t*& bins, int count, std::uint32_t* room, Sum* own) {
    if (rest != 0) {
      --rest;
      slot = bins[0];
      return count;
    }
    const int left = host_drop_value(std::exchange(bins, room), count, slot, room);
    own[slot] += static_cast<Sum>(count - left);
    if (4 * left > 3 * count) rest = 16;
    return left;
  }
};

/// Ten bins, while all samples are in the first 256.
class CommonBytes {
 public:
  static constexpr int block_items = 1024;

  /// Ask once for each block.
  bool is_worth_trying() { return sifts_bytes && (m_blocks != 0 || m_rest-- <= 0); }

  /// Counts a whole block, or else none of it and returns false. It reads ahead in the
  /// block's `samples`.
  template <class Sum, class Source>
  bool count(const std::uint32_t* bins, Sum* own, const Source& samples) {
    if (m_blocks == 0 && !guess(bins)) return false;
    int counts[most] = {};
    std::uint8_t others[block_items];
    const int left = host_sift_bytes(bins, block_items, m_bins, counts, others, [&](int first) {
      read_ahead(samples, {first, first + 64});
    });
    ++m_blocks;
    if (left < 0 || left > most_left) {
      give_up();
      return false;
    }
    for (int k = 0; k < m_size; ++k) own[m_bins[k]] += static_cast<Sum>(counts[k]);
    KOHORT_IMPL_LONG_LOOP
    for (int i = 0; i < left; ++i) own[others[i]] += Sum(1);
    return true;
  }

 private:
  static constexpr int most = 10;
  static constexpr int most_left = block_items / 3;

  /// A guess takes as long as counting a block, so poor ones become ever rarer.
  void give_up() {
    m_rest = m_last_rest = m_blocks >= 16 ? 0 : smaller(2 * m_last_rest + 16, 1024);
    m_blocks = 0;
  }

  bool guess(const std::uint32_t* bins) {
    // Each holds a count above its bin.
    std::uint32_t ranked[256];
    for (std::uint32_t bin = 0; bin < 256; ++bin) ranked[bin] = bin;
    for (int i = 0; i < block_items; ++i) ranked[bins[i] % 256] += 256;
    std::partial_sort(ranked, ranked + most, ranked + 256, std::greater<>());
    int left = block_items;
    for (m_size = 0; m_size < most && ranked[m_size] >= 256; ++m_size)
      left -= static_cast<int>(ranked[m_size] / 256);
    for (int k = 0; k < most; ++k)
      m_bins[k] = static_cast<std::uint8_t>(ranked[k < m_size ? k : 0]);
    if (left > most_left) give_up();
    return left <= most_left;
  }

  /// Those beyond `m_size` repeat the first.
  std::uint8_t m_bins[most] = {};
  int m_size = 0;
  /// Since the last guess, or 0 if none holds.
  std::int64_t m_blocks = 0;
  /// The blocks to go before the next guess.
  int m_rest = 0;
  int m_last_rest = 0;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
