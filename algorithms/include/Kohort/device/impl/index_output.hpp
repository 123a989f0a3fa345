// SPDX-License-Identifier: Apache-2.0
#pragma once

// Outputs that get indices or offsets.

#include <Kohort/common/expect.hpp>
#include <limits>
#include <stdexcept>
#include <string>
#include <utility>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Output>
using IndexFor = ItemOr<Output, std::int64_t>;

/// Throws unless the items of an output can hold `value`.
template <class Call, class Output>
void require_holds(const Call& call, const Output& output, std::int64_t value) {
  using T = IndexFor<std::remove_cvref_t<decltype(output.items)>>;
  if (std::cmp_greater(value, +std::numeric_limits<T>::max())) {
    call.template raise<std::length_error>(output.description() + " must hold " +
                                           std::to_string(value) + ", but its type ends at " +
                                           std::to_string(std::numeric_limits<T>::max()));
  }
}

/// Throws for a negative number of items.
template <class Call>
void require_count(const Call& call, std::int64_t count) {
  if (count < 0)
    call.template raise<std::invalid_argument>("the count is " + std::to_string(count));
}

}  // namespace Kohort::inline KOHORT_MODE::Impl

#define KOHORT_IMPL_EXPECT_INDICES(name, argument)                                            \
  KOHORT_IMPL_EXPECT_OUTPUT(name, argument);                                                  \
  KOHORT_IMPL_EXPECT(std::is_integral_v<Impl::IndexFor<KOHORT_IMPL_TYPE_OF(argument)>>, name, \
                     argument, "must hold integers")

#define KOHORT_IMPL_EXPECT_INTEGERS(name, argument)                                         \
  KOHORT_IMPL_EXPECT_INPUT(name, argument);                                                 \
  KOHORT_IMPL_EXPECT(std::is_integral_v<Impl::ItemOf<KOHORT_IMPL_TYPE_OF(argument)>>, name, \
                     argument, "must hold integers")
