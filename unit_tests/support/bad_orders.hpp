// SPDX-License-Identifier: Apache-2.0
#pragma once

// Comparators that are no strict weak order, and what must hold of a sort under them.

#include <optional>

#include "buffer.hpp"
#include "keys.hpp"

namespace Support {

/// `a < b`, but one answer in `period` is random, and differs each time that it is asked.
struct Erratic {
  std::uint64_t* calls;
  unsigned period;

  KOKKOS_FUNCTION bool operator()(double a, double b) const {
    std::uint64_t bits = Kokkos::atomic_fetch_add(calls, 1U) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 31U) * 0xd1342543de82ef95U >> 24U;
    return period != 0 && bits / 2 % period == 0 ? bits % 2 != 0 : a < b;
  }
};

/// Distinct keys with their indices as values, and an order in which they cannot be sorted.
class BadSort {
 public:
  /// With a `period` of 0 the comparator is a plain `<`, and some keys are NaNs.
  BadSort(int count, unsigned period)
      : m_input(converted<double>(random_permutation(count))), m_period(period) {
    for (int left = period == 0 && count > 0 ? 1 << random_int(0, 9) : 0; left > 0; --left)
      m_input[random_int(0, count - 1)] = std::nan("");
    m_keys.emplace(m_input);
    m_values.emplace(indices(count));
  }

  View<double> keys() const { return m_keys->view(); }
  View<int> values() const { return m_values->view(); }
  Erratic compare() const { return {m_calls.data(), m_period}; }
  const std::vector<double>& input() const { return m_input; }

  testing::AssertionResult kept_keys() const { return same_in_any_order(m_keys->read(), m_input); }

  testing::AssertionResult kept_pairs() const {
    const auto order = m_values->read();
    const auto result = same_in_any_order(order, indices(m_input.size()));
    return result ? same(m_keys->read(), gathered(m_input, order)) : result;
  }

 private:
  std::vector<double> m_input;
  unsigned m_period;
  std::optional<Output<double>> m_keys;
  std::optional<Output<int>> m_values;
  Output<std::uint64_t> m_calls{std::vector{random_bits()}};
};

/// NaNs, noise alone, and faults so rare that only some merges tear.
inline constexpr unsigned bad_periods[] = {0, 1, 30, 3000};

}  // namespace Support
