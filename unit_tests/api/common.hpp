// SPDX-License-Identifier: Apache-2.0
#pragma once

// The types on which the signatures are tried.

#include <Kokkos_Core.hpp>
#include <type_traits>

namespace Api {

using Exec = Kokkos::DefaultExecutionSpace;
using Member = Kokkos::TeamPolicy<Exec>::member_type;
using Ints = Kokkos::View<int*>;
using Reals = Kokkos::View<double*>;

struct IsEven {
  KOKKOS_FUNCTION bool operator()(int item) const { return item % 2 == 0; }
};

/// Does not compile unless the result has exactly this type.
template <class Expected, class Result>
KOKKOS_FUNCTION void gives(const Result&) {
  static_assert(std::is_same_v<Result, Expected>);
}

}  // namespace Api
