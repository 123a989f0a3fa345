// SPDX-License-Identifier: Apache-2.0
#pragma once

// Merging two Views on GPUs.

#include <Kohort/device/gpu/merge_tile.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Exec, class Key, class Value>
class GpuMerge {
  using Tiles = MergeShape<BackendFor<Exec>, Key, Value>;

 public:
  template <class A, class B, class Destination, class Compare>
  struct Kernel {
    using Plan = typename Tiles::template Plan<Exec>;
    A a;
    std::int64_t a_count;
    B b;
    std::int64_t b_count;
    Destination destination;
    Compare compare;

    KOHORT_IMPL_FUNCTION void operator()(const typename Plan::member_type& member) const {
      const auto team = Plan::team(member);
      const Span span = team.span(a_count + b_count);
      merge_tile<Key, Value, false>(team, a, a_count, b, b_count, span, nullptr,
                                    destination + span.offset, compare);
    }
  };

  GpuMerge(const Context<Exec>& context, Arena&, std::int64_t a_count, std::int64_t b_count)
      : m_context(context), m_a_count(a_count), m_b_count(b_count) {}

  /// Takes Pairs.
  template <class A, class B, class Destination, class Compare>
  void run(const A& a, const B& b, const Destination& destination, const Compare& compare) const {
    launch_teams(
        m_context, "merge", divide_up(m_a_count + m_b_count, Tiles::size),
        Kernel<A, B, Destination, Compare>{a, m_a_count, b, m_b_count, destination, compare});
  }

 private:
  const Context<Exec>& m_context;
  std::int64_t m_a_count;
  std::int64_t m_b_count;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
