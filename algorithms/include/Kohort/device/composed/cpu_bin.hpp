// SPDX-License-Identifier: Apache-2.0
#pragma once

// Binning on CPUs: a counting sort in which each worker has counts of its own, which is stable.
// Where those counts would outweigh the keys, it bins by atomics.

#include <Kohort/device/composed/atomic_bin.hpp>
#include <Kohort/impl/run_lists.hpp>
#include <numeric>
#include <optional>

namespace Kohort::inline KOHORT_MODE::Impl {

/// A cursor on the keys of a piece. Those that take work are worked out once, into `room`.
template <class Keys>
auto keys_of_piece(const Keys& all, const Stretch& piece,
                   [[maybe_unused]] typename Keys::value_type* room) {
  if constexpr (Keys::in_memory) {
    return all + piece.begin;
  } else {
    for (std::int64_t i = piece.begin; i < piece.end; ++i)
      room[i - piece.begin] = read<CpuBackend>(all, i);
    return cursor<CpuBackend>(room);
  }
}

/// The runs of equal keys in a piece.
template <class Keys>
struct PieceRuns {
  PieceRuns(const Keys& own, const Stretch& piece) : keys(own) {
    count = list_runs<piece_items>(keys, static_cast<int>(piece.end - piece.begin), starts);
  }
  auto key(int run) const { return read<CpuBackend>(keys, starts[run]); }
  int length(int run) const { return starts[run + 1] - starts[run]; }

  Keys keys;
  int starts[piece_items + 1];
  int count;
};

template <class Exec, class Job, bool IsStable>
class CpuBin {
  using Offset = typename Job::Offset;
  using Index = typename decltype(Job::permutation)::value_type;
  using Key = typename decltype(Job::keys)::value_type;
  static constexpr int short_run = 16;

 public:
  CpuBin(const Context<Exec>& context, Arena& arena, std::int64_t count, std::int64_t bins)
      : m_context(context),
        m_workers(workers_for(context, count)),
        m_pitch(round_up<std::int64_t>(bins, 32)) {
    if (m_workers == 1) return;
    const std::size_t data_bytes = count * (sizeof(Index) + sizeof(Key));
    if (m_pitch * m_workers * sizeof(Offset) <= data_bytes) {
      m_own = arena.take<Offset>(m_pitch * m_workers);
      m_totals = arena.take<std::int64_t>(m_workers);
    } else {
      m_shared.emplace(context, arena, count, bins);
    }
  }

  void run(const Job& job) const {
    if (m_shared) return m_shared->run(job);
    if (m_workers == 1) return each_worker(m_context, "deal", 1, [&](int) { run_alone(job); });
    each_part(m_context, "count", m_workers, job.count, [&](int worker, const Stretch& part) {
      count_keys(job, part, m_own + worker * m_pitch);
    });
    if (job.faults.any()) return;
    find_starts(job);
    each_part(m_context, "deal", m_workers, job.count,
              [&](int worker, const Stretch& part) { deal(job, part, m_own + worker * m_pitch); });
  }

 private:
  static void run_alone(const Job& job) {
    const auto next = job.offsets + 1;
    count_keys(job, {0, job.count}, next);
    if (job.faults.any()) return;
    job.offsets[0] = 0;
    serial_scan<CpuBackend, false>({0, job.bins}, next, Identity{}, next, Partial<Offset, Plus>(),
                                   Plus{});
    deal(job, {0, job.count}, next);
  }

  template <class Counts>
  static void count_keys(const Job job, const Stretch& part, const Counts counts) {
    for (std::int64_t bin = 0; bin < job.bins; ++bin) counts[bin] = 0;
    const auto count_piece = [&](const Stretch& piece) {
      Key room[piece_items];
      const PieceRuns runs(keys_of_piece(job.keys, piece, room), piece);
      for (int run = 0; run < runs.count; ++run) {
        if (is_below(runs.key(run), job.bins)) host_prefetch_for_write(&counts[runs.key(run)]);
      }
      for (int run = 0; run < runs.count; ++run) {
        if (Job::is_dropped(runs.key(run))) continue;
        KOHORT_IMPL_RARELY(!is_below(runs.key(run), job.bins))
        ? job.faults.record(piece.begin + runs.starts[run])
        : void(counts[runs.key(run)] += runs.length(run));
      }
    };
    in_pieces(part, count_piece, job.keys);
  }

