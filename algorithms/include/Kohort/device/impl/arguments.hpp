// SPDX-License-Identifier: Apache-2.0
#pragma once

// Describing the Views of a whole-View call, and finding those that share memory.

#include <Kohort/common/expect.hpp>
#include <iterator>
#include <memory>
#include <numeric>
#include <string>

namespace Kohort::inline KOHORT_MODE::Impl {

/// Such as "the output 'sums'".
template <class Items>
std::string described(const char* role, [[maybe_unused]] const Items& items) {
  std::string text = std::string("the ") + role;
  if constexpr (AnyView<Items>) {
    if (const std::string label = items.label(); !label.empty()) text += " '" + label + "'";
  }
  return text;
}

/// `count` items of `bytes` each, `stride` bytes apart.
struct Footprint {
  std::int64_t first = 0;
  std::int64_t count = 0;
  std::int64_t bytes = 1;
  std::int64_t stride = 1;
  /// Item i of the argument lies in item i of this memory.
  bool in_order = true;
  /// It holds the indices of a gather, which are only read, even for an output.
  bool is_index = false;

  Footprint() = default;

  template <class T>
  Footprint(const T* address, std::int64_t items, std::int64_t item_stride)
      : first(reinterpret_cast<std::intptr_t>(address)),
        count(item_stride == 0 ? smaller<std::int64_t>(items, 1) : items),
        bytes(sizeof(T)),
        stride(larger<std::int64_t>(item_stride, 1) * bytes) {}

  /// Empty where an iterator hides its memory.
  template <class Items>
  static Footprint of([[maybe_unused]] const Items& cursor, [[maybe_unused]] std::int64_t items) {
    if constexpr (Items::in_memory) {
      return {cursor.first, items, cursor.stride};
    } else if constexpr (requires { cursor.iterator.memory; }) {
      return of(cursor.iterator.memory + cursor.first, items);
    } else if constexpr (requires { cursor.iterator.stride(0); }) {
      return {cursor.iterator.data(), items, static_cast<std::int64_t>(cursor.iterator.stride(0))};
    } else {
      return {};
    }
  }

  std::int64_t end() const { return first + (count - 1) * stride + bytes; }

  /// The index of the first item that ends after `address`.
  std::int64_t first_beyond(std::int64_t address) const {
    return address < first + bytes ? 0 : (address - first - bytes) / stride + 1;
  }

  /// Whether both name the same bytes, item for item.
  bool coincides(const Footprint& other) const {
    return in_order && other.in_order && first == other.first && bytes == other.bytes &&
           (stride == other.stride || smaller(count, other.count) <= 1);
  }

  bool meets(const Footprint& other) const {
    return any_overlap(other, [](std::int64_t) { return true; });
  }

  /// For a footprint of several dimensions.
  template <class Grid>
  bool meets(const Grid& other) const {
    return other.meets(*this);
  }

  /// Whether one of these items overlaps one of `other`'s and passes `test(distance)`, where the
  /// other item begins `distance` bytes after this one.
  template <class Test>
  bool any_overlap(const Footprint& other, const Test& test) const {
    if (count == 0 || other.count == 0 || end() <= other.first || other.end() <= first)
      return false;
    const auto backwards = [&](std::int64_t distance) { return test(-distance); };
    return stride < other.stride ? other.search(*this, backwards) : search(other, test);
  }

 private:
  template <class Test>
  bool search(const Footprint& other, const Test& test) const {
    // Beyond the other's first item the two patterns repeat together, so one period decides.
    const std::int64_t period = other.stride / std::gcd(stride, other.stride);
    const std::int64_t last =
        smaller(count, first_beyond(other.first + other.bytes + bytes) + period);
    for (std::int64_t i = first_beyond(other.first); i < last; ++i) {
      const std::int64_t at = first + i * stride;
      if (at >= other.end()) break;
      for (std::int64_t j = other.first_beyond(at); j < other.count; ++j) {
        const std::int64_t distance = other.first + j * other.stride - at;
        if (distance >= bytes) break;
        if (test(distance)) return true;
      }
    }
    return false;
  }
};

/// A View or iterator with its part in a call, and the number of items that the call may touch.
template <class Items, class ItemCursor>
struct Argument {
  using value_type = typename ItemCursor::value_type;
  const char* role;
  const Items& items;
  ItemCursor cursor;
  std::int64_t count;

  Footprint footprint() const { return Footprint::of(cursor, count); }
  /// Whether it could share memory with `other`, if an iterator had to hold `most` items.
  template <class Other>
  bool might_meet(const Other& other, std::int64_t most) const {
    const std::int64_t room = smaller(capacity(items), most);
    if (room == 0) return false;
    const Footprint own = Footprint::of(cursor, room);
    return own.count == 0 || other.footprint().count == 0 || own.meets(other.footprint());
  }

  std::string description() const { return described(role, items); }
};

/// Stands for an access object or a function that outlives the call. On a CPU, each copy of one
/// that holds Views would update their reference counts, which all threads share.
template <class Access>
struct Borrowed {
  const Access* access;

  KOHORT_IMPL_FUNCTION decltype(auto) operator[](std::int64_t index) const {
    if constexpr (ChunkedView<Access>) {
      return (*access)(index);
    } else {
      return (*access)[index];
    }
  }

  template <class... Items>
  KOHORT_IMPL_FUNCTION decltype(auto) operator()(const Items&... items) const {
    return (*access)(items...);
  }
};

/// As `cursor_on`, without touching an item: the host may have no access. `items` must outlive it.
template <class Backend, class Items>
auto cursor_from_host(const Items& items, std::int64_t count) {
  if constexpr (is_iterator_range<Items>) {
    return cursor_from_host<Backend>(items.first, count);
  } else if constexpr (!Backend::is_gpu && is_lazy_iterator<Items>) {
    return IteratorCursor<Borrowed<decltype(items.access)>, ItemOf<Items>>{{&items.access},
                                                                           items.position};
  } else if constexpr (!Backend::is_gpu && ChunkedView<Items>) {
    return IteratorCursor<Borrowed<Items>, ItemOf<Items>>{{&items}, 0};
  } else if constexpr (!std::is_void_v<typename ViewOfIterator<Items>::type> &&
                       !requires { items.data(); }) {
    // Kokkos 4.5's iterators read through their View.
    const auto view = items.view();
    return cursor<Backend>(view) + (items - Kokkos::Experimental::begin(view));
  } else if constexpr (std::is_void_v<typename ViewOfIterator<Items>::type> &&
                       std::contiguous_iterator<Items>) {
    return cursor<Backend>(std::to_address(items));
  } else {
    return cursor_on<Backend>(items, count);
  }
}

template <class Exec, class Items>
constexpr bool is_accessible() {
  using View = typename ViewBehind<Items>::type;
  if constexpr (std::is_void_v<View>) {
    return true;
  } else {
    return Kokkos::SpaceAccessibility<typename Exec::memory_space,
                                      typename View::memory_space>::accessible;
  }
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
