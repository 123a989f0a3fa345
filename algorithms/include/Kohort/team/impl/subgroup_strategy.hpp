// SPDX-License-Identifier: Apache-2.0
#pragma once

// Team algorithms on GPUs, for teams of a subgroup or more. Only whole subgroups take items, so
// every shuffle has a constant mask; the threads left over just attend the barriers.

#include <Kohort/common/sequence.hpp>
#include <Kohort/impl/selection.hpp>
#include <Kohort/load.hpp>
#include <Kohort/store.hpp>
#include <Kohort/tile/impl/scan.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// The members are those of ChunkStrategy. It is also a team of run-time size for the tile
/// routines.
template <class Member>
class SubgroupStrategy {
 public:
  using Backend = BackendOf<Member>;
  using backend_type = Backend;
  static constexpr int width = Backend::width;
  /// Upper limits.
  static constexpr int threads = 1024;
  static constexpr int subgroups = threads / width;

  KOHORT_IMPL_FUNCTION SubgroupStrategy(const Member& member, char* buffer)
      : m_member(member), m_buffer(buffer) {}

  KOHORT_IMPL_FUNCTION int rank() const {
    return Backend::unhoisted(Backend::thread_rank(m_member));
  }
  KOHORT_IMPL_FUNCTION int size() const {
    return Backend::unhoisted(Backend::thread_count(m_member));
  }
  KOHORT_IMPL_FUNCTION void barrier() const { Backend::barrier(m_member); }
  KOHORT_IMPL_FUNCTION Subgroup<Backend, width, true> subgroup() const { return {rank(), size()}; }
  KOHORT_IMPL_FUNCTION int whole_subgroups() const {
    return static_cast<int>(static_cast<unsigned>(size()) / width);
  }
  KOHORT_IMPL_FUNCTION char* impl_scratch() const { return m_buffer; }

  template <class Work>
  KOHORT_IMPL_FUNCTION void in_each_thread(const Work& work) const {
    work();
    barrier();
  }

  template <class Visit>
  KOHORT_IMPL_FUNCTION void for_each(std::int64_t count, const Visit& visit) const {
    for (std::int64_t i = rank(); i < count; i += size()) visit(i);
    barrier();
  }

  /// Reads several items before it writes any, which the compiler cannot know to be safe.
  template <class Destination, class Item>
  KOHORT_IMPL_FUNCTION void generate(std::int64_t count, const Destination& destination,
                                     const Item& item) const {
    using T = decltype(item(count));
    constexpr int batch = smaller(floor_power_of_two(32 / sizeof(T)), 4);
    const int stride = size();
    std::int64_t next = rank();
    KOHORT_IMPL_NO_UNROLL
    for (; next + (batch - 1) * stride < count; next += batch * stride) {
      UninitializedArray<T, batch> items;
      KOHORT_IMPL_UNROLL
      for (int i = 0; i < batch; ++i) items.value[i] = item(next + i * stride);
      KOHORT_IMPL_UNROLL
      for (int i = 0; i < batch; ++i)
        write<Backend>(destination, next + i * stride, items.value[i]);
    }
    KOHORT_IMPL_NO_UNROLL
    for (; next < count; next += stride) write<Backend>(destination, next, item(next));
    barrier();
  }

  /// Must follow a barrier. Threads may still be reading the buffer when it returns.
  template <class T, class Op, class Item>
  KOHORT_IMPL_FUNCTION Partial<T, Op> reduce(std::int64_t count, const Item& item,
                                             const Op& op) const {
    const auto group = subgroup();
    Partial<T, Op> total;
    int groups = working_subgroups<T>();
    if constexpr (is_commutative<Op, T>) {
      constexpr int least = 4;  // Items per lane that are worth another subgroup.
      groups = clamp_count((count + least * width - 1) / (least * width), groups);
      if (group.id() < groups) {
        const T own = reduce_strided<T>(count, groups * width, item, op);
        total = Partial<T, Op>(
            reduce_first(group, own, op, clamp_count(count - group.id() * width, width)));
      }
    } else {
      // Each subgroup takes one stretch, and each lane a few neighbours at a time.
      constexpr int run = 4;
      const std::int64_t each =
          round_up(divide_up(larger<std::int64_t>(count, 1), groups), run * width);
      const std::int64_t end = smaller(count, each * (group.id() + 1));
      groups = static_cast<int>(divide_up(count, each));
      for (std::int64_t first = each * group.id(); first < end; first += run * width) {
        const int left = clamp_count(end - first, run * width);
        Partial<T, Op> own;
        KOHORT_IMPL_UNROLL
        for (int i = 0; i < run; ++i) {
          const int at = run * group.lane() + i;
          if (at < left) own.add(static_cast<T>(item(first + at)), op);
        }
        const T row = reduce_lanes(group, own.value(), op, divide_up(left, run));
        if (group.elect()) total.add(row, op);
      }
    }
    return combine_subgroups<true>(*this, total.value(), group.elect(), groups, op).all;
  }

