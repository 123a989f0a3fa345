// SPDX-License-Identifier: Apache-2.0
#pragma once

// Copying items from one cursor to another, on every back end.

#include <Kohort/device/launch/each_index.hpp>
#include <Kohort/load.hpp>
#include <Kohort/store.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Exec, class From, class To>
struct CopyItemsKernel {
  using Backend = BackendFor<Exec>;
  using Plan =
      KernelPlan<Exec, Shape<256, clamp_count(32 / sizeof(typename From::value_type), 7) + 1>>;
  From from;
  To to;
  std::int64_t count;

  KOHORT_IMPL_FUNCTION void operator()(const typename Plan::member_type& member) const {
    const auto team = Plan::team(member);
    const Span span = team.span(count);
    store<Direct>(team, load<Striped, Direct>(team, from, span), to, span);
  }
};

template <class Exec, class From, class To>
void copy_items(const Context<Exec>& context, const char* step, std::int64_t count,
                const From& from, const To& to) {
  if constexpr (BackendFor<Exec>::is_gpu) {
    using Kernel = CopyItemsKernel<Exec, From, To>;
    launch_teams(context, step, Kernel::Plan::tiles(count), Kernel{from, to, count});
  } else {
    each_index(context, step, count,
               [from, to](std::int64_t i) { write<CpuBackend>(to, i, read<CpuBackend>(from, i)); });
  }
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
