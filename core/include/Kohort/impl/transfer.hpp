// SPDX-License-Identifier: Apache-2.0
#pragma once

// What loads and stores share: the choice of method, and its scratch.

#include <Kohort/exchange.hpp>
#include <Kohort/impl/cursor.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

struct FastestMethod;

template <class... Options>
inline constexpr bool are_transfer_options =
    (is_option_among<Options, ArrangementKind, MethodKind, HintKind, ConversionKind> && ...);

template <class Method>
inline constexpr bool transposes = is_one_of<Method, Transpose, SubgroupTranspose, TimeSliced>;

/// How a tile of `T` in `Layout` travels, given `Room` bytes of scratch.
template <class T, class Layout, class Asked, std::size_t Room>
class Route {
  using Backend = typename Layout::backend_type;
  template <class Way>
  static constexpr std::size_t exchange_bytes =
      Exchange<T, Way>::template scratch_bytes<Backend, Layout::threads, Layout::items>;

  // Long runs leave a subgroup's wide accesses far apart, which costs more than an exchange.
  static constexpr bool wants_exchange = Backend::is_gpu && !Layout::spans_subgroups &&
                                         (Layout::run * sizeof(T) > widest_access) &&
                                         (exchange_bytes<SubgroupTranspose> <= Room);
  using Method =
      std::conditional_t<std::is_same_v<Asked, FastestMethod>,
                         std::conditional_t<wants_exchange, SubgroupTranspose, Vectorized>, Asked>;
  static_assert(!Layout::spans_subgroups || !is_one_of<Method, SubgroupTranspose, TimeSliced>,
                "Kohort::load and store: a subgroup transpose cannot reach the Striped "
                "arrangement; use Direct");

 public:
  /// The arrangement in which memory is accessed.
  using InMemory =
      std::conditional_t<is_one_of<Method, Direct, Vectorized>, typename Layout::arrangement,
                         std::conditional_t<std::is_same_v<Method, Transpose>, Striped,
                                            NaturalArrangement<Layout::items, sizeof(T)>>>;
  using MemoryLayout = typename Layout::template Rearranged<InMemory>;

  static constexpr bool vectorized = !is_one_of<Method, Direct, Transpose>;
  static constexpr bool sliced = std::is_same_v<Method, TimeSliced>;
  static constexpr bool exchanges = !same_positions<Layout, MemoryLayout>;
  static constexpr std::size_t scratch_bytes = exchanges ? exchange_bytes<Method> : 0;

  template <class Team>
  static constexpr bool fits = scratch_bytes <= Room &&
                               (!transposes<Asked> || lists<Team, Exchange<T>>);

  /// An item that takes several accesses leaves gaps in each access of a subgroup. A Blocked
  /// thread's bytes are consecutive, so such items are better transposed as 16-byte pieces than as
  /// items.
  static constexpr int access_bytes = access_dividing(Layout::items * sizeof(T));
  using AccessLayout =
      Impl::Layout<Backend, Layout::threads, Layout::items * sizeof(T) / access_bytes, Blocked>;
  template <class Memory>
  static constexpr bool can_vectorize =
      Backend::is_gpu&& exchanges&& vectorized&& Layout::is_blocked&& Memory::in_memory&&
              std::is_same_v<typename Memory::value_type, T>&& access_bytes >= sizeof(int) &&
      MemoryLayout::run * sizeof(T) != access_dividing(MemoryLayout::run * sizeof(T));

  template <class Memory>
  KOHORT_IMPL_FUNCTION static bool suits_vectors(const Memory& memory, int count) {
    return count == Layout::size && memory.contiguous() && is_aligned(memory.first, access_bytes);
  }
};

template <class T, class... Options>
struct TransferStep : Step<T> {
  static_assert(are_transfer_options<Options...>,
                "Kohort::Load and Store take an item type, then an arrangement and a method");

  using Method = Pick<MethodKind, FastestMethod, Options...>;
  template <class Other>
  static constexpr bool includes = transposes<Method>&& allows<Exchange<T>, Other>;
  /// Unless one is named, the arrangement is the plan's, and a transposing method may need to reach
  /// it.
  template <int Items>
  using Arrangement = Pick<ArrangementKind,
                           std::conditional_t<is_one_of<Method, SubgroupTranspose, TimeSliced>,
                                              void, NaturalArrangement<Items, sizeof(T)>>,
                           Options...>;

  template <class Backend, int Threads, int Items>
  static constexpr std::size_t scratch_bytes = [] {
    if constexpr (std::is_void_v<Arrangement<Items>>) {
      return Exchange<T, Method>::template scratch_bytes<Backend, Threads, Items>;
    } else {
      return Route<T, Layout<Backend, Threads, Items, Arrangement<Items>>, Method,
                   ~std::size_t{0}>::scratch_bytes;
    }
  }();
};

template <class Backend, Cache Hint, class Sequence, class Place>
KOHORT_IMPL_FUNCTION auto cursor_at(const Sequence& sequence, const Place& span, int count) {
  static_assert(Hint == Cache::normal || !is_scratch_sequence<Sequence>,
                "Kohort::load and store: cache hints are for global memory; drop the hint");
  check_range(sequence, span.offset, count);
  auto at = cursor<Backend>(sequence) + (count == 0 ? 0 : span.offset);
  if constexpr (decltype(at)::in_memory) check_hinted_address<Backend, Hint>(at.first);
  return at;
}

template <class Place>
concept AnySpan = is_one_of<Place, Span, FullSpan>;

/// The test folds away for a span from `team.span`.
KOHORT_IMPL_FUNCTION int count_of(const Span& span, int tile_size) {
  if (span.count < 0 || span.count > tile_size)
    KOHORT_IMPL_FAIL("Kohort: a count of {} does not fit a tile of {}", span.count, tile_size);
  return span.count;
}
KOHORT_IMPL_FUNCTION int count_of(const FullSpan&, int tile_size) { return tile_size; }

}  // namespace Kohort::inline KOHORT_MODE::Impl
