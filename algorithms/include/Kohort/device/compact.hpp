// SPDX-License-Identifier: Apache-2.0
#pragma once

// Dropping rows from several Views at once.

#include <Kohort/device/composed/permuter.hpp>
#include <Kohort/device/impl/index_output.hpp>
#include <Kohort/device/impl/mapped.hpp>
#include <Kohort/device/select.hpp>

namespace Kohort::inline KOHORT_MODE {
namespace Impl {

/// Gives the call its result. No row moves unless all fit.
struct CloseCompaction {
  std::int64_t* moving;
  std::int64_t room;
  std::int64_t* result;

  KOHORT_IMPL_FUNCTION void operator()(std::int64_t) const {
    *result = *moving;
    if (*moving > room) *moving = 0;
  }
};

template <class Exec, class... Parts>
class Compactor {
  using List = MemoryCursor<std::int64_t, false>;

 public:
  Compactor(const Context<Exec>& context, Arena& arena, std::int64_t count, const Parts&... parts)
      : m_context(context),
        m_count(count),
        m_room(std::min({parts.target.count...})),
        m_select(context, arena, count, false, false),
        m_permuter(context, arena, parts...),
        m_list{arena.take<std::int64_t>(m_room), 1},
        m_moving(arena.take<std::int64_t>(1)) {}

  template <class Rule>
  void run(const Rule& rule, std::int64_t* result) const {
    m_select.run(CountingCursor<std::int64_t>{}, rule, Bounded<List>{m_list, m_room}, Discard{},
                 m_moving);
    each_index(m_context, "total", 1, CloseCompaction{m_moving, m_room, result});
    m_permuter.run(
        RowOrder<BackendFor<Exec>, List>{m_list, m_room, m_count, Faults(m_context), m_moving});
  }

 private:
  const Context<Exec>& m_context;
  std::int64_t m_count;
  std::int64_t m_room;
  SelectDispatch<Exec, std::int64_t> m_select;
  Permuter<Exec, Parts...> m_permuter;
  List m_list;
  std::int64_t* m_moving;
};

template <class Call, class Rule, class... Parts>
auto device_compact(const Call& call, std::int64_t count, const Rule& rule, const Parts&... parts) {
  (require_rows(call, parts.source, count), ...);
  require_parts_apart(call, parts...);
  auto* result = call.template result<std::int64_t>();
  call.template make<Compactor<ExecOf<Call>, Parts...>>(count, parts...).run(rule, result);
  return call.finish(result, [&](std::int64_t kept) {
    (require_rows(call, parts.target, kept), ...);
    return kept;
  });
}

}  // namespace Impl

/// Of the first `count` rows of each View, moves those for which `keep(i)` holds to the front, in
/// order. Returns their number, or leaves it with a workspace. The Views are as in `permute`, and
/// `keep` may read them, since nothing moves before its last call. If the target of a pair is too
/// short, nothing moves: the call throws, or leaves the number that it needed.
/// Temporary memory is one copy of the Views that change in place, and 8 bytes for each row.
template <Concepts::DeviceCaller Caller, class Keep, class First, class... Others>
auto compact(Caller&& caller, std::int64_t count, const Keep& keep, const First& view,
             const Others&... others) {
  KOHORT_IMPL_EXPECT_CALLER(compact, std::int64_t);
  KOHORT_IMPL_EXPECT_FUNCTION(compact, keep, std::int64_t);
  const auto call = Impl::begin_call("compact", caller);
  Impl::require_count(call, count);
  return Impl::device_compact(call, count, Impl::passes<std::int64_t>(call, keep),
                              Impl::reordered(call, count, view),
                              Impl::reordered(call, count, others)...);
}

/// @overload
template <Concepts::WorkspaceCaller Caller, Concepts::ResultView Result, class... Rest>
auto compact(Caller&& workspace, const Result& result, const Rest&... rest) {
  return Kohort::compact(Impl::with_result(workspace, result), rest...);
}

/// @overload
template <Concepts::DeviceCaller Caller, class... Rest>
auto compact(const std::string& label, Caller&& caller, const Rest&... rest) {
  return Kohort::compact(Impl::labelled(label, caller), rest...);
}

}  // namespace Kohort::inline KOHORT_MODE
