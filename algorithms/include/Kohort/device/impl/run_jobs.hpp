// SPDX-License-Identifier: Apache-2.0
#pragma once

// What a scan over runs of equal keys does at each item.
//
// A job is called as `job(begins, key, before, through)`: whether the item begins a run, its key,
// and the RunSummary of the items before it and up to it. It returns the item's output, which is
// written to its `destination` if it `writes_items`. `close(summary)` follows the last item.

#include <Kohort/common/keyed_runs.hpp>
#include <Kohort/device/impl/selection.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Keys, class Values>
struct ReduceRuns {
  static constexpr bool writes_items = false;
  Bounded<Keys> keys;
  Bounded<Values> values;
  std::int64_t* result;

  template <class Key, class T>
  KOHORT_IMPL_FUNCTION T operator()(bool begins, const Key& key, const RunSummary<T>& before,
                                    const RunSummary<T>& through) const {
    if (begins) {
      keys.put(before.heads, key);
      if (before.heads != 0) values.put(before.heads - 1, before.value);
    }
    return through.value;
  }

  template <class T>
  KOHORT_IMPL_FUNCTION void close(const RunSummary<T>& all) const {
    if (all.heads != 0) values.put(all.heads - 1, all.value);
    *result = all.heads;
  }
};

template <bool Inclusive, class Destination, class T, class Op>
struct ScanRuns {
  static constexpr bool writes_items = true;
  Destination destination;
  T initial;
  Op op;

  template <class Key>
  KOHORT_IMPL_FUNCTION T operator()(bool begins, const Key&, const RunSummary<T>& before,
                                    const RunSummary<T>& through) const {
    if constexpr (Inclusive) {
      return through.value;
    } else {
      return begins ? initial : static_cast<T>(op(initial, before.value));
    }
  }

  KOHORT_IMPL_FUNCTION void close(const RunSummary<T>&) const {}
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
