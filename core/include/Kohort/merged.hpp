// SPDX-License-Identifier: Apache-2.0
#pragma once

// Views and ScatterViews whose `+=` and like are merged atomics.

#include <Kohort/atomic.hpp>
#include <Kohort/impl/scatter_access.hpp>

namespace Kohort::inline KOHORT_MODE {
namespace Concepts {

/// The result of a `ScatterView`'s `access()`, or a reference to it.
template <class T>
concept ScatterAccess = Impl::AnyScatterAccess<std::remove_cvref_t<T>>;

}  // namespace Concepts

/// An element of a `merged` View. Each update is a merged atomic, and only the postfix ones have a
/// result. Any thread may call them alone.
template <class T>
class MergedElement {
 public:
  /// @internal
  KOHORT_IMPL_FUNCTION explicit MergedElement(T* address) : m_address(address) {}
  /// @internal
  MergedElement(const MergedElement&) = default;
  /// @internal It would change this handle, and not the element.
  MergedElement& operator=(const MergedElement&) = delete;

  /// An `atomic_add`.
  KOKKOS_FORCEINLINE_FUNCTION void operator+=(T value) const {
    Kohort::atomic_add(m_address, value);
  }
  /// An `atomic_sub`.
  KOKKOS_FORCEINLINE_FUNCTION void operator-=(T value) const {
    Kohort::atomic_sub(m_address, value);
  }
  /// An `atomic_and`.
  KOKKOS_FORCEINLINE_FUNCTION void operator&=(T value) const {
    Kohort::atomic_and(m_address, value);
  }
  /// An `atomic_or`.
  KOKKOS_FORCEINLINE_FUNCTION void operator|=(T value) const {
    Kohort::atomic_or(m_address, value);
  }
  /// An `atomic_inc`.
  KOKKOS_FORCEINLINE_FUNCTION void operator++() const { Kohort::atomic_inc(m_address); }
  /// An `atomic_dec`.
  KOKKOS_FORCEINLINE_FUNCTION void operator--() const { Kohort::atomic_dec(m_address); }
  /// An `atomic_fetch_inc`.
  KOKKOS_FORCEINLINE_FUNCTION T operator++(int) const {
    return Kohort::atomic_fetch_inc(m_address);
  }
  /// An `atomic_fetch_dec`.
  KOKKOS_FORCEINLINE_FUNCTION T operator--(int) const {
    return Kohort::atomic_fetch_dec(m_address);
  }
  /// The element's address, for the other atomics.
  KOHORT_IMPL_FUNCTION T* address() const { return m_address; }

 private:
  T* m_address;
};

/// A View of any rank, with or without the `Atomic` trait, whose elements are `MergedElement`s.
template <class View>
class MergedView {
  static_assert(!std::is_const_v<typename View::value_type>,
                "Kohort::merged: 'view' is written, so its items must not be const");

 public:
  /// The type of the items.
  using value_type = typename View::value_type;

  MergedView() = default;
  /// Shares the memory of `view`.
  KOHORT_IMPL_FUNCTION explicit MergedView(const View& view) : m_view(view) {}

  /// The element at these indices.
  template <class... Indices>
  KOHORT_IMPL_FUNCTION MergedElement<value_type> operator()(Indices... indices) const {
    static_assert(sizeof...(Indices) == View::rank,
                  "Kohort::merged: the View takes one index for each dimension");
    // The element of an Atomic View does not give its address.
    std::size_t offset = 0;
    [[maybe_unused]] int dimension = 0;
    ((offset += offset_of(dimension++, static_cast<std::int64_t>(indices))), ...);
    return MergedElement<value_type>(m_view.data() + offset);
  }

  /// The View itself.
  KOHORT_IMPL_FUNCTION const View& view() const { return m_view; }

