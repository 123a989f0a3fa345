#include "matrix_market/header.hpp"

#include <algorithm>
#include <cctype>
#include <initializer_list>
#include <utility>

#include "matrix_market/numbers.hpp"

namespace matrix_market {
namespace {

constexpr std::string_view banner_example = "'%%MatrixMarket matrix coordinate real general'";

// Lower case, with spaces for the punctuation that people get wrong.
std::string simplified(std::string_view line) {
  std::string text(line);
  for (char& c : text) {
    const bool is_punctuation = c == '%' || c == '-' || c == '_' || c == ',';
    c = is_punctuation ? ' ' : static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  }
  return text;
}

// The words of a banner, taken from the front.
class BannerWords {
 public:
  explicit BannerWords(std::string_view text) { split(text, words_); }

  bool empty() const { return next_ == words_.size(); }
  std::string describe_next() const { return empty() ? "nothing" : quote(words_[next_]); }

  bool take(std::string_view word) {
    const bool found = !empty() && words_[next_] == word;
    next_ += found;
    return found;
  }

  template <class T>
  bool take(std::initializer_list<std::pair<std::string_view, T>> choices, T& choice) {
    for (const auto& [word, meaning] : choices) {
      if (take(word)) {
        choice = meaning;
        return true;
      }
    }
    return false;
  }

 private:
  std::vector<std::string_view> words_;
  std::size_t next_ = 0;
};

bool take_symmetry(BannerWords& words, Symmetry& symmetry) {
  const bool found = words.take({{"general", Symmetry::general},
                                 {"unsymmetric", Symmetry::general},
                                 {"symmetric", Symmetry::symmetric},
                                 {"skew", Symmetry::skew_symmetric},
                                 {"skewsymmetric", Symmetry::skew_symmetric},
                                 {"hermitian", Symmetry::hermitian}},
                                symmetry);
  if (found && symmetry == Symmetry::skew_symmetric) words.take("symmetric");
  return found;
}

void read_form(BannerWords& words, const Lines& lines, Header& header) {
  const auto fail = [&](const std::string& wanted) {
    lines.fail("the banner has " + words.describe_next() + " where it needs " + wanted);
  };
  words.take("matrix");
  if (!words.take({{"coordinate", Format::coordinate}, {"array", Format::array}}, header.format)) {
    fail("'matrix coordinate' or 'matrix array'");
  }
  if (!words.take({{"real", Field::real},
                   {"double", Field::real},
                   {"float", Field::real},
                   {"integer", Field::integer},
                   {"pattern", Field::pattern},
                   {"complex", Field::complex}},
                  header.field)) {
    fail("real, integer, pattern or complex");
  }
  // Without a symmetry a matrix is general. After one, any words but another symmetry are remarks.
  if (!words.empty() && !take_symmetry(words, header.symmetry)) {
    fail("general, symmetric, skew-symmetric or hermitian");
  }
  if (Symmetry second{}; take_symmetry(words, second)) lines.fail("the banner has two symmetries");
  if (header.format == Format::array && header.field == Field::pattern) {
    lines.fail("an array cannot be a pattern; use the coordinate format");
  }
}

// "Matrix Market" in two words may also start a comment, so it needs a banner's next word too.
bool take_banner_name(BannerWords& words) {
  if (words.take("matrixmarket")) return true;
  return words.take("matrix") && words.take("market") && words.take("matrix");
}

// Blank lines and comments may come before the banner.
void read_banner(Lines& lines, Header& header) {
  if (lines.bytes_left() == 0) lines.fail("the file is empty");
  while (lines.next()) {
    const std::string text = simplified(lines.text());
    BannerWords words(text);
    if (take_banner_name(words)) return read_form(words, lines, header);
    if (!lines.words().empty()) {
      lines.fail("expected a banner such as " + std::string(banner_example) + ", found " +
                 quote(lines.text()));
    }
  }
  lines.fail("the file ends without a banner such as " + std::string(banner_example));
}

std::int64_t read_size(const Lines& lines, int word, const std::string& what, std::int64_t limit) {
  const std::string_view text = lines.words()[word];
  const std::optional<std::int64_t> size = parse_whole(text);
  if (!size || *size < 0) lines.fail(quote(text) + " is not a number of " + what);
  if (*size > limit) {
    lines.fail(quote(text) + " " + what + " are beyond the limit of " + std::to_string(limit));
  }
  return *size;
}

std::int64_t stored_in_array(const Header& header) {
  const std::int64_t rows = header.rows;
  if (header.symmetry == Symmetry::general) return rows * header.columns;
  return rows * (header.symmetry == Symmetry::skew_symmetric ? rows - 1 : rows + 1) / 2;
}

void read_sizes(Lines& lines, Header& header) {
  const bool is_array = header.format == Format::array;
  if (!lines.next_with_words()) lines.fail("the file ends before its size line");
  if (lines.words().size() != (is_array ? 2U : 3U)) {
    lines.fail(std::string("expected the size line '") +
               (is_array ? "ROWS COLUMNS" : "ROWS COLUMNS ENTRIES") + "', found " +
               quote(lines.text()));
  }
  header.rows = static_cast<int>(read_size(lines, 0, "rows", max_dimension));
  header.columns = static_cast<int>(read_size(lines, 1, "columns", max_dimension));
  if (header.symmetry != Symmetry::general && header.rows != header.columns) {
    lines.fail("a matrix with a symmetry must be square, but this one is " +
               std::to_string(header.rows) + " by " + std::to_string(header.columns));
  }
  header.stored = is_array ? stored_in_array(header) : read_size(lines, 2, "entries", max_entries);

  // A word takes a character and a separator, but for the last one.
  const int shortest_line = 2 * (header.index_words() + header.value_words());
  if (header.stored > (lines.bytes_left() + 1) / shortest_line) {
    lines.fail("the size line promises " + std::to_string(header.stored) + " entries, but only " +
               std::to_string(lines.bytes_left()) + " bytes follow; is the file truncated?");
  }
}

}  // namespace

Header read_header(Lines& lines) {
  Header header;
  read_banner(lines, header);
  read_sizes(lines, header);
  return header;
}

}  // namespace matrix_market
