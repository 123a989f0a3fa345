// SPDX-License-Identifier: Apache-2.0
#pragma once

// Scratch arrays of rank 2 to 4, which may have a halo.

#include <Kohort/scratch.hpp>
#include <Kohort/subgroup.hpp>
#include <limits>

namespace Kohort::inline KOHORT_MODE {

/// An array of rank 2 to 4 in a team's scratch, from `ScratchBox::view`. Its interior has the
/// indices from 0 to `extent(d) - 1`, and its halo `halo(d)` more on each side. Copies share the
/// items. Any thread may call its members alone.
template <class T, std::size_t Rank>
class Box {
  using Sizes = Kokkos::Array<int, Rank>;

 public:
  /// The type of the items.
  using value_type = T;

  /// @internal
  KOHORT_IMPL_FUNCTION Box(T* data, const Sizes& extents, const Sizes& halos, const Sizes& strides)
      : m_data(data), m_extents(extents), m_halos(halos), m_strides(strides) {}

  /// The item at these indices, which are negative in the lower halo.
  template <class... Indices>
  KOHORT_IMPL_FUNCTION T& operator()(Indices... indices) const {
    static_assert(sizeof...(Indices) == Rank && (std::is_integral_v<Indices> && ...),
                  "Kohort::Box takes one integer index for each dimension");
    const int at[] = {static_cast<int>(indices)...};
    int offset = 0;
    KOHORT_IMPL_UNROLL
    for (int d = 0; d < static_cast<int>(Rank); ++d) {
      KOHORT_IMPL_CHECK(at[d] >= -m_halos[d] && at[d] < m_extents[d] + m_halos[d],
                        "Kohort::Box: index {} is outside an extent of {} with a halo of {}", at[d],
                        m_extents[d], m_halos[d]);
      offset += at[d] * m_strides[d];
    }
    return m_data[offset];
  }

  /// The number of dimensions.
  KOHORT_IMPL_FUNCTION static constexpr std::size_t rank() { return Rank; }
  /// The interior's size in one dimension.
  KOHORT_IMPL_FUNCTION int extent(int dimension) const { return m_extents[dimension]; }
  /// The halo's width on each side of one dimension.
  KOHORT_IMPL_FUNCTION int halo(int dimension) const { return m_halos[dimension]; }
  /// The distance in items between neighbours in one dimension.
  KOHORT_IMPL_FUNCTION int stride(int dimension) const { return m_strides[dimension]; }
  /// The address of the interior's first item.
  KOHORT_IMPL_FUNCTION T* data() const { return m_data; }

  /// The same items with the dimensions in another order: the result's dimension d is this one's
  /// `Order[d]`. So `permuted<1, 0>()` is the transpose.
  template <std::size_t... Order>
  KOHORT_IMPL_FUNCTION Box permuted() const {
    static_assert(sizeof...(Order) == Rank && ((1U << Order) | ... | 0U) == (1U << Rank) - 1,
                  "Kohort::Box::permuted: name each dimension once");
    return {m_data, {m_extents[Order]...}, {m_halos[Order]...}, {m_strides[Order]...}};
  }

 private:
  T* m_data;
  Sizes m_extents;
  Sizes m_halos;
  Sizes m_strides;
};

/// A `Box` in each team's scratch at `Level`. Make it on the host, give it to the policy as a
/// `ScratchArray`, and capture it in the kernel. The last index is the fastest, and the others are
/// padded, so that neighbours in any one dimension lie in different banks.
template <class T, std::size_t Rank, int Level = 0>
class ScratchBox {
  static_assert(Rank >= 2 && Rank <= 4,
                "Kohort::ScratchBox: the rank is 2 to 4; for rank 1, use a ScratchArray");
  static constexpr int dimensions = Rank;

 public:
  /// An interior of `extents`, with `halos[d]` more items on each side of dimension d. Throws
  /// std::invalid_argument if an extent is not positive, a halo is negative, or they make over 2^30
  /// items.
  ScratchBox(const Kokkos::Array<int, Rank>& extents, const Kokkos::Array<int, Rank>& halos)
      : m_extents(extents), m_halos(halos), m_items(lay_out()) {}

  /// The same with one width of halo in all dimensions.
  explicit ScratchBox(const Kokkos::Array<int, Rank>& extents, int halo = 0)
      : ScratchBox(extents, repeated(halo)) {}

