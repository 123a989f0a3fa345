// SPDX-License-Identifier: Apache-2.0
#pragma once

// Holding and moving items as bytes.

#include <Kohort/backend/backend.hpp>
#include <Kohort/backend/ballots.hpp>
#include <Kohort/moves_as_bytes.hpp>
#include <Kohort/operators.hpp>
#include <cstring>

namespace Kohort::inline KOHORT_MODE::Impl {

/// Holds an item or an array of them, and neither constructs nor destroys any.
template <class T, bool = std::is_trivially_copyable_v<T>>
struct Unconstructed {
  union {
    T value;
  };
  KOHORT_IMPL_FUNCTION Unconstructed() {}
};

/// A union has no copy or destructor of its own if a member has. Not by memcpy: see `copy_items`.
template <class T>
struct Unconstructed<T, false> {
  union {
    T value;
  };
  KOHORT_IMPL_FUNCTION Unconstructed() {}
  KOHORT_IMPL_FUNCTION Unconstructed(const Unconstructed& other) { *this = other; }
  KOHORT_IMPL_FUNCTION ~Unconstructed() {}

  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment,cert-oop54-cpp): the items handle it.
  KOHORT_IMPL_FUNCTION Unconstructed& operator=(const Unconstructed& other) {
    static_assert(moves_as_bytes<T>);
    if constexpr (std::is_array_v<T>) {
      KOHORT_IMPL_UNROLL
      for (std::size_t i = 0; i < std::extent_v<T>; ++i) value[i] = other.value[i];
    } else {
      value = other.value;
    }
    return *this;
  }
};

/// Room for a `T` that moves as bytes, and need not have a default constructor.
template <class T>
struct Uninitialized : Unconstructed<T> {
  /// On a GPU it starts as zeros, for the reason that Tile's constructor gives.
  KOHORT_IMPL_FUNCTION Uninitialized() {
    KOKKOS_IF_ON_DEVICE((if constexpr (sizeof(T) <= 128)
                             KOHORT_IMPL_MEMSET(static_cast<void*>(&this->value), 0, sizeof(T));))
  }
};

/// nvcc 12.2 crashes on an array type that a function spells out with a constant of its own.
template <class T, int Count>
struct UninitializedArray : Uninitialized<T[Count]> {};

KOHORT_IMPL_FUNCTION void copy_bytes(void* destination, const void* source, std::size_t bytes) {
  KOHORT_IMPL_MEMCPY(destination, source, bytes);
}

/// A placeholder for an item that is never used: all its bytes are zero, if it moves as bytes.
template <class T>
KOHORT_IMPL_FUNCTION T blank() {
  if constexpr (!moves_as_bytes<T> && std::is_default_constructible_v<T>) {
    return T();
  } else {
    Uninitialized<T> item;
    KOHORT_IMPL_MEMSET(static_cast<void*>(&item.value), 0, sizeof(T));
    return item.value;
  }
}

/// Reads `Count` items from memory, in accesses of `AccessBytes` to which `source` is aligned.
template <class Backend, Cache Hint, int AccessBytes, int Count, class T>
KOHORT_IMPL_FUNCTION void read_accesses(T* items, const void* source) {
  KOHORT_IMPL_UNROLL
  for (std::size_t i = 0; i < Count * sizeof(T) / AccessBytes; ++i) {
    const auto bytes =
        Backend::template load<Hint>(static_cast<const Access<AccessBytes>*>(source) + i);
    copy_bytes(reinterpret_cast<char*>(items) + i * AccessBytes, &bytes, AccessBytes);
  }
}

