// SPDX-License-Identifier: Apache-2.0
#pragma once

// One rank's particles. Space is a ring of strips along x, and rank r owns those from r up to r
// + 1.

#include "support/mix.hpp"
#include "support/vector.hpp"

namespace migrate {

using namespace example;

using Exec = Kokkos::DefaultExecutionSpace;

struct Particle {
  double x, y, vx, vy;
  std::int64_t id;
};

using Particles = Vector<Exec, Particle>;

inline Particles first(const Particles& particles, int count) {
  return {particles, std::pair(0, count)};
}

struct Strips {
  int rank;
  int ranks;

  KOKKOS_FUNCTION int owner(const Particle& particle) const {
    return Kokkos::min(static_cast<int>(particle.x), ranks - 1);
  }
};

struct Swarm {
  /// `speed` is the most strips that a particle passes in a step.
  Swarm(Strips own, int size, int capacity, double speed)
      : strips(own),
        count(size),
        now("now", capacity),
        spare("spare", capacity),
        outbox("outbox", capacity),
        offsets("offsets", own.ranks + 1) {
    scatter(speed);
  }

  void scatter(double speed) const {
    const auto all = now;
    const std::int64_t rank = strips.rank;
    Kokkos::parallel_for(
        "migrate::scatter", Range<Exec>(exec, 0, count), KOKKOS_LAMBDA(std::int64_t i) {
          const std::int64_t id = rank << 32 | i;
          const auto draw = [&](int which) {
            return static_cast<double>(mix(4 * id + which) >> 32U) * 0x1p-32;
          };
          all(i) = {rank + draw(0), draw(1), speed * (2 * draw(2) - 1), draw(3), id};
        });
  }

  void move() const {
    const auto all = now;
    const double length = strips.ranks;
    Kokkos::parallel_for(
        "migrate::move", Range<Exec>(exec, 0, count), KOKKOS_LAMBDA(std::int64_t i) {
          const double x = all(i).x + all(i).vx;
          all(i).x = x - length * Kokkos::floor(x / length);
          all(i).y += all(i).vy;
        });
  }

  Exec exec;
  Strips strips;
  /// The particles are the first `count` of `now`.
  int count;
  Particles now;
  Particles spare;
  /// After packing, those for rank r lie in `outbox` from offsets(r) up to offsets(r + 1), and only
  /// those that stay are left in `now`.
  Particles outbox;
  Vector<Exec, int> offsets;
};

}  // namespace migrate
