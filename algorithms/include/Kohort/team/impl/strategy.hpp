// SPDX-License-Identifier: Apache-2.0
#pragma once

// What every team algorithm starts with: its strategy and its cursors.

#include <Kohort/common/expect.hpp>
#include <Kohort/common/item_limit.hpp>
#include <Kohort/team/buffer.hpp>
#include <Kohort/team/impl/chunk_strategy.hpp>
#include <Kohort/team/impl/general_strategy.hpp>
#include <Kohort/team/impl/subgroup_strategy.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// Every team algorithm starts here, so that it may follow any reads or writes of its Views.
template <class Member>
KOHORT_IMPL_FUNCTION void enter_together(const Member& member) {
  using Backend = BackendOf<Member>;
  require_subgroups(member);
  if (Backend::is_gpu || Backend::thread_count(member) > 1) Backend::barrier(member);
}

/// Whether the fast strategies take items of this type, and sums.
template <class Caller, class Item, class Sum = int>
inline constexpr bool takes_fast_path = is_plain_item<Item>&& is_plain_item<Sum> &&
                                        (CallerBackend<Caller>::width == 1 ||
                                         fits_team_buffer<Sum>);

/// Returns `work(strategy)` for the strategy that suits the team. Work that never reduces, scans or
/// selects says so with `Buffered`, and then adds no static buffer to the kernel.
template <bool Buffered = true, bool Fast = true, Concepts::TeamCaller Caller, class Work>
KOHORT_IMPL_FUNCTION auto with_strategy(const Caller& caller, const Work& work) {
  using Backend = CallerBackend<Caller>;
  const auto& member = member_of(caller);
  enter_together(member);
  if constexpr (!Fast) {
    char* buffer = nullptr;
    if constexpr (Buffered) buffer = buffer_if_any(caller);
    return work(GeneralStrategy(member, buffer));
  } else {
    if constexpr (Backend::width > 1) {
      if (Backend::thread_count(member) >= Backend::width) {
        char* buffer = nullptr;
        if constexpr (Buffered) buffer = buffer_of(caller);
        return work(SubgroupStrategy(member, buffer));
      }
    }
    return work(ChunkStrategy(member));
  }
}

/// The combination of `item(i)` for `count` items.
template <class T, class Caller, class Item, class Op>
KOHORT_IMPL_FUNCTION Partial<T, Op> team_total(const Caller& caller, std::int64_t count,
                                               const Item& item, const Op& op) {
  auto total = with_strategy<true, takes_fast_path<Caller, T, T>>(
      caller, [&](const auto& strategy) KOHORT_IMPL_INLINE_LAMBDA {
        return strategy.template reduce<T>(count, item, op);
      });
  release_buffer(caller);
  return total;
}

template <class Caller, class Function, class... Arguments>
KOHORT_IMPL_FUNCTION void require_team_callable() {
  require_callable<CallerBackend<Caller>, const Function, const Arguments...>();
}

template <class Caller, Sequence Items>
KOHORT_IMPL_FUNCTION auto team_input(const Caller&, const Items& items) {
  static_assert(FitsStack<ItemOf<Items>>::value);
  return cursor_on<CallerBackend<Caller>>(items, length(items));
}

/// A cursor on an output or second input that must hold `count` items.
template <class Backend, class Items>
KOHORT_IMPL_FUNCTION auto sized_cursor(const Items& items, std::int64_t count) {
  static_assert(FitsStack<ItemOf<Items>>::value);
  if (capacity(items) < count) {
    KOHORT_IMPL_FAIL("Kohort: a team algorithm needs a View of {} items, but it has {}", count,
                     capacity(items));
  }
  return cursor_on<Backend>(items, count);
}

template <class Caller, class Items>
KOHORT_IMPL_FUNCTION auto team_place(const Caller&, const Items& items, std::int64_t count) {
  return sized_cursor<CallerBackend<Caller>>(items, count);
}

/// The back end of calls with no member: plain accesses, and functions that a GPU can call.
using LoneThread = PortableBackend<true>;

template <class Backend, class T, bool Wanted = true, class Predicate>
KOHORT_IMPL_FUNCTION auto passing_rule(const Predicate& predicate) {
  return Passes<Backend, ConstCallable<Backend, Predicate, T>, Wanted>{
      const_callable<Backend, T>(predicate)};
}

template <class Backend, class T, class Equal>
KOHORT_IMPL_FUNCTION auto run_rule(const Equal& equal) {
  return BeginsRun<Backend, ConstCallable<Backend, Equal, T, T>>{
      const_callable<Backend, T, T>(equal)};
}

/// In checked mode, aborts if an output shares memory with its input, other than exactly where
/// `in_place` allows that.
template <class Source, class Destination>
KOHORT_IMPL_FUNCTION void check_apart([[maybe_unused]] const Source& source,
                                      [[maybe_unused]] std::int64_t count,
                                      [[maybe_unused]] const Destination& destination,
                                      [[maybe_unused]] std::int64_t written,
                                      [[maybe_unused]] bool in_place = false) {
  KOHORT_IMPL_CHECK(!ranges_overlap(source, count, destination, written) ||
                        (in_place && same_range(source, destination)),
                    "Kohort: a team algorithm's input and output overlap");
}

/// Calls `work(strategy, count, source, destination)` for an output as long as the input.
template <class Caller, class Items, class Output, class Work>
KOHORT_IMPL_FUNCTION auto team_fill(const Caller& caller, const Items& items, const Output& output,
                                    const Work& work) {
  const std::int64_t count = length(items);
  const auto source = team_input(caller, items);
  const auto destination = team_place(caller, output, count);
  check_apart(source, count, destination, count);
  constexpr bool fast = is_plain_item<ItemOf<Items>> && is_plain_item<ItemOf<Output>>;
  with_strategy<false, fast>(caller, [&](const auto& strategy) KOHORT_IMPL_INLINE_LAMBDA {
    work(strategy, count, source, destination);
  });
  return iterator_at(output, count);
}

/// Writes `function(source, i)` for each item i.
template <class Caller, class Items, class Output, class Function>
KOHORT_IMPL_FUNCTION auto team_generate(const Caller& caller, const Items& items,
                                        const Output& output, const Function& function) {
  return team_fill(caller, items, output,
                   [&](const auto& strategy, std::int64_t count, const auto& source,
                       const auto& destination) KOHORT_IMPL_INLINE_LAMBDA {
                     strategy.generate(count, destination,
                                       [&](std::int64_t i) { return function(source, i); });
                   });
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
