// SPDX-License-Identifier: Apache-2.0
#pragma once

// What the type of a ScatterView's access object says, without that heavy header.

#include <Kohort/backend/operator_names.hpp>
#include <type_traits>

namespace Kokkos::Experimental {
struct ScatterSum;
struct ScatterMin;
struct ScatterMax;
struct ScatterNonAtomic;
}  // namespace Kokkos::Experimental

namespace Kohort::inline KOHORT_MODE::Impl {

template <class T>
concept AnyScatterView = requires {
  typename T::original_view_type;
  typename T::original_value_type;
};

template <class T>
concept AnyScatterAccess = AnyScatterView<typename T::view_type>;

template <class Target>
struct ScatterTraits {
  static constexpr bool is_private = false;
};

/// The last argument is the contribution that `access()` chose, which may override the View's.
template <template <class...> class Access, class Data, class Op, class Device, class Layout,
          class Duplication, class Default, class Contribution>
  requires(AnyScatterAccess<Access<Data, Op, Device, Layout, Duplication, Default, Contribution>>)
struct ScatterTraits<Access<Data, Op, Device, Layout, Duplication, Default, Contribution>> {
  using View = typename Access<Data, Op, Device, Layout, Duplication, Default,
                               Contribution>::view_type::original_view_type;
  using value_type = typename View::value_type;
  static constexpr std::size_t rank = View::rank;
  /// Whether no other thread updates the same memory, so that nothing is atomic.
  static constexpr bool is_private =
      std::is_same_v<Contribution, Kokkos::Experimental::ScatterNonAtomic>;
  static constexpr bool sums = std::is_same_v<Op, Kokkos::Experimental::ScatterSum>;
  static constexpr bool lowers = std::is_same_v<Op, Kokkos::Experimental::ScatterMin>;
  static constexpr bool raises = std::is_same_v<Op, Kokkos::Experimental::ScatterMax>;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