/// Writes `Count` items to memory, in accesses of `AccessBytes` to which `destination` is aligned.
template <class Backend, Cache Hint, int AccessBytes, int Count, class T>
KOHORT_IMPL_FUNCTION void write_accesses(void* destination, const T* items) {
  KOHORT_IMPL_UNROLL
  for (std::size_t i = 0; i < Count * sizeof(T) / AccessBytes; ++i) {
    Access<AccessBytes> bytes;
    copy_bytes(&bytes, reinterpret_cast<const char*>(items) + i * AccessBytes, AccessBytes);
    Backend::template store<Hint>(static_cast<Access<AccessBytes>*>(destination) + i, bytes);
  }
}

template <class Backend, Cache Hint, class T, int AccessBytes = access_dividing(alignof(T))>
KOHORT_IMPL_FUNCTION T read_item(const T* address) {
  if constexpr (Backend::is_gpu && (Hint != Cache::normal || AccessBytes > alignof(T))) {
    Uninitialized<T> item;
    read_accesses<Backend, Hint, AccessBytes, 1>(&item.value, address);
    return item.value;
  } else {
    return *address;
  }
}

template <class Backend, Cache Hint, class T>
KOHORT_IMPL_FUNCTION void write_item(T* address, const T& item) {
  if constexpr (Backend::is_gpu && Hint != Cache::normal) {
    write_accesses<Backend, Hint, access_dividing(alignof(T)), 1>(address, &item);
  } else {
    *address = item;
  }
}

/// An item as the 32-bit words that lanes exchange; spare bytes are zero.
template <class T>
struct Registers {
  static constexpr int count = (sizeof(T) + 3) / 4;
  std::uint32_t words[count];

  KOHORT_IMPL_FUNCTION explicit Registers(const T& item) {
    words[count - 1] = 0;
    copy_bytes(words, &item, sizeof(T));
  }
};

/// The item whose words are `move(word)` for each word of `item`.
template <class T, class Move>
KOHORT_IMPL_FUNCTION T move_registers(const T& item, const Move& move) {
  static_assert(moves_as_bytes<T>,
                "Kohort: lanes exchange values as bytes; use a trivially copyable type, or "
                "specialise Kohort::moves_as_bytes");
  Registers<T> bits(item);
  KOHORT_IMPL_UNROLL
  for (int i = 0; i < Registers<T>::count; ++i) bits.words[i] = move(bits.words[i]);
  Uninitialized<T> moved;
  copy_bytes(&moved.value, bits.words, sizeof(T));
  return moved.value;
}

template <class Backend, class T>
KOHORT_IMPL_FUNCTION T shuffle(typename Backend::Mask mask, const T& item, int source) {
  return move_registers(item,
                        [&](std::uint32_t word) { return Backend::shuffle(mask, word, source); });
}

template <class Backend, class T>
KOHORT_IMPL_FUNCTION T shuffle_up(typename Backend::Mask mask, const T& item, int distance) {
  return move_registers(
      item, [&](std::uint32_t word) { return Backend::shuffle_up(mask, word, distance); });
}

template <class Backend, class T>
KOHORT_IMPL_FUNCTION typename Backend::Mask match_any(typename Backend::Mask mask, const T& item) {
  const Registers<T> bits(item);
  auto peers = mask;
  KOHORT_IMPL_UNROLL
  for (int i = 0; i < Registers<T>::count; ++i) {
    if constexpr (Backend::has_match) {
      peers &= Backend::match_any(mask, bits.words[i]);
    } else {
      peers &= match_by_ballots<Backend>(mask, bits.words[i]);
    }
  }
  return peers;
}

template <class Backend, class T>
KOHORT_IMPL_FUNCTION bool match_all(typename Backend::Mask mask, const T& item) {
  const Registers<T> bits(item);
  bool same = true;
  KOHORT_IMPL_UNROLL
  for (int i = 0; i < Registers<T>::count; ++i) {
    if constexpr (Backend::has_match) {
      same &= Backend::match_all(mask, bits.words[i]);
    } else {
      same &= Backend::ballot(mask, unlike_first<Backend>(mask, bits.words[i]) != 0) == 0;
    }
  }
  return same;
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
