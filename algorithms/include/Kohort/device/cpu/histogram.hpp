// SPDX-License-Identifier: Apache-2.0
#pragma once

// Histograms on CPUs. Each worker has bins of its own, unless those would outweigh the samples;
// then all count into the output, where the bins are so many that atomics seldom collide.

#include <Kohort/device/cpu/common_bins.hpp>
#include <Kohort/device/impl/samples.hpp>
#include <Kohort/device/launch/shared_parts.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Exec, class Sum>
class CpuHistogram {
  /// Consecutive samples go to different copies of a few bins, so that each need not wait for the
  /// last one's store.
  static constexpr int copies = 4;
  static constexpr std::int64_t few_bins = 1024;
  /// Workers' bins lie this far apart, or the CPU's prefetcher takes lines from a neighbour.
  static constexpr std::size_t page = 4096;

 public:
  CpuHistogram(const Context<Exec>& context, Arena& arena, std::int64_t count, std::int64_t bins)
      : m_context(context),
        m_workers(workers_for(context, count)),
        m_copies(bins <= few_bins && count > 16 * bins * m_workers ? copies : 1),
        m_pitch(round_up<std::int64_t>(bins + 1, cache_line) + cache_line / 4),
        m_share(m_pitch * m_copies + (m_workers > 1 ? page / sizeof(Sum) : 0)),
        m_is_private(bins < INT32_MAX &&
                     bins * m_workers <=
                         larger<std::int64_t>(m_workers == 1 ? count : count / 2, 65536)),
        m_own(arena.take<Sum>(m_is_private ? m_share * m_workers : 0)) {}

  /// Returns whether it makes the report.
  template <class Input, class Sums>
  bool run(const Input& samples, const Sums& sums, const ReportFault&) const {
    // Fixed parts keep the rounding of a worker's sums the same from run to run.
    SharedParts parts(samples.count, m_workers, std::is_integral_v<Sum> || !m_is_private);
    if (!m_is_private) {
      set_to_zero(m_context, sums, samples.bins);
      each_worker(m_context, "count", m_workers, [&](int worker) {
        parts.take(worker, [&](const Stretch& part) {
          if (m_workers == 1 && samples.bins < INT32_MAX) return count_alone(samples, part, sums);
          each_sample(samples, part,
                      [&](auto bin, Sum weight) { Kokkos::atomic_add(&sums[bin], weight); });
        });
      });
      return false;
    }
    each_worker(m_context, "count", m_workers, [&](int worker) {
      Sum* own = m_own + m_share * worker;
      std::fill_n(own, m_pitch * m_copies, Sum(0));
      const auto apart = static_cast<std::uint32_t>(m_copies == 1 ? 0 : m_pitch);
      CommonBin common;
      CommonBytes bytes;
      const auto count_block = [&](const Stretch& block) {
        if (sift_block(samples, block, own, bytes)) return;
        in_pieces(block,
                  [&](const Stretch& piece) { count_piece(samples, piece, own, apart, common); });
      };
      parts.take(worker, [&](const Stretch& part) {
        in_pieces<CommonBytes::block_items>(part, count_block);
      });
    });
    const int rows = m_copies * m_workers;
    const auto add_rows = [&](int, const Stretch& part) {
      for (int row = 1; row < rows; ++row) {
        const Sum* other = m_own + row / m_copies * m_share + row % m_copies * m_pitch;
        for (std::int64_t bin = part.begin; bin < part.end; ++bin) m_own[bin] += other[bin];
      }
      for (std::int64_t bin = part.begin; bin < part.end; ++bin) sums[bin] = m_own[bin];
    };
    each_part(m_context, "add", workers_for(m_context, samples.bins * rows, 1 << 17), samples.bins,
              add_rows);
    return false;
  }

 private:
  template <class Input, class Add>
  static void each_sample(const Input& samples, const Stretch& part, const Add& add) {
    for (std::int64_t i = part.begin; i < part.end; ++i) {
      if (const auto bin = samples.classify(i); bin != no_bin)
        add(bin, samples.template weight<Sum>(i));
    }
  }

  /// A piece's bins are found before any is counted, so that cache misses overlap.
  template <class Input, class Sums>
  static void count_alone(const Input samples, const Stretch part, const Sums sums) {
    const auto add_piece = [&](const Stretch& piece) {
      std::uint32_t slots[piece_items];
      find_bins(samples, piece, slots);
      for (std::int64_t i = piece.begin; i < piece.end; ++i) {
        const std::int64_t bin = slots[i - piece.begin];
        if (bin != samples.bins) sums[bin] += samples.template weight<Sum>(i);
      }
    };
    in_pieces(part, add_piece, samples.items);
  }

