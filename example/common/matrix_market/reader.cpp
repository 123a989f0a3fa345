#include "matrix_market/reader.hpp"

#include <complex>
#include <utility>

#include "matrix_market/header.hpp"
#include "matrix_market/lines.hpp"
#include "matrix_market/numbers.hpp"
#include "matrix_market/text.hpp"

namespace matrix_market {
namespace {

using Value = std::complex<double>;

struct Position {
  int row;
  int column;
};

// An array lists its columns in turn. With a symmetry it leaves out what mirroring gives.
int first_array_row(const Header& header, int column) {
  if (header.symmetry == Symmetry::general) return 0;
  return header.symmetry == Symmetry::skew_symmetric ? column + 1 : column;
}

Position next_in_array(const Header& header, Position at) {
  if (at.row + 1 < header.rows) return {at.row + 1, at.column};
  return {first_array_row(header, at.column + 1), at.column + 1};
}

void require_entry_words(const Lines& lines, const Header& header) {
  if (std::ssize(lines.words()) == header.index_words() + header.value_words()) return;
  std::string form = header.format == Format::coordinate ? "ROW COLUMN " : "";
  if (header.value_words() > 0) form += header.value_words() == 1 ? "VALUE " : "REAL IMAGINARY ";
  form.pop_back();
  lines.fail("expected '" + form + "', as the banner says, but found " + quote(lines.text()));
}

int read_index(const Lines& lines, int word, const char* what, int size) {
  const std::string_view text = lines.words()[word];
  const std::optional<std::int64_t> index = parse_whole(text);
  if (!index) lines.fail(quote(text) + " is not a " + what + " index");
  if (*index < 1 || *index > size) {
    lines.fail(std::string(what) + " index " + quote(text) + " is out of the range 1 to " +
               std::to_string(size));
  }
  return static_cast<int>(*index - 1);
}

double read_number(const Lines& lines, int word) {
  const std::string_view text = lines.words()[word];
  const std::optional<double> number = parse_real(text);
  if (number) return *number;
  const bool has_comma = text.find(',') != std::string_view::npos;
  lines.fail(quote(text) + (has_comma ? " is not a number; use a decimal point and no commas"
                                      : " is not a number that a double can hold"));
}

Value read_value(const Lines& lines, const Header& header) {
  const int first = header.index_words();
  if (header.field == Field::pattern) return 1.0;
  const double real = read_number(lines, first);
  if (header.field == Field::integer && !parse_whole(lines.words()[first])) {
    lines.fail(quote(lines.words()[first]) + " is not an integer, as the banner says it is");
  }
  return {real, header.field == Field::complex ? read_number(lines, first + 1) : 0.0};
}

Value mirrored(Value value, Symmetry symmetry) {
  if (symmetry == Symmetry::skew_symmetric) return -value;
  return symmetry == Symmetry::hermitian ? std::conj(value) : value;
}

// Collects entries and their mirror images.
class Collector {
 public:
  Collector(const Header& header, const Lines& lines) : symmetry_(header.symmetry), lines_(lines) {
    matrix_.rows = header.rows;
    matrix_.columns = header.columns;
    matrix_.is_complex = header.field == Field::complex;
    const std::size_t most = header.stored * (symmetry_ == Symmetry::general ? 1 : 2);
    matrix_.row.reserve(most);
    matrix_.column.reserve(most);
    matrix_.real.reserve(most);
    if (matrix_.is_complex) matrix_.imaginary.reserve(most);
  }

  void add(Position at, Value value) {
    push(at, value);
    if (symmetry_ == Symmetry::general) return;
    if (at.row != at.column) {
      note_triangle(at);
      push({at.column, at.row}, mirrored(value, symmetry_));
    } else if (symmetry_ == Symmetry::skew_symmetric && value != 0.0) {
      lines_.fail("a skew-symmetric matrix has only zeros on its diagonal");
    } else if (symmetry_ == Symmetry::hermitian && value.imag() != 0.0) {
      note_complex_diagonal();
    }
  }

  Matrix finish() { return std::move(matrix_); }

 private:
  void push(Position at, Value value) {
    if (std::ssize(matrix_.row) == max_entries) {
      lines_.fail("the matrix is beyond the limit of " + std::to_string(max_entries) + " entries");
    }
    matrix_.row.push_back(at.row);
    matrix_.column.push_back(at.column);
    matrix_.real.push_back(value.real());
    if (matrix_.is_complex) matrix_.imaginary.push_back(value.imag());
  }

  // Edge lists rightly use both triangles, but so does a full matrix under the wrong banner.
  void note_triangle(Position at) {
    const bool is_first = !std::exchange(at.row > at.column ? has_lower_ : has_upper_, true);
    if (is_first && has_lower_ && has_upper_) {
      matrix_.warnings.push_back(
          lines_.message("entries lie on both sides of the diagonal, and each is mirrored; if the "
                         "file holds the whole matrix, its banner should say 'general'"));
    }
  }

  // No error, since a computed matrix may have rounding noise there.
  void note_complex_diagonal() {
    if (std::exchange(has_complex_diagonal_, true)) return;
    matrix_.warnings.push_back(
        lines_.message("a Hermitian matrix has a real diagonal, but " + quote(lines_.text()) +
                       " has an imaginary part; it is kept, as are any later ones"));
  }

  Symmetry symmetry_;
  const Lines& lines_;
  Matrix matrix_;
  bool has_lower_ = false;
  bool has_upper_ = false;
  bool has_complex_diagonal_ = false;
};

}  // namespace

Matrix parse(std::string bytes, std::string_view name) {
  const std::string text = decode(std::move(bytes), name);
  Lines lines(text, name);
  const Header header = read_header(lines);
  const std::string promised = std::to_string(header.stored);

  Collector collector(header, lines);
  Position at{first_array_row(header, 0), 0};
  for (std::int64_t count = 0; count < header.stored; ++count) {
    if (!lines.next_with_words()) {
      lines.fail("the file ends after " + std::to_string(count) + " of " + promised +
                 " entries; is it truncated?");
    }
    require_entry_words(lines, header);
    if (header.format == Format::coordinate) {
      at = {read_index(lines, 0, "row", header.rows),
            read_index(lines, 1, "column", header.columns)};
    } else if (count > 0) {
      at = next_in_array(header, at);
    }
    collector.add(at, read_value(lines, header));
  }
  if (lines.next_with_words()) {
    lines.fail("the size line promises " + promised +
               " entries, but there is more: " + quote(lines.text()));
  }
  return collector.finish();
}

Matrix read(const std::string& path) { return parse(read_bytes(path), path); }

}  // namespace matrix_market
