// SPDX-License-Identifier: Apache-2.0
#pragma once

// The largest item or sum that team and whole-View algorithms take.

#include <Kohort/moves_as_bytes.hpp>
#include <cstddef>
#include <type_traits>

namespace Kohort::inline KOHORT_MODE::Impl {

/// A CPU thread holds up to about 35 items or 20 sums on its stack, which has 8 MiB on Linux.
inline constexpr std::size_t largest_item_bytes = 131072;

/// That of `minmax_element` holds two items with their positions.
inline constexpr std::size_t largest_sum_bytes = 2 * largest_item_bytes + 1024;

/// Whether the whole-View scans and selections of a back end take items of this type.
template <class Backend, class T>
inline constexpr bool fits_scan = moves_as_bytes<T> &&
                                  sizeof(T) <= (Backend::is_gpu ? 256 : largest_item_bytes);

/// True, or an error that states the limit.
template <class T, std::size_t Bytes = largest_item_bytes>
struct FitsStack : std::true_type {
  static_assert(sizeof(T) <= Bytes,
                "Kohort: items have at most 128 KiB and sums 257 KiB, since threads copy them to "
                "the stack; work on their indices, and move them with permute");
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
