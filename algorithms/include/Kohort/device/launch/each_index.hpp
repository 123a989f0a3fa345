// SPDX-License-Identifier: Apache-2.0
#pragma once

// Small loops that run alike on every back end.

#include <Kohort/device/launch/teams.hpp>
#include <Kohort/device/launch/workers.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Exec, int Threads, class Body>
struct EachIndexKernel {
  using Plan = KernelPlan<Exec, Shape<Threads, 1>>;
  Body body;
  std::int64_t count;

  KOHORT_IMPL_FUNCTION void operator()(const typename Plan::member_type& member) const {
    const std::int64_t step = std::int64_t{member.league_size()} * Plan::threads;
    for (std::int64_t i = Plan::team(member).full_span().offset + member.team_rank(); i < count;
         i += step) {
      body(i);
    }
  }
};

/// Calls `body(i)` for each index below `count`. A GPU does so in teams of `Threads`.
template <int Threads = 256, class Exec, class Body>
void each_index(const Context<Exec>& context, const char* step, std::int64_t count,
                const Body& body) {
  if (count <= 0) return;
  if constexpr (BackendFor<Exec>::is_gpu) {
    launch_looping(context, step, count, EachIndexKernel<Exec, Threads, Body>{body, count});
  } else {
    each_part(context, step, workers_for(context, count), count, [&](int, const Stretch& own) {
      const Body copy = body;
      for (std::int64_t i = own.begin; i < own.end; ++i) copy(i);
    });
  }
}

template <class Destination>
struct Clear {
  Destination destination;

  KOHORT_IMPL_FUNCTION void operator()(std::int64_t i) const {
    destination[i] = typename Destination::value_type{};
  }
};

template <class Exec, class Destination>
void set_to_zero(const Context<Exec>& context, const Destination& destination, std::int64_t count) {
  const auto items = cursor<BackendFor<Exec>>(destination);
  each_index(context, "clear", count, Clear<std::remove_const_t<decltype(items)>>{items});
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
