// SPDX-License-Identifier: Apache-2.0
#pragma once

// The prefix across tiles as a step of a plan: the part of a single-pass scan that a kernel of your
// own cannot write with tile steps.

#include <Kohort/device/cpu/tile_prefix.hpp>
#include <Kohort/device/gpu/tile_prefix.hpp>
#include <Kohort/tile/impl/scan.hpp>

namespace Kohort::inline KOHORT_MODE {

namespace Impl {

/// Lets a tile without items pass on "nothing", where the operator has no known identity.
template <class Op>
struct JoinPartials {
  Op op;
  template <class T>
  KOHORT_IMPL_FUNCTION Partial<T, Op> operator()(Partial<T, Op> a, const Partial<T, Op>& b) const {
    a.add(b, op);
    return a;
  }
};

/// What the teams of one `fused_scan` share.
template <class Exec, class T, class Op>
struct PrefixPass {
  using Backend = BackendFor<Exec>;
  static constexpr bool is_plain = !Backend::is_gpu || Partial<T, Op>::has_identity;
  using Total = std::conditional_t<is_plain, T, Partial<T, Op>>;
  using Join = std::conditional_t<is_plain, Op, JoinPartials<Op>>;
  template <int Threads>
  using Slots = PrefixSlots<Backend, Threads, Total, Join>;

  std::conditional_t<Backend::is_gpu, GpuTilePrefix<Backend, Total, Join, Total, false>,
                     CpuTilePrefix<T, Op>*>
      tile_prefix;
  std::int64_t tiles;
  T initial;
  Op op;
  /// May be null.
  T* result;
};

}  // namespace Impl

/// The step for the calls of a `RunningPrefix` on sums of type `T`.
template <class T>
struct TilePrefix : Impl::Step<T> {
  static constexpr std::size_t alignment = Impl::largest<alignof(T), alignof(std::int64_t)>;
  template <class Backend, int Threads, int Items>
  static constexpr std::size_t scratch_bytes =
      sizeof(Impl::PrefixSlots<Backend, Threads, Impl::Partial<T, Plus>, Impl::JoinPartials<Plus>>);
};

/// A team's link to the tiles before its own, which `fused_scan` gives to its body. `T` and `Op`
/// are the types of that call's initial value and operator.
///
/// All threads make exactly one of these calls for each tile; none or a second one aborts. The call
/// waits until all earlier tiles have made theirs, so make it early. The team's reads and writes
/// before it precede those that later tiles make after theirs. Scratch: `TilePrefix<T>`.
template <class Exec, class T, class Op = Plus>
class RunningPrefix {
  using Pass = Impl::PrefixPass<Exec, T, Op>;
  using Sum = Impl::Partial<T, Op>;

 public:
  /// Adds the tile's `total`, which is the same in all threads. Returns the combination of the
  /// initial value and the totals of all earlier tiles.
  template <Impl::TeamHandle Team>
  KOHORT_IMPL_FUNCTION T advance(const Team& team, const T& total) {
    return exchange(team, Sum(total)).value();
  }

  /// Each valid item becomes the combination of the initial value and all items before it, in this
  /// tile and the earlier ones. The tile has any count, and any arrangement but Striped.
  template <Impl::TeamHandle Team, class Layout>
  KOHORT_IMPL_FUNCTION void exclusive_scan(const Team& team, Tile<T, Layout>& tile) {
    scan<false>(team, tile);
  }

  /// As `exclusive_scan`, with each item included in its own result.
  template <Impl::TeamHandle Team, class Layout>
  KOHORT_IMPL_FUNCTION void inclusive_scan(const Team& team, Tile<T, Layout>& tile) {
    scan<true>(team, tile);
  }

  // A copy would let the team call twice.
  RunningPrefix(const RunningPrefix&) = delete;
  RunningPrefix& operator=(const RunningPrefix&) = delete;

