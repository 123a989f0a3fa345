// SPDX-License-Identifier: Apache-2.0
#pragma once

// Inputs that need no real sort on a CPU. Each test gives up within a few hundred keys of any
// other.

#include <Kohort/device/cpu/key_counts.hpp>
#include <Kohort/device/impl/sort_data.hpp>
#include <Kohort/device/launch/workers.hpp>
#include <algorithm>
#include <mutex>

namespace Kohort::inline KOHORT_MODE::Impl {

/// Whether `breaks(keys[i], keys[i - 1])` holds nowhere.
template <class Exec, class Keys, class Test>
bool never_breaks(const Context<Exec>& context, const Keys keys, std::int64_t count,
                  const Test& breaks) {
  std::atomic<bool> is_broken = false;
  const auto look = [&](std::int64_t begin, std::int64_t end) {
    for (; begin < end && !is_broken.load(std::memory_order_relaxed); begin += piece_items) {
      const Stretch piece{begin, smaller(begin + piece_items, end)};
      read_ahead(keys, piece);
      int found = 0;
      for (std::int64_t i = piece.begin; i < piece.end; ++i)
        found += breaks(keys[i + 1], keys[i]) ? 1 : 0;
      if (found != 0) is_broken = true;
    }
  };
  const std::int64_t start = smaller<std::int64_t>(count - 1, 32);
  look(0, start);
  if (is_broken) return false;
  each_part(context, "look", workers_for(context, count), count - 1 - start,
            [&](int, const Stretch& part) { look(start + part.begin, start + part.end); });
  return !is_broken;
}

/// Finishes a sort of at least two keys that are in order, or strictly against it.
template <class Exec, class Data, class Compare>
bool finish_if_ordered(const Context<Exec>& context, const Data& data, std::int64_t count,
                       const Compare& compare) {
  using Key = typename Data::Key;
  if (never_breaks(context, data.keys, count, compare)) return true;
  if (!never_breaks(context, data.keys, count,
                    [&](const Key& a, const Key& b) { return !compare(a, b); })) {
    return false;
  }
  each_part(context, "reverse", workers_for(context, count), count / 2,
            [&](int, const Stretch& part) {
              for (std::int64_t i = part.begin; i < part.end; ++i) data.swap(i, count - 1 - i);
            });
  return true;
}

/// Sorts numbers of which few are distinct by counting them, unless two that differ are equal.
template <class Exec, class Keys, class Compare>
bool finish_if_few(const Context<Exec>& context, const Keys keys, std::int64_t count,
                   const Compare& compare) {
  using Counts = KeyCounts<typename Keys::value_type>;
  std::atomic<bool> are_few = true;
  const auto count_part = [&](Counts& counts, const Stretch& part) {
    constexpr int length = 4096 / sizeof(typename Keys::value_type);
    const auto hash_piece = [&](const Stretch& piece) {
      KOHORT_IMPL_LONG_LOOP
      for (std::int64_t i = piece.begin; i < piece.end; ++i) {
        if (!counts.add(keys[i], 1)) return void(are_few = false);
      }
    };
    for (std::int64_t first = part.begin; first < part.end && are_few; first += length) {
      if constexpr (Keys::in_memory) {
        if (keys.contiguous() && first + length <= part.end &&
            counts.add_known(keys.first + first, length))
          continue;
      }
      // Reading ahead in short steps keeps memory busy while the counting goes on.
      in_pieces<64>({first, smaller(first + length, part.end)}, hash_piece, keys);
    }
  };
  Counts all;
  const std::int64_t start = smaller<std::int64_t>(count, 4 * Counts::most);
  count_part(all, {0, start});
  if (!are_few) return false;
  const int workers = workers_for(context, count);
  const auto factor = all.best_factor(clamp_count(count / workers / (16 * all.size()), 64));
  std::mutex mutex;
  each_part(context, "count", workers, count - start, [&](int, const Stretch& part) {
    Counts own(factor);
    count_part(own, {start + part.begin, start + part.end});
    const std::lock_guard lock(mutex);
    for (int i = 0; i < own.size(); ++i) {
      if (!all.add(own[i].key, own[i].count)) are_few = false;
    }
  });
  if (!are_few) return false;

  typename Counts::Entry runs[Counts::most];
  for (int i = 0; i < all.size(); ++i) {
    int at = i;
    for (; at > 0 && compare(all[i].key, runs[at - 1].key); --at) runs[at] = runs[at - 1];
    if (at > 0 && !compare(runs[at - 1].key, all[i].key)) return false;
    runs[at] = all[i];
  }
  each_part(context, "fill", workers, count, [&](int, const Stretch& part) {
    // The last runs come first, since their places are the likeliest to be in cache still.
    std::int64_t run_end = count;
    for (int run = all.size() - 1; run >= 0; run_end -= runs[run--].count) {
      const auto key = runs[run].key;
      const std::int64_t end = smaller(run_end, part.end);
      for (std::int64_t i = larger(run_end - runs[run].count, part.begin); i < end; ++i)
        keys[i] = key;
    }
  });
  return true;
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
