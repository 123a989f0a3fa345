// SPDX-License-Identifier: Apache-2.0
#pragma once

// Values that one team posts, once, for others to read. Each 64-bit word holds 32 bits of a value
// and a mark. A reader accepts a value only if all its words are marked, so it needs no fence, and
// a value of any size is never seen in part.

#include <Kohort/impl/bits.hpp>
#include <Kohort/impl/items.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// The words start as zeros, aligned to 16 bytes. Each value takes a multiple of `Spacing`.
template <class Backend, class T, int Spacing = 1>
class TileStatus {
  static constexpr int parts = Registers<T>::count;
  static constexpr std::uint64_t mark = std::uint64_t{1} << 32U;

 public:
  static constexpr int words_each = round_up(parts, larger(Spacing, smaller(parts, 2)));

  KOHORT_IMPL_FUNCTION explicit TileStatus(std::uint64_t* words) : m_words(words) {}

  KOHORT_IMPL_FUNCTION void post(std::int64_t index, const T& value) const {
    const Registers<T> bits(value);
    std::uint64_t words[parts];
    KOHORT_IMPL_UNROLL
    for (int i = 0; i < parts; ++i) words[i] = mark | bits.words[i];
    Backend::publish(m_words + index * words_each, words);
  }

  /// Whether the value is there. If not, `value` means nothing.
  KOHORT_IMPL_FUNCTION bool peek(std::int64_t index, T& value) const {
    std::uint64_t words[parts];
    Backend::observe(m_words + index * words_each, words);
    std::uint32_t bits[parts];
    std::uint64_t marks = mark;
    KOHORT_IMPL_UNROLL
    for (int i = 0; i < parts; ++i) {
      bits[i] = static_cast<std::uint32_t>(words[i]);
      marks &= words[i];
    }
    copy_bytes(&value, bits, sizeof(T));
    return marks != 0;
  }

  KOHORT_IMPL_FUNCTION T await(std::int64_t index) const {
    T value = blank<T>();
    KOHORT_IMPL_NO_UNROLL
    while (!peek(index, value)) Backend::pause(200);
    return value;
  }

 private:
  std::uint64_t* m_words;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