  /// Takes a tile, and calls `body(index, prefix)`.
  template <class Team, class Body>
  KOHORT_IMPL_FUNCTION static void impl_run(const Team& team, const Pass& pass, const Body& body) {
    auto& slots = slots_of(team);
    RunningPrefix prefix(pass);
    team.barrier();
    if constexpr (Pass::Backend::is_gpu) {
      prefix.m_tile = pass.tile_prefix.join(team, slots);
    } else {
      KOKKOS_IF_ON_HOST((if (team.rank() == 0) slots.ticket = pass.tile_prefix->take();))
      team.barrier();
      prefix.m_tile = slots.ticket;
    }
    if (pass.tiles != 1) prefix.m_ticket = slots.ticket;
    body(prefix.m_tile, prefix);
    if (!prefix.m_used) {
      KOHORT_IMPL_FAIL("Kohort::fused_scan: the body made no call of its RunningPrefix in tile {}",
                       prefix.m_tile);
    }
    if constexpr (Pass::Backend::is_gpu) pass.tile_prefix.leave(team);
  }

 private:
  KOHORT_IMPL_FUNCTION explicit RunningPrefix(const Pass& pass) : m_pass(pass) {}

  template <class Team>
  KOHORT_IMPL_FUNCTION static auto& slots_of(const Team& team) {
    return *reinterpret_cast<typename Pass::template Slots<Team::threads>*>(team.impl_scratch());
  }

  template <bool Inclusive, class Team, class Layout>
  KOHORT_IMPL_FUNCTION void scan(const Team& team, Tile<T, Layout>& tile) {
    Impl::require_shape<Team, Tile<T, Layout>>();
    const auto item = [&](int i) { return tile[i]; };
    const Impl::TileScan<T, Layout, Op> sums(team, tile, item, m_pass.op);
    sums.apply(
        tile, item, exchange(team, sums.total()),
        [&](int i, const T& before, const T& through) { tile[i] = Inclusive ? through : before; });
  }

  template <class Team>
  KOHORT_IMPL_FUNCTION Sum exchange(const Team& team, const Sum& total) {
    if (m_used) {
      KOHORT_IMPL_FAIL(
          "Kohort::fused_scan: the body made a second call of its RunningPrefix in tile {}",
          m_tile);
    }
    m_used = true;
    team.barrier();
    const Sum before = earlier(team, total);
    if (m_tile == m_pass.tiles - 1 && team.rank() == 0 && m_pass.result != nullptr) {
      Sum all = before;
      all.add(total, m_pass.op);
      *m_pass.result = all.value();
    }
    return before;
  }

  template <class Team>
  KOHORT_IMPL_FUNCTION Sum earlier(const Team& team, const Sum& total) const {
    auto& slots = slots_of(team);
    if constexpr (Pass::Backend::is_gpu) {
      using Total = typename Pass::Total;
      // Other steps may have used the slots since the team took its ticket.
      if (team.rank() == 0) slots.ticket = m_ticket;
      const auto before = [&](const Total& own, const typename Pass::Join& join) {
        const Impl::Partial<Total, typename Pass::Join> initial(Total(m_pass.initial));
        return m_pass.tile_prefix
            .scan_subgroups(team, slots, m_tile, own, team.rank() == 0, 1, initial, join, [] {})
            .value();
      };
      if constexpr (Pass::is_plain) {
        return Sum(before(total.value(), m_pass.op));
      } else {
        return before(total, {m_pass.op});
      }
    } else {
      KOKKOS_IF_ON_HOST((if (team.rank() == 0) {
        slots.prefix.value = m_pass.tile_prefix->exchange(m_tile, total, m_pass.op);
      }))
      team.barrier();
      return slots.prefix.value;
    }
  }

  const Pass& m_pass;
  std::int64_t m_tile = 0;
  std::int64_t m_ticket = 0;
  bool m_used = false;
};

}  // namespace Kohort::inline KOHORT_MODE
