// SPDX-License-Identifier: Apache-2.0
#pragma once

// One way to address Views, pointers and iterators.

#include <Kohort/ldg.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// Items in memory, `stride` apart if `Strided`.
template <class T, bool Strided>
struct MemoryCursor {
  using value_type = std::remove_const_t<T>;
  static constexpr bool in_memory = true;
  T* first;
  std::int64_t stride;

  KOHORT_IMPL_FUNCTION bool contiguous() const { return !Strided || stride == 1; }
  KOHORT_IMPL_FUNCTION T& operator[](std::int64_t index) const {
    return first[Strided ? index * stride : index];
  }
  KOHORT_IMPL_FUNCTION MemoryCursor operator+(std::int64_t offset) const {
    return {first + (Strided ? offset * stride : offset), stride};
  }
};

/// Items behind a subscript, which may compute them or return a proxy.
template <class Iterator, class T>
struct IteratorCursor {
  using value_type = T;
  static constexpr bool in_memory = false;
  Iterator iterator;
  std::int64_t first;

  KOHORT_IMPL_FUNCTION decltype(auto) operator[](std::int64_t index) const {
    return iterator[first + index];
  }
  KOHORT_IMPL_FUNCTION IteratorCursor operator+(std::int64_t offset) const {
    return {iterator, first + offset};
  }
};

/// The `value_type` of an output that takes items of any type as they come.
struct AnyItem {
  static constexpr bool takes_any_item = true;
};

template <class Stored>
concept TakesAnyItem = Stored::takes_any_item;

/// `item` as an output of `Stored` items takes it.
template <class Stored, class T>
KOHORT_IMPL_FUNCTION decltype(auto) as_item(const T& item) {
  if constexpr (TakesAnyItem<Stored>) {
    return item;
  } else {
    return static_cast<Stored>(item);
  }
}

template <class T>
concept AnyView = Kokkos::is_view_v<T>;

template <class T>
inline constexpr bool is_read_only_view = false;
template <class View>
inline constexpr bool is_read_only_view<ReadOnlyView<View>> = true;

template <class T>
concept Cursor = requires {
  T::in_memory;
};

/// A cursor on items that lie in memory as a `T` each.
template <class Memory, class T>
concept Holds = Memory::in_memory && std::is_same_v<typename Memory::value_type, T>;

template <class Iterator>
struct IteratorValue {
  using type = std::decay_t<decltype(std::declval<const Iterator&>()[0])>;
};

template <class Iterator>
  requires(!std::is_void_v<typename Iterator::value_type>)
struct IteratorValue<Iterator> {
  using type = std::remove_const_t<typename Iterator::value_type>;
};

template <class Backend, class Sequence>
KOHORT_IMPL_FUNCTION auto cursor(const Sequence& sequence) {
  if constexpr (Cursor<Sequence>) {
    return sequence;
  } else if constexpr (is_read_only_view<Sequence>) {
    return cursor<Backend>(sequence.view());
  } else if constexpr (AnyView<Sequence>) {
    static_assert(Sequence::rank == 1, "Kohort takes Views of rank 1 here; pass a subview");
    using T = typename Sequence::value_type;
    if constexpr (Sequence::memory_traits::is_atomic) {
      return IteratorCursor<Sequence, std::remove_const_t<T>>{sequence, 0};
    } else if constexpr (std::is_same_v<typename Sequence::array_layout, Kokkos::LayoutStride>) {
      return MemoryCursor<T, true>{sequence.data(), static_cast<std::int64_t>(sequence.stride(0))};
    } else {
      return MemoryCursor<T, false>{sequence.data(), 1};
    }
  } else if constexpr (std::is_pointer_v<Sequence> || std::is_array_v<Sequence>) {
    return MemoryCursor<std::remove_reference_t<decltype(sequence[0])>, false>{sequence, 1};
  } else {
    require_subscript<Backend, const Sequence>();
    return IteratorCursor<Sequence, typename IteratorValue<Sequence>::type>{sequence, 0};
  }
}

template <class Backend, class Sequence>
using CursorOf = decltype(cursor<Backend>(std::declval<const Sequence&>()));

/// `cursor + offset`, worked out here and not again at each access.
template <class Backend, Cursor Items>
KOHORT_IMPL_FUNCTION Items advanced(const Items& items, std::int64_t offset) {
  Items moved = items + offset;
  if constexpr (Items::in_memory) moved.first = Backend::unhoisted(moved.first);
  return moved;
}

