// SPDX-License-Identifier: Apache-2.0
#pragma once

// Copies between a box in scratch and a View of the same rank, in any layout. Neighbouring threads
// take items that are neighbours in the View. All threads call. The team synchronises before and
// after. Needs no scratch but the box.

#include <Kohort/common/expect.hpp>
#include <Kohort/team/impl/box_walk.hpp>

namespace Kohort::inline KOHORT_MODE {

/// For `load_box`: items outside the View are `value`.
template <class T>
struct FillEdges {
  /// The value, which is converted to the box's type.
  T value;

  /// Takes the value.
  KOHORT_IMPL_FUNCTION explicit FillEdges(const T& outside) : value(outside) {}
};

/// For `load_box`: an index outside the View stands for the nearest one inside.
struct ClampEdges {};

/// For `load_box`: the View is periodic in every dimension.
struct WrapEdges {};

namespace Impl {

template <class Edges>
inline constexpr EdgeRule edge_rule = EdgeRule::skip;
template <class T>
inline constexpr EdgeRule edge_rule<FillEdges<T>> = EdgeRule::fill;
template <>
inline constexpr EdgeRule edge_rule<ClampEdges> = EdgeRule::clamp;
template <>
inline constexpr EdgeRule edge_rule<WrapEdges> = EdgeRule::wrap;

template <class View, std::size_t Rank>
concept PlainViewOfRank = AnyView<View> && View::rank()
== Rank && !View::memory_traits::is_atomic;

template <class View, std::size_t Rank>
inline constexpr bool is_box_source = PlainViewOfRank<View, Rank>;
template <class View, std::size_t Rank>
inline constexpr bool is_box_source<ReadOnlyView<View>, Rank> = View::rank() == Rank;

template <class View>
KOHORT_IMPL_FUNCTION const auto& unwrapped_view(const View& view) {
  if constexpr (is_read_only_view<View>) {
    return view.view();
  } else {
    return view;
  }
}

}  // namespace Impl

/// Fills a box and its halo from a View, which may be `read_only`, converting the items. The box's
/// item 0 is the View's at `origin`, which may lie anywhere. `edges` gives the items outside the
/// View: `FillEdges(value)`, or `ClampEdges` or `WrapEdges`, which abort on an empty View.
template <Impl::TeamMember Member, class Source, class T, std::size_t Rank, class Edges>
KOHORT_IMPL_FUNCTION void load_box(const Member& member, const Source& source,
                                   const Kokkos::Array<std::int64_t, Rank>& origin,
                                   const Box<T, Rank>& box, [[maybe_unused]] const Edges& edges) {
  KOHORT_IMPL_EXPECT((Impl::is_box_source<Source, Rank>), load_box, source,
                     "must be a View of the box's rank, without the Atomic trait");
  KOHORT_IMPL_EXPECT(Impl::edge_rule<Edges> != Impl::EdgeRule::skip, load_box, edges,
                     "must be FillEdges(value), ClampEdges{} or WrapEdges{}");
  using Backend = Impl::BackendOf<Member>;
  constexpr Impl::EdgeRule rule = Impl::edge_rule<Edges>;
  constexpr Impl::Cache hint =
      Impl::is_read_only_view<Source> ? Impl::Cache::read_only : Impl::Cache::normal;
  const auto& view = Impl::unwrapped_view(source);
  T fill = Impl::blank<T>();
  if constexpr (rule == Impl::EdgeRule::fill) {
    fill = static_cast<T>(edges.value);
  } else if (view.size() == 0) {
    KOHORT_IMPL_FAIL("Kohort::load_box: an empty View has no items to clamp to or to wrap");
  }
  const Impl::BoxWalk<Rank, rule> walk(box, view, origin);
  Backend::barrier(member);
  Backend::once_per_thread(member, [&]() KOHORT_IMPL_INLINE_LAMBDA {
    Impl::load_box_share<Backend, hint>(walk, Backend::thread_rank(member),
                                        Backend::thread_count(member), view.data(), box.data(),
                                        fill);
  });
  Backend::barrier(member);
}

/// The same with zeros outside the View.
template <Impl::TeamMember Member, class Source, class T, std::size_t Rank>
KOHORT_IMPL_FUNCTION void load_box(const Member& member, const Source& source,
                                   const Kokkos::Array<std::int64_t, Rank>& origin,
                                   const Box<T, Rank>& box) {
  Kohort::load_box(member, source, origin, box, FillEdges<T>(Impl::blank<T>()));
}

/// Writes a box's interior to a View from `origin` on, converting the items. It skips the halo, and
/// whatever lies outside the View.
template <Impl::TeamMember Member, class T, std::size_t Rank, class Destination>
KOHORT_IMPL_FUNCTION void store_box(const Member& member, const Box<T, Rank>& box,
                                    const Destination& destination,
                                    const Kokkos::Array<std::int64_t, Rank>& origin) {
  KOHORT_IMPL_EXPECT((Impl::PlainViewOfRank<Destination, Rank>), store_box, destination,
                     "must be a View of the box's rank, without the Atomic trait");
  KOHORT_IMPL_EXPECT(!Impl::has_const_items<Destination>, store_box, destination,
                     "is written, so its items must not be const");
  using Backend = Impl::BackendOf<Member>;
  const Impl::BoxWalk<Rank, Impl::EdgeRule::skip> walk(box, destination, origin);
  Backend::barrier(member);
  Backend::once_per_thread(member, [&]() KOHORT_IMPL_INLINE_LAMBDA {
    Impl::store_box_share<Backend>(walk, Backend::thread_rank(member),
                                   Backend::thread_count(member), box.data(), destination.data());
  });
  Backend::barrier(member);
}

}  // namespace Kohort::inline KOHORT_MODE
