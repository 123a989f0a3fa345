#pragma once

#include <array>

namespace assemble {

inline constexpr std::array stage_names{"drop_zeros", "count_rows", "offsets", "fill", "multiply"};

/// One figure for each stage.
using StageSeconds = std::array<double, stage_names.size()>;

}  // namespace assemble
