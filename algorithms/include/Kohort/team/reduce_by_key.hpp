// SPDX-License-Identifier: Apache-2.0
#pragma once

// Reducing each run of equal keys, by a team.

#include <Kohort/common/keyed_runs.hpp>
#include <Kohort/team/select.hpp>

namespace Kohort::inline KOHORT_MODE {

/// Writes the first key of each run of equal keys, and the combination of the run's values in the
/// output's type. Returns the ends of both outputs. `equal` returns bool, and `op` must be
/// associative. No output may overlap an input; one that proves too short is never overrun, and the
/// call aborts. Needs the static buffer on a GPU, unless `with_team_buffer` lends it scratch.
template <Concepts::TeamCaller Caller, Concepts::Sequence Keys, Concepts::ViewOrIterator Values,
          Concepts::ViewOrIterator KeysOut, Concepts::ViewOrIterator ValuesOut,
          class Equal = EqualTo, class Op = Plus>
KOHORT_IMPL_FUNCTION auto reduce_by_key(const Caller& caller, const Keys& keys,
                                        const Values& values, const KeysOut& keys_out,
                                        const ValuesOut& values_out, const Equal& equal = {},
                                        const Op& op = {}) {
  KOHORT_IMPL_EXPECT_INPUT(reduce_by_key, keys);
  KOHORT_IMPL_EXPECT_INPUT(reduce_by_key, values);
  KOHORT_IMPL_EXPECT_OUTPUT(reduce_by_key, keys_out);
  KOHORT_IMPL_EXPECT_OUTPUT(reduce_by_key, values_out);
  KOHORT_IMPL_EXPECT_FUNCTION(reduce_by_key, equal, Impl::ItemOf<Keys>, Impl::ItemOf<Keys>);
  using T = Impl::ItemOr<ValuesOut, Impl::ItemOf<Values>>;
  KOHORT_IMPL_EXPECT_FUNCTION(reduce_by_key, op, T, T);
  using Backend = Impl::CallerBackend<Caller>;
  using Summary = Impl::RunSummary<T>;
  Impl::require_equality<Equal, Impl::ItemOf<Keys>>();
  Impl::require_team_callable<Caller, Op, T, T>();
  const std::int64_t count = Backend::unhoisted(Impl::length(keys));
  const auto key_source = Impl::team_input(caller, keys);
  const Impl::BeginsRun<Backend, Equal> rule{equal};
  const auto is_head = [&](std::int64_t i) { return rule(key_source, i, i == 0); };
  const auto source = Impl::team_place(caller, values, count);
  const auto key_output = Impl::write_at_rank<Backend>(keys_out);
  const auto value_output = Impl::write_at_rank<Backend>(values_out);

  const auto summaries = Impl::computed<Summary>([&](std::int64_t i) {
    return Summary{static_cast<T>(Impl::read<Backend>(source, i)), is_head(i) ? 1 : 0};
  });
  const auto results = Impl::sink<Summary>([&](std::int64_t i, const Summary& through) {
    if (is_head(i)) key_output.put(through.heads - 1, Impl::read<Backend>(key_source, i));
    if (i + 1 == count || is_head(i + 1)) value_output.put(through.heads - 1, through.value);
  });
  const std::int64_t runs =
      Impl::with_strategy<true, Impl::takes_fast_path<Caller, Summary, Summary>>(
          caller, [&](const auto& strategy) KOHORT_IMPL_INLINE_LAMBDA {
            const Impl::Partial<Summary, Impl::SegmentedOp<Op>> none;
            return strategy
                .template scan<true>(count, summaries, Identity{}, results, none,
                                     Impl::SegmentedOp<Op>{op})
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

/// @overload
template <Concepts::TeamCaller Caller, Concepts::Iterator Iterator, class... Rest>
KOHORT_IMPL_FUNCTION auto reduce_by_key(const Caller& caller, Iterator first, Iterator last,
                                        const Rest&... rest) {
  return Kohort::reduce_by_key(caller, Impl::range(first, last), rest...);
}

}  // namespace Kohort::inline KOHORT_MODE
