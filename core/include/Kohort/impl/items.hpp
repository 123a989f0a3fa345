// SPDX-License-Identifier: Apache-2.0
#pragma once

// Holding and moving items of any trivially copyable type, as bytes.

#include <Kohort/backend/backend.hpp>
#include <cstring>

namespace Kohort::inline KOHORT_MODE::Impl {

/// Room for a `T`, which need not have a default constructor.
template <class T>
struct Uninitialized {
  union {
    T value;
  };
  /// On a GPU it starts as zeros, for the reason that Tile's constructor gives.
  KOHORT_FUNCTION Uninitialized() {
    KOKKOS_IF_ON_DEVICE(
        (if constexpr (sizeof(T) <= 128) memset(static_cast<void*>(&value), 0, sizeof(T));))
  }
};

KOHORT_FUNCTION void copy_bytes(void* destination, const void* source, std::size_t bytes) {
  memcpy(destination, source, bytes);
}

/// A placeholder for an item that is never used: all its bytes are zero.
template <class T>
KOHORT_FUNCTION T blank() {
  Uninitialized<T> item;
  memset(static_cast<void*>(&item.value), 0, sizeof(T));
  return item.value;
}

/// Reads `Count` items from memory, in words of `WordBytes` to which `source` is aligned.
template <class Backend, Cache Hint, int WordBytes, int Count, class T>
KOHORT_FUNCTION void read_words(T* items, const void* source) {
  KOHORT_UNROLL
  for (std::size_t i = 0; i < Count * sizeof(T) / WordBytes; ++i) {
    const auto word = Backend::template load<Hint>(static_cast<const Word<WordBytes>*>(source) + i);
    copy_bytes(reinterpret_cast<char*>(items) + i * WordBytes, &word, WordBytes);
  }
}

/// Writes `Count` items to memory, in words of `WordBytes` to which `destination` is aligned.
template <class Backend, Cache Hint, int WordBytes, int Count, class T>
KOHORT_FUNCTION void write_words(void* destination, const T* items) {
  KOHORT_UNROLL
  for (std::size_t i = 0; i < Count * sizeof(T) / WordBytes; ++i) {
    Word<WordBytes> word;
    copy_bytes(&word, reinterpret_cast<const char*>(items) + i * WordBytes, WordBytes);
    Backend::template store<Hint>(static_cast<Word<WordBytes>*>(destination) + i, word);
  }
}

template <class Backend, Cache Hint, class T, int WordBytes = word_dividing(alignof(T))>
KOHORT_FUNCTION T read_item(const T* address) {
  if constexpr (Backend::is_gpu && (Hint != Cache::normal || WordBytes > alignof(T))) {
    Uninitialized<T> item;
    read_words<Backend, Hint, WordBytes, 1>(&item.value, address);
    return item.value;
  } else {
    return *address;
  }
}

template <class Backend, Cache Hint, class T>
KOHORT_FUNCTION void write_item(T* address, const T& item) {
  if constexpr (Backend::is_gpu && Hint != Cache::normal) {
    write_words<Backend, Hint, word_dividing(alignof(T)), 1>(address, &item);
  } else {
    *address = item;
  }
}

/// An item as the 32-bit words that lanes exchange; spare bytes are zero.
template <class T>
struct LaneWords {
  static constexpr int count = (sizeof(T) + 3) / 4;
  std::uint32_t words[count];

  KOHORT_FUNCTION explicit LaneWords(const T& item) {
    words[count - 1] = 0;
    copy_bytes(words, &item, sizeof(T));
  }
};

/// The item whose words are `move(word)` for each word of `item`.
template <class T, class Move>
KOHORT_FUNCTION T move_words(const T& item, const Move& move) {
  static_assert(std::is_trivially_copyable_v<T>,
                "Kohort: lanes exchange values as bytes; use a trivially copyable type");
  LaneWords<T> bits(item);
  KOHORT_UNROLL
  for (int i = 0; i < LaneWords<T>::count; ++i) bits.words[i] = move(bits.words[i]);
  Uninitialized<T> moved;
  copy_bytes(&moved.value, bits.words, sizeof(T));
  return moved.value;
}

template <class Backend, class T>
KOHORT_FUNCTION T shuffle(typename Backend::Mask mask, const T& item, int source) {
  return move_words(item, [&](std::uint32_t word) { return Backend::shuffle(mask, word, source); });
}

template <class Backend, class T>
KOHORT_FUNCTION T shuffle_up(typename Backend::Mask mask, const T& item, int distance) {
  return move_words(item,
                    [&](std::uint32_t word) { return Backend::shuffle_up(mask, word, distance); });
}

template <class Backend, class T>
KOHORT_FUNCTION typename Backend::Mask match_any(typename Backend::Mask mask, const T& item) {
  const LaneWords<T> bits(item);
  auto peers = mask;
  KOHORT_UNROLL
  for (int i = 0; i < LaneWords<T>::count; ++i) peers &= Backend::match_any(mask, bits.words[i]);
  return peers;
}

template <class Backend, class T>
KOHORT_FUNCTION bool match_all(typename Backend::Mask mask, const T& item) {
  const LaneWords<T> bits(item);
  bool same = true;
  KOHORT_UNROLL
  for (int i = 0; i < LaneWords<T>::count; ++i) same &= Backend::match_all(mask, bits.words[i]);
  return same;
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