  /// The bytes to request per team at `level`. Host code or any thread may call it.
  KOHORT_IMPL_FUNCTION std::size_t scratch_size(int level) const {
    return m_items.scratch_size(level);
  }

  /// Takes the box, uninitialised, from the team's scratch. Every thread calls it once, in the same
  /// order. Aborts if scratch has run out.
  template <Impl::TeamMember Member>
  KOHORT_IMPL_FUNCTION Box<T, Rank> view(const Member& member) const {
    auto strides = m_strides;
    strides[Rank - 1] = 1;  // For the compiler to see.
    return {m_items.view(member).data() + m_interior, m_extents, m_halos, strides};
  }

  /// How many interiors cover a View of the same rank: the teams to launch. Throws
  /// std::invalid_argument if a league cannot have so many.
  template <class View>
  int boxes(const View& view) const {
    require_rank<View>();
    if (view.size() == 0) return 0;
    std::int64_t count = 1;
    for (int d = 0; d < dimensions; ++d) count *= boxes_along(view, d);
    if (count >= std::numeric_limits<int>::max()) {
      throw std::invalid_argument("Kohort::ScratchBox: cannot launch " + std::to_string(count) +
                                  " teams");
    }
    return static_cast<int>(count);
  }

  /// The View's indices at which the interior of box number `index` starts, for an index below
  /// `boxes(view)`. Neighbouring boxes adjoin in the View's first dimension if it has `LayoutLeft`,
  /// and otherwise in its last. Host code or any thread may call it.
  template <class View>
  KOHORT_IMPL_FUNCTION Kokkos::Array<std::int64_t, Rank> origin(const View& view, int index) const {
    require_rank<View>();
    if constexpr (requires { view.view(); }) {
      return origin(view.view(), index);
    } else {
      constexpr bool is_left = std::is_same_v<typename View::array_layout, Kokkos::LayoutLeft>;
      Kokkos::Array<std::int64_t, Rank> first{};
      auto rest = static_cast<unsigned>(index);
      KOHORT_IMPL_UNROLL
      for (int step = 0; step < dimensions; ++step) {
        const int d = is_left ? step : dimensions - 1 - step;
        const auto along =
            static_cast<unsigned>(Impl::larger<std::int64_t>(boxes_along(view, d), 1));
        first[d] = std::int64_t{step == dimensions - 1 ? rest : rest % along} * m_extents[d];
        rest /= along;
      }
      return first;
    }
  }

 private:
  template <class View>
  KOHORT_IMPL_FUNCTION static void require_rank() {
    static_assert(View::rank() == Rank, "Kohort::ScratchBox: 'view' must have the box's rank");
  }

  template <class View>
  KOHORT_IMPL_FUNCTION std::int64_t boxes_along(const View& view, int d) const {
    return Impl::divide_up<std::int64_t>(view.extent(d), m_extents[d]);
  }

  static Kokkos::Array<int, Rank> repeated(int halo) {
    Kokkos::Array<int, Rank> halos{};
    for (int d = 0; d < dimensions; ++d) halos[d] = halo;
    return halos;
  }

  /// Each stride but the last is an odd number of items, or of the banks' words for small items.
  /// Returns the items in all.
  std::int64_t lay_out() {
    constexpr std::int64_t unit = sizeof(T) <= 2 ? 4 / sizeof(T) : 1;
    std::int64_t items = 1;
    for (int d = dimensions - 1; d >= 0; --d) {
      if (d < dimensions - 1) items = (Impl::divide_up(items, unit) | 1) * unit;
      const std::int64_t width = m_extents[d] + std::int64_t{2} * m_halos[d];
      if (m_extents[d] < 1 || m_halos[d] < 0 || width > (1 << 30) / items) {
        throw std::invalid_argument(
            "Kohort::ScratchBox: cannot hold an extent of " + std::to_string(m_extents[d]) +
            " with a halo of " + std::to_string(m_halos[d]) + " in dimension " + std::to_string(d));
      }
      m_strides[d] = static_cast<int>(items);
      m_interior += m_halos[d] * m_strides[d];
      items *= width;
    }
    return items;
  }

  Kokkos::Array<int, Rank> m_extents;
  Kokkos::Array<int, Rank> m_halos;
  Kokkos::Array<int, Rank> m_strides{};
  int m_interior = 0;
  ScratchArray<T, Level> m_items;  // Last, since `lay_out` sets those above.
};

}  // namespace Kohort::inline KOHORT_MODE
