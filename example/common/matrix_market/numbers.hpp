// Numbers as C, Fortran and Python programs write them.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace matrix_market {

/// A decimal number, `inf` or `nan`. Exponents may be Fortran's (1.5D+3, 1.5Q3, 1.5+103).
/// Nothing if `word` is something else, or too large for a double.
std::optional<double> parse_real(std::string_view word);

/// A whole number, also when written as a real (3.0, 3e2). Magnitudes beyond 2^62 become 2^62.
std::optional<std::int64_t> parse_whole(std::string_view word);

}  // namespace matrix_market
