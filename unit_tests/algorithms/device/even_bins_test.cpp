// SPDX-License-Identifier: Apache-2.0
#include <Kohort/bins.hpp>
#include <array>
#include <cfloat>
#include <climits>
#include <cmath>

#include "support/death.hpp"
#include "support/spaces.hpp"

namespace {

using namespace Support;
using Kohort::EvenBins;
using Kohort::no_bin;

__extension__ using Int128 = __int128;
__extension__ using Uint128 = unsigned __int128;

template <class T>
using Limits = std::numeric_limits<T>;

static_assert(std::is_trivially_copyable_v<EvenBins<int>> &&
              std::is_trivially_copyable_v<EvenBins<double>>);

/// A number times 2^1536, as a long integer in two's complement.
class Exact {
 public:
  template <class T>
  explicit Exact(T value) {
    const bool is_negative = !(value > 0);
    if constexpr (Limits<T>::is_integer) {
      set(is_negative ? 0 - static_cast<Uint128>(value) : static_cast<Uint128>(value), 0);
    } else {
      int exponent = 0;
      const long double part = std::frexp(std::abs(static_cast<long double>(value)), &exponent);
      set(static_cast<Uint128>(std::ldexp(part, 120)), exponent - 120);
    }
    if (is_negative) *this = Exact() - *this;
  }

  Exact operator-(Exact other) const {
    std::uint64_t carry = 1;
    for (int i = 0; i < words; ++i, carry >>= 32U) {
      carry += std::uint64_t{m_words[i]} + ~other.m_words[i];
      other.m_words[i] = static_cast<std::uint32_t>(carry);
    }
    return other;
  }

  Exact operator*(std::uint64_t factor) const {
    Exact product;
    std::uint64_t carry = 0;
    for (int i = 0; i < words; ++i, carry >>= 32U) {
      carry += m_words[i] * factor;
      product.m_words[i] = static_cast<std::uint32_t>(carry);
    }
    return product;
  }

  bool operator<(const Exact& other) const { return (*this - other).m_words.back() >> 31U != 0; }

 private:
  static constexpr int words = 96;

  Exact() = default;

  void set(Uint128 bits, int exponent) {
    for (int at = exponent + 16 * words; bits != 0; ++at, bits >>= 1U) {
      m_words.at(at / 32) |= static_cast<std::uint32_t>(bits & 1U) << at % 32;
    }
  }

  std::array<std::uint32_t, words> m_words{};
};

template <class Bound, class Sample>
struct Trial {
  int bins;
  Bound low;
  Bound high;
  Sample sample;

  bool has_bin(int bin) const {
    if (!std::isfinite(static_cast<long double>(sample))) return bin == no_bin;
    const Exact span = Exact(high) - Exact(low);
    const Exact distance = Exact(sample) - Exact(low);
    if (distance < Exact(0) || !(distance < span)) return bin == no_bin;
    return bin >= 0 && !(distance * bins < span * bin) && distance * bins < span * (bin + 1U);
  }
};

template <class Bound, class Sample>
struct FindBins {
  View<const Trial<Bound, Sample>> trials;
  View<int> found;

