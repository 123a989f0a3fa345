// SPDX-License-Identifier: Apache-2.0
#pragma once

// The batched copy on GPUs. A scan gives each range's place on the path, and each team takes an
// equal stretch of that. It brings a range for each thread to scratch at a time, and neighbouring
// threads copy neighbouring steps.

#include <Kohort/device/gpu/scan.hpp>
#include <Kohort/device/gpu/search_together.hpp>
#include <Kohort/device/impl/copy_ranges.hpp>
#include <Kohort/thread/search.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Exec>
class GpuBatchedCopy {
  using Backend = BackendFor<Exec>;
  static constexpr int threads = 256;
  static constexpr int width = Backend::width;

 public:
  struct Shared {
    SubgroupSlots<Backend, threads, int> longest;
    /// The step after each range's last.
    std::int64_t ends[threads];
    /// What to add to a step for its item's index in the input and in the output.
    std::int64_t from[threads];
    std::int64_t to[threads];
  };

  template <class Ranges, class Source, class Destination>
  struct Kernel {
    using T = typename Source::value_type;
    using Plan = KernelPlan<Exec, Shape<threads, smaller(floor_power_of_two(32 / sizeof(T)), 8)>,
                            SharedStep<Shared>>;
    Ranges ranges;
    const std::int64_t* ends;
    Source source;
    Destination destination;

    KOHORT_IMPL_FUNCTION void operator()(const typename Plan::member_type& member) const {
      if (ranges.faults.any()) return;
      const auto team = Plan::team(member);
      auto& shared = shared_of<Shared>(team);
      Stretch own =
          Stretch::part(ends[ranges.count - 1], member.league_size(), member.league_rank());
      const auto has_ended = [&](std::int64_t range) { return ends[range] <= own.begin; };
      KOHORT_IMPL_NO_UNROLL
      for (auto first = search_together(team.subgroup(), 0, ranges.count, has_ended);
           own.begin < own.end; first += threads) {
        const int last = clamp_count(ranges.count - first, threads) - 1;
        team.barrier();
        const int i = team.rank();
        Stretch steps{0, 0};
        if (i <= last) {
          const CopyRange range = ranges[first + i];
          shared.ends[i] = ends[first + i];
          const std::int64_t begin = shared.ends[i] - 1 - range.length;
          shared.from[i] = range.from - begin;
          shared.to[i] = range.to - begin;
          steps = {larger(begin, own.begin), smaller(begin + range.length, own.end)};
        }
        const int longest =
            reduce_in_team(team, clamp_count(steps.end - steps.begin, 1 << 20), Max{});
        const std::int64_t end = smaller(shared.ends[last], own.end);
        if (longest <= 2 * Plan::items) {
          copy_range(shared, i, steps, 1);
        } else if (longest <= width * Plan::items &&
                   longest * (last + 1) <= 3 * (end - own.begin)) {
          copy_each_range(team, shared, last, {own.begin, end}, longest);
        } else {
          copy_steps(team, shared, last, {own.begin, end});
        }
        own.begin = end;
      }
    }

    /// If ranges are short and alike, the same few threads for each are quicker than a search for
    /// each item's range.
    template <class Team>
    KOHORT_IMPL_FUNCTION void copy_each_range(const Team& team, const Shared& shared, int last,
                                              const Stretch& steps, int longest) const {
      const int log2_lanes = highest_bit((longest - 1U) / Plan::items) + 1;
      const int lane = team.rank() & ((1 << log2_lanes) - 1);
      KOHORT_IMPL_NO_UNROLL
      for (int range = team.rank() >> log2_lanes; range <= last; range += threads >> log2_lanes) {
        const std::int64_t begin = range == 0 ? steps.begin : shared.ends[range - 1];
        copy_range(shared, range, {begin + lane, smaller(shared.ends[range] - 1, steps.end)},
                   1 << log2_lanes);
      }
    }

    /// Copies every `stride`th of a few steps of one range.
    KOHORT_IMPL_FUNCTION void copy_range(const Shared& shared, int range, Stretch steps,
                                         int stride) const {
      KOHORT_IMPL_NO_UNROLL
      for (; steps.begin < steps.end; steps.begin += Plan::items * stride) {
        const auto count = static_cast<int>(steps.end - steps.begin);
        const auto from = source + (steps.begin + shared.from[range]);
        const auto to = destination + (steps.begin + shared.to[range]);
        UninitializedArray<T, Plan::items> items;
        KOHORT_IMPL_UNROLL
        for (int i = 0; i < Plan::items; ++i)
          items.value[i] = read<Backend>(from, smaller(i * stride, count - 1));
        KOHORT_IMPL_UNROLL
        for (int i = 0; i < Plan::items; ++i) {
          if (i * stride < count) write<Backend>(to, i * stride, items.value[i]);
        }
      }
    }

    /// The range in scratch, from `range` to `last`, to which a step belongs.
    KOHORT_IMPL_FUNCTION static int range_of(const Shared& shared, int range, int last,
                                             std::int64_t step) {
      if (step < shared.ends[range]) return range;
      if (step < shared.ends[++range]) return range;
      return partition_point(range + 1, last,
                             [&](int other) { return shared.ends[other] <= step; });
    }

    template <class Team>
    KOHORT_IMPL_FUNCTION void copy_steps(const Team& team, const Shared& shared, int last,
                                         Stretch steps) const {
      KOHORT_IMPL_NO_UNROLL
      for (int range = 0; steps.begin < steps.end;) {
        range = range_of(shared, range, last, steps.begin);
        const int left =
            clamp_count(smaller(shared.ends[range] - 1, steps.end) - steps.begin, 1 << 30);
        if (left >= Plan::tile_size) {
          copy_long(team, source + (steps.begin + shared.from[range]),
                    destination + (steps.begin + shared.to[range]), left);
          steps.begin += left;
        } else {
          const auto group = team.subgroup();
          const int first = group.id() * width * Plan::items + group.lane();
          copy_mixed(shared, range, last, {steps.begin + first, steps.end});
          steps.begin += Plan::tile_size;
        }
      }
    }

