// SPDX-License-Identifier: Apache-2.0
#pragma once

// Options of loads, stores and exchanges. Give them as template arguments, in any order. Cache
// hints other than the default are for global memory alone.

#include <Kohort/backend/access.hpp>
#include <Kohort/impl/options.hpp>

namespace Kohort::inline KOHORT_MODE {

// How items travel between memory and a tile.

/// Each thread moves its own items, one at a time.
struct Direct : Impl::Option<Impl::MethodKind> {};
/// Each thread moves its own items in wide accesses; like Direct where alignment or count forbids.
struct Vectorized : Impl::Option<Impl::MethodKind> {};
/// Memory is accessed striped, and the team exchanges the items through scratch.
struct Transpose : Impl::Option<Impl::MethodKind> {};
/// Memory is accessed subgroup-striped in wide accesses, and each subgroup exchanges its own items.
struct SubgroupTranspose : Impl::Option<Impl::MethodKind> {};
/// As SubgroupTranspose, or any exchange, with scratch for one subgroup's items, used in turns.
struct TimeSliced : Impl::Option<Impl::MethodKind> {};

namespace Impl {
template <Cache Value>
struct Hint : Option<HintKind> {
  static constexpr Cache cache = Value;
};
}  // namespace Impl

// Cache hints.

/// Plain accesses.
struct DefaultCaching : Impl::Hint<Impl::Cache::normal> {};
/// Loads only: the kernel never writes this memory.
struct ReadOnly : Impl::Hint<Impl::Cache::read_only> {};
/// The data will not be used again soon.
struct Streaming : Impl::Hint<Impl::Cache::streaming> {};
/// Keep the data out of the first-level cache.
struct L2Only : Impl::Hint<Impl::Cache::l2_only> {};

/// Converts loaded items to `T`.
template <class T>
struct As : Impl::Option<Impl::ConversionKind> {
  using type = T;
};

}  // namespace Kohort::inline KOHORT_MODE