  KOKKOS_FUNCTION void operator()(const Member<MainSpace>& member) const {
    for (std::size_t i = member.team_rank(); i < trials.size(); i += member.team_size()) {
      found(i) = EvenBins(trials(i).bins, trials(i).low, trials(i).high)(trials(i).sample);
    }
  }
};

/// Each trial's bin. A kernel must find the same as the host, unless a type is the host's alone.
template <class Bound, class Sample>
std::vector<int> find_bins(const std::vector<Trial<Bound, Sample>>& trials) {
  std::vector<int> on_host;
  for (const auto& t : trials) on_host.push_back(EvenBins(t.bins, t.low, t.high)(t.sample));
  if constexpr (!std::is_same_v<Bound, long double> && !std::is_same_v<Sample, long double>) {
    const Output<int> found(trials.size());
    const Input<Trial<Bound, Sample>> in(trials);
    launch(team_policy(any_instance<MainSpace>(), 1, {odd_threads<MainSpace>}),
           FindBins<Bound, Sample>{in.view(), found.view()});
    EXPECT_TRUE(same(found.read(), on_host));
  }
  return on_host;
}

template <class Bound, class Sample>
void expect_whole_numbers_in_their_own_bins() {
  std::vector<Trial<Bound, Sample>> trials;
  std::vector<int> expected;
  for (int bins = 1; bins <= 100; ++bins) {
    for (int i = 0; i <= bins; ++i) {
      trials.push_back({bins, 0, static_cast<Bound>(bins), static_cast<Sample>(i)});
      expected.push_back(i < bins ? i : no_bin);
    }
  }
  EXPECT_TRUE(same(find_bins(trials), expected));
}

TEST(EvenBins, PutASampleOnAnEdgeInTheUpperBin) {
  EXPECT_EQ(EvenBins<double>(22, 0, 22)(15.0), 15);
  EXPECT_EQ(EvenBins(10, 0, 1)(0.3), 2);  // This double is just short of the edge.
  expect_whole_numbers_in_their_own_bins<double, double>();
  expect_whole_numbers_in_their_own_bins<double, float>();
  expect_whole_numbers_in_their_own_bins<float, float>();
  expect_whole_numbers_in_their_own_bins<int, float>();
  expect_whole_numbers_in_their_own_bins<int, double>();
}

#ifndef KOKKOS_ENABLE_SYCL  // Its devices have no 128-bit integers.
TEST(EvenBins, Take128BitIntegers) {
  const Int128 end = Int128{1} << 126U;
  EXPECT_TRUE(same(find_bins<Int128, Int128>({{2, -end, end, -end},
                                              {2, -end, end, -1},
                                              {2, -end, end, 0},
                                              {2, -end, end, end - 1},
                                              {2, -end, end, end}}),
                   {0, 0, 1, 1, no_bin}));
  EXPECT_TRUE(Kohort::Impl::is_no_bin(Int128{-1}));
  EXPECT_FALSE(Kohort::Impl::is_no_bin(Int128{UINT64_MAX}));
}
#endif

TEST(EvenBins, TakeWhateverStandsForANumber) {
  enum class Level : std::int64_t { high = INT64_MAX - 1 };
  struct Length {
    KOKKOS_FUNCTION explicit operator double() const { return 2.5; }
  };
  using Half = Kokkos::Experimental::half_t;
  EXPECT_EQ(EvenBins<std::int64_t>(7, 0, INT64_MAX)(Level::high), 6);
  EXPECT_EQ(EvenBins(4, 0, 4)(Length{}), 2);
  EXPECT_EQ(EvenBins(2, 0, 2)(true), 1);
  EXPECT_EQ(EvenBins(22, Half(0.0F), Half(22.0F))(Half(15.0F)), 15);
}

int make_bins(int bins, double low, double high) { return EvenBins(bins, low, high).bins(); }

TEST(EvenBinsDeathTest, RefuseBadArguments) {
  KOHORT_EXPECT_ABORT(make_bins(4, 0, HUGE_VAL), "EvenBins needs finite bounds");
  KOHORT_EXPECT_ABORT(make_bins(4, -HUGE_VAL, 0), "EvenBins needs finite bounds");
  KOHORT_EXPECT_ABORT(make_bins(4, std::nan(""), 1), "EvenBins needs finite bounds");
  KOHORT_EXPECT_ABORT(make_bins(4, 0, std::nan("")), "EvenBins needs finite bounds");
  KOHORT_EXPECT_ABORT(make_bins(0, 0, 1), "at least one bin, not 0");
  KOHORT_EXPECT_ABORT(make_bins(4, 1, 1), "a low bound under the high");
}

/// The value, or the nearest that the type has.
template <class T>
T nearest(long double value) {
  if (value >= static_cast<long double>(Limits<T>::max())) return Limits<T>::max();
  if (value <= static_cast<long double>(Limits<T>::lowest())) return Limits<T>::lowest();
  return static_cast<T>(value);
}

/// Integers wrap round. Reals stay within the range of `Exact`.
template <class T>
T stepped(T value, int steps) {
  if constexpr (Limits<T>::is_integer) {
    return static_cast<T>(static_cast<Uint128>(value) + steps);
  } else {
    if (sizeof(T) > sizeof(double) && value == 0) return std::ldexp(T(steps), -1300);
    const T towards = steps < 0 ? Limits<T>::lowest() : Limits<T>::max();
    for (int i = 0; i < std::abs(steps); ++i) value = std::nextafter(value, towards);
    return value;
  }
}

template <class T>
T random_number() {
  const int kind = random_int(0, 5);
  if (kind == 0) return 0;
  if (kind == 1) return nearest<T>(random_int(-1000, 1000));
  if constexpr (Limits<T>::is_integer) {
    if (kind == 2) return stepped(Limits<T>::max(), random_int(-2, 3));
    const auto bits = static_cast<T>(Uint128{random_bits()} << 64U | random_bits());
    return static_cast<T>(bits >> random_int(0, Limits<T>::digits - 1));
  } else {
    if (kind == 2) return static_cast<T>(random_int(-1000, 1000)) / 100;
    const int most = std::min(Limits<T>::max_exponent, 1200);
    const int exponents[] = {random_int(-10, 70), random_int(-most - 60, most),
                             most - random_int(0, 40), random_int(-most - 60, -most + 70)};
    const auto bits = static_cast<std::int64_t>(random_bits()) >> random_int(0, 1) * 56;
    int ignored = 0;
    return nearest<T>(std::ldexp(std::frexp(static_cast<long double>(bits), &ignored),
                                 exponents[kind == 3 ? random_int(1, 3) : 0]));
  }
}

/// A sample within a step or two of an edge, if the type has one.
template <class Sample, class Bound>
Sample near_edge(int bins, Bound low, Bound high, int edge) {
  if constexpr (Limits<Sample>::is_integer && Limits<Bound>::is_integer) {
    const Uint128 span = static_cast<Uint128>(high) - static_cast<Uint128>(low);
    return static_cast<Sample>(low + span / bins * edge + span % bins * edge / bins);
  } else {
    const long double part = static_cast<long double>(edge) / bins;
    return nearest<Sample>(low * (1 - part) + high * part);
  }
}

template <class Bound, class Sample>
void add_random_range(std::vector<Trial<Bound, Sample>>& trials) {
  const int counts[] = {random_int(1, 12), random_int(1, 1000), 1 << random_int(0, 30),
                        random_int(1, INT_MAX >> random_int(0, 16)), INT_MAX};
  const int bins = counts[random_int(0, 4)];
  auto low = random_number<Bound>();
  const auto wide = static_cast<long double>(low);
  const Bound others[] = {random_number<Bound>(), random_number<Bound>(), nearest<Bound>(-wide),
                          stepped(low, random_int(1, 300)),
                          nearest<Bound>(wide + bins * 0.25L * random_int(1, 40))};
  Bound high = others[random_int(0, 4)];
  if (high < low) std::swap(low, high);
  if (low == high) return;
  const auto add = [&](Sample sample) { trials.push_back({bins, low, high, sample}); };
  for (const int edge : {0, bins, bins / 2, random_int(0, bins), random_int(0, bins)}) {
    const auto sample = near_edge<Sample>(bins, low, high, edge);
    for (int steps = -2; steps <= 2; ++steps) add(stepped(sample, steps));
  }
  add(near_edge<Sample>(INT_MAX, low, high, random_int(0, INT_MAX)));
  add(random_number<Sample>());
  if constexpr (!Limits<Sample>::is_integer) {
    const Sample infinity = Limits<Sample>::infinity();
    for (const Sample odd : {-Sample(0), infinity, -infinity, Limits<Sample>::quiet_NaN()})
      add(odd);
  }
}

template <class Bound, class Sample>
void check_random_ranges(int ranges = 300) {
  std::vector<Trial<Bound, Sample>> trials;
  for (int i = 0; i < ranges; ++i) add_random_range(trials);
  const std::vector<int> found = find_bins(trials);
  for (std::size_t i = 0; i < trials.size(); ++i) {
    const auto& t = trials[i];
    char text[200];
    if (t.has_bin(found[i])) continue;
    std::snprintf(text, sizeof(text), "%La is not in bin %d of %d from %La to %La",
                  static_cast<long double>(t.sample), found[i], t.bins,
                  static_cast<long double>(t.low), static_cast<long double>(t.high));
    FAIL() << text;
  }
}

TEST(EvenBins, AreExactForIntegers) {
  check_random_ranges<std::uint32_t, std::uint32_t>();
  check_random_ranges<std::int8_t, std::uint64_t>();
  check_random_ranges<std::int64_t, std::int64_t>();
  check_random_ranges<std::uint64_t, int>();
#ifndef KOKKOS_ENABLE_SYCL
  check_random_ranges<Int128, Int128>();
#endif
}

TEST(EvenBins, AreExactForReals) {
  check_random_ranges<float, float>();
  check_random_ranges<double, double>();
  check_random_ranges<double, float>();
#ifndef KOHORT_TEST_DEVICE
  check_random_ranges<long double, long double>();
#endif
}

TEST(EvenBins, AreExactForIntegersWithReals) {
  check_random_ranges<int, float>();
  check_random_ranges<float, int>();
  check_random_ranges<double, std::int64_t>();
#ifndef KOKKOS_ENABLE_SYCL
  check_random_ranges<Uint128, double>();
#endif
}

template <class Edge, class Sample>
int bin_between(const std::vector<Edge>& edges, Sample sample) {
  return Kohort::EdgeBins(Kokkos::View<const Edge*, Kokkos::HostSpace>(edges.data(), edges.size()))(
      sample);
}

TEST(EdgeBins, CompareDifferentTypesExactly) {
  const std::int64_t large = std::int64_t{1} << 60U;
  EXPECT_EQ(bin_between<double>({0, 0x1p60, 0x1p63}, large - 1), 0);
  EXPECT_EQ(bin_between<double>({0, 0x1p60, 0x1p63}, large), 1);
  EXPECT_EQ(bin_between<double>({0, 0x1p60, 0x1p63}, INT64_MAX), 1);
  EXPECT_EQ(bin_between<std::int64_t>({0, large + 1, INT64_MAX}, 0x1p60), 0);
  EXPECT_EQ(bin_between<std::int64_t>({0, large + 1, INT64_MAX}, 0x1p63), no_bin);
  EXPECT_EQ(bin_between<float>({0, 0x1p30F}, (1 << 30) - 1), 0);
  EXPECT_EQ(bin_between<Int128>({-1, 1, Int128{1} << 64U}, UINT64_MAX), 1);
  EXPECT_EQ(bin_between<std::int64_t>({-1, 1}, Uint128{1} << 64U), no_bin);
  EXPECT_EQ(bin_between<std::int64_t>({-1, 1}, Uint128{0}), 0);
}

TEST(EdgeBins, TakeInfiniteEdgesAndPutANaNAboveAll) {
  EXPECT_EQ(bin_between<double>({-HUGE_VAL, 0, HUGE_VAL}, INT64_MIN), 0);
  EXPECT_EQ(bin_between<double>({-HUGE_VAL, 0, HUGE_VAL}, HUGE_VAL), no_bin);
  EXPECT_EQ(bin_between<double>({0, 1, std::nan("")}, HUGE_VAL), 1);
  EXPECT_EQ(bin_between<double>({0, 1, std::nan("")}, std::nan("")), no_bin);
}

}  // namespace
