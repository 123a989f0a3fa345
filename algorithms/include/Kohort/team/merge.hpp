// SPDX-License-Identifier: Apache-2.0
#pragma once

// Stable merges of two sorted sequences, by a team or by one thread. Of equal keys, those of the
// first input come first. The inputs have one type of key and one type of value. No output may
// overlap an input, and a View that is too short aborts. If an input is not sorted, the call either
// aborts or writes each item once. Needs no scratch.

#include <Kohort/team/impl/merging.hpp>
#include <Kohort/team/impl/vector_lanes.hpp>

namespace Kohort::inline KOHORT_MODE {
namespace Impl {

template <class Caller>
struct MergeInTeam {
  const Caller& caller;

  template <class Work>
  KOHORT_IMPL_FUNCTION void operator()(const Work& merging) const {
    enter_together(member_of(caller));
    const GeneralStrategy team(member_of(caller), nullptr);
    merging.run(team.size(), [&](std::int64_t count, const auto& visit)
                                 KOHORT_IMPL_INLINE_LAMBDA { team.for_each(count, visit); });
  }
};

template <class Member>
struct MergeInLanes {
  const Member& member;

  template <class Work>
  KOHORT_IMPL_FUNCTION void operator()(const Work& merging) const {
    sync_lanes(member);
    merging.run(BackendOf<Member>::vector_length(member),
                [&](std::int64_t count, const auto& visit)
                    KOHORT_IMPL_INLINE_LAMBDA { for_each_in_lanes(member, count, visit); });
  }
};

struct MergeAlone {
  template <class Work>
  KOHORT_IMPL_FUNCTION void operator()(const Work& merging) const {
    merging.write_share(0, merging.count());
  }
};

}  // namespace Impl

#define KOHORT_IMPL_EXPECT_MERGE(name, a, b, out) \
  KOHORT_IMPL_EXPECT_INPUT(name, a);              \
  KOHORT_IMPL_EXPECT_INPUT(name, b);              \
  KOHORT_IMPL_EXPECT_OUTPUT(name, out)

/// Writes the items of `a` and `b`, which are sorted by `compare`, in order, and returns the end of
/// the output.
template <Concepts::TeamCaller Caller, Concepts::Sequence A, Concepts::Sequence B,
          Concepts::ViewOrIterator Out, class Compare = Less>
KOHORT_IMPL_FUNCTION auto merge(const Caller& caller, const A& a, const B& b, const Out& out,
                                const Compare& compare = {}) {
  KOHORT_IMPL_EXPECT_MERGE(merge, a, b, out);
  KOHORT_IMPL_EXPECT_FUNCTION(merge, compare, Impl::ItemOf<B>, Impl::ItemOf<A>);
  const Impl::NoValues none;
  return Impl::merge_with<Impl::CallerBackend<Caller>>(a, none, b, none, out, none, compare,
                                                       Impl::MergeInTeam<Caller>{caller});
}

/// @overload
template <Concepts::TeamCaller Caller, Concepts::Iterator A, Concepts::Iterator B, class... Rest>
KOHORT_IMPL_FUNCTION auto merge(const Caller& caller, A a_first, A a_last, B b_first, B b_last,
                                const Rest&... rest) {
  return Kohort::merge(caller, Impl::range(a_first, a_last), Impl::range(b_first, b_last), rest...);
}

/// A `merge` that moves each value with its key, and returns the ends of both outputs.
template <Concepts::TeamCaller Caller, Concepts::Sequence AKeys, Concepts::ViewOrIterator AValues,
          Concepts::Sequence BKeys, Concepts::ViewOrIterator BValues,
          Concepts::ViewOrIterator KeysOut, Concepts::ViewOrIterator ValuesOut,
          class Compare = Less>
KOHORT_IMPL_FUNCTION auto merge_by_key(const Caller& caller, const AKeys& a_keys,
                                       const AValues& a_values, const BKeys& b_keys,
                                       const BValues& b_values, const KeysOut& keys_out,
                                       const ValuesOut& values_out, const Compare& compare = {}) {
  KOHORT_IMPL_EXPECT_MERGE(merge_by_key, a_keys, b_keys, keys_out);
  KOHORT_IMPL_EXPECT_MERGE(merge_by_key, a_values, b_values, values_out);
  KOHORT_IMPL_EXPECT_FUNCTION(merge_by_key, compare, Impl::ItemOf<BKeys>, Impl::ItemOf<AKeys>);
  return Impl::merge_with<Impl::CallerBackend<Caller>>(a_keys, a_values, b_keys, b_values, keys_out,
                                                       values_out, compare,
                                                       Impl::MergeInTeam<Caller>{caller});
}

/// A `merge` by one thread. One thread calls, with all its vector lanes, whatever the team's other
/// threads do.
template <Concepts::TeamMember Caller, Concepts::Sequence A, Concepts::Sequence B,
          Concepts::ViewOrIterator Out, class Compare = Less>
KOHORT_IMPL_FUNCTION auto merge_thread(const Caller& member, const A& a, const B& b, const Out& out,
                                       const Compare& compare = {}) {
  KOHORT_IMPL_EXPECT_MERGE(merge_thread, a, b, out);
  KOHORT_IMPL_EXPECT_FUNCTION(merge_thread, compare, Impl::ItemOf<B>, Impl::ItemOf<A>);
  const Impl::NoValues none;
  return Impl::merge_with<Impl::BackendOf<Caller>>(a, none, b, none, out, none, compare,
                                                   Impl::MergeInLanes<Caller>{member});
}

/// @overload
template <Concepts::TeamMember Caller, Concepts::Iterator A, Concepts::Iterator B, class... Rest>
KOHORT_IMPL_FUNCTION auto merge_thread(const Caller& member, A a_first, A a_last, B b_first,
                                       B b_last, const Rest&... rest) {
  return Kohort::merge_thread(member, Impl::range(a_first, a_last), Impl::range(b_first, b_last),
                              rest...);
}

/// A `merge` with no member, as in a `RangePolicy` kernel. Any thread may call it alone.
template <Concepts::Sequence A, Concepts::Sequence B, Concepts::ViewOrIterator Out,
          class Compare = Less>
KOHORT_IMPL_FUNCTION auto merge_thread(const A& a, const B& b, const Out& out,
                                       const Compare& compare = {}) {
  using Caller = void;
  KOHORT_IMPL_EXPECT_MERGE(merge_thread, a, b, out);
  KOHORT_IMPL_EXPECT_FUNCTION(merge_thread, compare, Impl::ItemOf<B>, Impl::ItemOf<A>);
  const Impl::NoValues none;
  return Impl::merge_with<Impl::LoneThread>(a, none, b, none, out, none, compare,
                                            Impl::MergeAlone{});
}

/// @overload
template <Concepts::Iterator A, Concepts::Iterator B, class... Rest>
KOHORT_IMPL_FUNCTION auto merge_thread(A a_first, A a_last, B b_first, B b_last,
                                       const Rest&... rest) {
  return Kohort::merge_thread(Impl::range(a_first, a_last), Impl::range(b_first, b_last), rest...);
}

/// A `merge_by_key` by one thread. One thread calls, with all its vector lanes, whatever the team's
/// other threads do.
template <Concepts::TeamMember Caller, Concepts::Sequence AKeys, Concepts::ViewOrIterator AValues,
          Concepts::Sequence BKeys, Concepts::ViewOrIterator BValues,
          Concepts::ViewOrIterator KeysOut, Concepts::ViewOrIterator ValuesOut,
          class Compare = Less>
KOHORT_IMPL_FUNCTION auto merge_by_key_thread(const Caller& member, const AKeys& a_keys,
                                              const AValues& a_values, const BKeys& b_keys,
                                              const BValues& b_values, const KeysOut& keys_out,
                                              const ValuesOut& values_out,
                                              const Compare& compare = {}) {
  KOHORT_IMPL_EXPECT_MERGE(merge_by_key_thread, a_keys, b_keys, keys_out);
  KOHORT_IMPL_EXPECT_MERGE(merge_by_key_thread, a_values, b_values, values_out);
  KOHORT_IMPL_EXPECT_FUNCTION(merge_by_key_thread, compare, Impl::ItemOf<BKeys>,
                              Impl::ItemOf<AKeys>);
  return Impl::merge_with<Impl::BackendOf<Caller>>(a_keys, a_values, b_keys, b_values, keys_out,
                                                   values_out, compare,
                                                   Impl::MergeInLanes<Caller>{member});
}

/// A `merge_by_key` with no member, as in a `RangePolicy` kernel. Any thread may call it alone.
template <Concepts::Sequence AKeys, Concepts::ViewOrIterator AValues, Concepts::Sequence BKeys,
          Concepts::ViewOrIterator BValues, Concepts::ViewOrIterator KeysOut,
          Concepts::ViewOrIterator ValuesOut, class Compare = Less>
KOHORT_IMPL_FUNCTION auto merge_by_key_thread(const AKeys& a_keys, const AValues& a_values,
                                              const BKeys& b_keys, const BValues& b_values,
                                              const KeysOut& keys_out, const ValuesOut& values_out,
                                              const Compare& compare = {}) {
  using Caller = void;
  KOHORT_IMPL_EXPECT_MERGE(merge_by_key_thread, a_keys, b_keys, keys_out);
  KOHORT_IMPL_EXPECT_MERGE(merge_by_key_thread, a_values, b_values, values_out);
  KOHORT_IMPL_EXPECT_FUNCTION(merge_by_key_thread, compare, Impl::ItemOf<BKeys>,
                              Impl::ItemOf<AKeys>);
  return Impl::merge_with<Impl::LoneThread>(a_keys, a_values, b_keys, b_values, keys_out,
                                            values_out, compare, Impl::MergeAlone{});
}

#undef KOHORT_IMPL_EXPECT_MERGE

}  // namespace Kohort::inline KOHORT_MODE
