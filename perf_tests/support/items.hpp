// SPDX-License-Identifier: Apache-2.0
#pragma once

// Items of any type from 1 to 32 bytes, in several distributions.

#include "data.hpp"

namespace Bench {

/// A user's struct. Its first word orders it, and it adds word by word.
template <int Bytes>
struct Record {
  static constexpr int length = Bytes / 8;
  std::uint64_t words[length];

  KOKKOS_FUNCTION bool operator<(const Record& other) const { return words[0] < other.words[0]; }
  KOKKOS_FUNCTION bool operator==(const Record& other) const {
    bool same = true;
    for (int k = 0; k < length; ++k) same = same && words[k] == other.words[k];
    return same;
  }
  KOKKOS_FUNCTION Record operator+(Record other) const {
    for (int k = 0; k < length; ++k) other.words[k] += words[k];
    return other;
  }
};

/// As in the names of cases: `u8`, `f64`, `24byte`.
template <class T>
std::string type_name() {
  if (std::is_class_v<T>) return std::to_string(sizeof(T)) + "byte";
  std::string name(1, std::is_floating_point_v<T> ? 'f' : (std::is_signed_v<T> ? 'i' : 'u'));
  return name.append(std::to_string(8 * sizeof(T)));
}

/// Items never fall as `bits` rises. Integers take their whole range, and reals -0.5 to 0.5.
template <class T>
KOKKOS_FUNCTION T item_of(std::uint64_t bits) {
  if constexpr (std::is_class_v<T>) {
    T item{{bits}};
    for (int k = 1; k < T::length; ++k) item.words[k] = random_bits(item.words[k - 1]);
    return item;
  } else if constexpr (std::is_same_v<T, float>) {
    return static_cast<float>(bits >> 40U) * 0x1p-24F - 0.5F;
  } else if constexpr (std::is_same_v<T, double>) {
    return static_cast<double>(bits >> 11U) * 0x1p-53 - 0.5;
  } else {
    const std::uint64_t sign = std::is_signed_v<T> ? std::uint64_t{1} << 63U : 0;
    return static_cast<T>((bits ^ sign) >> (64 - 8 * sizeof(T)));
  }
}

/// Sums of these tell one collection of items from another, whatever their order.
template <class T>
KOKKOS_FUNCTION std::uint64_t digest(const T& item) {
  if constexpr (std::is_class_v<T>) {
    std::uint64_t bits = 0;
    for (const std::uint64_t word : item.words) bits = random_bits(bits + word);
    return bits;
  } else if constexpr (std::is_floating_point_v<T>) {
    return random_bits(Kokkos::bit_cast<std::uint64_t>(static_cast<double>(item)));
  } else {
    return random_bits(static_cast<std::uint64_t>(item));
  }
}

enum class Distribution {
  uniform,
  /// The AND of four random words.
  skewed,
  sorted,
  /// Sorted, but for a tenth that are uniform.
  nearly_sorted,
  /// 20 values.
  few,
  /// 20 values in the high 32 bits, and uniform below.
  ties
};

/// The bits of each of `size` items.
struct Draw {
  Distribution distribution;
  std::int64_t size;

  KOKKOS_FUNCTION std::uint64_t operator()(std::int64_t i) const {
    const std::uint64_t bits = random_bits(i), more = random_bits(bits);
    const std::uint64_t step = ~std::uint64_t{0} / size;
    const std::uint64_t rising = i * step + bits % step, few = random_bits(more % 20);
    switch (distribution) {
      case Distribution::skewed:
        return bits & more & random_bits(more) & random_bits(~more);
      case Distribution::sorted:
        return rising;
      case Distribution::nearly_sorted:
        return more % 10 == 0 ? bits : rising;
      case Distribution::few:
        return few;
      case Distribution::ties:
        return few << 32U | bits >> 32U;
      default:
        return bits;
    }
  }
};

template <class T>
struct ItemAt {
  Draw draw;

  KOKKOS_FUNCTION T operator()(std::int64_t i) const { return item_of<T>(draw(i)); }
};

template <class T>
Vector<T> items_in(Distribution distribution, std::int64_t size) {
  return generate<T>(size, ItemAt<T>{{distribution, size}});
}

/// Terms whose sums are exact in any order: reals are small whole numbers around 0.
template <class T>
struct TermAt {
  KOKKOS_FUNCTION T operator()(std::int64_t i) const {
    if constexpr (std::is_floating_point_v<T>) {
      return static_cast<T>(random_bits(i) % 201) - 100;
    } else {
      return item_of<T>(random_bits(i));
    }
  }
};

/// A value that tells where its key began.
template <class T>
struct TagAt {
  KOKKOS_FUNCTION T operator()(std::int64_t i) const {
    if constexpr (std::is_class_v<T>) {
      return item_of<T>(i);
    } else {
      return static_cast<T>(i);
    }
  }

  /// The index whose tag this is, or -1 if it is no tag of `size` items.
  KOKKOS_FUNCTION static std::int64_t index(const T& tag, std::int64_t size) {
    std::int64_t i = 0;
    if constexpr (std::is_class_v<T>) {
      i = static_cast<std::int64_t>(tag.words[0]);
    } else {
      i = static_cast<std::int64_t>(tag);
    }
    return 0 <= i && i < size && TagAt{}(i) == tag ? i : -1;
  }
};

/// Overwrites outputs of any type.
template <class... T>
void wipe(const Vector<T>&... outputs) {
  using Bytes = Vector<unsigned char>;
  (Kokkos::deep_copy(
       Bytes(reinterpret_cast<unsigned char*>(outputs.data()), outputs.size() * sizeof(T)), 0xA5),
   ...);
}

template <class... T>
std::int64_t bytes_of(const Vector<T>&... views) {
  return static_cast<std::int64_t>((0 + ... + (views.size() * sizeof(T))));
}

}  // namespace Bench
