#include "matrix_market/text.hpp"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>
#include <vector>

#include "matrix_market/error.hpp"

namespace matrix_market {
namespace {

constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";
constexpr std::string_view utf16_little_endian_mark = "\xFF\xFE";
constexpr std::string_view utf16_big_endian_mark = "\xFE\xFF";
constexpr std::string_view no_break_space = "\xC2\xA0";

bool is_utf16(std::string_view bytes) {
  return bytes.starts_with(utf16_little_endian_mark) || bytes.starts_with(utf16_big_endian_mark);
}

void require_text(std::string_view bytes, std::string_view name) {
  const bool compressed =
      bytes.starts_with("\x1F\x8B") || bytes.starts_with("BZh") || bytes.starts_with("PK\x03\x04");
  // A stray NUL after the banner is left to its line, which may be a comment.
  const std::size_t null = bytes.substr(0, 1024).find('\0');
  const bool is_binary = null != std::string_view::npos && !is_utf16(bytes) &&
                         null <= bytes.find_first_of("\r\n", bytes.find('%'));
  if (compressed || is_binary) {
    throw Error(std::string(name) + ": line 1: this is not text" +
                (compressed
                     ? "; it is compressed or an archive, so unpack it first"
                     : ", as it has NUL bytes; unpack an archive, and save UTF-16 as UTF-8"));
  }
}

// Only comments have a use for characters beyond ASCII, so those become '?'.
std::string narrow_utf16(std::string_view bytes) {
  const std::size_t low = bytes.starts_with(utf16_little_endian_mark) ? 0 : 1;
  std::string text;
  text.reserve(bytes.size() / 2);
  for (std::size_t i = 2; i + 1 < bytes.size(); i += 2) {
    const int code = static_cast<unsigned char>(bytes[i + low]) +
                     256 * static_cast<unsigned char>(bytes[i + 1 - low]);
    text += code == 0xA0 ? ' ' : code < 0x80 ? static_cast<char>(code) : '?';
  }
  return text;
}

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};

}  // namespace

std::string read_bytes(const std::string& path) {
  const std::unique_ptr<std::FILE, CloseFile> file(std::fopen(path.c_str(), "rb"));
  if (!file) throw Error(path + ": cannot open: " + std::strerror(errno));
  std::string bytes;
  std::vector<char> chunk(std::size_t{1} << 20);
  while (const std::size_t count = std::fread(chunk.data(), 1, chunk.size(), file.get())) {
    bytes.append(chunk.data(), count);
    if (bytes.size() == count) require_text(bytes, path);  // before reading gigabytes of it
  }
  if (std::ferror(file.get())) throw Error(path + ": cannot read: " + std::strerror(errno));
  return bytes;
}

std::string decode(std::string bytes, std::string_view name) {
  require_text(bytes, name);
  if (is_utf16(bytes)) bytes = narrow_utf16(bytes);
  if (bytes.starts_with(utf8_mark)) bytes.erase(0, utf8_mark.size());
  if (bytes.ends_with('\x1A')) bytes.pop_back();
  for (std::size_t at = 0; (at = bytes.find(no_break_space, at)) != std::string::npos;) {
    bytes[at] = bytes[at + 1] = ' ';
  }
  return bytes;
}

}  // namespace matrix_market
