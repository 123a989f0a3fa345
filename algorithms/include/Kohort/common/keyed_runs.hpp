// SPDX-License-Identifier: Apache-2.0
#pragma once

// Reducing runs of equal keys as one scan.

#include <Kohort/common/segment.hpp>
#include <Kohort/common/selectors.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class T>
using RunSummary = Segment<T, std::int64_t>;

template <class Equal, class Key>
KOHORT_IMPL_FUNCTION void require_equality() {
  static_assert(
      std::is_same_v<std::decay_t<std::invoke_result_t<const Equal&, const Key&, const Key&>>,
                     bool>,
      "Kohort: the by_key algorithms take the keys' equality, which returns bool, before the "
      "operator");
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
