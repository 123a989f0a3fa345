// SPDX-License-Identifier: Apache-2.0
#pragma once

// Reduction on CPUs.

#include <Kohort/device/launch/workers.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// As `serial_reduce`, in vectors where the compiler may not regroup the operands itself.
template <class T, class Op, class Item, class... Sources>
Partial<T, Op> reduce_stretch(Stretch stretch, const Item& item, const Op& op,
                              const Sources&... sources) {
  Partial<T, Op> total;
  if constexpr (std::is_floating_point_v<T> && is_commutative<Op, T>) {
    constexpr int lanes = 16;
    if (const std::int64_t rows = (stretch.end - stretch.begin) / lanes; rows > 1) {
      T sums[lanes];
      for (int i = 0; i < lanes; ++i) sums[i] = static_cast<T>(item(stretch.begin + i));
      const auto add_rows = [&](const Stretch& piece) {
        for (std::int64_t row = piece.begin; row < piece.end; row += lanes) {
          for (int i = 0; i < lanes; ++i) add_in_order(op, sums[i], static_cast<T>(item(row + i)));
        }
      };
      in_pieces({stretch.begin + lanes, stretch.begin + rows * lanes}, add_rows, sources...);
      for (const T& sum : sums) total.add(sum, op);
      stretch.begin += rows * lanes;
    }
  }
  const auto add_piece = [&](const Stretch& piece) {
    // Most pieces hold no new extreme, and a test for that vectorises.
    if constexpr (requires { op.ignores(total.value(), item(0)); }) {
      if (piece.begin != stretch.begin) {
        const T best = total.value();
        int matters = 0;
        for (std::int64_t i = piece.begin; i < piece.end; ++i)
          matters |= op.ignores(best, item(i)) ? 0 : 1;
        if (matters == 0) return;
      }
    }
    total.add(serial_reduce<T>(piece, item, op), op);
  };
  in_pieces(stretch, add_piece, sources...);
  return total;
}

/// The parts depend on the length alone, and so do the bits of the result.
template <class Exec, class T, class Op, class Terms>
class CpuReduce {
 public:
  CpuReduce(const Context<Exec>& context, Arena& arena, std::int64_t count)
      : m_context(context),
        m_count(count),
        m_parts(larger(clamp_count(count / 1024, 1024), 1)),
        m_sums(arena.take<Partial<T, Op>>(m_parts)) {}

  template <class Deliver>
  void run(const Terms& terms, Partial<T, Op> total, const Op& op, const Deliver& deliver) const {
    const auto item = [&](std::int64_t i) { return terms.at(i); };
    const auto reduce_parts = [&](int, const Stretch& own) {
      for (auto part = static_cast<int>(own.begin); part < own.end; ++part) {
        m_sums[part] =
            reduce_stretch<T>(Stretch::part(m_count, m_parts, part), item, op, terms.a, terms.b);
      }
    };
    each_part(m_context, "reduce", workers_for(m_context, m_count, 4096), m_parts, reduce_parts);
    for (int part = 0; part < m_parts; ++part) total.add(m_sums[part], op);
    deliver(total.value());
  }

 private:
  const Context<Exec>& m_context;
  std::int64_t m_count;
  int m_parts;
  Partial<T, Op>* m_sums;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
