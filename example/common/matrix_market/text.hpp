// From a file to its text.
#pragma once

#include <string>
#include <string_view>

namespace matrix_market {

/// The file's bytes. Throws `Error` if it cannot be read.
std::string read_bytes(const std::string& path);

/// Removes a byte order mark and a DOS end-of-file mark, narrows UTF-16, and turns no-break spaces
/// into spaces. Throws `Error` if the bytes are not text.
std::string decode(std::string bytes, std::string_view name);

}  // namespace matrix_market
