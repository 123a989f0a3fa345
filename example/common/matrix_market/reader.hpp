// Reads a Matrix Market file of any form into coordinate entries.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "matrix_market/error.hpp"

namespace matrix_market {

/// Entries in the file's order, counted from 0. Each mirror image follows its original, and zeros
/// and duplicates are kept.
struct Matrix {
  int rows = 0;
  int columns = 0;
  bool is_complex = false;
  std::vector<int> row;
  std::vector<int> column;
  std::vector<double> real;
  std::vector<double> imaginary;  ///< Empty unless `is_complex`.
  std::vector<std::string> warnings;
};

/// Parses the bytes of a file. Throws `Error`, whose message starts with `name` and the line.
Matrix parse(std::string bytes, std::string_view name);

/// Reads and parses the file at `path`, which may be a pipe.
Matrix read(const std::string& path);

}  // namespace matrix_market
