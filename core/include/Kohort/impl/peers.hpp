// SPDX-License-Identifier: Apache-2.0
#pragma once

// Finding the lanes that name the same address, and combining their values.

#include <Kohort/impl/bits.hpp>
#include <Kohort/impl/items.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// Peers that are consecutive lanes of a full subgroup.
template <class Backend>
class RunPeers {
  using Mask = typename Backend::Mask;

 public:
  /// `followers` are the lanes that have the address of the lane below.
  KOHORT_IMPL_FUNCTION RunPeers(Mask followers, int lane) : m_followers(followers), m_lane(lane) {}

  /// The lanes that make these calls together.
  KOHORT_IMPL_FUNCTION Mask active() const { return Backend::all_lanes(); }
  KOHORT_IMPL_FUNCTION int rank() const {
    return m_lane - highest_bit(~m_followers & ((Mask{2} << m_lane) - 1));
  }
  KOHORT_IMPL_FUNCTION int last() const {
    return m_lane + lowest_bit(~(m_followers >> m_lane >> 1));
  }
  KOHORT_IMPL_FUNCTION bool is_last() const { return ((m_followers >> m_lane) & 2) == 0; }

  /// The value of the peer below; the first peer gets any lane's.
  template <class T>
  KOHORT_IMPL_FUNCTION T previous(const T& value) const {
    return shuffle_up<Backend>(active(), value, 1);
  }

  template <class T, class Op>
  KOHORT_IMPL_FUNCTION T inclusive_scan(T value, const Op& op) const {
    const int own_rank = rank();
    // `longer` is empty once no run has more lanes than the distance.
    Mask longer = m_followers;
    KOHORT_IMPL_UNROLL
    for (int distance = 1; distance < Backend::width; distance *= 2) {
      if (longer == 0) break;
      const T below = shuffle_up<Backend>(active(), value, distance);
      if (own_rank >= distance) value = op(below, value);
      longer &= longer >> distance;
    }
    return value;
  }

 private:
  Mask m_followers;
  int m_lane;
};

/// Peers anywhere among the active lanes. The members are those of RunPeers.
template <class Backend>
class MatchedPeers {
  using Mask = typename Backend::Mask;

 public:
  KOHORT_IMPL_FUNCTION MatchedPeers(Mask active, Mask peers, int lane)
      : m_active(active), m_peers(peers), m_lane(lane) {}

  KOHORT_IMPL_FUNCTION Mask active() const { return m_active; }
  KOHORT_IMPL_FUNCTION int rank() const { return count_bits(below()); }
  KOHORT_IMPL_FUNCTION int last() const { return highest_bit(m_peers); }
  KOHORT_IMPL_FUNCTION bool is_last() const { return m_peers >> m_lane == 1; }

  template <class T>
  KOHORT_IMPL_FUNCTION T previous(const T& value) const {
    return shuffle<Backend>(m_active, value, previous_lane());
  }

  /// Each step doubles the number of peers that a lane's link skips.
  template <class T, class Op>
  KOHORT_IMPL_FUNCTION T inclusive_scan(T value, const Op& op) const {
    const int own_rank = rank();
    int link = previous_lane();
    for (int distance = 1; Backend::ballot(m_active, own_rank >= distance) != 0; distance *= 2) {
      const T linked = shuffle<Backend>(m_active, value, link);
      link = shuffle<Backend>(m_active, link, link);
      if (own_rank >= distance) value = op(linked, value);
    }
    return value;
  }

 private:
  KOHORT_IMPL_FUNCTION Mask below() const { return m_peers & ((Mask{1} << m_lane) - 1); }
  KOHORT_IMPL_FUNCTION int previous_lane() const {
    return below() == 0 ? m_lane : highest_bit(below());
  }

  Mask m_active;
  Mask m_peers;
  int m_lane;
};

/// Returns `together(peers)` if some of the `active` lanes share an address, and else `alone()`.
/// All of them take the same branch.
///
/// A match takes longer the more addresses there are, so a look at the lane below comes first: it
/// settles sorted addresses, and long runs, where little is lost if two runs have one address.
template <class Backend, class Alone, class Together>
KOHORT_IMPL_FUNCTION auto with_peers(typename Backend::Mask active, const void* address,
                                     const Alone& alone, const Together& together) {
  using Mask = typename Backend::Mask;
  const int lane = Backend::lane();
  const auto key = static_cast<std::uint64_t>(reinterpret_cast<std::uintptr_t>(address));
  if (const Mask all = Backend::all_lanes(); active == all) {
    const std::uint64_t below = shuffle_up<Backend>(all, key, 1);
    const Mask followers = Backend::ballot(all, below == key) & ~Mask{1};
    if (4 * count_bits(followers) >= 3 * count_bits(all) ||
        Backend::ballot(all, key < below) == 0) {
      if (followers == 0) return alone();
      return together(RunPeers<Backend>(followers, lane));
    }
  }
  Mask peers = match_any<Backend>(active, static_cast<std::uint32_t>(key));
  if (Backend::ballot(active, peers != Mask{1} << lane) == 0) return alone();
  peers &= match_any<Backend>(active, static_cast<std::uint32_t>(key >> 32U));
  return together(MatchedPeers<Backend>(active, peers, lane));
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
