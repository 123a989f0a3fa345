// SPDX-License-Identifier: Apache-2.0
#pragma once

// Checks that do not depend on the order of a rank's particles.

#include "swarm.hpp"

namespace migrate {

struct Census {
  /// A sum of hashes of what never changes in a particle, and one of its whole state.
  std::uint64_t identities = 0;
  std::uint64_t states = 0;
  /// The particles that another rank owns.
  int strays = 0;
};

inline Census census_of(const Swarm& swarm) {
  const auto all = swarm.now;
  const Strips strips = swarm.strips;
  Census census;
  Kokkos::parallel_reduce(
      "migrate::check", Range<Exec>(swarm.exec, 0, swarm.count),
      KOKKOS_LAMBDA(std::int64_t i, std::uint64_t & identities, std::uint64_t & states,
                    int& strays) {
        const auto with = [](std::uint64_t hash, double value) {
          return mix(hash + Kokkos::bit_cast<std::uint64_t>(value));
        };
        const Particle particle = all(i);
        const std::uint64_t identity = with(with(mix(particle.id), particle.vx), particle.vy);
        identities += identity;
        states += with(with(identity, particle.x), particle.y);
        strays += strips.owner(particle) != strips.rank ? 1 : 0;
      },
      census.identities, census.states, census.strays);
  return census;
}

}  // namespace migrate
