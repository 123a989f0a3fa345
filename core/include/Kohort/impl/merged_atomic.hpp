// SPDX-License-Identifier: Apache-2.0
#pragma once

// One atomic update for all lanes that name an address.

#include <Kohort/impl/fail.hpp>
#include <Kohort/impl/peers.hpp>
#include <Kohort/impl/updates.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// Other types go straight to Kokkos.
template <class T>
inline constexpr bool is_mergeable =
    (std::is_integral_v<T> && (sizeof(T) == 4 || sizeof(T) == 8)) ||
    is_one_of<T, float, double, Kokkos::complex<float>, Kokkos::complex<double>>;

template <class Backend, class T>
inline constexpr bool merges = is_mergeable<T> && (Backend::works_when_divergent) &&
                               (Backend::width > 1);

/// The peers' values up to and including the caller's, merged.
template <class Backend, class Merge, class Peers, class T>
KOHORT_IMPL_FUNCTION T merge_peers(const Peers& peers, const T& value) {
  if constexpr (std::is_integral_v<T> && std::is_same_v<Merge, Wrapping<Plus>>) {
    if (match_all<Backend>(peers.active(), value)) {
      return Wrapping<Multiplies>{}(value, static_cast<T>(peers.rank() + 1));
    }
  }
  return peers.inclusive_scan(value, Merge{});
}

/// Runs `update` in the last peer. Shuffles order no memory, so barriers on both sides keep each
/// peer's own accesses in order around the update that is made for it.
template <class Backend, class Peers, class Update>
KOHORT_IMPL_FUNCTION void in_last_peer(const Peers& peers, const Update& update) {
  Backend::sync(peers.active());
  if (peers.is_last()) update();
  Backend::sync(peers.active());
}

/// Returns the value that the caller's own update replaced if `Fetch`, and anything otherwise.
template <class Backend, class Update, bool Fetch, class T>
KOKKOS_FORCEINLINE_FUNCTION T merged_atomic(T* address, const T& value) {
  using Merge = typename Update::Merge;
  const auto issue = [&](const T& operand) KOHORT_IMPL_INLINE_LAMBDA -> T {
    if constexpr (Fetch) {
      return Backend::template atomic_fetch<Update>(address, operand);
    } else {
      Backend::template atomic<Update>(address, operand);
      return operand;
    }
  };
  if constexpr (!merges<Backend, T>) {
    return issue(value);
  } else {
    const auto active = Backend::active_lanes();
    if constexpr (std::is_floating_point_v<T> && is_one_of<Merge, Lowered, Raised>) {
      // A NaN would swallow the operands merged with it.
      if (Backend::ballot(active, Kokkos::isnan(value)) != 0) return issue(value);
    }
    const auto together = [&](const auto& peers) KOHORT_IMPL_INLINE_LAMBDA -> T {
      const T merged = merge_peers<Backend, Merge>(peers, value);
      T old = merged;
      in_last_peer<Backend>(peers, [&] { old = issue(merged); });
      if constexpr (Fetch) {
        old = shuffle<Backend>(peers.active(), old, peers.last());
        if constexpr (std::is_integral_v<T> && std::is_same_v<Merge, Wrapping<Plus>>) {
          old = typename Update::Apply{}(old, Wrapping<Minus>{}(merged, value));
        } else {
          const T earlier = peers.previous(merged);
          if (peers.rank() != 0) old = typename Update::Apply{}(old, earlier);
        }
      }
      return old;
    };
    return with_peers<Backend>(
        active, address, [&]() KOHORT_IMPL_INLINE_LAMBDA { return issue(value); }, together);
  }
}

/// Adds `values[i]` to `*targets[i]`, finding the peers once, by the first target.
template <class Backend, class T, std::size_t N>
KOKKOS_FORCEINLINE_FUNCTION void merged_add_many(const Kokkos::Array<T*, N>& targets,
                                                 const Kokkos::Array<T, N>& values) {
  const auto issue = [&](const Kokkos::Array<T, N>& operands) KOHORT_IMPL_INLINE_LAMBDA {
    KOHORT_IMPL_UNROLL
    for (std::size_t i = 0; i < N; ++i)
      Backend::template atomic<AddUpdate>(targets[i], operands[i]);
  };
  if constexpr (!merges<Backend, T>) {
    issue(values);
  } else {
    const auto add_each = [](Kokkos::Array<T, N> sums, const Kokkos::Array<T, N>& more) {
      KOHORT_IMPL_UNROLL
      for (std::size_t i = 0; i < N; ++i) sums[i] = Wrapping<Plus>{}(sums[i], more[i]);
      return sums;
    };
    const auto together = [&](const auto& peers) KOHORT_IMPL_INLINE_LAMBDA {
      if constexpr (checks_enabled) {
        const auto others = peers.previous(targets);
        for (std::size_t i = 1; i < N; ++i) {
          KOHORT_IMPL_CHECK(
              peers.rank() == 0 || others[i] == targets[i],
              "Kohort::Experimental::atomic_add_many: two threads agree on target 0 but "
              "not on target {}",
              static_cast<std::int64_t>(i));
        }
      }
      const auto sums = peers.inclusive_scan(values, add_each);
      in_last_peer<Backend>(peers, [&] { issue(sums); });
    };
    with_peers<Backend>(
        Backend::active_lanes(), targets[0], [&]() KOHORT_IMPL_INLINE_LAMBDA { issue(values); },
        together);
  }
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