    /// One thread's steps of a tile that has several ranges.
    KOHORT_IMPL_FUNCTION void copy_mixed(const Shared& shared, int range, int last,
                                         const Stretch& steps) const {
      int owners[Plan::items];
      KOHORT_IMPL_UNROLL
      for (int i = 0; i < Plan::items; ++i) {
        const std::int64_t step = smaller(steps.begin + i * width, steps.end - 1);
        // Each range has a step.
        range = range_of(shared, range, i == 0 ? last : smaller(range + width, last), step);
        owners[i] = step == steps.begin + i * width && step != shared.ends[range] - 1 ? range : -1;
      }
      UninitializedArray<T, Plan::items> items;
      KOHORT_IMPL_UNROLL
      for (int i = 0; i < Plan::items; ++i) {
        items.value[i] =
            owners[i] < 0 ? blank<T>()
                          : read<Backend>(source, steps.begin + i * width + shared.from[owners[i]]);
      }
      KOHORT_IMPL_UNROLL
      for (int i = 0; i < Plan::items; ++i) {
        if (owners[i] >= 0)
          write<Backend>(destination, steps.begin + i * width + shared.to[owners[i]],
                         items.value[i]);
      }
    }

    /// A part of one range, in wide accesses if both sides are aligned alike.
    template <class Team>
    KOHORT_IMPL_FUNCTION static void copy_long(const Team& team, const Source& from,
                                               const Destination& to, int count) {
      const auto get = [&](int i) { return read<Backend>(from, i); };
      const auto put = [&](int i, const T& item) { write<Backend>(to, i, item); };
      int done = 0;
      if constexpr (Holds<Source, T> && Holds<Destination, T> && moves_as_bytes<T> &&
                    widest_access % sizeof(T) == 0) {
        constexpr int each = widest_access / sizeof(T);
        const auto head = static_cast<int>((0 - reinterpret_cast<std::uintptr_t>(to.first)) %
                                           widest_access / sizeof(T));
        if (from.contiguous() && to.contiguous() && is_aligned(from.first + head, widest_access) &&
            is_aligned(to.first + head, widest_access)) {
          using Wide = Access<widest_access>;
          const auto* wide_from = reinterpret_cast<const Wide*>(from.first + head);
          auto* wide_to = reinterpret_cast<Wide*>(to.first + head);
          if (team.rank() < head) put(team.rank(), get(team.rank()));
          copy_in_batches<Wide>(
              team, 0, (count - head) / each,
              [&](int i) { return Backend::template load<Cache::normal>(wide_from + i); },
              [&](int i, const Wide& bytes) {
                Backend::template store<Cache::normal>(wide_to + i, bytes);
              });
          done = count - (count - head) % each;
        } else if constexpr (sizeof(T) < sizeof(std::uint32_t)) {
          if (from.contiguous() && to.contiguous() && is_aligned(to.first, sizeof(T)))
            done = copy_shifted(team, from.first, to.first, count);
        }
      }
      copy_in_batches<T>(team, done, count, get, put);
    }

    /// Copies short items by words, each made of two of the source's. Returns how many it copied.
    template <class Team>
    KOHORT_IMPL_FUNCTION static int copy_shifted(const Team& team, const T* from, T* to,
                                                 int count) {
      using Word = Access<sizeof(std::uint32_t)>;
      constexpr int each = sizeof(Word) / sizeof(T);
      // With a word to spare at either end, no read leaves the range.
      const int head = each + static_cast<int>((0 - reinterpret_cast<std::uintptr_t>(to)) %
                                               sizeof(Word) / sizeof(T));
      const int words = (count - head) / each - 1;
      const unsigned shift = reinterpret_cast<std::uintptr_t>(from + head) % sizeof(Word);
      const auto* source =
          reinterpret_cast<const Word*>(reinterpret_cast<const char*>(from + head) - shift);
      for (int i = team.rank(); i < head; i += threads) to[i] = from[i];
      copy_in_batches<std::uint32_t>(
          team, 0, words,
          [&](int i) {
            const std::uint64_t both =
                std::uint64_t{source[i + 1].parts[0]} << 32U | source[i].parts[0];
            return static_cast<std::uint32_t>(both >> 8 * shift);
          },
          [&](int i, std::uint32_t word) {
            reinterpret_cast<Word*>(to + head)[i].parts[0] = word;
          });
      return head + words * each;
    }
  };

  GpuBatchedCopy(const Context<Exec>& context, Arena& arena, std::int64_t ranges)
      : m_context(context),
        m_ends(arena.take<std::int64_t>(ranges)),
        m_scan(context, arena, ranges) {}

  template <class Ranges, class Source, class Destination>
  void run(const Ranges& ranges, const Source& source, const Destination& destination) const {
    m_scan.template run<true>(computed<std::int64_t>(ranges), cursor<Backend>(m_ends), {}, Plus{},
                              Misfits{{}, ranges.faults});
    // Only the device knows the path's length. Any number of teams is right.
    const std::int64_t most_steps = smaller(ranges.room, std::int64_t{1} << 32U) + ranges.count;
    launch_looping<4>(m_context, "copy", most_steps,
                      Kernel<Ranges, Source, Destination>{ranges, m_ends, source, destination});
  }

 private:
  const Context<Exec>& m_context;
  std::int64_t* m_ends;
  GpuScan<Exec, std::int64_t, Plus> m_scan;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
