// Checks the two versions' results against each other and against the input.
#pragma once

#include <limits>
#include <stdexcept>
#include <string>

#include "support/mix.hpp"
#include "workspace.hpp"

namespace assemble {
namespace checks {

// Entries come in any order, so sets of them are compared by the sum of their fingerprints.
template <class Scalar>
KOKKOS_FUNCTION std::uint64_t fingerprint(const Entry<Scalar>& entry) {
  const Kokkos::complex<double> value = entry.value;
  std::uint64_t hash = mix(mix(entry.row) + entry.column);
  hash = mix(hash + Kokkos::bit_cast<std::uint64_t>(value.real()));
  return mix(hash + Kokkos::bit_cast<std::uint64_t>(value.imag()));
}

/// |real| + |imaginary|, which neither overflows nor underflows as early as the modulus.
KOKKOS_INLINE_FUNCTION double magnitude(const Kokkos::complex<double>& value) {
  return Kokkos::abs(value.real()) + Kokkos::abs(value.imag());
}

template <class Exec, class Scalar>
std::uint64_t fingerprint_nonzeros(const Exec& exec, Vector<Exec, const Entry<Scalar>> entries,
                                   std::int64_t count) {
  std::uint64_t total = 0;
  Kokkos::parallel_reduce(
      "assemble::check::entries", Range<Exec>(exec, 0, count),
      KOKKOS_LAMBDA(std::int64_t i, std::uint64_t & sum) {
        if (entries(i).value != Scalar(0)) sum += fingerprint(entries(i));
      },
      total);
  return total;
}

/// The rows whose range differs from `other`'s, or lies outside the kept entries.
template <class Exec, class Scalar>
std::int64_t rows_with_wrong_range(const Workspace<Exec, Scalar>& work,
                                   const Workspace<Exec, Scalar>& other) {
  const auto offsets = work.offsets;
  const auto other_offsets = other.offsets;
  const std::int64_t kept = work.kept_count;
  std::int64_t wrong = 0;
  Kokkos::parallel_reduce(
      "assemble::check::offsets", Range<Exec>(work.exec, 0, work.problem.rows),
      KOKKOS_LAMBDA(std::int64_t row, std::int64_t & count) {
        const int begin = offsets(row);
        const int end = offsets(row + 1);
        count += begin != other_offsets(row) || end != other_offsets(row + 1) || begin < 0 ||
                 begin > end || end > kept;
      },
      wrong);
  return wrong;
}

template <class Exec, class Scalar>
std::uint64_t fingerprint_crs(const Workspace<Exec, Scalar>& work) {
  const auto offsets = work.offsets;
  const auto columns = work.crs_columns;
  const auto values = work.crs_values;
  std::uint64_t total = 0;
  Kokkos::parallel_reduce(
      "assemble::check::crs", Range<Exec>(work.exec, 0, work.problem.rows),
      KOKKOS_LAMBDA(std::int64_t row, std::uint64_t & sum) {
        for (int slot = offsets(row); slot < offsets(row + 1); ++slot) {
          sum += fingerprint(Entry<Scalar>{static_cast<int>(row), columns(slot), values(slot)});
        }
      },
      total);
  return total;
}

/// The rows where y differs from the CRS's product by more than the order of summation explains.
template <class Exec, class Scalar>
std::int64_t rows_with_wrong_y(const Workspace<Exec, Scalar>& work) {
  constexpr double epsilon = std::numeric_limits<double>::epsilon();
  const auto offsets = work.offsets;
  const auto columns = work.crs_columns;
  const auto values = work.crs_values;
  const auto x = work.problem.x;
  const auto y = work.y;
  std::int64_t wrong = 0;
  Kokkos::parallel_reduce(
      "assemble::check::y", Range<Exec>(work.exec, 0, work.problem.rows),
      KOKKOS_LAMBDA(std::int64_t row, std::int64_t & count) {
        Scalar sum(0);
        double scale = 0;
        for (int slot = offsets(row); slot < offsets(row + 1); ++slot) {
          const Scalar term = values(slot) * x(columns(slot));
          sum += term;
          scale += magnitude(term);
        }
        const double tolerance = 2 * epsilon * (offsets(row + 1) - offsets(row)) * scale;
        // With infinities or NaNs in a row there is no one right sum.
        count += Kokkos::isfinite(scale) && !(magnitude(y(row) - sum) <= tolerance);
      },
      wrong);
  return wrong;
}

inline void require(bool holds, const std::string& otherwise) {
  if (!holds) throw std::runtime_error("check failed: " + otherwise);
}

}  // namespace checks

/// Throws `std::runtime_error` unless both versions kept exactly the input's nonzero entries, built
/// the same CRS from them (order within a row aside), and computed the y that this CRS gives.
template <class Exec, class Scalar>
void check(const Workspace<Exec, Scalar>& kohort, const Workspace<Exec, Scalar>& kokkos) {
  using checks::require;
  const auto entries = kokkos.problem.entries;
  const std::uint64_t expected =
      checks::fingerprint_nonzeros<Exec, Scalar>(kokkos.exec, entries, entries.size());

  require(kohort.kept_count == kokkos.kept_count,
          "Kohort kept " + std::to_string(kohort.kept_count) + " entries and plain Kokkos " +
              std::to_string(kokkos.kept_count));
  const std::int64_t wrong_ranges = checks::rows_with_wrong_range(kohort, kokkos);
  require(wrong_ranges == 0, "the offsets disagree in " + std::to_string(wrong_ranges) + " rows");

  const auto check_version = [&](const std::string& name, const Workspace<Exec, Scalar>& work) {
    require(checks::fingerprint_nonzeros<Exec, Scalar>(work.exec, work.kept, work.kept_count) ==
                expected,
            name + " did not keep the input's nonzero entries");
    require(checks::fingerprint_crs(work) == expected,
            name + "'s CRS does not hold the input's nonzero entries");
    const std::int64_t wrong_y = checks::rows_with_wrong_y(work);
    require(wrong_y == 0,
            name + "'s y differs from its CRS's product in " + std::to_string(wrong_y) + " rows");
  };
  check_version("Kohort", kohort);
  check_version("plain Kokkos", kokkos);
}

}  // namespace assemble
