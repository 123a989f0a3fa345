// SPDX-License-Identifier: Apache-2.0
#pragma once

// Merging on GPUs. A first kernel finds how much of each input comes before each tile of the
// output; then a team merges each tile's share in scratch.

#include <Kohort/device/gpu/strip.hpp>
#include <Kohort/device/impl/each_index.hpp>
#include <Kohort/device/impl/sort_data.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Key, class Value>
struct MergeShape {
  static constexpr std::size_t widest = largest<sizeof(Key), sizeof(Value)>;
  static_assert(widest <= 256,
                "Kohort: on a GPU, whole-View algorithms take items of up to 256 bytes");
  static constexpr int threads = widest <= 128 ? 256 : 128;
  static constexpr int items =
      smaller(odd_floor(96 / (sizeof(Key) + (has_values<Value> ? sizeof(Value) : 0))), 23);
  static constexpr int size = threads * items;

  struct Shared {
    alignas(largest<widest_word, alignof(Key), alignof(Value)>) char bytes[size * widest];
  };
  template <class Exec>
  using Plan = Kohort::Plan<Exec, Shape<threads, items>, SharedStep<Shared>,
                            Resident<BackendFor<Exec>, threads, (widest <= 8 ? 4 : 0)>>;
};

/// Writes the merge of `a_count` pairs at `a` and those at `b`, `count` in all.
template <class Key, class Value, class Team, class A, class B, class To, class Compare>
KOHORT_FUNCTION void merge_tile(const Team& team, const A& a, int a_count, const B& b, int count,
                                const To& to, const Compare& compare) {
  constexpr int items = Team::items;
  require_callable<typename Team::backend_type, const Compare, const Key, const Key>();
  const auto fetch = [&](auto* strip, const auto& from_a, const auto& from_b) KOHORT_INLINE_LAMBDA {
    team.barrier();
    fill_strip(team, strip, from_a, a_count);
    fill_strip(team, strip + a_count, from_b, count - a_count);
    await_strips(team);
  };
  const auto deliver = [&](auto* strip, const auto& tile, const auto& output) KOHORT_INLINE_LAMBDA {
    team.barrier();
    for_each(tile, [&](int i) { strip[tile.position(i)] = tile[i]; });
    empty_strip(team, strip, output, count);
  };

  auto* key_strip = reinterpret_cast<Key*>(team.impl_scratch());
  fetch(key_strip, a.keys, b.keys);
  auto keys = team.template tile<Key, Blocked>(count);
  [[maybe_unused]] int sources[items] = {};
  if (keys.valid(0))
    merge_staged(Staging<typename Team::backend_type, Key, 1, 1>(team.impl_scratch()), 0, a_count,
                 count, keys, sources, compare);
  deliver(key_strip, keys, to.keys);
  if constexpr (has_values<Value>) {
    auto* value_strip = reinterpret_cast<Value*>(team.impl_scratch());
    fetch(value_strip, a.values, b.values);
    auto values = keys.template like<Value>();
    for_each(values, [&](int i) { values[i] = value_strip[sources[i]]; });
    deliver(value_strip, values, to.values);
  }
}

/// How many of a tile's `count` items are a's, where the splits around it are `taken` and `next`.
/// The limits matter only to a comparator that is no strict weak order.
KOHORT_FUNCTION int share_of_first(std::int64_t taken, std::int64_t next, std::int64_t done,
                                   int count, std::int64_t b_count) {
  const int least = clamp_count(count - (b_count - (done - taken)), count);
  return larger(clamp_count(next - taken, count), least);
}

template <class Exec, class T>
class GpuMerge {
  using Backend = BackendFor<Exec>;
  using Tiles = MergeShape<T, NoValues>;

 public:
  template <class A, class B, class Compare>
  struct Inputs {
    A a;
    B b;
    std::int64_t a_count;
    std::int64_t b_count;
    Compare compare;
    std::int64_t* splits;

    KOHORT_FUNCTION void operator()(std::int64_t tile) const {
      require_callable<Backend, const Compare, const T, const T>();
      splits[tile] = merge_split([&](std::int64_t i) { return read<Backend>(a, i); }, a_count,
                                 [&](std::int64_t i) { return read<Backend>(b, i); }, b_count,
                                 smaller(tile * Tiles::size, a_count + b_count), compare);
    }
  };

  template <class Input, class Destination>
  struct Kernel {
    using Plan = typename Tiles::template Plan<Exec>;
    Input in;
    Destination destination;

    KOHORT_FUNCTION void operator()(const typename Plan::member_type& member) const {
      const auto team = Plan::team(member);
      const Span span = team.span(in.a_count + in.b_count);
      const std::int64_t taken = in.splits[member.league_rank()];
      const int share = share_of_first(taken, in.splits[member.league_rank() + 1], span.offset,
                                       span.count, in.b_count);
      merge_tile<T, NoValues>(team, pairs(in.a + taken, NoValues{}), share,
                              pairs(in.b + (span.offset - taken), NoValues{}), span.count,
                              pairs(destination + span.offset, NoValues{}), in.compare);
    }
  };

  GpuMerge(const Context<Exec>& context, Arena& arena, std::int64_t a_count, std::int64_t b_count)
      : m_context(context),
        m_a_count(a_count),
        m_b_count(b_count),
        m_tiles(divide_up(a_count + b_count, Tiles::size)),
        m_splits(arena.take<std::int64_t>(m_tiles + 1)) {}

  template <class A, class B, class Destination, class Compare>
  void run(const A& a, const B& b, const Destination& destination, const Compare& compare) const {
    using Input = Inputs<A, B, Compare>;
    const Input in{a, b, m_a_count, m_b_count, compare, m_splits};
    each_index(m_context, "split", m_tiles + 1, in);
    launch_teams(m_context, "merge", m_tiles, Kernel<Input, Destination>{in, destination});
  }

 private:
  const Context<Exec>& m_context;
  std::int64_t m_a_count;
  std::int64_t m_b_count;
  std::int64_t m_tiles;
  std::int64_t* m_splits;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
