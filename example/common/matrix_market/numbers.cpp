#include "matrix_market/numbers.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <string>

namespace matrix_market {
namespace {

template <class T>
std::errc convert(std::string_view word, T& value) {
  const char* const end = word.data() + word.size();
  const auto [stop, status] = std::from_chars(word.data(), end, value);
  return stop == end ? status : std::errc::invalid_argument;
}

// Rewrites a leading plus and Fortran's exponents into what from_chars takes.
std::string in_c_notation(std::string_view word) {
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  std::string text(word);
  const std::size_t exponent = text.find_first_of("dDqQeE+-", 1);
  if (exponent != std::string::npos) {
    const bool has_letter = text[exponent] != '+' && text[exponent] != '-';
    // Fortran drops the letter only after a mantissa with a point, which keeps "12-5" an error.
    if (has_letter || text.find('.') < exponent) text.replace(exponent, has_letter, 1, 'e');
  }
  return text;
}

}  // namespace

std::optional<double> parse_real(std::string_view word) {
  double value = 0;
  if (convert(word, value) == std::errc{}) return value;
  const std::string text = in_c_notation(word);
  const std::errc status = convert(text, value);
  if (status == std::errc{}) return value;
  if (status == std::errc::result_out_of_range) {
    value = std::strtod(text.c_str(), nullptr);  // tells an underflow from an overflow
    if (std::isfinite(value)) return value;
  }
  return std::nullopt;
}

std::optional<std::int64_t> parse_whole(std::string_view word) {
  if (int small = 0; convert(word, small) == std::errc{}) return small;
  const std::optional<double> real = parse_real(word);
  if (!real || !std::isfinite(*real) || std::trunc(*real) != *real) return std::nullopt;
  return static_cast<std::int64_t>(std::clamp(*real, -0x1p62, 0x1p62));
}

}  // namespace matrix_market