  /// Replaces each worker's count of each bin by the place of its first such item.
  void find_starts(const Job& job) const {
    const int workers = workers_for(m_context, job.bins * m_workers);
    each_part(m_context, "add", workers, job.bins, [&](int part, const Stretch& bins) {
      Offset total = 0;
      for (int worker = 0; worker < m_workers; ++worker) {
        const Offset* own = m_own + worker * m_pitch;
        for (std::int64_t bin = bins.begin; bin < bins.end; ++bin) total += own[bin];
      }
      m_totals[part] = static_cast<std::int64_t>(total);
    });
    job.offsets[job.bins] =
        static_cast<Offset>(std::accumulate(m_totals, m_totals + workers, std::int64_t{0}));
    std::exclusive_scan(m_totals, m_totals + workers, m_totals, std::int64_t{0});
    each_part(m_context, "starts", workers, job.bins, [&](int part, const Stretch& bins) {
      auto next = static_cast<Offset>(m_totals[part]);
      for (std::int64_t first = bins.begin; first < bins.end; first += piece_items) {
        next = start_piece(job, first, clamp_count(bins.end - first, piece_items), next);
      }
    });
  }

  /// Goes through the workers' counts a row at a time, which vectorises.
  Offset start_piece(const Job& job, std::int64_t first, int bins, Offset next) const {
    Offset starts[piece_items] = {};
    for (int worker = 0; worker < m_workers; ++worker) {
      const Offset* own = m_own + worker * m_pitch + first;
      for (int i = 0; i < bins; ++i) starts[i] += own[i];
    }
    for (int i = 0; i < bins; ++i) {
      job.offsets[first + i] = next;
      next += std::exchange(starts[i], next);
    }
    for (int worker = 0; worker < m_workers; ++worker) {
      Offset* own = m_own + worker * m_pitch + first;
      for (int i = 0; i < bins; ++i) starts[i] += std::exchange(own[i], starts[i]);
    }
    return next;
  }

  /// A piece's places are found before any is written, so that cache misses overlap.
  template <class Counts>
  static void deal(const Job job, const Stretch& part, const Counts next) {
    const auto deal_piece = [&](const Stretch& piece) {
      Key room[piece_items];
      const PieceRuns runs(keys_of_piece(job.keys, piece, room), piece);
      Offset places[piece_items];
      bool is_whole = true;
      for (int run = 0; run < runs.count; ++run) {
        Job::is_dropped(runs.key(run)) ? void(is_whole = false)
                                       : host_prefetch_for_write(&next[runs.key(run)]);
      }
      for (int run = 0; run < runs.count; ++run) {
        if (Job::is_dropped(runs.key(run))) continue;
        places[run] = next[runs.key(run)];
        next[runs.key(run)] += runs.length(run);
        host_prefetch_for_write(&job.permutation[places[run]]);
      }
      const auto count = static_cast<int>(piece.end - piece.begin);
      if (is_whole && short_run * runs.count > count) {
        // A loop for each run would mostly end in a wrong guess of the branch predictor.
        for (int run = 0; run < runs.count; ++run) places[run] -= runs.starts[run];
        const Offset* shift = places;
        auto key = runs.key(0);
        KOHORT_IMPL_LONG_LOOP
        for (int i = 0; i < count; ++i) {
          const auto own = read<CpuBackend>(runs.keys, i);
          shift += own != std::exchange(key, own) ? 1 : 0;
          job.permutation[static_cast<Offset>(*shift + i)] = static_cast<Index>(piece.begin + i);
        }
        return;
      }
      for (int run = 0; run < runs.count; ++run) {
        if (Job::is_dropped(runs.key(run))) continue;
        const auto to = job.permutation + places[run];
        const auto first = static_cast<Index>(piece.begin + runs.starts[run]);
        const int length = runs.length(run);
        for (int i = 0; i < length; ++i) to[i] = static_cast<Index>(first + i);
      }
    };
    in_pieces(part, deal_piece, job.keys);
  }

  const Context<Exec>& m_context;
  int m_workers;
  std::int64_t m_pitch;
  Offset* m_own = nullptr;
  std::int64_t* m_totals = nullptr;
  std::optional<AtomicBin<Exec, Job, IsStable>> m_shared;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
