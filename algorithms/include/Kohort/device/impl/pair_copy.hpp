// SPDX-License-Identifier: Apache-2.0
#pragma once

// Copying keys and values from one kind of cursor to another, on any back end.

#include <Kohort/common/pairs.hpp>
#include <Kohort/device/launch/each_index.hpp>
#include <Kohort/load.hpp>
#include <Kohort/store.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Exec, class From, class To>
struct PairCopyKernel {
  using Plan = Kohort::Plan<Exec, GpuShape<BackendFor<Exec>, From::bytes>>;
  From from;
  To to;
  std::int64_t count;

  KOHORT_IMPL_FUNCTION void operator()(const typename Plan::member_type& member) const {
    const auto team = Plan::team(member);
    const Span span = team.span(count);
    if constexpr (has_values<typename To::Key>)
      store<Direct>(team, load<Striped, Direct>(team, from.keys, span), to.keys, span);
    if constexpr (has_values<typename To::Value>)
      store<Direct>(team, load<Striped, Direct>(team, from.values, span), to.values, span);
  }
};

/// Copies `count` Pairs. The keys of `to` may be NoValues too.
template <class Exec, class From, class To>
void copy_whole_pairs(const Context<Exec>& context, const char* step, const From& from,
                      const To& to, std::int64_t count) {
  if constexpr (BackendFor<Exec>::is_gpu) {
    using Kernel = PairCopyKernel<Exec, From, To>;
    launch_teams(context, step, Kernel::Plan::tiles(count), Kernel{from, to, count});
  } else {
    each_part(context, step, workers_for(context, count), count, [&](int, const Stretch own) {
      const auto copy = [own](const auto source, const auto destination) {
        for (std::int64_t i = own.begin; i < own.end; ++i)
          write<CpuBackend>(destination, i, read<CpuBackend>(source, i));
      };
      if constexpr (has_values<typename To::Key>) copy(from.keys, to.keys);
      if constexpr (has_values<typename To::Value>) copy(from.values, to.values);
    });
  }
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
