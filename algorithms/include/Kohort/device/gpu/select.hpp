// SPDX-License-Identifier: Apache-2.0
#pragma once

// The single-pass selection on GPUs. Each subgroup takes consecutive items, a row of one per lane
// at a time, so that a ballot makes its writes consecutive.

#include <Kohort/device/gpu/chain.hpp>
#include <Kohort/device/impl/selection.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// As `fill_strip`, with the item before the span if there is one.
template <class Team, class T, class Source>
KOHORT_FUNCTION void fill_strip_with_lead(const Team& team, T* strip, const Source& source,
                                          const Span& span) {
  fill_strip(team, strip, source + span.offset, span.count);
  if (team.rank() == 0 && span.offset != 0) {
    strip[-1] = read<typename Team::backend_type>(source, span.offset - 1);
  }
}

template <class Exec, class T>
class GpuSelect {
  using Backend = BackendFor<Exec>;
  using Tiles = StripShape<Backend, sizeof(T), std::int64_t, 31>;
  using Links = Chain<Backend, std::int64_t, Plus>;

 public:
  struct Shared {
    typename Links::template Slots<Tiles::threads> slots;
    Strip<T, Tiles::size, true> items;
  };

  template <class Source, class Rule, class Kept, class Rejected>
  struct Kernel {
    using Plan = typename Tiles::template Plan<Exec, Shared>;
    static constexpr int width = Backend::width;
    Links chain;
    Source source;
    std::int64_t count;
    Rule rule;
    Kept kept;
    Rejected rejected;
    std::int64_t* result;
    bool in_place;

    KOHORT_FUNCTION void operator()(const typename Plan::member_type& member) const {
      const auto team = Plan::team(member);
      auto& shared = shared_of<Shared>(team);
      prefetch_likely_tile(team, source, count);
      const std::int64_t tile = chain.join(team, shared.slots);
      const Span span = team.span(count, tile);
      // In place, an earlier team may be writing the lead item, but only onto itself.
      if constexpr (Rule::looks_back) {
        fill_strip_with_lead(team, shared.items.data(), source, span);
      } else {
        fill_strip(team, shared.items.data(), source + span.offset, span.count);
      }
      await_strips(team);

      const auto group = team.subgroup();
      const int group_first = group.id() * width * Plan::items;
      const int first = group_first + group.lane();
      const auto own = cursor<Backend>(shared.items.data() + first);
      const int own_count = clamp_count((span.count - first + width - 1) / width, Plan::items);
      const bool leads = tile == 0 && team.rank() == 0;
      std::uint32_t flags = 0;
      for_up_to<Plan::items>(own_count, [&](int i) {
        if (rule(own, i * width, leads && i == 0)) flags |= 1U << i;
      });
      const int total = reduce(group, count_bits(flags));
      const std::int64_t kept_before =
          chain
              .scan_subgroups(team, shared.slots, tile, total, group.elect(), team.subgroups, {},
                              Plus{}, in_place)
              .value();
      if (chain.is_last(tile) && team.rank() == team.size() - 1) *result = kept_before + total;

      write_flagged(group, own, flags, kept, kept_before);
      if constexpr (keeps_rejected<Rejected>) {
        write_flagged(group, own, ~flags & low_bits<std::uint32_t>(own_count), rejected,
                      span.offset + group_first - kept_before);
      }
      chain.leave(team);
    }

    template <class Group, class Items, class Output>
    KOHORT_FUNCTION static void write_flagged(const Group& group, const Items& own,
                                              std::uint32_t flags, const Output& output,
                                              std::int64_t first) {
      const int room = clamp_count(output.room - first, width * Plan::items);
      const auto to = output.items + (room == 0 ? 0 : first);
      int written = 0;
      KOHORT_UNROLL
      for (int i = 0; i < Plan::items; ++i) {
        const bool flag = (flags >> i & 1U) != 0;
        const LaneMask writers = group.ballot(flag);
        const int at = written + group.rank_among(writers);
        if (flag && at < room) write<Backend>(to, at, own[i * width]);
        written += group.size_of(writers);
      }
    }
  };

  GpuSelect(const Context<Exec>& context, Arena& arena, std::int64_t count, bool in_place, bool)
      : m_context(context),
        m_count(count),
        m_in_place(in_place),
        m_chain(context, arena, larger<std::int64_t>(divide_up(count, Tiles::size), 1)) {}

  template <class Source, class Rule, class Kept, class Rejected>
  void run(const Source& source, const Rule& rule, const Kept& kept, const Rejected& rejected,
           std::int64_t* result) const {
    m_chain.launch(m_context, "select",
                   Kernel<Source, Rule, Kept, Rejected>{m_chain, source, m_count, rule, kept,
                                                        rejected, result, m_in_place});
  }

 private:
  const Context<Exec>& m_context;
  std::int64_t m_count;
  bool m_in_place;
  Links m_chain;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
