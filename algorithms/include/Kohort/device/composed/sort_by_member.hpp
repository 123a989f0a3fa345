// SPDX-License-Identifier: Apache-2.0
#pragma once

// A GPU's radix sort of large items by a small key that each holds. Every pass works the keys out
// afresh, which costs less than moving them along.

#include <Kohort/device/gpu/radix_sort.hpp>
#include <Kohort/device/impl/mapped.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// `Items` is a cursor on memory.
template <class Exec, class Order, class Items, class KeyOf>
class GpuSortByMember {
  using Backend = BackendFor<Exec>;
  using Keys = decltype(mapped<Backend>(std::declval<Items>(), std::declval<KeyOf>()));
  using Data = Pairs<Keys, Items>;

 public:
  GpuSortByMember(const Context<Exec>& context, Arena& arena, std::int64_t count)
      : m_sort(context, arena, count), m_spare{arena.take<typename Items::value_type>(count), 1} {}

  void run(const Items& items, const KeyOf& key_of) const {
    m_sort.run(Data{mapped<Backend>(items, key_of), items},
               Data{mapped<Backend>(m_spare, key_of), m_spare}, all_bits<typename Data::Key>());
  }

 private:
  GpuRadixSortWithSpare<Exec, Order, Data> m_sort;
  Items m_spare;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
