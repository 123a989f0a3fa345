// SPDX-License-Identifier: Apache-2.0
#pragma once

// One CPU thread's sort of 32-bit or 64-bit keys in vectors. It sorts only where equal keys are
// identical, so it passes for stable.

#include <Kohort/common/pairs.hpp>
#include <Kohort/impl/cursor.hpp>
#include <Kohort/thread/simd_quicksort.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

#ifdef KOHORT_IMPL_HAS_SIMD
/// Turns keys into signed words that sort as they do, and back.
template <class Order, class Key, class Words = SimdWords<sizeof(Key)>>
class SimdKeys {
  using Word = typename Words::Word;
  using Vector = typename Words::Vector;
  using Bits = RadixBits<Key>;

 public:
  using Part = SimdPart<Words>;
  static constexpr int lanes = Words::lanes;

  /// Prepares to sort at least a vector of keys by their low `bits` into `to`, which may be `keys`.
  /// The part is empty, and the keys are as they were, if keys that differ might be equal.
  static Part encode_all(const Key* keys, int count, int bits, Key* to, int patience = 2) {
    Vector least = Vector{} + highest, most = Vector{} + lowest, minus_zeros = {};
    auto* words = reinterpret_cast<Word*>(to);
    recode_all<true>(keys, count, words, [&](Vector own) {
      if constexpr (KeyTraits<Key>::is_real) minus_zeros |= own == lowest;
      own = recode_sign(own) ^ flips;
      least = Words::least(least, own);
      most = Words::most(most, own);
      return own;
    });
    Word low = highest, high = lowest;
    for (int lane = 0; lane < lanes; ++lane) {
      low = smaller<Word>(low, least[lane]);
      high = larger<Word>(high, most[lane]);
    }
    if (lanes_below(minus_zeros, Vector{}) == 0 &&
        static_cast<Bits>(low ^ high) <= low_bits<Bits>(bits)) {
      return Part(words, count, low, high, decode_all, patience);
    }
    if (to == keys) decode_all(words, count, words);
    return {};
  }

 private:
  static constexpr Word lowest = std::numeric_limits<Word>::min();
  static constexpr Word highest = std::numeric_limits<Word>::max();
  static constexpr Word flips =
      (std::is_unsigned_v<Key> ? lowest : 0) ^ (std::is_same_v<Order, Descending> ? -1 : 0);

  /// Between a floating-point number's sign and magnitude, and two's complement, either way.
  static Vector recode_sign(Vector words) {
    if constexpr (KeyTraits<Key>::is_real) {
      return where(less_mask(words, Vector{}), -(words & highest) | lowest, words);
    } else {
      return words;
    }
  }

  /// The last vector overlaps the one before, so it is read first.
  template <bool ReadsAhead, class From, class Recode>
  static void recode_all(const From* from, int count, Word* to, const Recode& recode) {
    const Vector last = recode(Words::load(from + count - lanes));
    for (std::ptrdiff_t at = 0; at < count - lanes; at += lanes) {
      if constexpr (ReadsAhead) host_read_ahead(from + at, sizeof(Vector));
      simd_store(to + at, recode(Words::load(from + at)));
    }
    simd_store(to + count - lanes, last);
  }

  static void decode_all(const Word* from, int count, Word* to) {
    recode_all<false>(from, count, to, [](Vector words) { return recode_sign(words ^ flips); });
  }
};
#endif

/// If the CPU and the data allow a sort in vectors, calls `finish(part)` with its SimdPart. The
/// keys end in `data` or, if they are to move, in `spare`. Returns whether it did.
template <class Order, class Key, class Data, class Spare, class Finish>
KOHORT_IMPL_FUNCTION bool start_simd_sort([[maybe_unused]] const Data& data,
                                          [[maybe_unused]] const Spare& spare,
                                          [[maybe_unused]] int count,
                                          [[maybe_unused]] const BitRange& bits,
                                          [[maybe_unused]] bool moves,
                                          [[maybe_unused]] const Finish& finish) {
#ifdef KOHORT_IMPL_HAS_SIMD
  if constexpr (sizeof(Key) >= 4 && !has_values<decltype(data.values)>) {
    const auto keys = cursor<PortableBackend<false>>(data.keys);
    const auto room = cursor<PortableBackend<false>>(spare.keys);
    if constexpr (Holds<decltype(keys), Key> && Holds<decltype(room), Key>) {
      using Keys = SimdKeys<Order, Key>;
      if (count < Keys::lanes || count > longest_simd_sort || bits.first != 0 ||
          !keys.contiguous() || (moves && !room.contiguous())) {
        return false;
      }
      auto part = Keys::encode_all(keys.first, count, bits.last, moves ? room.first : keys.first);
      if (part.count() == 0) return false;
      finish(part);
      return true;
    }
  }
#endif
  return false;
}

struct SortPart {
  template <class Part>
  void operator()(Part& part) const {
    part.sort();
  }
};

template <class Order, class Key, class Data, class Spare>
KOHORT_IMPL_FUNCTION bool try_simd_sort(const Data& data, const Spare& spare, int count,
                                        const BitRange& bits, bool moves) {
  return start_simd_sort<Order, Key>(data, spare, count, bits, moves, SortPart{});
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