 private:
  KOHORT_IMPL_FUNCTION std::size_t offset_of([[maybe_unused]] int dimension,
                                             std::int64_t index) const {
    const auto extent = static_cast<std::int64_t>(m_view.extent(dimension));
    KOHORT_IMPL_CHECK(index >= 0 && index < extent,
                      "Kohort::merged: index {} is outside an extent of {} in dimension {}", index,
                      extent, dimension);
    return static_cast<std::size_t>(index) * m_view.stride(dimension);
  }

  View m_view;
};

/// An element of a `merged` access object. Where Kokkos's would make an atomic sum, minimum or
/// maximum it makes a merged one, and otherwise does as Kokkos's does. Any thread may call its
/// members alone.
template <class Access>
class MergedContribution {
  using Traits = Impl::ScatterTraits<Access>;
  using T = typename Traits::value_type;

 public:
  /// @internal
  KOHORT_IMPL_FUNCTION explicit MergedContribution(T& target) : m_target(target) {}

  /// Contributes `value`, by the ScatterView's operation.
  KOKKOS_FORCEINLINE_FUNCTION void update(T value) const {
    if constexpr (Traits::is_private || !(Traits::sums || Traits::lowers || Traits::raises)) {
      typename Access::value_type(m_target).update(value);
    } else if constexpr (Traits::sums) {
      Kohort::atomic_add(&m_target, value);
    } else if constexpr (Traits::lowers) {
      Kohort::atomic_min(&m_target, value);
    } else {
      Kohort::atomic_max(&m_target, value);
    }
  }

  /// Adds `value`.
  KOKKOS_FORCEINLINE_FUNCTION void operator+=(T value) const {
    static_assert(Traits::sums, "Kohort::merged: this ScatterView does not sum; call update");
    update(value);
  }
  /// Subtracts `value`.
  KOKKOS_FORCEINLINE_FUNCTION void operator-=(T value) const { *this += static_cast<T>(-value); }
  /// Adds 1.
  KOKKOS_FORCEINLINE_FUNCTION void operator++() const { *this += T(1); }
  /// Subtracts 1.
  KOKKOS_FORCEINLINE_FUNCTION void operator--() const { *this -= T(1); }
  /// Adds 1.
  KOKKOS_FORCEINLINE_FUNCTION void operator++(int) const { *this += T(1); }
  /// Subtracts 1.
  KOKKOS_FORCEINLINE_FUNCTION void operator--(int) const { *this -= T(1); }

 private:
  T& m_target;
};

/// The access object of a `ScatterView`, whose elements are `MergedContribution`s. `Access` is its
/// type, or a reference to it.
template <class Access>
class MergedAccess {
 public:
  /// @internal
  KOHORT_IMPL_FUNCTION explicit MergedAccess(Access&& access)
      : m_access(static_cast<Access&&>(access)) {}

  /// The element at these indices.
  template <class... Indices>
  KOHORT_IMPL_FUNCTION auto operator()(Indices... indices) const {
    return MergedContribution<std::remove_cvref_t<Access>>(m_access(indices...).value);
  }

 private:
  Access m_access;
};

/// Wraps a View of any rank, with or without the `Atomic` trait, so that updates of its elements
/// are merged atomics. Any thread or host code may call it.
template <class View>
  requires(Kokkos::is_view_v<View>)
KOHORT_IMPL_FUNCTION MergedView<View> merged(const View& view) { return MergedView<View>(view); }

/// The same for the result of a `ScatterView`'s `access()`, in the kernel. It keeps a temporary,
/// and refers to a variable. One that is not atomic stays so. Any thread may call it.
template <Concepts::ScatterAccess Access>
KOHORT_IMPL_FUNCTION MergedAccess<Access> merged(Access&& access) {
  return MergedAccess<Access>(static_cast<Access&&>(access));
}

/// @internal Names the fault of passing the ScatterView.
template <Impl::AnyScatterView Scatter>
KOHORT_IMPL_FUNCTION auto merged(const Scatter&) {
  static_assert(
      sizeof(Scatter) == 0,
      "Kohort::merged takes a ScatterView's access(), in the kernel, not the ScatterView");
}

}  // namespace Kohort::inline KOHORT_MODE
