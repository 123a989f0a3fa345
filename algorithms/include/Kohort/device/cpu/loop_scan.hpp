// SPDX-License-Identifier: Apache-2.0
#pragma once

// A `parallel_scan` on CPUs. A block's final calls follow its others while its data is in the
// cache. A single worker makes only the final ones.

#include <Kohort/device/cpu/blocks.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Exec, class Body>
class CpuLoopScan {
  using T = typename Body::value_type;
  using Op = typename Body::Op;
  using Sum = Partial<T, Op>;
  /// A guess at what an iteration reads and writes.
  static constexpr std::int64_t item_bytes = larger<std::int64_t>(2 * sizeof(T), 8);
  /// An iteration may take any time, so all but the shortest loops are shared out.
  static constexpr std::int64_t least_shared = 64;

 public:
  CpuLoopScan(const Context<Exec>& context, Arena&, std::int64_t count)
      : m_blocks(context, count, item_bytes, least_shared) {}

  /// `total` may be null.
  void run(const Body& body, T* total) const {
    const Sum all = m_blocks.run(
        Sum(body.initial()), body.op(),
        [&](int, const Stretch& block) { return loop<false>(body, block, body.initial()); },
        [&](int, const Block& block, const Sum& before) {
          return loop<true>(body, block, before.value());
        });
    if (total != nullptr) *total = all.value();
  }

 private:
  template <bool IsFinal>
  static Sum loop(const Body& body, const Stretch block, T sum) {
    const auto first = static_cast<std::int64_t>(body.first);
    if (first >= 0 && first + block.end <= INT32_MAX) {
      // Most bodies take an int. Given a wider index, compilers vectorise their loads as gathers.
      const auto end = static_cast<int>(first + block.end);
      KOHORT_IMPL_LONG_LOOP
      for (auto i = static_cast<int>(first + block.begin); i < end; ++i)
        body.call(static_cast<typename Body::index_type>(i), sum, IsFinal);
    } else {
      for (std::int64_t i = block.begin; i < block.end; ++i) body(i, sum, IsFinal);
    }
    return Sum(sum);
  }

  Blocks<Exec, T, Op> m_blocks;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