  template <bool Inclusive, class T, class Op, class Source, class Transform, class Destination>
  KOHORT_IMPL_FUNCTION Partial<T, Op> scan(std::int64_t count, const Source& source,
                                           const Transform& transform,
                                           const Destination& destination,
                                           const Partial<T, Op>& prefix, const Op& op) const {
    constexpr std::size_t bytes = larger(sizeof(T), sizeof(typename Source::value_type));
    constexpr int items = bytes <= 8 ? smaller(floor_power_of_two(32 / bytes), 8) : 1;
    if (count <= width && size() == width) {
      return scan_one_row<Inclusive>(static_cast<int>(count), source, transform, destination,
                                     prefix, op);
    }
    if (items == 1 || count <= working_subgroups<T>() * width) {
      return scan_tiles<Inclusive, 1, Blocked>(count, source, transform, destination, prefix, op);
    }
    return scan_tiles<Inclusive, items, NaturalArrangement<items, bytes>>(count, source, transform,
                                                                          destination, prefix, op);
  }

  template <class Source, class Rule, class Accept, class Reject>
  KOHORT_IMPL_FUNCTION std::int64_t select(std::int64_t count, const Source& source, bool,
                                           const Rule& rule, const Accept& accept,
                                           const Reject& reject) const {
    constexpr int items = smaller(floor_power_of_two(32 / sizeof(typename Source::value_type)), 8);
    if (items == 1 || count <= working_subgroups<int>() * width) {
      return select_tiles<1>(count, source, rule, accept, reject);
    }
    return select_tiles<items>(count, source, rule, accept, reject);
  }

 private:
  /// The buffer holds one `T` for each.
  template <class T>
  KOHORT_IMPL_FUNCTION int working_subgroups() const {
    static_assert(sizeof(T) <= static_storage_bytes && alignof(T) <= static_storage_alignment);
    return smaller(whole_subgroups(), static_storage_bytes / sizeof(T));
  }

  /// Combines every `stride`th item from the thread's rank on; any value if there is none.
  template <class T, class Op, class Item>
  KOHORT_IMPL_FUNCTION T reduce_strided(std::int64_t count, int stride, const Item& item,
                                        const Op& op) const {
    constexpr int batch = smaller(floor_power_of_two(64 / sizeof(T)), 4);
    Partial<T, Op> own;
    KOHORT_IMPL_NO_UNROLL
    for (std::int64_t next = rank(); next < count; next += batch * stride) {
      // Beyond the end the first item stands in, so that no read waits behind a branch.
      const auto left = static_cast<int>(smaller<std::int64_t>(count - next, batch * stride));
      UninitializedArray<T, batch> items;
      KOHORT_IMPL_UNROLL
      for (int i = 0; i < batch; ++i)
        items.value[i] = static_cast<T>(item(next + (i * stride < left ? i * stride : 0)));
      KOHORT_IMPL_UNROLL
      for (int i = 1; i < batch; ++i) {
        if (i * stride < left) add_in_order(op, items.value[0], items.value[i]);
      }
      own.add(items.value[0], op);
    }
    return own.value();
  }

