// SPDX-License-Identifier: Apache-2.0
#pragma once

// A tile that stays in scratch, in order. A team that waits for others then holds few registers, so
// more tiles are on their way at a time. Each thread has an odd number of consecutive items, which
// needs no padding against bank conflicts.

#include <Kohort/device/gpu/scratch_copies.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// The largest tile within the tuned bytes, if each position takes `ItemBytes` and each subgroup a
/// `Sum`.
template <class Backend, std::size_t ItemBytes, class Sum, int MostItems = 63>
class StripShape {
  static constexpr std::size_t budget = KOHORT_TUNED_GPU_SCAN_BYTES;
  /// Fixed, so that tuning does not change which items are accepted.
  static constexpr std::size_t most_for_one_each = 35200;
  static constexpr std::size_t bytes(int team, int each) {
    return team * each * ItemBytes + divide_up(team, Backend::width) * sizeof(Sum);
  }

 public:
  static constexpr int threads = [] {
    int team = KOHORT_TUNED_GPU_SCAN_THREADS;
    while (team > 64 && bytes(team, 1) > smaller(budget, most_for_one_each)) team /= 2;
    return team;
  }();
  static_assert(bytes(threads, 1) <= most_for_one_each,
                "Kohort: on a GPU, whole-View algorithms take items of up to 256 bytes");
  static constexpr int items = smaller(
      odd_floor((larger(budget, bytes(threads, 1)) - bytes(threads, 0)) / (threads * ItemBytes)),
      MostItems);
  static constexpr int size = threads * items;

  template <class Exec, class Shared>
  using Plan = Kohort::Plan<
      Exec, Shape<threads, items>, SharedStep<Shared>,
      Resident<Backend, threads, (sizeof(Sum) <= 16 ? KOHORT_TUNED_GPU_SCAN_TEAMS : 0)>>;
};

/// With `Lead`, there is also an item at index -1.
template <class T, int Size, bool Lead = false>
class Strip {
  /// Copies are slower unless lines of scratch and of global memory begin together.
  static constexpr std::size_t alignment = largest<128, alignof(T)>;
  static constexpr std::size_t lead_bytes = Lead ? round_up(sizeof(T), alignment) : 0;

 public:
  KOHORT_FUNCTION T* data() { return reinterpret_cast<T*>(m_bytes + lead_bytes); }

  /// Starts to copy the items of `span`, converting them, and `with_lead` the one before if there
  /// is one. `await_copies` ends it.
  template <class Team, class Source>
  KOHORT_FUNCTION void fill(const Team& team, const Source& source, const Span& span,
                            bool with_lead = Lead) {
    start_copies(team, data(), source + span.offset, span.count);
    if (with_lead && team.rank() == 0 && span.offset != 0)
      data()[-1] = read<typename Team::backend_type>(source, span.offset - 1);
  }

  /// Waits for the team's writes to the strip, and copies the items of `span` out. This kernel
  /// must not read them again.
  template <class Team, class Destination>
  KOHORT_FUNCTION void empty(const Team& team, const Destination& destination, const Span& span) {
    using Backend = typename Team::backend_type;
    const auto to = destination + span.offset;
    if constexpr (Backend::stores_in_bulk && Holds<Destination, T>) {
      const int done = wide_items(data(), to, span.count);
      Backend::before_bulk_store();
      team.barrier();
      if (team.rank() == 0 && done != 0) Backend::bulk_store(to.first, data(), done * sizeof(T));
      copy_items_out(team, data(), to, done, span.count);
    } else {
      copy_out(team, data(), to, span.count);
    }
  }

 private:
  alignas(alignment) char m_bytes[lead_bytes + Size * sizeof(T)];
};

/// Calls `visit(i)` for each i below `count`, which is mostly `Items`.
template <int Items, class Visit>
KOHORT_FUNCTION void for_up_to(int count, const Visit& visit) {
  if (count == Items) {
    KOHORT_UNROLL
    for (int i = 0; i < Items; ++i) visit(i);
  } else {
    KOHORT_NO_UNROLL
    for (int i = 0; i < count; ++i) visit(i);
  }
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
