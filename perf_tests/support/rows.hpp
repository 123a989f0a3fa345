// SPDX-License-Identifier: Apache-2.0
#pragma once

// Cases whose data is cut into rows that are each scanned or sorted on their own.

#include "data.hpp"

namespace Bench {

/// Exclusive sums within rows, applied `repeats` times over.
struct RowScans : Data {
  using T = std::uint32_t;

  RowScans(std::int64_t size, int row_length, int times)
      : in(generate<T>(size)), out(allocate<T>(size)), row(row_length), repeats(times) {
    bytes = 8 * size;
  }
  void poison() override { spoil(out); }

  bool correct() override {
    const auto expected = allocate<T>(in.size());
    Kokkos::deep_copy(expected, in);
    const std::int64_t length = row;
    const int times = repeats;
    Kokkos::parallel_for(
        Range(0, in.size() / row), KOKKOS_LAMBDA(std::int64_t index) {
          for (int time = 0; time < times; ++time) {
            T sum = 0;
            for (std::int64_t i = index * length; i < (index + 1) * length; ++i) {
              const T item = expected(i);
              expected(i) = sum;
              sum += item;
            }
          }
        });
    return equal(out, expected);
  }

  Vector<T> in;
  Vector<T> out;
  int row;
  int repeats;
};

/// Sorts within rows, in place. Each value is a function of its key.
template <class Key, class Value = Key, class KeyAt = Random<Key>>
struct RowSorts : Data {
  RowSorts(std::int64_t size, int row_length, bool with_values)
      : keys(allocate<Key>(size)),
        values(allocate<Value>(with_values ? size : 0)),
        row(row_length) {
    bytes =
        static_cast<std::int64_t>(2 * (keys.size() * sizeof(Key) + values.size() * sizeof(Value)));
  }

  struct ValueOfKey {
    KOKKOS_FUNCTION Value operator()(std::int64_t i) const {
      return static_cast<Value>(KeyAt{}(i));
    }
  };

  void prepare() override {
    fill(keys, KeyAt{});
    fill(values, ValueOfKey{});
  }

  bool correct() override {
    const auto sorted = keys;
    const auto moved = values;
    const std::int64_t length = row;
    const auto in_order = KOKKOS_LAMBDA(std::int64_t i) {
      return (i % length == 0 || !(sorted(i) < sorted(i - 1))) &&
             (moved.size() == 0 || moved(i) == static_cast<Value>(sorted(i)));
    };
    const auto change = KOKKOS_LAMBDA(std::int64_t i) {
      const std::uint64_t salt = random_bits(i / length);
      return random_bits(salt + static_cast<std::int64_t>(sorted(i))) -
             random_bits(salt + static_cast<std::int64_t>(KeyAt{}(i)));
    };
    return holds_for_all(keys.size(), in_order) && sum_of(keys.size(), change) == 0;
  }

  Vector<Key> keys;
  Vector<Value> values;
  int row;
};

using Member = Kokkos::TeamPolicy<Exec>::member_type;

template <class T>
KOKKOS_INLINE_FUNCTION auto row_of(const Vector<T>& items, std::int64_t index, int length) {
  using Row = Kokkos::View<T*, Exec::memory_space, Kokkos::MemoryTraits<Kokkos::Unmanaged>>;
  return Row(items.data() + index * length, length);
}

/// The row of a team's league rank.
template <class T>
KOKKOS_INLINE_FUNCTION auto row_of(const Vector<T>& items, const Member& member, int length) {
  return row_of(items, member.league_rank(), length);
}

/// A team per row: of `threads` on a GPU, and of one thread on a CPU.
inline Kokkos::TeamPolicy<Exec> row_policy(std::size_t size, int length, int threads) {
  return {static_cast<int>(size / length), on_gpu ? threads : 1};
}

}  // namespace Bench
