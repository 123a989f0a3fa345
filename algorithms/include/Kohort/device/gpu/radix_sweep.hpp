// SPDX-License-Identifier: Apache-2.0
#pragma once

// One pass of the single-sweep radix sort. A team ranks its tile by the digit and orders it in
// scratch. One thread for each digit then looks back through the earlier tiles' counts, to learn
// where the tile's keys of that digit go. Where no team may wait, it reads that from TileStarts.
//
// If there are fewer teams than tiles, they take tile after tile. That is a little slower, but
// costs next to nothing if the pass is not made.

#include <Kohort/device/gpu/radix_starts.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// `Short` tiles are for Views that would leave most multiprocessors without one.
template <class Backend, class Data, bool Short = false>
struct SweepShape {
  using Key = typename Data::Key;
  using Value = typename Data::Value;
  /// Larger values do not pass through scratch: their positions in the tile do.
  static constexpr bool stages_values = sizeof(Value) <= 8;
  using Payload = std::conditional_t<stages_values, Value, int>;
  static constexpr std::size_t widest = largest<sizeof(Key), sizeof(Payload)>;

  static constexpr SortTile wanted =
      KOHORT_IMPL_SORT_IS_TUNED || Backend::architecture.sort_tile.threads == 0
          ? SortTile{KOHORT_TUNED_GPU_SORT_THREADS, KOHORT_TUNED_GPU_SORT_ITEMS}
          : Backend::architecture.sort_tile;
  static constexpr int threads =
      smaller(Backend::width >= 32 ? wanted.threads : 256, Backend::architecture.team_threads);
  /// What the digits' shifts leave for the tile.
  static constexpr int room = Backend::architecture.team_scratch - 257 * 8 - 32;
  /// Large values wait in the cache between their reads, so they get short tiles too.
  static constexpr std::size_t item_bytes = widest >= 8 || !stages_values ? 8 : 4;
  /// Short tiles leave registers for more teams.
  static constexpr int teams =
      Data::bytes == 1
          ? 1
          : KOHORT_TUNED_GPU_SORT_TEAMS * (item_bytes == 8 && sizeof(Value) <= 32 ? 3 : 2) / 2;
  // Single bytes need a long tile to keep the tiles' counts within 15% of the data.
  static constexpr int most_items =
      Data::bytes == 1
          ? 40
          : odd_floor(smaller(wanted.items * 4, room / threads) / larger(widest, item_bytes));
  /// The same bound holds for short ones, whose counts also take under a byte a key.
  static constexpr int least_items = divide_up(larger<int>(18432 / Data::bytes, 2304), threads) | 1;
  static constexpr bool may_be_short =
      !is_multi_pass<Backend> && stages_values && 3 * least_items <= 2 * most_items;
  static constexpr int items = Short ? least_items : most_items;
  static constexpr int size = threads * items;
  using Ranker = DigitRanker<Backend, threads, items>;
  using Passes = RadixPasses<Key, Ranker::bits>;
  static_assert(Ranker::digits <= threads);
};

template <class Exec, class Order, class Data, class Origin, bool Short>
struct SweepKernel {
  using Backend = BackendFor<Exec>;
  using Tiles = SweepShape<Backend, Data, Short>;
  using Key = typename Tiles::Key;
  using Value = typename Tiles::Value;
  using Ranker = typename Tiles::Ranker;
  using Ranked = SubgroupStriped<1>;
  static constexpr int digits = Ranker::digits;
  static constexpr int items = Tiles::items;
  static constexpr bool looks_back = !is_multi_pass<Backend>;
  static constexpr bool with_values = has_values<typename Data::Value>;

  struct Shared {
    alignas(widest_access) char overlaid[largest<Ranker::scratch_bytes, Tiles::size * Tiles::widest,
                                                 Tiles::threads * sizeof(std::uint64_t)>];
    /// From a key's place in the ordered tile to its place in the output.
    std::int64_t shifts[digits];
    std::int64_t tile;
  };
  using Threads = Shape<Tiles::threads, items>;
  using Resident = ResidentTeams<Tiles::teams>;
  /// The longest tiles leave no register to spare. Launched directly they spill more, and on an
  /// H200 take 5% longer.
  using Plan = std::conditional_t<Tiles::item_bytes == 4 && !Short,
                                  Kohort::Plan<Exec, Threads, SharedStep<Shared>, Resident>,
                                  KernelPlan<Exec, Threads, SharedStep<Shared>, Resident>>;

  Origin origin;
  Data data;
  Data spare;
  std::int64_t count;
  typename Tiles::Passes passes;
  /// For each tile and digit: a count under a tag. Tags rise from pass to pass, so that the words
  /// are cleared only once.
  std::uint64_t* states;
  int pass;
  int bundle_tiles;

