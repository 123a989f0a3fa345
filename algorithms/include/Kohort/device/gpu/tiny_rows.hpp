// SPDX-License-Identifier: Apache-2.0
#pragma once

// Sorting rows of a few numbers on GPUs, a thread to a row. It compares all pairs in registers, up
// to the longest row of its subgroup, and writes each item straight to its place.

#include <Kohort/device/gpu/radix_probe.hpp>
#include <Kohort/device/impl/row_offsets.hpp>
#include <Kohort/subgroup_scan.hpp>
#include <Kohort/thread/merge.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// Whether the rows suit that. The kernel that checks them counts those that do not.
struct TinyRows {
  static constexpr int longest = 16;
  /// Starts as zero. Null if the rows are not even considered.
  std::uint64_t* misfits = nullptr;
  std::uint64_t most_misfits = 0;

  template <class Key, class Value, class Compare>
  static constexpr bool takes = has_radix_order<Key, Compare> && sizeof(Value) <= 8;

  /// A longer row gets an insertion sort, which is quick enough if it is rare and short.
  KOHORT_IMPL_FUNCTION std::uint64_t misfit(std::int64_t length) const {
    return length <= longest ? 0 : (length <= 3 * longest ? 1 : most_misfits + 1);
  }

  template <class Backend>
  KOHORT_IMPL_FUNCTION void add(std::uint64_t found) const {
    if (misfits != nullptr && found != 0 && Backend::observe(misfits) <= most_misfits)
      Kokkos::atomic_add(misfits, found);
  }

  KOHORT_IMPL_FUNCTION bool suit() const { return misfits != nullptr && *misfits <= most_misfits; }
};

template <class Exec, class Data, class Offsets, class Compare>
struct TinyRowsKernel {
  using Key = typename Data::Key;
  using Plan = KernelPlan<Exec, Shape<256, 1>>;
  static constexpr int most = TinyRows::longest;
  Offsets rows;
  Data data;
  TinyRows tiny;

  KOHORT_IMPL_FUNCTION void operator()(const typename Plan::member_type& member) const {
    if (!tiny.suit() || rows.faults.any()) return;
    const auto team = Plan::team(member);
    KOHORT_IMPL_NO_UNROLL
    for (std::int64_t first = team.full_span().offset; first < rows.rows;
         first += std::int64_t{member.league_size()} * Plan::threads) {
      const std::int64_t row = first + team.rank();
      const Stretch items = row < rows.rows ? rows[row] : Stretch{0, 0};
      const auto length = static_cast<int>(items.end - items.begin);
      const int own = length <= most ? length : 0;
      sort_in_registers(data + items.begin, own, reduce(team.subgroup(), own, Max{}));
      if (own != length)
        insertion_sort<Key>(data + items.begin, 0, length, ByOrderedBits<RadixOrderOf<Compare>>{});
    }
  }

  KOHORT_IMPL_FUNCTION static void sort_in_registers(const Data& row, int length, int longest) {
    const auto up_to_longest = [&](const auto& visit) KOHORT_IMPL_INLINE_LAMBDA {
      KOHORT_IMPL_UNROLL
      for (int i = 0; i < most; ++i) {
        if (i % 4 == 0 && i >= longest) break;
        visit(i);
      }
    };
    Key keys[most] = {};
    RadixBits<Key> probes[most] = {};
    int places[most] = {};
    up_to_longest([&](int i) {
      if (i < length) keys[i] = row.keys[i];
    });
    up_to_longest([&](int i) {
      probes[i] = i < length ? comparable_bits<RadixOrderOf<Compare>>(keys[i]) : ~RadixBits<Key>{0};
      places[i] = i;
      KOHORT_IMPL_UNROLL
      for (int earlier = 0; earlier < i; ++earlier) {
        if (probes[i] >= probes[earlier]) continue;
        --places[i];
        ++places[earlier];
      }
    });
    up_to_longest([&](int i) {
      if (i < length) row.keys[places[i]] = keys[i];
    });
    if constexpr (has_values<typename Data::Value>) {
      UninitializedArray<typename Data::Value, most> values;
      up_to_longest([&](int i) {
        if (i < length) values.value[i] = row.values[i];
      });
      up_to_longest([&](int i) {
        if (i < length) row.values[places[i]] = values.value[i];
      });
    }
  }
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
