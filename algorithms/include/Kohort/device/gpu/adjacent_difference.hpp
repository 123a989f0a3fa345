// SPDX-License-Identifier: Apache-2.0
#pragma once

// Differences of neighbours on GPUs. Each item is loaded twice, the second time from the cache.

#include <Kohort/device/launch/teams.hpp>
#include <Kohort/load.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Exec>
class GpuDifferences {
  using Backend = BackendFor<Exec>;

 public:
  template <class Source, class Destination, class Op>
  struct Kernel {
    using T = typename Source::value_type;
    using Plan = KernelPlan<Exec, GpuShape<Backend, sizeof(T), 256, 32>>;
    Source source;
    Destination destination;
    std::int64_t count;
    Op op;

    KOHORT_IMPL_FUNCTION void operator()(const typename Plan::member_type& member) const {
      require_callable<Backend, const Op, const T, const T>();
      const auto team = Plan::team(member);
      const Span span = team.span(count);
      const auto items = load<Striped, Direct>(team, source, span);
      auto lefts = items;
      for_each_index(items, [&](int i) {
        lefts[i] =
            read<Backend>(source, larger<std::int64_t>(span.offset + items.position(i) - 1, 0));
      });
      for_each_index(items, [&](int i) {
        const std::int64_t index = span.offset + items.position(i);
        const T& left = lefts[i];
        if (i == 0 && index == 0) {
          write<Backend>(destination, index, items[i]);
        } else {
          write<Backend>(destination, index, op(items[i], left));
        }
      });
    }
  };

  GpuDifferences(const Context<Exec>& context, Arena&, std::int64_t count)
      : m_context(context), m_count(count) {}

  template <class Source, class Destination, class Op>
  void run(const Source& source, const Destination& destination, const Op& op) const {
    using Differences = Kernel<Source, Destination, Op>;
    launch_teams(m_context, "differences", Differences::Plan::tiles(m_count),
                 Differences{source, destination, m_count, op});
  }

 private:
  const Context<Exec>& m_context;
  std::int64_t m_count;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