  KOHORT_IMPL_FUNCTION bool is_made(unsigned made) const { return (made >> pass & 1U) != 0; }
  KOHORT_IMPL_FUNCTION bool starts_in_spare(unsigned made) const {
    return count_bits(Origin::is_numbered ? made >> pass : made & low_bits<unsigned>(pass)) % 2 !=
           0;
  }
  KOHORT_IMPL_FUNCTION bool reads_origin(unsigned made) const {
    return Origin::is_numbered && (made & low_bits<unsigned>(pass)) == 0;
  }

  template <class Team, class Place>
  KOHORT_IMPL_FUNCTION auto load_keys(const Team& team, unsigned made, const Place& span) const {
    if constexpr (Origin::is_numbered) {
      if (reads_origin(made))
        return keys_of(origin, load<Ranked, Direct>(team, origin.items, span));
    }
    return load<Ranked, Direct>(team, (starts_in_spare(made) ? spare : data).keys, span);
  }

  KOHORT_IMPL_FUNCTION TileStarts<digits> tile_starts() const {
    return {states, static_cast<int>(Plan::tiles(count)), bundle_tiles};
  }

  KOHORT_IMPL_FUNCTION void operator()(const typename Plan::member_type& member) const {
    const auto team = Plan::team(member);
    auto& shared = shared_of<Shared>(team);
    const unsigned made = passes.made();
    if (!is_made(made)) return;
    const bool in_spare = starts_in_spare(made);
    const Data from = in_spare ? spare : data;
    const Data to = in_spare ? data : spare;
    const auto tiles = static_cast<int>(Plan::tiles(count));
    // Tickets mostly follow league ranks. A wrong guess has served a neighbour.
    if (looks_back && reads_origin(made)) {
      prefetch_items(team, origin.items, team.span(count));
    } else if (looks_back) {
      prefetch_items(team, from.keys, team.span(count));
    }
    int tile = member.league_rank();
    KOHORT_IMPL_NO_UNROLL
    do {
      if constexpr (looks_back) {
        tile = static_cast<int>(take_ticket(team, passes.tickets(pass), shared.tile));
        if (tile >= tiles) return;
        if (tile == 0) find_digit_starts(team, shared);
      }
      const Span span = team.span(count, tile);
      if constexpr (Short) {
        sweep(team, shared, tile, span, made, from, to);
      } else if (span.count == Plan::tile_size) {
        sweep(team, shared, tile, FullSpan{span.offset}, made, from, to);
      } else {
        sweep(team, shared, tile, span, made, from, to);
      }
    } while (looks_back && tiles > member.league_size());
  }

  template <class Team, class Place>
  KOHORT_IMPL_FUNCTION void sweep(const Team& team, Shared& shared, std::int64_t tile,
                                  const Place& span, unsigned made, const Data& from,
                                  const Data& to) const {
    const auto digit = passes.template digit<Order>(pass);
    const auto keys = load_keys(team, made, span);
    auto ranks = keys.template like<int>();
    int start = 0;
    int own = 0;
    // Invalid items take the last digit. No tile follows that could be misled by its count.
    Ranker::template rank<true>(
        team, ranks, [&](int i) { return keys.valid(i) ? digit(keys[i]) : digits - 1U; }, true,
        [&](int value, int first, int found) {
          start = first;
          own = found;
          if (looks_back && tile != 0)
            Backend::publish(states + tile * digits + value, tag(false) + found);
        });
    team.barrier();
    auto* ordered = reinterpret_cast<Key*>(shared.overlaid);
    for_each_index(keys, [&](int i) { ordered[ranks[i]] = keys[i]; });

    if (!reads_origin(made)) prefetch_items(team, from.values, Span{span.offset, keys.count()});
    if (team.rank() < digits) {
      if constexpr (looks_back) {
        std::uint64_t* state = states + tile * digits + team.rank();
        const std::int64_t before = tile == 0 ? shared.shifts[team.rank()] : look_back(state, tile);
        Backend::publish(state, tag(true) + before + own);
        shared.shifts[team.rank()] = before - start;
      } else {
        shared.shifts[team.rank()] =
            tile_starts().start(static_cast<int>(tile), team.rank()) - start;
      }
    }
    team.barrier();

    const auto places = team.template tile<char, Striped>(keys.count());
    [[maybe_unused]] std::uint32_t packed_digits[divide_up(items, 4)] = {};
    for_each_index(places, [&](int i) {
      const Key key = ordered[places.position(i)];
      const unsigned value = digit(key);
      if constexpr (moves_keys<Data>) {
        if (!Origin::is_numbered || passes.count() > 1)
          to.keys[shared.shifts[value] + places.position(i)] = key;
      }
      if constexpr (with_values) packed_digits[i / 4] |= value << (i % 4 * 8);
    });
    if constexpr (with_values) {
      auto* moved = reinterpret_cast<typename Tiles::Payload*>(shared.overlaid);
      team.barrier();
      const auto values = from.values + span.offset + keys.position(0);
      for_each_index(keys, [&](int i) {
        const std::uint32_t rank = ranks[i];
        if constexpr (!Tiles::stages_values) {
          moved[rank] = keys.position(i);
        } else {
          if constexpr (Origin::is_numbered) {
            if (reads_origin(made)) {
              moved[rank] = static_cast<Value>(span.offset + keys.position(i));
              return;
            }
          }
          start_item_copy<Backend>(moved + rank, &values[keys.position(i) - keys.position(0)]);
        }
      });
      await_copies(team);
      const auto target = [&](int i) -> Value& {
        return to.values[shared.shifts[packed_digits[i / 4] >> (i % 4 * 8) & 0xffU] +
                         places.position(i)];
      };
      if constexpr (Tiles::stages_values) {
        for_each_index(places, [&](int i) { target(i) = moved[places.position(i)]; });
      } else {
        // Items that promise less often lie on wide accesses all the same.
        constexpr int promised = access_dividing(alignof(Value));
        constexpr int widest = sizeof(Value) % widest_access == 0 ? widest_access : promised;
        if (widest > promised && from.values.contiguous() && to.values.contiguous() &&
            is_aligned(from.values.first, widest) && is_aligned(to.values.first, widest)) {
          gather_values<widest>(places, from.values + span.offset, moved, target);
        } else {
          gather_values<promised>(places, from.values + span.offset, moved, target);
        }
      }
    }
  }

