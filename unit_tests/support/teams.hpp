// SPDX-License-Identifier: Apache-2.0
#pragma once

// Running a team algorithm on many team sizes and lengths.

#include <Kohort/team/buffer.hpp>

#include "spaces.hpp"

namespace Support {

#ifdef KOHORT_TEST_EMULATOR
// One width with hidden lanes and no subgroups, and the narrowest and widest with them.
using TeamSpaces = testing::Types<Gpu<1>, Gpu<8>, Gpu<64>>;
#else
using TeamSpaces = Spaces;
#endif

template <class Space>
struct Trial {
  Space space;
  TeamSize size;
  int length;

  template <class Kernel, class... Arrays>
  void run(const Kernel& kernel, const Arrays&... arrays) const {
    launch(Kohort::with_scratch(team_policy(space, 1, size), arrays...), kernel);
  }
};

/// Calls `check(trial)` for each team size, with a short and a long random length, and then for
/// the edge lengths. No length exceeds `longest`.
template <class Space>
void for_trials(const std::function<void(const Trial<Space>&)>& check, int longest = 1 << 20) {
  const auto traced = [&](const TeamSize& size, int length) {
    SCOPED_TRACE(testing::Message() << size << ", length " << length);
    check({any_instance<Space>(), size, std::min(length, longest)});
  };
  const auto sizes = team_sizes<Space>(true);
  for (const TeamSize size : sizes) {
#ifdef KOHORT_TEST_EMULATOR
    if (Backend<Space>::width == 1 && size.team > 100) continue;
#endif
    traced(size, random_int(2, 140));
    traced(size, random_int(140, 2500));
  }
  for (const int length : {0, 0, 1, 2, 32, 64, 65, 256, 257, 512, 513}) {
    traced(sizes[random_bits() % std::min<std::size_t>(sizes.size(), 8)], length);
  }
#ifndef KOHORT_TEST_EMULATOR
  traced({Backend<Space>::is_gpu ? 1024 : odd_threads<Space>}, 16384 + 77);
#endif
}

#ifndef KOHORT_TEST_EMULATOR
/// One team on millions of items.
inline Trial<MainSpace> huge_trial() {
  return {MainSpace(), {Backend<MainSpace>::is_gpu ? 1024 : odd_threads<MainSpace>}, 2000003};
}
#endif

/// Runs `report` in the team's last thread, which sees the others' writes only if the call before
/// it synchronised.
template <class Member, class Report>
KOKKOS_FUNCTION void in_last_thread(const Member& member, const Report& report) {
  using Lanes = Kohort::Impl::BackendOf<Member>;
  if (Lanes::thread_rank(member) == Lanes::thread_count(member) - 1)
    Lanes::once_per_thread(member, report);
}

template <class Member, class T>
KOKKOS_FUNCTION void copy_in_last_thread(const Member& member, const T* from, std::size_t count,
                                         T* to) {
  in_last_thread(member, [&] {
    for (std::size_t i = 0; i < count; ++i) to[i] = from[i];
  });
}

}  // namespace Support
