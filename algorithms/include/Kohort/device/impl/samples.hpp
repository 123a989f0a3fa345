// SPDX-License-Identifier: Apache-2.0
#pragma once

// A histogram's input.

#include <Kohort/bins.hpp>
#include <Kohort/device/impl/faults.hpp>
#include <Kohort/radix_order.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// `Weights` may be NoValues.
template <class Backend, class Source, class Weights, class BinOf>
struct Samples {
  static constexpr bool weighted = has_values<Weights>;
  Source items;
  Weights weights;
  BinOf bin_of;
  std::int64_t count;
  std::int64_t bins;
  Faults faults;

  /// Calls `add(bin)` if item `index` has a bin, and records one that is out of range.
  template <class Add>
  KOHORT_FUNCTION void classify(std::int64_t index, const typename Source::value_type& item,
                                const Add& add) const {
    require_callable<Backend, const BinOf, const typename Source::value_type>();
    const auto bin = bin_of(item);
    if (!KOHORT_RARELY(!is_below(bin, bins))) {
      add(bin);
    } else if (!is_no_bin(bin)) {
      faults.record(index);
    }
  }

  template <class Sum>
  KOHORT_FUNCTION Sum weight([[maybe_unused]] std::int64_t index) const {
    if constexpr (weighted) {
      return static_cast<Sum>(read<Backend>(weights, index));
    } else {
      return Sum(1);
    }
  }
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
