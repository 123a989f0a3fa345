// SPDX-License-Identifier: Apache-2.0
#pragma once

// A `parallel_scan` on GPUs. Calls that are not final fill the tile of the ordinary scan, and final
// ones empty it. Neighbouring threads take neighbouring indices, so the body's accesses coalesce.

#include <Kohort/device/gpu/scan.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Exec, class Body>
class GpuLoopScan {
  using T = typename Body::value_type;
  using Op = typename Body::Op;
  using Sum = Partial<T, Op>;
  using Scan = GpuScan<Exec, T, Op>;

  // These refer to the kernel's body, since a functor may be a whole simulation object.
  struct Term {
    const Body* body;

    KOHORT_IMPL_FUNCTION T operator()(std::int64_t i) const {
      T term = body->initial();
      (*body)(i, term, false);
      return term;
    }
  };

  struct Final {
    const Body* body;

    KOHORT_IMPL_FUNCTION void operator()(std::int64_t i, T before) const {
      if (!Sum::has_identity && i == 0) before = body->initial();
      (*body)(i, before, true);
    }
  };

 public:
  struct Kernel {
    using Inner = typename Scan::template Kernel<false, IteratorCursor<Computed<Term>, T>,
                                                 IteratorCursor<Sink<Final>, T>, KeepTotal<T>>;
    using Plan = typename Inner::Plan;
    typename Scan::Prefix tile_prefix;
    Body body;
    std::int64_t count;
    Sum initial;
    Op op;
    T* total;

    KOHORT_IMPL_FUNCTION void operator()(const typename Plan::member_type& member) const {
      Inner{tile_prefix, computed<T>(Term{&body}), sink<T>(Final{&body}), count, initial, op,
            {total}}(member);
    }
  };

  GpuLoopScan(const Context<Exec>& context, Arena& arena, std::int64_t count)
      : m_context(context),
        m_count(count),
        m_tile_prefix(context, arena, divide_up(count, Scan::Tiles::size)) {}

  /// `total` may be null.
  void run(const Body& body, T* total) const {
    const Sum initial = Sum::has_identity ? Sum(T()) : Sum();
    const Op op = body.op();
    m_tile_prefix.launch(m_context, "scan",
                         Kernel{m_tile_prefix, body, m_count, initial, op, total}, initial, op);
  }

 private:
  const Context<Exec>& m_context;
  std::int64_t m_count;
  typename Scan::Prefix m_tile_prefix;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