  /// No load may pass a store that could overlap it, so several go first.
  template <int AccessBytes, class Places, class Values, class Target>
  KOHORT_IMPL_FUNCTION static void gather_values(const Places& places, const Values& values,
                                                 const int* sources, const Target& target) {
    constexpr int batch = clamp_count(95 / sizeof(Value), 7) + 1;
    KOHORT_IMPL_UNROLL
    for (int first = 0; first < items; first += batch) {
      UninitializedArray<Value, batch> held;
      KOHORT_IMPL_UNROLL
      for (int i = first; i < smaller(first + batch, items); ++i) {
        if (places.valid(i))
          read_accesses<Backend, Cache::normal, AccessBytes, 1>(
              held.value + (i - first), &values[sources[places.position(i)]]);
      }
      KOHORT_IMPL_UNROLL
      for (int i = first; i < smaller(first + batch, items); ++i) {
        if (places.valid(i))
          write_accesses<Backend, Cache::normal, AccessBytes, 1>(&target(i),
                                                                 held.value + (i - first));
      }
    }
  }

  /// The first tile's keys of each digit follow all keys of lower digits.
  template <class Team>
  KOHORT_IMPL_FUNCTION void find_digit_starts(const Team& team, Shared& shared) const {
    const bool has_digit = team.rank() < digits;
    const std::uint64_t total = has_digit ? passes.totals(pass)[team.rank()] : 0;
    const std::uint64_t before = combine_threads(team, total, digits, Plus{}).before.value();
    if (has_digit) shared.shifts[team.rank()] = static_cast<std::int64_t>(before);
  }

  static constexpr unsigned count_bits_in_state = 56;

  /// Of a tile's own count, or of the place after its keys.
  KOHORT_IMPL_FUNCTION std::uint64_t tag(bool is_running) const {
    return std::uint64_t(2 * pass + (is_running ? 2 : 1)) << count_bits_in_state;
  }

  /// The place after the earlier tiles' keys of one digit. Several reads are under way at a time.
  KOHORT_IMPL_FUNCTION std::int64_t look_back(std::uint64_t* state, std::int64_t earlier) const {
    // Long tiles keep the cache busy, so reads that prove needless cost more than another round.
    constexpr int batch = Short ? 8 : 4;
    std::uint64_t sum = 0;
    KOHORT_IMPL_NO_UNROLL
    for (;; earlier -= batch, state -= batch * digits) {
      std::uint64_t words[batch];
      KOHORT_IMPL_UNROLL
      for (int i = 0; i < batch; ++i)
        words[i] = i < earlier ? Backend::observe(state - (i + 1) * digits) : 0;
      KOHORT_IMPL_UNROLL
      for (int i = 0; i < batch; ++i) {
        while (words[i] < tag(false)) {
          Backend::pause(100);
          words[i] = Backend::observe(state - (i + 1) * digits);
        }
        sum += words[i];
        if (words[i] >= tag(true)) {
          return static_cast<std::int64_t>(sum & low_bits<std::uint64_t>(count_bits_in_state));
        }
      }
    }
  }
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
