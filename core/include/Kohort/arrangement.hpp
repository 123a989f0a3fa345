// SPDX-License-Identifier: Apache-2.0
#pragma once

// Which thread holds which of a team's items.

#include <Kohort/impl/bits.hpp>
#include <Kohort/impl/options.hpp>

namespace Kohort::inline KOHORT_MODE {

/// Each thread holds consecutive items.
struct Blocked : Impl::Option<Impl::ArrangementKind> {};

/// Consecutive items go to consecutive threads, round and round the team.
struct Striped : Impl::Option<Impl::ArrangementKind> {};

/// Each subgroup holds consecutive items, dealt to its lanes `Run` at a time.
template <int Run>
struct SubgroupStriped : Impl::Option<Impl::ArrangementKind> {
  static constexpr int run = Run;
};

namespace Impl {

/// The run that fills the widest access.
template <int Items, std::size_t ItemBytes>
using NaturalArrangement = SubgroupStriped<gcd(Items, floor_power_of_two(16 / ItemBytes))>;

/// Every arrangement deals runs of items to the threads of a group: a row of runs, then the next.
template <class Backend, int Threads, int Items, class Arrangement>
struct Layout {
  using backend_type = Backend;
  using arrangement = Arrangement;
  template <class Other>
  using Rearranged = Layout<Backend, Threads, Items, Other>;

  static constexpr int threads = Threads;
  static constexpr int items = Items;
  static constexpr int size = Threads * Items;
  static constexpr bool spans_subgroups = std::is_same_v<Arrangement, Striped>;

 private:
  static constexpr int stated_run = [] {
    if constexpr (std::is_same_v<Arrangement, Blocked>) {
      return Items;
    } else if constexpr (spans_subgroups) {
      return 1;
    } else {
      return Arrangement::run;
    }
  }();
  static_assert(stated_run >= 1 && Items % stated_run == 0,
                "Kohort::SubgroupStriped: the run length must divide the items per thread");
  static constexpr int stated_group = spans_subgroups ? Threads : smaller(Backend::width, Threads);

 public:
  static constexpr bool is_blocked = stated_run == Items || stated_group == 1;
  static constexpr int run = is_blocked ? Items : stated_run;
  static constexpr int rows = Items / run;
  static constexpr int group = is_blocked ? 1 : stated_group;

  /// The distance between a thread's consecutive runs.
  KOHORT_IMPL_FUNCTION static constexpr int row_length(int thread) {
    return (Threads % group == 0 ? group : smaller(Threads - thread / group * group, group)) * run;
  }

  /// How far an item lies beyond its thread's first.
  KOHORT_IMPL_FUNCTION static constexpr int distance(int thread, int item) {
    return is_blocked ? item : item / run * row_length(thread) + item % run;
  }

  KOHORT_IMPL_FUNCTION static constexpr int position(int thread, int item) {
    const auto rank = static_cast<unsigned>(thread);
    const auto first = static_cast<int>(
        group == Threads ? rank * run : rank / group * (group * Items) + rank % group * run);
    return first + distance(thread, item);
  }

  /// How many of a thread's items lie before position `count`. They are always its first ones.
  KOHORT_IMPL_FUNCTION static constexpr int items_before(int thread, int count) {
    const int ahead = larger(count - position(thread, 0), 0);
    if constexpr (is_blocked) {
      return smaller(ahead, Items);
    } else {
      const int length = row_length(thread);
      return smaller(ahead / length * run + smaller(ahead % length, run), Items);
    }
  }
};

/// Whether every thread holds the same positions in both layouts.
template <class A, class B>
inline constexpr bool same_positions = A::run == B::run&& A::group == B::group;

}  // namespace Impl
}  // namespace Kohort::inline KOHORT_MODE
