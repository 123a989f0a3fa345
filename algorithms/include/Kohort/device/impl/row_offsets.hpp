// SPDX-License-Identifier: Apache-2.0
#pragma once

// Rows given by CRS-style offsets: row r is the items from offsets[r] up to offsets[r + 1].

#include <Kohort/device/impl/faults.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Backend, class Offsets>
struct RowOffsets {
  static_assert(std::is_integral_v<typename Offsets::value_type>, "Kohort: offsets are integers");
  Offsets offsets;
  std::int64_t rows;
  /// The items that the rows may cover.
  std::int64_t count;
  Faults faults;

  KOHORT_IMPL_FUNCTION std::int64_t start(std::int64_t row) const {
    return static_cast<std::int64_t>(read<Backend>(offsets, row));
  }
  KOHORT_IMPL_FUNCTION Stretch operator[](std::int64_t row) const {
    return {start(row), start(row + 1)};
  }

  KOHORT_IMPL_FUNCTION bool is_valid(const Stretch& items) const {
    return (0 <= items.begin) & (items.begin <= items.end) & (items.end <= count);
  }

  /// Records a row that runs backwards or outside the items.
  KOHORT_IMPL_FUNCTION bool check(std::int64_t row, const Stretch& items) const {
    if (!is_valid(items)) faults.record(row);
    return is_valid(items);
  }

  KOHORT_IMPL_FUNCTION void operator()(std::int64_t row) const { check(row, (*this)[row]); }
};

template <class Call, class Input>
auto row_offsets(const Call& call, const Input& offsets, std::int64_t count) {
  return RowOffsets<typename Call::Backend, decltype(offsets.cursor)>{
      offsets.cursor, larger<std::int64_t>(offsets.count - 1, 0), count, checked_faults(call)};
}

template <class Call, class Offsets, class Items>
void finish_rows(const Call& call, const Offsets& offsets, const Items& items) {
  finish_checked(call, [&](const std::string& row) {
    return "row " + row + " of " + offsets.description() + " runs backwards or outside the " +
           std::to_string(items.count) + " items of " + items.description();
  });
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
