// SPDX-License-Identifier: Apache-2.0
#pragma once

// A team's sum whose bits depend on the items alone.

#include <Kohort/impl/engine.hpp>

namespace Kohort::inline KOHORT_MODE {
namespace Impl {

/// Item i goes to strand i mod `strands`, each strand is summed in order, and then the upper half
/// of the strands is added to the lower until one is left. Changing this changes users' results.
inline constexpr int strands = 128;

template <class T, class Backend, class Source>
KOHORT_FUNCTION T sum_strands_alone(const Source& source, std::int64_t count) {
  Uninitialized<T[strands]> storage;
  T* sums = storage.value;
  const int used = clamp_count(count, strands);
  for (int i = 0; i < used; ++i) sums[i] = read<Backend>(source, i);
  for (std::int64_t first = strands; first < count; first += strands) {
    const int row = clamp_count(count - first, strands);
    for (int i = 0; i < row; ++i) sums[i] += read<Backend>(source, first + i);
  }
  for (int half = strands / 2; half > 0; half /= 2) {
    for (int i = 0; i < smaller(half, used - half); ++i) sums[i] += sums[i + half];
  }
  return sums[0];
}

template <class T, class Backend, class Member, class Source>
KOHORT_FUNCTION T sum_strands_together(const Member& member, T* sums, const Source& source,
                                       std::int64_t count) {
  const int rank = Backend::thread_rank(member);
  const int threads = Backend::thread_count(member);
  const int used = clamp_count(count, strands);
  for (int strand = rank; strand < used; strand += threads) {
    T sum = read<Backend>(source, strand);
    for (std::int64_t i = strand + strands; i < count; i += strands)
      sum += read<Backend>(source, i);
    sums[strand] = sum;
  }
  for (int half = floor_power_of_two(used); half > 0; half /= 2) {
    Backend::barrier(member);
    for (int i = rank; i < smaller(half, used - half); i += threads) sums[i] += sums[i + half];
  }
  Backend::barrier(member);
  const T total = sums[0];
  Backend::barrier(member);
  return total;
}

}  // namespace Impl

/// The sum of the items, with the same bits for every team size, subgroup width and back end,
/// unless the compiler may reorder sums (-ffast-math). All threads call, and all get the result.
template <Impl::TeamCaller Caller, Impl::Sequence Items>
KOHORT_FUNCTION Impl::ItemOf<Items> reproducible_sum(const Caller& caller, const Items& items) {
  using Backend = Impl::CallerBackend<Caller>;
  using T = Impl::ItemOf<Items>;
  static_assert(sizeof(T) * Impl::strands <= Impl::static_storage_bytes,
                "Kohort::reproducible_sum takes items of at most 16 bytes; sum each member alone");
  const auto& member = Impl::member_of(caller);
  const auto source = Impl::team_input(caller, items);
  const std::int64_t count = Impl::length(items);
  Impl::enter_together(member);
  if (count == 0) return T{};
  if constexpr (Backend::width > 1) {
    return Impl::sum_strands_together<T, Backend>(
        member, reinterpret_cast<T*>(Impl::buffer_of(caller)), source, count);
  } else {
    const Impl::ChunkEngine engine(member);
    return engine.broadcast(
        engine.rank() == 0 ? Impl::sum_strands_alone<T, Backend>(source, count) : T{}, 0);
  }
}

KOHORT_IMPL_TEAM_ITERATOR_FORM(reproducible_sum)

}  // namespace Kohort::inline KOHORT_MODE
