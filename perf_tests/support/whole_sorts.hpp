// SPDX-License-Identifier: Apache-2.0
#pragma once

// Data for sorts of a whole View or of its rows.

#include "whole_data.hpp"
#ifdef KOHORT_BENCH_CUB
#include <cub/util_type.cuh>
#endif

namespace Bench {

/// Each value is its key, converted. A peer that cannot sort in place ends in the second Views.
template <class Key, class Value>
struct Sorts : WholeData {
  Sorts(std::int64_t size, bool with_values)
      : keys(allocate<Key>(size)), values(allocate<Value>(with_values ? size : 0)) {
    bytes =
        static_cast<std::int64_t>(2 * (keys.size() * sizeof(Key) + values.size() * sizeof(Value)));
  }

  /// Signed keys are not negative, like the columns of a matrix.
  struct KeyAt {
    KOKKOS_FUNCTION Key operator()(std::int64_t i) const {
      return static_cast<Key>(Random<std::make_unsigned_t<Key>>{}(i) >>
                              (std::is_signed_v<Key> ? 1 : 0));
    }
  };

  void prepare() override {
    fill(keys, KeyAt{});
    fill(values, KeyAt{});
  }

  bool correct() override {
    const auto sorted = keys;
    const auto moved = values;
    const auto row = rows;
    const auto in_order = KOKKOS_LAMBDA(std::int64_t i) {
      return (i == 0 || sorted(i - 1) <= sorted(i) || (row.size() != 0 && row(i - 1) != row(i))) &&
             (moved.size() == 0 || moved(i) == static_cast<Value>(sorted(i)));
    };
    const auto change = KOKKOS_LAMBDA(std::int64_t i) {
      const std::uint64_t salt = row.size() == 0 ? 0 : random_bits(row(i));
      return random_bits(salt + sorted(i)) - random_bits(salt + KeyAt{}(i));
    };
    return holds_for_all(keys.size(), in_order) && sum_of(keys.size(), change) == 0;
  }

  /// Only the first, untimed, run allocates.
  void need_others() {
    if (other_keys.size() == keys.size()) return;
    other_keys = allocate<Key>(keys.size());
    other_values = allocate<Value>(values.size());
  }

#ifdef KOHORT_BENCH_CUB
  /// Runs `call(storage, bytes, keys, values)` on double buffers, CUB's fastest form.
  template <class Call>
  void with_cub_buffers(const Call& call) {
    need_others();
    cub::DoubleBuffer<Key> key_pair(keys.data(), other_keys.data());
    cub::DoubleBuffer<Value> value_pair(values.data(), other_values.data());
    with_storage(storage, [&](void* memory, std::size_t& size) {
      call(memory, size, key_pair, value_pair);
    });
    if (key_pair.selector != 0) std::swap(keys, other_keys);
    if (value_pair.selector != 0) std::swap(values, other_values);
  }
#endif

  Vector<Key> keys, other_keys;
  Vector<Value> values, other_values;
  /// Each item's row, if there are rows.
  Vector<int> rows;
};

}  // namespace Bench
