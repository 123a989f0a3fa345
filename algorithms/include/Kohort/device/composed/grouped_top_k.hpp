// SPDX-License-Identifier: Apache-2.0
#pragma once

// The first k keys of a stable sort, under any comparator. The keys are cut into groups. The first
// k keys lie in the k groups whose own first keys come first, so only those groups' keys and each
// group's first are sorted.

#include <Kohort/device/cpu/sample_sort.hpp>
#include <Kohort/device/gpu/merge_sort.hpp>
#include <Kohort/device/launch/each_index.hpp>
#include <Kohort/located.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// `count` groups of `size` keys, from the first key on. `Interleaved` ones suit a GPU's reads.
template <bool Interleaved>
struct KeyGroups {
  int size;
  std::int64_t count;

  KOHORT_IMPL_FUNCTION std::int64_t member(std::int64_t group, std::int64_t rank) const {
    return Interleaved ? group + rank * count : group * size + rank;
  }
  KOHORT_IMPL_FUNCTION std::int64_t group_of(std::int64_t index) const {
    return Interleaved ? index % count : index / size;
  }
};

template <class Backend, class Compare>
struct ByKeyThenPosition {
  Compare compare;

  template <class Key>
  KOHORT_IMPL_FUNCTION bool operator()(const Located<Key, std::int64_t>& a,
                                       const Located<Key, std::int64_t>& b) const {
    require_callable<Backend, const Compare, const Key, const Key>();
    return a.position < b.position ? !compare(b.value, a.value)
                                   : static_cast<bool>(compare(a.value, b.value));
  }
};

template <class Exec, class Key>
class GroupedTopK {
  using Backend = BackendFor<Exec>;
  using Groups = KeyGroups<Backend::is_gpu>;
  using Entry = Located<Key, std::int64_t>;
  using Data = Pairs<MemoryCursor<Entry, false>, NoValues>;
  using Sort = DispatchFor<Exec, GpuMergeSort<Exec, Data>, CpuSampleSort<Exec, Data>>;

 public:
  template <class Keys, class Compare>
  struct FindFirst {
    Keys keys;
    Groups groups;
    Compare compare;
    Entry* firsts;

    KOHORT_IMPL_FUNCTION void operator()(std::int64_t group) const {
      Entry first{read<Backend>(keys, groups.member(group, 0)), groups.member(group, 0)};
      for (int rank = 1; rank < groups.size; ++rank) {
        const Entry next{read<Backend>(keys, groups.member(group, rank)),
                         groups.member(group, rank)};
        if (compare(next, first)) first = next;
      }
      firsts[group] = first;
    }
  };

  /// The keys of the leading groups, and then those that are in no group.
  template <class Keys>
  struct Gather {
    Keys keys;
    Groups groups;
    std::int64_t grouped;
    const Entry* firsts;
    Entry* candidates;

    KOHORT_IMPL_FUNCTION void operator()(std::int64_t i) const {
      const std::int64_t index =
          i < grouped
              ? groups.member(groups.group_of(firsts[i / groups.size].position), i % groups.size)
              : groups.count * groups.size + (i - grouped);
      candidates[i] = {read<Backend>(keys, index), index};
    }
  };

  template <class From, class To>
  struct Deliver {
    From from;
    To to;
    const Entry* candidates;

    KOHORT_IMPL_FUNCTION void operator()(std::int64_t i) const {
      if constexpr (has_values<typename To::Key>) write<Backend>(to.keys, i, candidates[i].value);
      if constexpr (has_values<typename To::Value>)
        write<Backend>(to.values, i, read<Backend>(from.values, candidates[i].position));
    }
  };

  /// `k` is from 1 to `count`.
  GroupedTopK(const Context<Exec>& context, Arena& arena, std::int64_t count, std::int64_t k)
      : m_context(context),
        m_k(k),
        m_groups(groups_for(count, k)),
        m_grouped(m_groups.count == 0 ? 0 : k * m_groups.size),
        m_candidate_count(m_grouped + count - m_groups.count * m_groups.size),
        m_firsts(take_spare<Data>(arena, m_groups.count)),
        m_candidates(take_spare<Data>(arena, m_candidate_count)),
        m_sort_firsts(context, arena, m_groups.count),
        m_sort_candidates(context, arena, m_candidate_count) {}

  template <class From, class To, class Compare>
  void run(const From& from, const To& to, const Compare& compare) const {
    using Keys = decltype(from.keys);
    using Order = ByKeyThenPosition<Backend, Compare>;
    const Order order{compare};
    if (m_groups.count != 0) {
      const FindFirst<Keys, Order> find{from.keys, m_groups, order, m_firsts.keys.first};
      if constexpr (Backend::is_gpu) {
        each_index(m_context, "groups", m_groups.count, find);
      } else {
        each_part(m_context, "groups", workers_for(m_context, m_groups.count * m_groups.size),
                  m_groups.count, [&](int, const Stretch& own) {
                    for (std::int64_t group = own.begin; group < own.end; ++group) find(group);
                  });
      }
      m_sort_firsts.run(m_firsts, order);
    }
    each_index(
        m_context, "gather", m_candidate_count,
        Gather<Keys>{from.keys, m_groups, m_grouped, m_firsts.keys.first, m_candidates.keys.first});
    if (m_candidate_count > 1) m_sort_candidates.run(m_candidates, order);
    each_index(m_context, "deliver", m_k, Deliver<From, To>{from, to, m_candidates.keys.first});
  }

 private:
  /// Of a size that makes both sorts about equally long, or none if that would save little.
  static Groups groups_for(std::int64_t count, std::int64_t k) {
    int size = 1;
    while (size < 256 && std::int64_t{2} * size * size <= count / k) size *= 2;
    return {size, size < 4 ? 0 : count / size};
  }

  const Context<Exec>& m_context;
  std::int64_t m_k;
  Groups m_groups;
  std::int64_t m_grouped;
  std::int64_t m_candidate_count;
  Data m_firsts;
  Data m_candidates;
  Sort m_sort_firsts;
  Sort m_sort_candidates;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
