// SPDX-License-Identifier: Apache-2.0
#pragma once

// Reducing each row, where row r is the items from offsets(r) up to offsets(r + 1).

#include <Kohort/device/cpu/segmented_reduce.hpp>
#include <Kohort/device/gpu/segmented_reduce.hpp>
#include <Kohort/device/impl/forms.hpp>

namespace Kohort::inline KOHORT_MODE {

/// Sets `output(r)` to the combination of `initial` and row r's items, in the type of `initial`. If
/// a row runs backwards or outside the items, nothing is written: the call throws, or leaves the
/// first such row, or -1.
template <Impl::AnyCall Call, Impl::Sequence Offsets, Impl::Sequence Items, Impl::Place Output,
          class T, class Op = Plus>
void segmented_reduce(const Call& call, const Offsets& offsets, const Items& items,
                      const Output& output, T initial, const Op& op = {}) {
  using Exec = Impl::ExecOf<Call>;
  using Engine = Impl::EngineFor<Exec, Impl::GpuSegmentedReduce<Exec, T, Op>,
                                 Impl::CpuSegmentedReduce<Exec, T, Op>>;
  const auto starts = call.input("offsets", offsets);
  const auto in = call.input("input", items);
  const auto rows = Impl::row_offsets(call, starts, in.count);
  const auto out = call.place("output", output, rows.rows);
  call.require_apart(out, starts, in);
  if (rows.rows != 0) {
    call.template make<Engine>(rows.rows, in.count).run(rows, in.cursor, out.cursor, initial, op);
  }
  Impl::finish_rows(call, starts, in);
}

/// Sums, in the output's type.
template <Impl::AnyCall Call, Impl::Sequence Offsets, Impl::Sequence Items, Impl::Place Output>
void segmented_reduce(const Call& call, const Offsets& offsets, const Items& items,
                      const Output& output) {
  Kohort::segmented_reduce(call, offsets, items, output, Impl::ItemOf<Output>{});
}

KOHORT_IMPL_DEVICE_FORMS(segmented_reduce)

}  // namespace Kohort::inline KOHORT_MODE
