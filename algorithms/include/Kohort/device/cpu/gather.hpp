// SPDX-License-Identifier: Apache-2.0
#pragma once

// Making moves on CPUs. A worker takes a piece of rows through all columns, so that reading one
// overlaps writing another.

#include <Kohort/device/cpu/output_buffer.hpp>
#include <Kohort/device/impl/moves.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Exec, class Job>
struct CpuGather {
  static constexpr int piece_rows = 128;
  Job job;

  void run(const Context<Exec>& context, const char* step) const {
    const std::int64_t count = job.moving();
    const bool streams = outgrows_caches<std::int64_t>(count);
    const std::int64_t pieces = divide_up(count, piece_rows);
    each_part(context, step, workers_for(context, count), pieces, [&](int, const Stretch& own) {
      const Job copy = job;
      // Each piece's rows are requested while the one before is moved.
      Sources turns[2];
      int turn = 0;
      const auto next_piece = [&](const Stretch& piece) {
        request(copy, piece, turns[turn]);
        turn = 1 - turn;
        move_piece(copy, turns[turn], streams);
      };
      in_pieces<piece_rows>({own.begin * piece_rows, smaller(own.end * piece_rows, count)},
                            next_piece, job.permutation);
      move_piece(copy, turns[1 - turn], streams);
      if (streams) host_end_streaming();
    });
  }

 private:
  static constexpr int near = 256;

  struct Sources {
    Stretch piece{0, 0};
    std::int64_t rows[piece_rows];
  };

  static void request(const Job& job, const Stretch& piece, Sources& found) {
    const auto count = static_cast<int>(piece.end - piece.begin);
    found.piece = piece;
    std::int64_t* sources = found.rows;
    std::int64_t outside = 0;
    for (int i = 0; i < count; ++i) {
      sources[i] = job.source_of(piece.begin + i);
      outside |= sources[i] | static_cast<std::int64_t>(job.rows - std::uint64_t{1} - sources[i]);
    }
    for (int i = 0; KOHORT_IMPL_RARELY(outside < 0) && i < count; ++i)
      job.check(piece.begin + i, sources[i]);

    // Reading ahead covers the rows that lie near the one before.
    const Passing jumps(count - 1, [&](int i) {
      return static_cast<std::uint64_t>(sources[i + 1] - sources[i] + near) > 2 * near;
    });
    job.moves.impl_each([&]<class T>(const Move<T>& move) {
      for (int column = 0; column < move.columns; ++column) {
        const auto from = move.from.column(column);
        for (int i = 0; i < jumps.size(); ++i) host_prefetch(&from[sources[jumps[i] + 1]]);
      }
    });
  }

  static void move_piece(const Job& job, const Sources& found, bool streams) {
    const Stretch piece = found.piece;
    const auto count = static_cast<int>(piece.end - piece.begin);
    const std::int64_t* sources = found.rows;
    job.moves.impl_each([&]<class T>(const Move<T>& move) {
      for (int column = 0; column < move.columns; ++column) {
        const auto from = move.from.column(column);
        const auto to = move.to.column(column) + piece.begin;
        if (!from.contiguous() || !to.contiguous()) {
          for (int i = 0; i < count; ++i) to[i] = from[sources[i]];
          continue;
        }
        // Most permutations of particles or rows keep most of them near their places.
        if (piece.end <= job.rows) read_ahead(from, piece);
        UninitializedArray<T, piece_rows> staged;
        T* items = streams ? staged.value : to.first;
        KOHORT_IMPL_LONG_LOOP
        for (int i = 0; i < count; ++i) items[i] = from.first[sources[i]];
        if (streams) host_start_streaming(to.first, items, count * sizeof(T));
      }
    });
  }
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
