#pragma once

#include <stdexcept>

namespace matrix_market {

/// A file that cannot be read. The message gives its name, the line if there is one, and the cause.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace matrix_market
