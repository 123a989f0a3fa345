#include "matrix_market/lines.hpp"

#include <algorithm>

#include "matrix_market/error.hpp"

namespace matrix_market {

bool Lines::next() {
  if (rest_.empty()) return false;
  const auto end =
      std::find_if(rest_.begin(), rest_.end(), [](char c) { return c == '\n' || c == '\r'; });
  line_ = rest_.substr(0, end - rest_.begin());
  rest_.remove_prefix(line_.size());
  if (rest_.starts_with('\r')) rest_.remove_prefix(1);
  if (rest_.starts_with('\n')) rest_.remove_prefix(1);
  ++number_;
  split(line_.substr(0, line_.find('%')), words_);
  if (!words_.empty() && words_.front().starts_with('#')) words_.clear();
  return true;
}

bool Lines::next_with_words() {
  while (next()) {
    if (!words_.empty()) return true;
  }
  return false;
}

std::string Lines::message(const std::string& cause) const {
  return name_ + ": line " + std::to_string(std::max<std::int64_t>(number_, 1)) + ": " + cause;
}

void Lines::fail(const std::string& cause) const { throw Error(message(cause)); }

void split(std::string_view text, std::vector<std::string_view>& words) {
  const auto is_space = [](char c) { return c == ' ' || c == '\t' || c == '\f' || c == '\v'; };
  words.clear();
  auto end = text.begin();
  while (true) {
    const auto begin = std::find_if_not(end, text.end(), is_space);
    if (begin == text.end()) return;
    end = std::find_if(begin, text.end(), is_space);
    words.push_back(text.substr(begin - text.begin(), end - begin));
  }
}

std::string quote(std::string_view text) {
  constexpr std::size_t longest = 60;
  std::string quoted = "'";
  for (const char c : text.substr(0, longest)) {
    const auto code = static_cast<unsigned char>(c);
    if (c == '\t' || code >= ' ') {
      quoted += c == '\t' ? ' ' : c;
    } else {
      quoted += {'\\', 'x', "01"[code / 16], "0123456789ABCDEF"[code % 16]};
    }
  }
  return quoted + (text.size() > longest ? "...'" : "'");
}

}  // namespace matrix_market
