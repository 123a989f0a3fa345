// The banner and the size line.
#pragma once

#include <cstdint>
#include <limits>

#include "matrix_market/lines.hpp"

namespace matrix_market {

/// The most rows, and the most columns.
inline constexpr std::int64_t max_dimension = std::int64_t{1} << 28;

/// The most entries, mirror images included.
inline constexpr std::int64_t max_entries = std::numeric_limits<int>::max();

enum class Format { coordinate, array };
enum class Field { real, integer, pattern, complex };
enum class Symmetry { general, symmetric, skew_symmetric, hermitian };

struct Header {
  Format format = Format::coordinate;
  Field field = Field::real;
  Symmetry symmetry = Symmetry::general;
  int rows = 0;
  int columns = 0;
  std::int64_t stored = 0;  ///< The number of entry lines that follow.

  int index_words() const { return format == Format::coordinate ? 2 : 0; }
  int value_words() const { return field == Field::pattern ? 0 : field == Field::complex ? 2 : 1; }
};

/// Reads up to and including the size line. Fails on sizes beyond the limits above, or beyond what
/// the rest of the text has room for.
Header read_header(Lines& lines);

}  // namespace matrix_market