  /// Finds a piece's bins in vectors, so that counting needs no test. A sample outside the bins
  /// gets one more.
  template <class Input>
  static void find_bins(const Input& samples, const Stretch& piece, std::uint32_t* slots) {
    const auto count = static_cast<int>(piece.end - piece.begin);
    const auto items = samples.items + piece.begin;
    const auto bins = static_cast<std::uint32_t>(samples.bins);
    if constexpr (requires { samples.bin_of.impl_guess(read<CpuBackend>(items, 0)); }) {
      // Among very many bins, most guesses at floats are unsure.
      if (packs_in_vectors<float> && bins <= 1U << 16U)
        return guess_bins(samples.bin_of, items, count, bins, slots);
    }
    std::uint32_t faults = 0;
    for (int i = 0; i < count; ++i) {
      const auto bin = samples.bin_of(read<CpuBackend>(items, i));
      using Wide = UnsignedFor<decltype(bin)>;
      slots[i] = static_cast<std::uint32_t>(smaller<Wide>(static_cast<Wide>(bin), bins));
      faults |= (slots[i] == bins ? 1U : 0U) & (is_no_bin(bin) ? 0U : 1U);
    }
    if (KOHORT_IMPL_RARELY(faults != 0)) each_sample(samples, piece, [](auto, Sum) {});
  }

  /// The branch for a sample near an edge would keep a loop out of vectors, so those come second.
  template <class BinOf, class Items>
  static void guess_bins(const BinOf bin_of, const Items items, int count, std::uint32_t bins,
                         std::uint32_t* slots) {
    constexpr std::uint32_t unsure = UINT32_MAX;
    const auto slot_of = [&](int bin) { return smaller(static_cast<std::uint32_t>(bin), bins); };
    std::uint32_t seen_bits = 0;
    for (int i = 0; i < count; ++i) {
      const BinGuess guess = bin_of.impl_guess(read<CpuBackend>(items, i));
      slots[i] = slot_of(guess.bin) | (guess.is_sure ? 0 : unsure);
      seen_bits |= slots[i];
    }
    for (int i = 0; seen_bits == unsure && i < count; ++i) {
      if (slots[i] == unsure) slots[i] = slot_of(bin_of(read<CpuBackend>(items, i)));
    }
  }

  /// The samples from `first` on, unchecked, if they lie in memory as bins do. Otherwise null.
  template <class Input>
  static const std::uint32_t* as_bins([[maybe_unused]] const Input& samples,
                                      [[maybe_unused]] std::int64_t first) {
    using Item = typename decltype(samples.items)::value_type;
    if constexpr (Input::are_bins && is_one_of<Item, std::int32_t, std::uint32_t> &&
                  Holds<decltype(samples.items), Item>) {
      if (samples.items.contiguous())
        return reinterpret_cast<const std::uint32_t*>(samples.items.first + first);
    }
    return nullptr;
  }

  /// Returns where the piece's bins are: in `slots`, unless the samples themselves will do.
  template <int Items = piece_items, class Input>
  static const std::uint32_t* bins_of(const Input& samples, const Stretch& piece,
                                      std::uint32_t* slots) {
    const std::uint32_t* own = as_bins(samples, piece.begin);
    if (own != nullptr && samples.bins != 0 && piece.end - piece.begin == Items &&
        host_all_below<Items>(own, static_cast<int>(samples.bins)))
      return own;
    find_bins(samples, piece, slots);
    return slots;
  }

  /// Returns whether it has counted the block.
  template <class Input>
  static bool sift_block(const Input& samples, const Stretch& block, Sum* own, CommonBytes& bytes) {
    constexpr int items = CommonBytes::block_items;
    if (Input::weighted || block.end - block.begin != items || !bytes.is_worth_trying())
      return false;
    std::uint32_t slots[items];
    // Sifting refuses a block with a sample beyond a byte, which is check enough for so many bins.
    const std::uint32_t* bins = samples.bins >= 256 ? as_bins(samples, block.begin) : nullptr;
    if (bins == nullptr) bins = bins_of<items>(samples, block, slots);
    return bytes.count(bins, own, samples.items + block.begin);
  }

  template <class Input>
  static void count_piece(const Input& samples, const Stretch& piece, Sum* own, std::uint32_t apart,
                          [[maybe_unused]] CommonBin& common) {
    auto count = static_cast<int>(piece.end - piece.begin);
    std::uint32_t slots[piece_items];
    slots[0] = 0;  // GCC cannot see that a piece is never empty.
    // Reading ahead in short steps keeps memory busy while the counting goes on.
    constexpr int step = 4 * copies;
    const auto fetch = [&](int i) {
      read_ahead(samples.items, {piece.begin + i, piece.begin + i + step});
    };
    const std::uint32_t* bins = bins_of(samples, piece, slots);
    if constexpr (!Input::weighted && packs_in_vectors<std::uint32_t>)
      count = common.take_from(bins, count, slots, own);
    const auto weight = [&](int i) { return samples.template weight<Sum>(piece.begin + i); };
    int i = 0;
    for (; i + step <= count; i += step) {
      fetch(i);
      for (int j = 0; j < step; ++j) (own + j % copies * apart)[bins[i + j]] += weight(i + j);
    }
    for (int rest = i; piece.begin + rest < piece.end; rest += step) fetch(rest);
    for (; i < count; ++i) (own + i % copies * apart)[bins[i]] += weight(i);
  }

  const Context<Exec>& m_context;
  int m_workers;
  int m_copies;
  std::int64_t m_pitch;
  std::int64_t m_share;
  bool m_is_private;
  Sum* m_own;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
