// SPDX-License-Identifier: Apache-2.0
#pragma once

// Where a whole-View selection puts the items.

#include <Kohort/common/selectors.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Output>
Bounded<decltype(Output::cursor)> bounded(const Output& output) {
  return {output.cursor, capacity(output.items)};
}

template <class Rejected>
inline constexpr bool keeps_rejected = !std::is_same_v<Rejected, Discard>;

}  // namespace Kohort::inline KOHORT_MODE::Impl
