// SPDX-License-Identifier: Apache-2.0
#pragma once

// Items of up to 8 bytes as unsigned words, which hashes and atomics take.

#include <Kohort/impl/items.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// The word that holds a `T` for an atomic exchange.
template <class T>
using ExchangeWord = std::conditional_t<sizeof(T) <= 4, std::uint32_t, std::uint64_t>;

template <class T>
KOHORT_IMPL_FUNCTION ExchangeWord<T> to_exchange_word(const T& item) {
  ExchangeWord<T> word = 0;
  copy_bytes(&word, &item, sizeof(T));
  return word;
}

template <class T>
KOHORT_IMPL_FUNCTION T from_exchange_word(ExchangeWord<T> word) {
  Uninitialized<T> item;
  copy_bytes(&item.value, &word, sizeof(T));
  return item.value;
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
