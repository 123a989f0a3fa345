// SPDX-License-Identifier: Apache-2.0
#pragma once

// Loads through the GPU's read-only cache.

#include <Kohort/impl/fail.hpp>
#include <Kohort/impl/items.hpp>

namespace Kohort::inline KOHORT_MODE {
namespace Impl {

template <class Backend, Cache Hint>
KOHORT_IMPL_FUNCTION void check_hinted_address([[maybe_unused]] const void* address) {
  KOHORT_IMPL_CHECK(
      Hint == Cache::normal || !Backend::is_scratch(address),
      "Kohort: ldg and cache hints are for global memory, but this address is scratch");
}

/// Reads in accesses of `AccessBytes` if the address allows, and otherwise tries narrower ones.
template <class Backend, int AccessBytes, class T>
KOHORT_IMPL_FUNCTION T read_only_widest(const T* address) {
  if constexpr (Backend::is_gpu && AccessBytes > alignof(T)) {
    if (!is_aligned(address, AccessBytes))
      return read_only_widest<Backend, AccessBytes / 2>(address);
  }
  return read_item<Backend, Cache::read_only, T, AccessBytes>(address);
}

template <class View>
inline constexpr bool is_scratch_view =
    std::is_same_v<typename View::memory_space,
                   typename View::execution_space::scratch_memory_space>;

}  // namespace Impl

/// Returns `*address`, read in the widest pieces that the address allows. Any thread may call it.
/// The address must be global memory that the running kernel never writes.
template <class T>
KOHORT_IMPL_FUNCTION T ldg(const T* address) {
  static_assert(moves_as_bytes<T>,
                "Kohort::ldg reads bytes; use a trivially copyable type, or load its members");
  return Impl::with_lanes<T>([&](auto lanes) KOHORT_IMPL_INLINE_LAMBDA -> T {
    using Backend = decltype(lanes);
    Impl::check_hinted_address<Backend, Impl::Cache::read_only>(address);
    return Impl::read_only_widest<Backend, Impl::access_dividing(sizeof(T))>(address);
  });
}

/// A View of any rank whose elements are read by `ldg`, under the same conditions.
template <class View>
class ReadOnlyView {
  static_assert(!Impl::is_scratch_view<View>,
                "Kohort::read_only is for global memory; read a scratch View directly");

 public:
  using view_type = Kokkos::View<typename View::const_data_type, typename View::array_layout,
                                 typename View::device_type>;
  using value_type = typename View::non_const_value_type;

  ReadOnlyView() = default;
  /// Shares the memory of `view`.
  KOHORT_IMPL_FUNCTION explicit ReadOnlyView(const View& view) : m_view(view) {}

  /// The element at these indices, by value.
  template <class... Indices>
  KOHORT_IMPL_FUNCTION value_type operator()(Indices... indices) const {
    return ldg(&m_view(indices...));
  }

  /// The View's rank.
  KOHORT_IMPL_FUNCTION static constexpr std::size_t rank() { return View::rank; }
  /// The View's extent in one dimension.
  KOHORT_IMPL_FUNCTION std::size_t extent(int dimension) const { return m_view.extent(dimension); }
  /// The number of elements.
  KOHORT_IMPL_FUNCTION std::size_t size() const { return m_view.size(); }
  /// The View, with const elements.
  KOHORT_IMPL_FUNCTION const view_type& view() const { return m_view; }

 private:
  view_type m_view;
};

/// Wraps a View of any rank so that each access is an `ldg`. The View must be in global memory that
/// the running kernel never writes. Any thread or host code may call it.
template <class View>
  requires Kokkos::is_view_v<View> KOHORT_IMPL_FUNCTION ReadOnlyView<View> read_only(
      const View& view) {
    return ReadOnlyView<View>(view);
  }

}  // namespace Kohort::inline KOHORT_MODE
