// SPDX-License-Identifier: Apache-2.0
#pragma once

// The first k numbers of a stable sort: a radix select, and a radix sort of what it found.

#include <Kohort/device/cpu/radix_select.hpp>
#include <Kohort/device/cpu/radix_sort.hpp>
#include <Kohort/device/gpu/radix_select.hpp>
#include <Kohort/device/gpu/radix_sort.hpp>
#include <Kohort/device/launch/copy_items.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Exec, class Order, class Key, class Value>
class RadixTopK {
  using Data = Pairs<MemoryCursor<Key, false>,
                     std::conditional_t<has_values<Value>, MemoryCursor<Value, false>, NoValues>>;

  /// So few keys are sorted sooner than selected.
  static bool are_few(const Context<Exec>& context, std::int64_t count) {
    return BackendFor<Exec>::is_gpu ? suits_rank_sort(context, count, 1) : count <= 256;
  }

  /// Sorting a few more than k keys spares a GPU the last steps of narrowing.
  static std::int64_t keys_to_sort(const Context<Exec>& context, std::int64_t count,
                                   std::int64_t k) {
    if (are_few(context, count)) return count;
    const std::int64_t more =
        k + smaller<std::int64_t>(larger<std::int64_t>(k / 4, 64), 131072 / Data::bytes);
    return BackendFor<Exec>::is_gpu && are_few(context, more) ? more : k;
  }

 public:
  /// `k` is from 1 to `count`.
  RadixTopK(const Context<Exec>& context, Arena& arena, std::int64_t count, std::int64_t k)
      : m_context(context),
        m_k(k),
        m_sorted(keys_to_sort(context, count, k)),
        m_selects(m_sorted < count),
        m_select(context, arena, m_selects ? count : 1, m_selects ? k : 1),
        m_found(take_spare<Data>(arena, m_sorted)),
        m_sort(context, arena, m_sorted) {}

  template <class From, class To, class Compare>
  void run(const From& from, const To& to, const Compare&) const {
    Data found = m_found;
    bool delivers = true;
    if constexpr (std::is_same_v<To, Data>) {
      delivers = m_sorted != m_k;
      if (!delivers) found = to;
    }
    m_selects ? select(from, found) : copy("take", m_sorted, from, found);
    if constexpr (BackendFor<Exec>::is_gpu && std::is_same_v<To, Data>) {
      if (delivers) {
        return rank_sort(m_context, found, m_sort.spare(), m_sorted,
                         InRadixOrder<Order, Key>(all_bits<Key>()), NoValues{},
                         {to, static_cast<int>(m_k)});
      }
    }
    if (m_sorted > 1) m_sort.run(found, all_bits<Key>());
    if (delivers) copy("deliver", m_k, found, to);
  }

 private:
  template <class From>
  void select(const From& from, const Data& found) const {
    if constexpr (BackendFor<Exec>::is_gpu) {
      m_select.run(from, found, m_sorted, m_sorted - m_k);
    } else {
      m_select.run(from, found, m_sorted);
    }
  }

  /// The keys of `to` may be NoValues too.
  template <class From, class To>
  void copy(const char* step, std::int64_t count, const From& from, const To& to) const {
    if constexpr (has_values<typename To::Key>)
      copy_items(m_context, step, count, from.keys, to.keys);
    if constexpr (has_values<Value>) copy_items(m_context, step, count, from.values, to.values);
  }

  const Context<Exec>& m_context;
  std::int64_t m_k;
  std::int64_t m_sorted;
  bool m_selects;
  DispatchFor<Exec, GpuRadixSelect<Exec, Order, Key>, CpuRadixSelect<Exec, Order, Key>> m_select;
  Data m_found;
  DispatchFor<Exec, GpuRadixSort<Exec, Order, Data>, CpuRadixSort<Exec, Order, Data>> m_sort;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
