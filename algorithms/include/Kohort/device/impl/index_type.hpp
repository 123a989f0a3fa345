// SPDX-License-Identifier: Apache-2.0
#pragma once

// The check that an output's type can hold the indices that it is to get.

#include <Kohort/common/numbers.hpp>
#include <Kohort/device/impl/call.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Call, class Output>
void require_indices_up_to(const Call& call, const Output& output, std::int64_t index) {
  constexpr auto most = +std::numeric_limits<typename Output::value_type>::max();
  if (at_most(index, most)) return;
  call.template raise<std::length_error>(output.description() + " must hold " +
                                         std::to_string(index) + ", but its type ends at " +
                                         std::to_string(static_cast<std::int64_t>(most)));
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
