// SPDX-License-Identifier: Apache-2.0
#pragma once

// A CPU thread's writes of its items to places of their own.

#include <Kohort/impl/bits.hpp>
#include <Kohort/impl/cursor.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// Writes `count` items to `to[indices[i]]`, in order.
template <class Backend, class Destination, class T, class Index>
KOHORT_IMPL_FUNCTION void scatter(const Destination& to, const T* items, const Index* indices,
                                  int count) {
  const auto index = [&](int i) { return static_cast<std::int64_t>(indices[i]); };
  int i = 0;
  if constexpr (Destination::in_memory) {
    constexpr int lookahead = 96;
    // Loads that follow a store wait for its address, so a few items are read ahead of the stores.
    constexpr int batch = sizeof(T) <= 16 ? 4 : 1;
    for (int j = 0; j < smaller(lookahead, count); ++j) Backend::prefetch_for_write(&to[index(j)]);
    for (; i + lookahead + batch <= count; i += batch) {
      std::int64_t places[batch];
      UninitializedArray<T, batch> held;
      for (int j = 0; j < batch; ++j) {
        places[j] = index(i + j);
        held.value[j] = items[i + j];
      }
      for (int j = 0; j < batch; ++j) Backend::prefetch_for_write(&to[index(i + lookahead + j)]);
      for (int j = 0; j < batch; ++j) write<Backend>(to, places[j], held.value[j]);
    }
  }
  for (; i < count; ++i) write<Backend>(to, index(i), items[i]);
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
