// Finite-element contributions on a mesh of hexahedra.
#pragma once

#include "problem.hpp"
#include "support/mix.hpp"

namespace assemble {

/// Layers of `side` x `side` elements, as close to a cube as the entry count allows. Elements and
/// nodes are both numbered along x, then y, then z.
struct Mesh {
  static constexpr int corners = 8;
  static constexpr int entries_per_element = corners * corners;

  explicit Mesh(std::int64_t entries) {
    const auto elements =
        static_cast<int>((entries + entries_per_element - 1) / entries_per_element);
    while (side * side * side < elements) ++side;
    layers = (elements + side * side - 1) / (side * side);
  }

  int nodes() const { return (side + 1) * (side + 1) * (layers + 1); }

  KOKKOS_FUNCTION int node(int element, int corner) const {
    const int x = element % side + corner % 2;
    const int y = element / side % side + corner / 2 % 2;
    const int z = element / (side * side) + corner / 4;
    return x + (side + 1) * (y + (side + 1) * z);
  }

  int side = 1;
  int layers = 0;
};

/// Zero for 3 in 16 indices; otherwise each part has a magnitude in [0.5, 1.5) and either sign.
template <class Scalar>
KOKKOS_FUNCTION Scalar contribution(std::int64_t index) {
  const auto part = [](std::uint64_t bits) {
    const double magnitude = 0.5 + static_cast<double>(bits >> 12) * 0x1p-52;
    return (bits & 16) != 0 ? -magnitude : magnitude;
  };
  const std::uint64_t bits = mix(index);
  if (bits % 16 < 3) return Scalar(0);
  if constexpr (is_complex<Scalar>) {
    return Scalar(part(bits), part(mix(bits)));
  } else {
    return part(bits);
  }
}

/// `size` entries: an 8 x 8 block for each element, row by row, the last block cut short.
/// They are the same on every back end.
template <class Exec, class Scalar>
Problem<Exec, Scalar> generate(const Exec& exec, std::int64_t size) {
  const Mesh mesh(size);
  const auto entries = uninitialized_vector<Exec, Entry<Scalar>>("entries", size);
  Kokkos::parallel_for(
      "assemble::generate", Range<Exec>(exec, 0, size), KOKKOS_LAMBDA(std::int64_t i) {
        const auto element = static_cast<int>(i / Mesh::entries_per_element);
        const auto within = static_cast<int>(i % Mesh::entries_per_element);
        entries(i) = {mesh.node(element, within / Mesh::corners),
                      mesh.node(element, within % Mesh::corners), contribution<Scalar>(i)};
      });
  return make_problem<Exec, Scalar>(exec, mesh.nodes(), mesh.nodes(), entries);
}

}  // namespace assemble
