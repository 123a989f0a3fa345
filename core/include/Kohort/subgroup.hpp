// SPDX-License-Identifier: Apache-2.0
#pragma once

// Subgroups: the lanes of a team that exchange values without memory.

#include <Kohort/impl/bits.hpp>
#include <Kohort/impl/fail.hpp>
#include <Kohort/impl/items.hpp>

namespace Kohort::inline KOHORT_MODE {

/// Bit i stands for lane i of a subgroup.
using LaneMask = std::uint64_t;

namespace Impl {

/// Consecutive threads of a team, from `subgroup(member)` or `team.subgroup()`. A team's last one
/// may be short. Every lane makes each call that takes a value or predicate, and `barrier`; any
/// lane may make the others alone. Other subgroups are free to do something else.
template <class Backend, int Width, bool Whole>
class Subgroup {
 public:
  using backend_type = Backend;
  /// The lanes of a whole subgroup.
  static constexpr int width = Width;
  static constexpr bool is_whole = Whole || Width == 1;

  /// @internal
  KOHORT_IMPL_FUNCTION Subgroup(int thread, int threads) : m_thread(thread), m_threads(threads) {}

  /// The lanes that exist: `width`, or fewer in a team's last subgroup.
  KOHORT_IMPL_FUNCTION int size() const {
    return is_whole ? Width : smaller(m_threads - id() * Width, Width);
  }
  /// The caller's lane, from 0.
  KOHORT_IMPL_FUNCTION int lane() const {
    return static_cast<int>(static_cast<unsigned>(m_thread) % Width);
  }
  /// The subgroup's number in the team.
  KOHORT_IMPL_FUNCTION int id() const {
    return static_cast<int>(static_cast<unsigned>(m_thread) / Width);
  }
  /// The subgroups in the team.
  KOHORT_IMPL_FUNCTION int count() const {
    return static_cast<int>((m_threads + Width - 1U) / Width);
  }
  /// The lanes that exist, as a mask.
  KOHORT_IMPL_FUNCTION LaneMask lanes() const { return low_bits<Mask>(size()); }

  /// The caller's part when the subgroup is cut into parts of `Narrow` lanes. A subgroup that is
  /// already narrower stays as it is, so read the result's `width`.
  template <int Narrow>
  KOHORT_IMPL_FUNCTION Subgroup<Backend, (Narrow < Width ? Narrow : Width), Whole> split() const {
    static_assert(Narrow > 0 && (Narrow & (Narrow - 1)) == 0,
                  "Kohort::Subgroup::split: the width must be a power of two");
    return {m_thread, m_threads};
  }

  /// Waits for all lanes, and makes their earlier writes visible to one another. All lanes call.
  KOHORT_IMPL_FUNCTION void barrier() const { Backend::sync(impl_mask()); }

  /// The value of lane `source`, or the caller's own if there is no such lane. All lanes call.
  template <class T>
  KOHORT_IMPL_FUNCTION T shuffle(const T& value, int source) const {
    const bool exists = static_cast<unsigned>(source) < static_cast<unsigned>(size());
    return Impl::shuffle<Backend>(impl_mask(), value, first_lane() + (exists ? source : lane()));
  }

  /// As `shuffle`, from the lane `distance` below. The distance is the same in all lanes, and under
  /// `width`. All lanes call.
  template <class T>
  KOHORT_IMPL_FUNCTION T shuffle_up(const T& value, int distance) const {
    if constexpr (Width == Backend::width && Width > 1) {
      const T moved = Impl::shuffle_up<Backend>(impl_mask(), value, distance & (Width - 1));
      return distance < Width ? moved : value;
    } else {
      return shuffle(value, lane() - distance);
    }
  }

  /// As `shuffle`, from the lane `distance` above. All lanes call.
  template <class T>
  KOHORT_IMPL_FUNCTION T shuffle_down(const T& value, int distance) const {
    return shuffle(value, lane() + distance);
  }

  /// As `shuffle`, from lane `lane() ^ bits`. All lanes call.
  template <class T>
  KOHORT_IMPL_FUNCTION T shuffle_xor(const T& value, int bits) const {
    return shuffle(value, lane() ^ bits);
  }

  /// Gives every lane the value of lane `source`, which must exist. All lanes call.
  template <class T>
  KOHORT_IMPL_FUNCTION T broadcast(const T& value, int source = 0) const {
    KOHORT_IMPL_CHECK(source >= 0 && source < size(),
                      "Kohort::Subgroup::broadcast: no lane {} in a subgroup of {}", source,
                      size());
    return Impl::shuffle<Backend>(impl_mask(), value, first_lane() + source);
  }

