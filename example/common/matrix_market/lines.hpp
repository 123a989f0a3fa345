// Walks text line by line, splits lines into words, and words errors with the line's number.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace matrix_market {

class Lines {
 public:
  /// `text` must outlive this object. Lines end in LF, CRLF or CR.
  Lines(std::string_view text, std::string_view name) : rest_(text), name_(name) {}

  /// Moves to the next line; false at the end of the text.
  bool next();

  /// Moves to the next line that is neither blank nor a comment; false if there is none.
  bool next_with_words();

  std::string_view text() const { return line_; }

  /// The line's words, up to a comment: `%` anywhere, or `#` at the start.
  const std::vector<std::string_view>& words() const { return words_; }

  std::int64_t bytes_left() const { return static_cast<std::int64_t>(rest_.size()); }

  /// "NAME: line N: cause".
  std::string message(const std::string& cause) const;

  /// Throws an `Error` with `message(cause)`.
  [[noreturn]] void fail(const std::string& cause) const;

 private:
  std::string_view rest_;
  std::string_view line_;
  std::vector<std::string_view> words_;
  std::string name_;
  std::int64_t number_ = 0;
};

/// Replaces `words` with the parts of `text` between spaces and tabs.
void split(std::string_view text, std::vector<std::string_view>& words);

/// `text` in quotes, shortened and with control characters spelled as `\x1B`, for a message.
std::string quote(std::string_view text);

}  // namespace matrix_market
