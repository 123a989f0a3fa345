// SPDX-License-Identifier: Apache-2.0
#pragma once

// The operators for which a back end may have an instruction. operators.hpp defines them.

#include <Kohort/backend/config.hpp>
#include <type_traits>

namespace Kohort::inline KOHORT_MODE {

struct Plus;
struct Min;
struct Max;
struct BitAnd;
struct BitOr;
struct BitXor;

namespace Impl {
template <class T, class... Candidates>
inline constexpr bool is_one_of = (std::is_same_v<T, Candidates> || ...);
}  // namespace Impl

}  // namespace Kohort::inline KOHORT_MODE