  /// The lanes whose predicate holds. All lanes call.
  KOHORT_IMPL_FUNCTION LaneMask ballot(bool predicate) const {
    return relative(Backend::ballot(impl_mask(), predicate));
  }
  /// Whether the predicate holds in some lane. All lanes call.
  KOHORT_IMPL_FUNCTION bool any(bool predicate) const { return ballot(predicate) != 0; }
  /// Whether the predicate holds in every lane. All lanes call.
  KOHORT_IMPL_FUNCTION bool all(bool predicate) const { return ballot(!predicate) == 0; }

  /// The lanes whose value has the caller's bits: +0.0 and -0.0 differ, and a NaN matches itself.
  /// All lanes call.
  template <class T>
  KOHORT_IMPL_FUNCTION LaneMask match_any(const T& value) const {
    require_comparable_bits<T>();
    return relative(Impl::match_any<Backend>(impl_mask(), value));
  }

  /// Whether all lanes' values have the same bits. All lanes call.
  template <class T>
  KOHORT_IMPL_FUNCTION bool match_all(const T& value) const {
    require_comparable_bits<T>();
    return Impl::match_all<Backend>(impl_mask(), value);
  }

  // The calls below communicate nothing, so any lane may make them alone.

  /// True in one lane of the subgroup.
  KOHORT_IMPL_FUNCTION bool elect() const { return lane() == 0; }
  /// True in one lane of `peers`: its leader.
  KOHORT_IMPL_FUNCTION bool elect(LaneMask peers) const {
    return peers != 0 && leader(peers) == lane();
  }
  /// The lowest lane of `peers`, which must not be empty.
  KOHORT_IMPL_FUNCTION int leader(LaneMask peers) const {
    return lowest_bit(static_cast<Mask>(peers));
  }
  /// How many of `peers` lie below the caller.
  KOHORT_IMPL_FUNCTION int rank_among(LaneMask peers) const {
    return count_bits(static_cast<Mask>(peers) & ((Mask{1} << lane()) - 1));
  }
  /// How many lanes `peers` has.
  KOHORT_IMPL_FUNCTION int size_of(LaneMask peers) const {
    return count_bits(static_cast<Mask>(peers));
  }

  KOHORT_IMPL_FUNCTION typename Backend::Mask impl_mask() const {
    return low_bits<Mask>(size()) << first_lane();
  }

 private:
  using Mask = typename Backend::Mask;

  KOHORT_IMPL_FUNCTION int first_lane() const {
    return Width == Backend::width ? 0 : m_thread & (Backend::width - Width);
  }

  KOHORT_IMPL_FUNCTION LaneMask relative(Mask mask) const {
    return Width == Backend::width ? mask : (mask >> first_lane()) & low_bits<Mask>(Width);
  }

  template <class T>
  KOHORT_IMPL_FUNCTION static void require_comparable_bits() {
    static_assert(std::has_unique_object_representations_v<T> || is_one_of<T, float, double>,
                  "Kohort::Subgroup::match_any and match_all compare bits, and this type may have "
                  "padding; match each member and AND the results");
  }

  int m_thread;
  int m_threads;
};

template <class T>
inline constexpr bool is_subgroup = false;
template <class Backend, int Width, bool Whole>
inline constexpr bool is_subgroup<Subgroup<Backend, Width, Whole>> = true;

template <class T>
concept SubgroupHandle = is_subgroup<T>;

/// A Kokkos team member.
template <class T>
concept TeamMember = requires(const T& member) {
  typename T::execution_space;
  member.team_rank();
  member.league_rank();
};

template <class Member>
KOHORT_IMPL_FUNCTION void require_subgroups([[maybe_unused]] const Member& member) {
  using Backend = BackendOf<Member>;
  if constexpr (Backend::has_varying_width) {
    if (!Backend::has_subgroups(member)) {
      KOHORT_IMPL_FAIL(
          "Kohort: this kernel's subgroups do not hold {} consecutive threads; lower "
          "KOHORT_SYCL_WIDTH, or on a CPU set CL_CONFIG_CPU_SUB_GROUP_CONSTRUCTION=-1",
          Backend::width);
    }
  }
}

template <class Member>
KOHORT_IMPL_FUNCTION void require_visible_lanes(const Member& member) {
  require_subgroups(member);
  if (BackendOf<Member>::has_hidden_lanes(member)) {
    KOHORT_IMPL_FAIL(
        "Kohort: on this back end, subgroups and tiles need a policy with vector length 1");
  }
}

}  // namespace Impl

/// The caller's subgroup. Any thread of a TeamPolicy kernel may call it, outside any vector range.
/// On a GPU every vector lane of a team is a lane, but the portable back end needs vector length 1.
template <Impl::TeamMember Member>
KOHORT_IMPL_FUNCTION Impl::Subgroup<Impl::BackendOf<Member>, Impl::BackendOf<Member>::width, false>
subgroup(const Member& member) {
  using Backend = Impl::BackendOf<Member>;
  Impl::require_visible_lanes(member);
  return {Backend::thread_rank(member), Backend::thread_count(member)};
}

}  // namespace Kohort::inline KOHORT_MODE