template <class Sequence>
inline constexpr bool is_scratch_sequence = false;
template <AnyView View>
inline constexpr bool is_scratch_sequence<View> = is_scratch_view<View>;

/// Steps that write a scratch View call this before and after.
template <class Sequence, class Team>
KOHORT_IMPL_FUNCTION void barrier_if_scratch([[maybe_unused]] const Team& team) {
  if constexpr (is_scratch_sequence<Sequence>) team.barrier();
}

/// In checked mode, aborts unless `count` items from `offset` on lie inside a View.
template <class Sequence>
KOHORT_IMPL_FUNCTION void check_range([[maybe_unused]] const Sequence& sequence,
                                      [[maybe_unused]] std::int64_t offset,
                                      [[maybe_unused]] std::int64_t count) {
  if constexpr (AnyView<Sequence> || is_read_only_view<Sequence>) {
    KOHORT_IMPL_CHECK(
        count == 0 || (offset >= 0 && count > 0 &&
                       offset + count <= static_cast<std::int64_t>(sequence.extent(0))),
        "Kohort: {} items from offset {} do not fit a View of {}", count, offset,
        static_cast<std::int64_t>(sequence.extent(0)));
  }
}

/// Whether `a_count` items at `a` share memory with `b_count` at `b`. Strided ranges may
/// interleave, and iterators hide their memory, so those are given the benefit of the doubt.
template <class A, class B>
KOHORT_IMPL_FUNCTION bool ranges_overlap([[maybe_unused]] const A& a,
                                         [[maybe_unused]] std::int64_t a_count,
                                         [[maybe_unused]] const B& b,
                                         [[maybe_unused]] std::int64_t b_count) {
  if constexpr (A::in_memory && B::in_memory) {
    if (a.contiguous() && b.contiguous()) {
      return overlap(a.first, a_count * sizeof(*a.first), b.first, b_count * sizeof(*b.first));
    }
    return a_count != 0 && b_count != 0 && static_cast<const void*>(a.first) == b.first;
  } else {
    return false;
  }
}

/// Whether two cursors name the same bytes, item for item.
template <class A, class B>
KOHORT_IMPL_FUNCTION bool same_range([[maybe_unused]] const A& a, [[maybe_unused]] const B& b) {
  if constexpr (A::in_memory && B::in_memory) {
    return sizeof(*a.first) == sizeof(*b.first) && static_cast<const void*>(a.first) == b.first &&
           a.stride == b.stride;
  } else {
    return false;
  }
}

template <class Backend, Cache Hint = Cache::normal, class Source>
KOHORT_IMPL_FUNCTION typename Source::value_type read(const Source& source, std::int64_t index) {
  if constexpr (Source::in_memory) {
    return read_item<Backend, Hint, typename Source::value_type>(&source[index]);
  } else {
    return source[index];
  }
}

template <class Destination>
KOHORT_IMPL_FUNCTION void require_writable() {
  if constexpr (Destination::in_memory) {
    static_assert(!std::is_const_v<std::remove_pointer_t<decltype(Destination::first)>>,
                  "Kohort: this call writes to a View of const items");
  }
}

template <class Backend, Cache Hint = Cache::normal, class Destination, class T>
KOHORT_IMPL_FUNCTION void write(const Destination& destination, std::int64_t index, const T& item) {
  using Stored = typename Destination::value_type;
  require_writable<Destination>();
  if constexpr (Destination::in_memory) {
    write_item<Backend, Hint, Stored>(&destination[index], static_cast<Stored>(item));
  } else {
    destination[index] = as_item<Stored>(item);
  }
}

/// On a CPU, writes `count` consecutive items.
template <class Backend, Cache Hint = Cache::normal, class Destination, class T>
KOHORT_IMPL_FUNCTION void write_run(const Destination& destination, const T* items, int count) {
  require_writable<Destination>();
  if constexpr (Destination::in_memory && std::is_same_v<T, typename Destination::value_type>) {
    if (destination.contiguous() && count != 0) {
      Backend::template store_bytes<Hint>(destination.first, items, count * sizeof(T));
      return;
    }
  }
  for (int i = 0; i < count; ++i) write<Backend>(destination, i, items[i]);
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
