// SPDX-License-Identifier: Apache-2.0
#pragma once

// What a GPU vendor's library needs from one call to the next.

#include <set>

#include "support/data.hpp"

namespace Bench {

struct PeerStorage {
  /// One case's temporary storage, and the calls that it is known to suit.
  Vector<char> memory;
  std::set<const void*> suited;
  /// Writes a result that came to the host to where the check looks, which is not the peer's work.
  std::function<void()> delivery;

  template <class T>
  void returned(const Vector<T>& to, std::type_identity_t<T> value) {
    delivery = [to, value] { Kokkos::deep_copy(to, value); };
  }
};

/// Runs `call(storage, bytes)`. Only the first, untimed, run asks for the size and allocates.
template <class Call>
void with_storage(PeerStorage& storage, const Call& call) {
  static char this_call;
  if (storage.suited.insert(&this_call).second) {
    std::size_t needed = 0;
    call(nullptr, needed);
    if (storage.memory.size() < needed)
      storage.memory = allocate<char>(static_cast<std::int64_t>(needed));
  }
  std::size_t bytes = storage.memory.size();
  call(storage.memory.data(), bytes);
}

}  // namespace Bench
