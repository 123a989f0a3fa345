// SPDX-License-Identifier: Apache-2.0
#pragma once

// Moving several parts by one order. Those that move in place go to spare memory first, and come
// back only if no index was out of range.

#include <Kohort/device/composed/reordered.hpp>
#include <Kohort/device/cpu/gather.hpp>
#include <Kohort/device/gpu/gather.hpp>
#include <tuple>

namespace Kohort::inline KOHORT_MODE::Impl {

/// Throws if a part writes memory that another uses.
template <class Call, class... Parts>
void require_parts_apart(const Call& call, const Parts&... parts) {
  const auto check = [&](const auto& part) {
    const auto against = [&](const auto& other) {
      if (static_cast<const void*>(&other) != &part) call.require_apart(part.target, other.target);
      if (!part.in_place) call.require_apart(part.target, other.source);
    };
    (against(parts), ...);
  };
  (check(parts), ...);
}

/// Throws unless an argument has `count` rows.
template <class Call, class AnyArgument>
void require_rows(const Call& call, const AnyArgument& argument, std::int64_t count) {
  if (argument.count >= count) return;
  call.template raise<std::length_error>(argument.description() + " has " +
                                         std::to_string(argument.count) + " items, but " +
                                         std::to_string(count) + " are needed");
}

template <class Exec, class... Parts>
class Permuter {
 public:
  Permuter(const Context<Exec>& context, Arena& arena, const Parts&... parts)
      : m_context(context), m_routes{parts.route(arena)...} {}

  template <class Order>
  void run(const Order& order) const {
    std::apply(
        [&](const auto&... routes) {
          take("gather", order, routes.out...);
          take("copy", order.straight(), routes.back...);
        },
        m_routes);
  }

 private:
  template <class Order, class... Leg>
  void take(const char* step, const Order& order, const Leg&... legs) const {
    if (((legs.narrow().columns != 0) || ...)) {
      using Job = GatherJob<Order, typename Leg::Item...>;
      DispatchFor<Exec, GpuGather<Exec, Job>, CpuGather<Exec, Job>>{{order, {legs.narrow()...}}}
          .run(m_context, step);
    }
    (legs.run(m_context, step, order), ...);
  }

  const Context<Exec>& m_context;
  std::tuple<decltype(std::declval<const Parts&>().route(std::declval<Arena&>()))...> m_routes;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
