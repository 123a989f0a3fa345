// SPDX-License-Identifier: Apache-2.0
#pragma once

// Reducing each run of equal keys, by a team.

#include <Kohort/impl/keyed_runs.hpp>
#include <Kohort/team/select.hpp>

namespace Kohort::inline KOHORT_MODE {

/// Writes the first key of each run of equal keys, and the combination of the run's values in the
/// output's type. All threads call, get the ends of both outputs, and see the results. No output
/// may overlap an input; one that proves too short is never overrun, and the call aborts.
template <Impl::TeamCaller Caller, Impl::Sequence Keys, Impl::Place Values, Impl::Place KeysOut,
          Impl::Place ValuesOut, class Equal = EqualTo, class Op = Plus>
KOHORT_FUNCTION auto reduce_by_key(const Caller& caller, const Keys& keys, const Values& values,
                                   const KeysOut& keys_out, const ValuesOut& values_out,
                                   const Equal& equal = {}, const Op& op = {}) {
  using Backend = Impl::CallerBackend<Caller>;
  using T = Impl::ItemOf<ValuesOut>;
  using Summary = Impl::RunSummary<T>;
  Impl::require_equality<Equal, Impl::ItemOf<Keys>>();
  Impl::require_team_callable<Caller, Op, T, T>();
  const std::int64_t count = Backend::unhoisted(Impl::length(keys));
  const auto heads = Impl::team_heads(caller, keys, equal);
  const auto key = [&](std::int64_t i) { return Impl::read<Backend>(heads.source, i); };
  const auto source = Impl::team_place(caller, values, count);
  const auto put_key = Impl::write_at_rank<Backend>(keys_out);
  const auto put_value = Impl::write_at_rank<Backend>(values_out);

  const auto summaries = Impl::computed<Summary>([&](std::int64_t i) {
    return Summary{static_cast<T>(Impl::read<Backend>(source, i)), heads(i, key(i)) ? 1 : 0};
  });
  const auto results = Impl::sink<Summary>([&](std::int64_t i, const Summary& through) {
    if (heads(i, key(i))) put_key(through.heads - 1, i, key(i));
    if (i + 1 == count || heads(i + 1, key(i + 1))) put_value(through.heads - 1, i, through.value);
  });
  const std::int64_t runs = Impl::on_engine(caller, [&](const auto& engine) KOHORT_INLINE_LAMBDA {
    const Impl::Partial<Summary, Impl::JoinRuns<Op>> none;
    return engine
        .template scan<true>(count, summaries, Identity{}, results, none, Impl::JoinRuns<Op>{op})
        .value()
        .heads;
  });
  const auto written_keys = Impl::team_place(caller, keys_out, runs);
  const auto written_values = Impl::team_place(caller, values_out, runs);
  Impl::check_apart(source, count, written_keys, runs);
  Impl::check_apart(source, count, written_values, runs);
  Impl::check_apart(written_keys, runs, written_values, runs);
  return Kokkos::make_pair(Impl::output_end(caller, keys, keys_out, runs),
                           Impl::output_end(caller, keys, values_out, runs));
}

KOHORT_IMPL_TEAM_ITERATOR_FORM(reduce_by_key)

}  // namespace Kohort::inline KOHORT_MODE
