// SPDX-License-Identifier: Apache-2.0
#pragma once

// Expanding counts into items, so that a team shares out uneven runs of work evenly.

#include <Kohort/impl/staging.hpp>
#include <Kohort/thread/search.hpp>
#include <Kohort/tile/impl/scan.hpp>

namespace Kohort::inline KOHORT_MODE {

/// The step for `run_length_decode` of values of type `T`.
template <class T>
struct RunLengthDecode : Impl::Step<T> {
  // A thread holds a 64-bit start and offset beside each value.
  static constexpr std::size_t item_bytes = sizeof(T) + sizeof(std::int64_t);
  template <class Backend, int Threads, int Items>
  static constexpr std::size_t scratch_bytes = Impl::round_up(std::size_t{Threads} * Items *
                                                                  sizeof(T),
                                                              Impl::widest_access) +
                                               std::size_t{Threads} * Items * sizeof(std::int64_t);
};

namespace Impl {

/// One tile of a decoded sequence.
template <class T, class Layout>
struct DecodedTile {
  /// The value of each item's run.
  Tile<T, Layout> values;
  /// How far into its run each item is.
  Tile<std::int64_t, Layout> offsets;
};

/// The sequence in which each value stands as many times as its count says.
template <class T, class Layout>
class DecodedRuns {
 public:
  /// @internal
  KOHORT_IMPL_FUNCTION DecodedRuns(const Tile<T, Layout>& values,
                                   const Tile<std::int64_t, Layout>& starts, std::int64_t size)
      : m_values(values), m_starts(starts), m_size(size) {}

  /// The sum of the counts.
  KOHORT_IMPL_FUNCTION std::int64_t size() const { return m_size; }

  /// A tile of the sequence from item `first` on, Striped unless another arrangement is named. All
  /// threads call. Other steps may run between two calls. Needs `RunLengthDecode<T>`.
  template <class Arrangement = Striped, Impl::TeamHandle Team>
  KOHORT_IMPL_FUNCTION auto window(const Team& team, std::int64_t first) const {
    using Window = typename Layout::template Rearranged<Arrangement>;
    KOHORT_IMPL_CHECK(first >= 0, "Kohort::run_length_decode: a window cannot start at {}", first);
    auto* values = reinterpret_cast<T*>(team.impl_scratch());
    auto* starts = reinterpret_cast<std::int64_t*>(
        team.impl_scratch() + Impl::round_up(Layout::size * sizeof(T), Impl::widest_access));
    team.barrier();
    for_each_index(m_values, [&](int i) {
      values[m_values.position(i)] = m_values[i];
      starts[m_values.position(i)] = m_starts[i];
    });
    team.barrier();

    const int count = Impl::clamp_count(m_size - first, Layout::size);
    DecodedTile<T, Window> decoded{{team.rank(), count}, {team.rank(), count}};
    int next = 0;  // The first run that starts after the item.
    for_each_index(decoded.values, [&](int i) {
      const std::int64_t item = first + decoded.values.position(i);
      const auto has_started = [&](int run) { return starts[run] <= item; };
      if (next < m_values.count() && has_started(next)) {
        next = Impl::partition_point(next + 1, m_values.count(), has_started);
      }
      decoded.values[i] = values[next - 1];
      decoded.offsets[i] = item - starts[next - 1];
    });
    return KOHORT_IMPL_CAPTURED(decoded);
  }

 private:
  Tile<T, Layout> m_values;
  Tile<std::int64_t, Layout> m_starts;
  std::int64_t m_size;
};

}  // namespace Impl

/// The sequence in which each value stands as often as its count says; read it by `window`. Counts
/// may be zero, and the tiles in any arrangement but Striped. All threads call.
template <Impl::TeamHandle Team, class T, class Layout, Impl::AnyTile Counts>
KOHORT_IMPL_FUNCTION Impl::DecodedRuns<T, Layout> run_length_decode(const Team& team,
                                                                    const Tile<T, Layout>& values,
                                                                    const Counts& counts) {
  static_assert(
      Impl::has_room<Team, RunLengthDecode<T>>,
      "Kohort::run_length_decode: the plan has no room; add Kohort::RunLengthDecode<T> to it");
  static_assert(std::is_integral_v<typename Counts::value_type>,
                "Kohort::run_length_decode: the counts must be a tile of integers");
  Impl::require_shape<Team, Counts>();
  Impl::require_matching(values, counts);
  const auto count = [&](int i) {
    const auto length = static_cast<std::int64_t>(counts[i]);
    KOHORT_IMPL_CHECK(length >= 0, "Kohort::run_length_decode: a count is {}", length);
    return length;
  };
  auto starts = values.template like<std::int64_t>();
  const auto size =
      Impl::scan_tile(team, values, count, Impl::Partial<std::int64_t, Plus>(), Plus{},
                      [&](int i, std::int64_t before, std::int64_t) { starts[i] = before; });
  return {values, starts, size.value()};
}

}  // namespace Kohort::inline KOHORT_MODE
