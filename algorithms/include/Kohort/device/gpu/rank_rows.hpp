// SPDX-License-Identifier: Apache-2.0
#pragma once

// The rank sort of a few short rows on GPUs. Each row lies in one team, so it needs neither a spare
// copy nor a second launch.

#include <Kohort/device/gpu/few_rows.hpp>
#include <Kohort/device/gpu/rank_share.hpp>
#include <Kohort/device/impl/sort_data.hpp>
#include <Kohort/thread/search.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

inline constexpr int longest_ranked_row = RankShares::threads - RankShares::most_items;

/// An item outside the rows is alone.
template <class Rows>
KOHORT_IMPL_FUNCTION Stretch row_around(const Rows& rows, int item) {
  const auto begun = partition_point<int, 4>(0, static_cast<int>(rows.rows) + 1,
                                             [&](int row) { return rows.start(row) <= item; });
  return begun == 0 || begun > rows.rows ? Stretch{item, item + 1} : rows[begun - 1];
}

/// Sorts the rows that begin among the `window` items from `first` on, with a thread and one of
/// the `probes` for each item.
template <class Team, class Data, class Rows, class Order, class Probe>
KOHORT_IMPL_FUNCTION void rank_rows(const Team& team, const Data& data, const Rows& rows,
                                    const Order& order, int first, int window, Probe* probes) {
  const int own = team.rank();
  const Stretch row = row_around(rows, first + own);
  const auto begin = static_cast<int>(row.begin) - first;
  const auto end = static_cast<int>(row.end) - first;
  const bool moves = begin >= 0 && begin < window && end - begin > 1;
  Uninitialized<typename Data::Key> key;
  [[maybe_unused]] Uninitialized<typename Data::Value> value;
  if (moves) {
    key.value = data.keys[first + own];
    if constexpr (has_values<typename Data::Value>) value.value = data.values[first + own];
    probes[own] = order.probe(key.value);
  }
  team.barrier();
  if (!moves) return;
  const Probe probe = probes[own];
  int place = first + begin;
  for (int i = begin; i < end; ++i)
    place += (i < own ? !order.compare(probe, probes[i]) : order.compare(probes[i], probe)) ? 1 : 0;
  data.keys[place] = key.value;
  if constexpr (has_values<typename Data::Value>) data.values[place] = value.value;
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
