// SPDX-License-Identifier: Apache-2.0
#pragma once

// The segmented scan on CPUs. Workers take blocks of items, whatever the rows. A block's summary
// needs only the items of its last row.

#include <Kohort/common/segment.hpp>
#include <Kohort/device/cpu/blocks.hpp>
#include <Kohort/device/cpu/reduce.hpp>
#include <Kohort/device/impl/row_offsets.hpp>
#include <Kohort/thread/search.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Exec, class T, class Op>
class CpuSegmentedScan {
  using Sum = Partial<T, Op>;
  using Chain = Blocks<Exec, Segment<T>, SegmentedOp<Op>>;
  using Carry = typename Chain::Sum;

 public:
  CpuSegmentedScan(const Context<Exec>& context, Arena&, std::int64_t) : m_context(context) {}

  template <bool Inclusive, class Offsets, class Source, class Destination>
  void run(const Offsets& rows, const Source& source, const Destination& destination,
           const Sum& initial, const Op& op) const {
    each_index(m_context, "rows", rows.rows, rows);
    if (rows.faults.any()) return;
    const std::int64_t base = rows.start(0);
    const auto summarize = [&](int, const Stretch& block) {
      const std::int64_t head = rows.start(row_of(rows, 0, base + block.end - 1));
      const bool has_head = head >= base + block.begin;
      Sum sum = has_head ? initial : Sum();
      sum.add(reduce_stretch<T>(
                  {larger(head, base + block.begin), base + block.end},
                  [&](std::int64_t i) { return read<CpuBackend>(source, i); }, op),
              op);
      return Carry({sum.value(), has_head});
    };
    const auto finish = [&](int, const Block& block, const Carry& carry) {
      const std::int64_t end = base + block.end;
      std::int64_t next = base + block.begin;
      for (std::int64_t row = 0; next < end; ++row) {
        row = row_of(rows, row, next);
        const Stretch items{next, smaller(rows.start(row + 1), end)};
        const Sum before = rows.start(row) == next ? initial : Sum(carry.value().value);
        serial_scan<CpuBackend, Inclusive>(items, source, Identity{}, destination, before, op);
        next = items.end;
      }
      return carry;  // The total is of no use.
    };
    Chain(m_context, rows.start(rows.rows) - base, sizeof(T)).run({}, {op}, summarize, finish);
  }

 private:
  /// The row that holds `item`, which is mostly `row` or soon after.
  template <class Offsets>
  static std::int64_t row_of(const Offsets& rows, std::int64_t row, std::int64_t item) {
    const auto has_ended = [&](std::int64_t other) { return rows.start(other + 1) <= item; };
    for (const std::int64_t nearby = row + 16; row < nearby; ++row) {
      if (!has_ended(row)) return row;
    }
    return partition_point(row, rows.rows, has_ended);
  }

  const Context<Exec>& m_context;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
