// SPDX-License-Identifier: Apache-2.0
#pragma once

// A histogram's input.

#include <Kohort/bins.hpp>
#include <Kohort/common/pairs.hpp>
#include <Kohort/device/impl/faults.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// `Weights` may be NoValues.
template <class Backend, class Source, class Weights, class BinOf>
struct Samples {
  static constexpr bool weighted = has_values<Weights>;
  static constexpr bool are_bins = std::is_same_v<BinOf, Identity>;
  Source items;
  Weights weights;
  BinOf bin_of;
  std::int64_t count;
  std::int64_t bins;
  Faults faults;

  /// The bin of item `index`, or `no_bin`. Records one that is out of range.
  KOHORT_IMPL_FUNCTION std::int64_t classify(std::int64_t index) const {
    require_callable<Backend, const BinOf, const typename Source::value_type>();
    const auto bin = bin_of(read<Backend>(items, index));
    if (!KOHORT_IMPL_RARELY(!is_below(bin, bins))) return static_cast<std::int64_t>(bin);
    if (!is_no_bin(bin)) faults.record(index);
    return no_bin;
  }

  template <class Sum>
  KOHORT_IMPL_FUNCTION Sum weight([[maybe_unused]] std::int64_t index) const {
    if constexpr (weighted) {
      return static_cast<Sum>(read<Backend>(weights, index));
    } else {
      return Sum(1);
    }
  }
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
