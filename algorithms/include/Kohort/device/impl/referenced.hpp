// SPDX-License-Identifier: Apache-2.0
#pragma once

// The drop-ins' general path, for items that cannot move as bytes. Kernels work on the items'
// addresses. Users' functions get the items themselves, and outputs get them by assignment.

#include <Kohort/common/const_callable.hpp>
#include <Kohort/common/item_limit.hpp>
#include <Kohort/device/launch/each_index.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class T>
struct ItemRef {
  static constexpr bool takes_any_item = true;
  const T* address;

  KOHORT_IMPL_FUNCTION operator const T&() const { return *address; }
};

template <class T>
KOHORT_IMPL_FUNCTION const T& unwrapped(const T& item) {
  return item;
}

template <class T>
KOHORT_IMPL_FUNCTION const T& unwrapped(const ItemRef<T>& item) {
  return *item.address;
}

template <class T>
using Unwrapped = std::remove_cvref_t<decltype(Impl::unwrapped(std::declval<T>()))>;

template <class T>
inline constexpr bool is_item_ref = !std::is_same_v<Unwrapped<T>, T>;

template <class Items>
struct Referenced {
  using T = typename Items::value_type;
  Items memory;

  struct Slot {
    std::remove_reference_t<decltype(std::declval<Items>()[0])>& item;

    KOHORT_IMPL_FUNCTION operator ItemRef<T>() const { return {&item}; }

    template <class Other>
    KOHORT_IMPL_FUNCTION const Slot& operator=(const Other& other) const {  // NOLINT: a proxy
      item = Impl::unwrapped(other);
      return *this;
    }
  };

  KOHORT_IMPL_FUNCTION Slot operator[](std::int64_t index) const { return {memory[index]}; }
};

template <class Items>
using ReferenceCursor = IteratorCursor<Referenced<Items>, ItemRef<typename Items::value_type>>;

template <class Backend, class Function, class... Items>
struct Unwrapping {
  Function function;

  KOHORT_IMPL_FUNCTION auto operator()(const Items&... items) const {
    require_callable<Backend, const Function, const Unwrapped<Items>...>();
    return function(Impl::unwrapped(items)...);
  }
};

/// Items that a call is about to overwrite, copied by their own constructor. It allocates, and
/// waits for the call's kernels when it ends.
template <class Exec, class T>
class Snapshot {
 public:
  template <class Source>
  struct Construct {
    Source source;
    T* items;
    KOHORT_IMPL_FUNCTION void operator()(std::int64_t i) const {
      new (items + i) T(*read<BackendFor<Exec>>(source, i).address);
    }
  };

  struct Destroy {
    T* items;
    KOHORT_IMPL_FUNCTION void operator()(std::int64_t i) const { items[i].~T(); }
  };

  template <class Source>
  Snapshot(const Context<Exec>& context, const Source& source, std::int64_t count)
      : m_context(context),
        m_items(Kokkos::view_alloc(Kokkos::WithoutInitializing, "Kohort::snapshot"), count) {
    each_index(context, "snapshot", count, Construct<Source>{source, m_items.data()});
  }

  Snapshot(const Snapshot&) = delete;
  Snapshot& operator=(const Snapshot&) = delete;

  ~Snapshot() {
    each_index(m_context, "destroy", static_cast<std::int64_t>(m_items.size()),
               Destroy{m_items.data()});
    m_context.exec.fence(m_context.label("snapshot"));
  }

  ReferenceCursor<MemoryCursor<const T, false>> cursor() const {
    return {{{m_items.data(), 1}}, 0};
  }

 private:
  const Context<Exec>& m_context;
  Kokkos::View<T*, typename Exec::memory_space> m_items;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