  /// For a team of one subgroup, with an item at most for each lane.
  template <bool Inclusive, class T, class Op, class Source, class Transform, class Destination>
  KOHORT_IMPL_FUNCTION Partial<T, Op> scan_one_row(int count, const Source& source,
                                                   const Transform& transform,
                                                   const Destination& destination,
                                                   Partial<T, Op> prefix, const Op& op) const {
    const auto group = subgroup();
    const int lane = group.lane();
    T own = blank<T>();
    if (lane < count) own = static_cast<T>(transform(read<Backend>(source, lane)));
    const T through = scan_lanes(group, own, op, count);
    auto result = prefix;
    result.add({Inclusive ? through : group.shuffle_up(through, 1),
                lane < count && (Inclusive || lane != 0)},
               op);
    if (lane < count) write<Backend>(destination, lane, result.value());
    prefix.add({group.shuffle(through, count - 1), count != 0}, op);
    barrier();
    return prefix;
  }

  template <bool Inclusive, int Items, class Arrangement, class T, class Op, class Source,
            class Transform, class Destination>
  KOHORT_IMPL_FUNCTION Partial<T, Op> scan_tiles(std::int64_t count, const Source& source,
                                                 const Transform& transform,
                                                 const Destination& destination,
                                                 Partial<T, Op> prefix, const Op& op) const {
    using Stored = typename Source::value_type;
    const int step = working_subgroups<T>() * width * Items;
    KOHORT_IMPL_NO_UNROLL
    for (std::int64_t first = 0; first < count; first += step) {
      Tile<Stored, Layout<Backend, threads, Items, Arrangement>> loaded(
          rank(), clamp_count(count - first, step));
      auto tile = loaded.template like<T>();
      read_tile<Cache::normal, true>(loaded, source + first, blank<Stored>());
      Kohort::for_each_index(loaded,
                             [&](int i) { tile[i] = static_cast<T>(transform(loaded[i])); });
      prefix = scan_tile(
          *this, tile, [&](int i) { return tile[i]; }, prefix, op,
          [&](int i, const T& before, const T& through) {
            tile[i] = Inclusive ? through : before;
          });
      if (loaded.valid(0)) write_tile<Cache::normal, true>(tile, destination + first, tile.count());
    }
    barrier();
    return prefix;
  }

  /// One item per lane and row, so that ballots rank the items and make the writes consecutive.
  template <int Items, class Source, class Rule, class Accept, class Reject>
  KOHORT_IMPL_FUNCTION std::int64_t select_tiles(std::int64_t count, const Source& source,
                                                 const Rule& rule, const Accept& accept,
                                                 [[maybe_unused]] const Reject& reject) const {
    using T = typename Source::value_type;
    using Rows = Layout<Backend, threads, Items, SubgroupStriped<1>>;
    const auto group = subgroup();
    const int step = working_subgroups<int>() * width * Items;
    std::int64_t kept = 0;
    KOHORT_IMPL_NO_UNROLL
    for (std::int64_t first = 0; first < count; first += step) {
      Tile<T, Rows> tile(rank(), clamp_count(count - first, step));
      const int groups = Occupancy<Rows>::subgroups(tile);
      ItemFlags<Items> flags;
      int own = 0;
      read_tile<Cache::normal, false>(tile, source + first, blank<T>());
      if (group.id() < groups) {
        Kohort::for_each_index(tile, [&](int i) {
          const std::int64_t index = first + tile.position(i);
          flags.set(i, rule(source, index, index == 0, tile[i]));
        });
        own = Kohort::reduce(group, flags.count());
      }
      const auto totals = combine_subgroups(*this, own, group.elect(), groups, Plus{});
      if (group.id() < groups) {
        int before = totals.before.value();
        KOHORT_IMPL_UNROLL
        for (int i = 0; i < Items; ++i) {
          const LaneMask passed = group.ballot(flags[i]);
          const std::int64_t index = first + tile.position(i);
          const std::int64_t place = kept + (before + group.rank_among(passed));
          if (flags[i]) accept(place, index, tile[i]);
          if constexpr (!std::is_same_v<Reject, Discard>) {
            if (!flags[i] && tile.valid(i)) reject(index - place, index, tile[i]);
          }
          before += group.size_of(passed);
        }
      }
      kept += totals.all.value();
    }
    barrier();
    return kept;
  }

  const Member& m_member;
  char* m_buffer;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
