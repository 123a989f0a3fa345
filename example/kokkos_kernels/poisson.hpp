// SPDX-License-Identifier: Apache-2.0
#pragma once

// Poisson's equation in the unit cube, with u = 0 on its faces, by trilinear finite elements. The
// unknowns are the inner nodes, and the exact solution is a product of three parabolas.

#include <array>
#include <bit>

#include "matrix.hpp"

namespace kokkos_kernels {

class Poisson {
 public:
  /// `side` elements lie along each edge.
  explicit Poisson(int side) : m_side(side), m_inner(side - 1), m_step(1.0 / side) {}

  int unknowns() const { return m_inner * m_inner * m_inner; }

  /// Each element gives an entry for each pair of its inner corners, so up to 8 meet at one place.
  Entries entries() const {
    std::vector<int> rows, columns;
    std::vector<double> values;
    for (int element = 0; element < m_side * m_side * m_side; ++element) {
      std::array<int, 8> nodes;
      for (int corner = 0; corner < 8; ++corner) nodes[corner] = unknown_at(element, corner);
      for (int a = 0; a < 8; ++a) {
        for (int b = 0; b < 8; ++b) {
          if (nodes[a] < 0 || nodes[b] < 0) continue;
          rows.push_back(nodes[a]);
          columns.push_back(nodes[b]);
          values.push_back(stiffness(a, b));
        }
      }
    }
    return {unknowns(), unknowns(), uploaded<Exec>("row", rows), uploaded<Exec>("column", columns),
            uploaded<Exec>("value", values)};
  }

  /// Minus the exact solution's Laplacian at each node, times the volume around it.
  Vector<Exec, double> load() const {
    std::vector<double> loads(unknowns());
    for (int i = 0; i < unknowns(); ++i) {
      const auto [x, y, z] = parabolas_at(i);
      loads[i] = 8 * (x * y + y * z + z * x) * m_step * m_step * m_step;
    }
    return uploaded<Exec>("load", loads);
  }

  /// Its largest value is 1.
  double exact(int unknown) const {
    const auto [x, y, z] = parabolas_at(unknown);
    return x * y * z;
  }

  /// The method is of second order. Its constant is largest, at 5, on the coarsest mesh.
  double error_bound() const { return 6 * m_step * m_step; }

 private:
  /// -1 on a face of the cube.
  int unknown_at(int element, int corner) const {
    int unknown = 0;
    for (int axis = 0, stride = 1; axis < 3; ++axis, element /= m_side, stride *= m_inner) {
      const int place = element % m_side + (corner >> axis & 1) - 1;
      if (place < 0 || place >= m_inner) return -1;
      unknown += place * stride;
    }
    return unknown;
  }

  /// By the number of axes along which the two corners differ.
  double stiffness(int a, int b) const {
    constexpr std::array twelfths{4, 0, -1, -1};
    return twelfths[std::popcount(static_cast<unsigned>(a ^ b))] * m_step / 12;
  }

  std::array<double, 3> parabolas_at(int unknown) const {
    std::array<double, 3> heights;
    for (double& height : heights) {
      const double t = (unknown % m_inner + 1) * m_step;
      height = 4 * t * (1 - t);
      unknown /= m_inner;
    }
    return heights;
  }

  int m_side;
  int m_inner;
  double m_step;
};

}  // namespace kokkos_kernels
