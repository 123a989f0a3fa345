// SPDX-License-Identifier: Apache-2.0
#pragma once

// A tile: a stretch of items, shared out among a team's threads.

#include <Kohort/arrangement.hpp>
#include <Kohort/backend/backend.hpp>
#include <Kohort/impl/fail.hpp>
#include <Kohort/impl/items.hpp>

namespace Kohort::inline KOHORT_MODE {

/// A tile's place in a longer sequence: `count` items from `offset` on.
struct Span {
  std::int64_t offset;
  int count;
};

/// The place of a tile that is known to be full, which saves the guards.
struct FullSpan {
  std::int64_t offset;
};

/// A thread's handle on a tile, which holds that thread's items. Positions below `count()` are
/// valid, and the count is the same in all threads. Get one from `load` or `team.tile<T>()`. On a
/// GPU it stays in registers as long as it is indexed only in unrolled loops, such as
/// `for_each_index`. `Layout` is opaque.
template <class T, class Layout>
class Tile {
  static_assert(moves_as_bytes<T> && !std::is_const_v<T>,
                "Kohort::Tile: items move as bytes; use a non-const, trivially copyable type, or "
                "specialise Kohort::moves_as_bytes");

 public:
  /// The type of an item.
  using value_type = T;
  using layout_type = Layout;
  /// Which thread holds which position.
  using arrangement = typename Layout::arrangement;
  /// Items per thread.
  static constexpr int items = Layout::items;
  /// Items per team, valid or not.
  static constexpr int capacity = Layout::size;

  /// @internal The items start uninitialised.
  KOHORT_IMPL_FUNCTION Tile(int thread, int count) : m_thread(thread) {
    set_count(count);
    // An item that is set only under a guard would otherwise hold its register through the whole
    // kernel, since Kokkos wraps that in a loop. The compiler drops the zeros that no path keeps.
    if constexpr (Layout::backend_type::is_gpu) {
      KOKKOS_IF_ON_DEVICE(
          (KOHORT_IMPL_UNROLL for (int i = 0; i < items; ++i) m_items.value[i] = Impl::blank<T>();))
    }
    // Invalid items move with the valid ones, and UBSan rejects a bool that is neither true nor
    // false.
    if constexpr (std::is_same_v<T, bool>) {
      KOKKOS_IF_ON_HOST((for (bool& item : m_items.value) item = false;))
    }
  }

  /// The thread's item, for an index below `items`.
  KOHORT_IMPL_FUNCTION T& operator[](int item) { return m_items.value[item]; }
  /// @overload
  KOHORT_IMPL_FUNCTION const T& operator[](int item) const { return m_items.value[item]; }
  /// The thread's items, as an array.
  KOHORT_IMPL_FUNCTION T* data() { return m_items.value; }
  /// @overload
  KOHORT_IMPL_FUNCTION const T* data() const { return m_items.value; }

  /// Where this thread's item stands among the team's.
  KOHORT_IMPL_FUNCTION int position(int item) const {
    return Layout::position(impl_thread(), item);
  }
  /// Whether the item's position is below the count.
  KOHORT_IMPL_FUNCTION bool valid(int item) const {
    return full() || Layout::distance(impl_thread(), item) < m_count - position(0);
  }
  /// The team's valid items.
  KOHORT_IMPL_FUNCTION int count() const { return m_count; }
  /// Whether every position is valid.
  KOHORT_IMPL_FUNCTION bool full() const { return m_count == capacity; }
  /// How many of this thread's items are valid: always its first ones.
  KOHORT_IMPL_FUNCTION int own_count() const {
    return Layout::items_before(impl_thread(), m_count);
  }
  KOHORT_IMPL_FUNCTION int impl_thread() const { return Layout::threads == 1 ? 0 : m_thread; }

  /// Sets the count, from 0 to `capacity`. All threads call, with the same count.
  KOHORT_IMPL_FUNCTION void set_count(int count) {
    KOHORT_IMPL_CHECK(count >= 0 && count <= capacity,
                      "Kohort: a count of {} does not fit a tile of {}", count, capacity);
    m_count = count;
  }

  /// An uninitialised tile of another type, with the same arrangement and count.
  template <class Other>
  KOHORT_IMPL_FUNCTION Tile<Other, Layout> like() const {
    return {m_thread, m_count};
  }

 private:
  Impl::Unconstructed<T[items]> m_items;
  int m_thread;
  int m_count;
};

namespace Impl {

template <class T>
inline constexpr bool is_tile = false;
template <class T, class Layout>
inline constexpr bool is_tile<Tile<T, Layout>> = true;

template <class T>
concept AnyTile = is_tile<T>;

template <class A, class B>
KOHORT_IMPL_FUNCTION void require_matching([[maybe_unused]] const A& a,
                                           [[maybe_unused]] const B& b) {
  static_assert(std::is_same_v<typename A::layout_type, typename B::layout_type>,
                "Kohort: tiles used together need one arrangement; call Kohort::exchange on one");
  KOHORT_IMPL_CHECK(a.count() == b.count(), "Kohort: tiles used together have counts {} and {}",
                    a.count(), b.count());
}

/// Gives each of a thread's items, valid or not, the value of the same item of another tile. Not by
/// memcpy: nvcc 13.0 miscompiles one between the first members of two objects of one type.
template <class To, class From>
KOHORT_IMPL_FUNCTION void copy_items(To& to, const From& from) {
  KOHORT_IMPL_UNROLL
  for (int i = 0; i < From::items; ++i) to[i] = from[i];
}

}  // namespace Impl

/// Calls `visit(i)` with the index of each valid item `tile[i]` of the calling thread, in order.
template <class T, class Layout, class Visit>
KOHORT_IMPL_FUNCTION void for_each_index(const Tile<T, Layout>& tile, const Visit& visit) {
  Impl::require_callable<typename Layout::backend_type, const Visit, const int>();
  if constexpr (Layout::backend_type::is_gpu) {
    KOHORT_IMPL_UNROLL
    for (int i = 0; i < Layout::items; ++i) {
      if (tile.valid(i)) visit(+i);
    }
  } else {
    const int own = tile.own_count();
    for (int i = 0; i < own; ++i) visit(+i);
  }
}

/// The tile of `function(item)` for each valid item.
template <class T, class Layout, class Function>
KOHORT_IMPL_FUNCTION auto transform(const Tile<T, Layout>& tile, const Function& function) {
  Impl::require_callable<typename Layout::backend_type, const Function, const T>();
  auto result = tile.template like<std::decay_t<decltype(function(tile[0]))>>();
  for_each_index(tile, [&](int i) { result[i] = function(tile[i]); });
  return KOHORT_IMPL_CAPTURED(result);
}

}  // namespace Kohort::inline KOHORT_MODE

/// Gives a call that works in place on a const tile an error that says so.
#define KOHORT_IMPL_IN_PLACE(name)                                                \
  template <class Team, class Items, class... Rest>                               \
    requires(std::is_const_v<Items> && Impl::AnyTile<std::remove_const_t<Items>>) \
  KOHORT_IMPL_FUNCTION int name(const Team&, Items&, const Rest&...) {            \
    static_assert(sizeof(Items) == 0,                                             \
                  "Kohort::" #name " changes its tile, which must not be const"); \
    return 0;                                                                     \
  }
