// SPDX-License-Identifier: Apache-2.0
#pragma once

// The data and the check of the sweep's sorts, whole or by rows.

#include "sweep.hpp"
#ifdef KOHORT_BENCH_CUB_3
#include <cub/util_type.cuh>
#endif

namespace Bench {

/// Sorts a copy of the input. Each value, if there are any, is the tag of its key's index.
template <class Key, class Value = int>
struct Sorting : Input<Key> {
  Sorting(std::int64_t n, const Shape& shape, bool with_values)
      : Input<Key>(items_in<Key>(shape.distribution, n)),
        keys(allocate<Key>(n)),
        values(allocate<Value>(with_values ? n : 0)) {
    this->bytes = 2 * bytes_of(keys, values);
  }
  void prepare() override {
    Kokkos::deep_copy(keys, this->in);
    fill(values, TagAt<Value>{});
  }

  /// Each row is in order and has the keys that it had. Values show that the sort was stable.
  bool correct() override {
    const auto before = this->in, after = keys;
    const auto tags = values;
    const auto row = row_of;
    const std::int64_t n = this->size;
    const auto in_order = KOKKOS_LAMBDA(std::int64_t i) {
      const bool starts = i == 0 || (row.size() != 0 && row(i - 1) != row(i));
      if (!starts && after(i) < after(i - 1)) return false;
      if (tags.size() == 0) return true;
      const std::int64_t from = TagAt<Value>::index(tags(i), n);
      return from >= 0 && before(from) == after(i) && (row.size() == 0 || row(from) == row(i)) &&
             (starts || after(i - 1) < after(i) || TagAt<Value>::index(tags(i - 1), n) < from);
    };
    const auto change = KOKKOS_LAMBDA(std::int64_t i) {
      const std::uint64_t salt = row.size() == 0 ? 0 : row(i);
      return random_bits(salt + digest(after(i))) - random_bits(salt + digest(before(i)));
    };
    return holds_for_all(n, in_order) && sum_of(n, change) == 0;
  }

#ifdef KOHORT_BENCH_CUB_3
  /// Runs `call(keys, values)` on double buffers, CUB's fastest form. Only the first, untimed, run
  /// allocates.
  template <class Call>
  void with_buffers(const Call& call) {
    if (other_keys.size() != keys.size()) {
      other_keys = allocate<Key>(keys.size());
      other_values = allocate<Value>(values.size());
    }
    cub::DoubleBuffer<Key> key_pair(keys.data(), other_keys.data());
    cub::DoubleBuffer<Value> value_pair(values.data(), other_values.data());
    call(key_pair, value_pair);
    if (key_pair.selector != 0) std::swap(keys, other_keys);
    if (value_pair.selector != 0) std::swap(values, other_values);
  }
#endif

  Vector<Key> keys, other_keys;
  Vector<Value> values, other_values;
  /// Each item's row, if there are rows.
  Vector<int> row_of;
};

}  // namespace Bench
