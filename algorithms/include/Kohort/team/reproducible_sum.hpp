// SPDX-License-Identifier: Apache-2.0
#pragma once

// A team's sum whose bits depend on the items alone.

#include <Kohort/team/impl/strategy.hpp>

namespace Kohort::inline KOHORT_MODE {
namespace Impl {

/// Item i goes to strand i mod `strands`, each strand is summed in order, and then the upper half
/// of the strands is added to the lower until one is left. Changing this changes users' results.
inline constexpr int strands = 128;

template <class T, class Backend, class Source>
KOHORT_IMPL_FUNCTION T sum_strands_alone(const Source& source, std::int64_t count) {
  KOHORT_IMPL_SUMS_IN_ORDER
  UninitializedArray<T, strands> storage;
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
KOHORT_IMPL_FUNCTION T sum_strands_together(const Member& member, T* sums, const Source& source,
                                            std::int64_t count) {
  KOHORT_IMPL_SUMS_IN_ORDER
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

/// Returns the sum of the items, with the same bits for every team size, subgroup width and back
/// end, unless the compiler may reorder sums (-ffast-math). Items have at most 16 bytes. Needs the
/// static buffer on a GPU, unless `with_team_buffer` lends it scratch.
template <Concepts::TeamCaller Caller, Concepts::Sequence In>
KOHORT_IMPL_FUNCTION Impl::ItemOf<In> reproducible_sum(const Caller& caller, const In& in) {
  KOHORT_IMPL_EXPECT_INPUT(reproducible_sum, in);
  using Backend = Impl::CallerBackend<Caller>;
  using T = Impl::ItemOf<In>;
  static_assert(sizeof(T) * Impl::strands <= Impl::static_storage_bytes,
                "Kohort::reproducible_sum takes items of at most 16 bytes; sum each member alone");
  const auto& member = Impl::member_of(caller);
  const auto source = Impl::team_input(caller, in);
  const std::int64_t count = Impl::length(in);
  Impl::enter_together(member);
  if (count == 0) return T{};
  if constexpr (Backend::width > 1) {
    return Impl::sum_strands_together<T, Backend>(
        member, reinterpret_cast<T*>(Impl::buffer_of(caller)), source, count);
  } else {
    const Impl::ChunkStrategy strategy(member);
    return strategy.broadcast(
        strategy.rank() == 0 ? Impl::sum_strands_alone<T, Backend>(source, count) : T{}, 0);
  }
}

/// @overload
template <Concepts::TeamCaller Caller, Concepts::Iterator Iterator, class... Rest>
KOHORT_IMPL_FUNCTION auto reproducible_sum(const Caller& caller, Iterator first, Iterator last,
                                           const Rest&... rest) {
  return Kohort::reproducible_sum(caller, Impl::range(first, last), rest...);
}

}  // namespace Kohort::inline KOHORT_MODE
