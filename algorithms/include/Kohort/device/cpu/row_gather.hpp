// SPDX-License-Identifier: Apache-2.0
#pragma once

// Moving long rows on CPUs. Workers share the words, not the rows, of which there may be few.

#include <Kohort/device/cpu/output_buffer.hpp>
#include <Kohort/device/impl/row_move.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Exec, class Order, int Rank, int Bytes>
struct CpuRowGather {
  using Word = Access<Bytes>;
  Order order;
  RowMove<Rank> move;

  void run(const Context<Exec>& context, const char* step) const {
    const std::int64_t rows = order.moving();
    const std::int64_t words = rows * move.words;
    if (words == 0) return;
    each_part(context, step, workers_for(context, words), words, [&](int, const Stretch& own) {
      const CpuRowGather copy = *this;
      move.goes_down_columns() ? copy.down_columns(own, rows) : copy.along_rows(own, rows);
    });
  }

 private:
  /// Calls `visit(line, first, count)` on the parts of lines that make up a stretch.
  template <class Visit>
  static void each_line(const Stretch& stretch, std::int64_t length, const Visit& visit) {
    std::int64_t line = stretch.begin / length;
    std::int64_t first = stretch.begin - line * length;
    for (std::int64_t left = stretch.end - stretch.begin; left > 0; first = 0) {
      const std::int64_t count = smaller(length - first, left);
      visit(line++, first, count);
      left -= count;
    }
  }

  static void copy_word(char* to, const char* from) { std::memcpy(to, from, Bytes); }

  void down_columns(const Stretch& own, std::int64_t rows) const {
    each_line(own, rows, [&](std::int64_t word, std::int64_t first, std::int64_t count) {
      const auto at = move.offsets(word);
      for (std::int64_t row = first; row < first + count; ++row) {
        copy_word(move.to + at.to + row * move.to_row,
                  move.from + at.from + order.checked_source_of(row) * move.from_row);
      }
    });
  }

  void along_rows(const Stretch& own, std::int64_t rows) const {
    const std::int64_t row_bytes = move.words * Bytes;
    const bool is_solid = move.is_solid(Bytes);
    // About 32 lines are on their way. The CPU itself finds the rest of a long row.
    const std::int64_t requested = is_solid ? smaller<std::int64_t>(row_bytes, 1024) : 1;
    const std::int64_t ahead = 32 / divide_up<std::int64_t>(requested, cache_line);
    const auto source = [&](std::int64_t row) {
      if (row + ahead < rows) request(order.source_of(row + ahead), requested);
      return move.from + order.checked_source_of(row) * move.from_row;
    };

    if (is_solid && move.to_row == row_bytes && outgrows_caches<Word>(rows * move.words)) {
      using Target = MemoryCursor<Word, false>;
      OutputBuffer<Word, Target> buffer({reinterpret_cast<Word*>(move.to), 1}, own.begin, own.end,
                                        true);
      const auto piece_of = [&](const Stretch& piece) {
        Word* next = buffer.open();
        each_line(piece, move.words, [&](std::int64_t row, std::int64_t first, std::int64_t count) {
          next = copy_run(next, reinterpret_cast<const Word*>(source(row)) + first, count);
        });
        buffer.commit(static_cast<int>(piece.end - piece.begin));
      };
      in_pieces<smaller(output_piece<Word>, 1024 / Bytes)>(own, piece_of);
      return buffer.flush();
    }
    each_line(own, move.words, [&](std::int64_t row, std::int64_t first, std::int64_t count) {
      const char* from = source(row);
      char* to = move.to + row * move.to_row;
      if (is_solid) {
        copy_run(reinterpret_cast<Word*>(to) + first, reinterpret_cast<const Word*>(from) + first,
                 count);
        return;
      }
      for (std::int64_t word = first; word < first + count; ++word) {
        const auto at = move.offsets(word);
        copy_word(to + at.to, from + at.from);
      }
    });
  }

  void request(std::int64_t row, std::int64_t bytes) const {
    if (!is_below(row, order.rows)) return;
    const char* first = move.from + row * move.from_row;
    for (std::int64_t at = 0; at < bytes; at += cache_line) host_prefetch(first + at);
    host_prefetch(first + bytes - 1);
  }

  /// A call of memcpy costs more than a short row.
  static Word* copy_run(Word* to, const Word* from, std::int64_t count) {
    if (count > 8) {
      std::memcpy(to, from, count * Bytes);
    } else {
      KOHORT_IMPL_UNROLL
      for (int i = 0; i < 8; ++i) {
        if (i < count) to[i] = from[i];
      }
    }
    return to + count;
  }
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
