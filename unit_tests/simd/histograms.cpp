// SPDX-License-Identifier: Apache-2.0
// Histograms in vectors.

#include <gtest/gtest.h>

#include <Kohort/device/histogram.hpp>
#include <cmath>

#include "words.hpp"

namespace {

using namespace Words;

TEST(VectorHistogram, CountsACommonBinApart) {
  Bits samples = random_bits(100003), expected(16), counts(16);
  for (auto& sample : samples) ++expected[sample = sample % 3 == 0 ? sample % 16 : 5];
  Kohort::histogram(Host(), view_of(samples), view_of(counts));
  EXPECT_EQ(counts, expected);
}

// The common bin may be that of the samples which have none, whose number is a fault as a sample.
TEST(VectorHistogram, FindsABadSampleAmongCommonOnes) {
  for (const int common : {5, int{Kohort::no_bin}}) {
    std::vector<int> samples(100003, common), counts(16);
    samples[7] = 3;
    Kohort::histogram(Host(), view_of(samples), view_of(counts));
    EXPECT_EQ(counts[3], 1);
    EXPECT_EQ(counts[5], common == 5 ? 100002 : 0);
    samples[99000] = 16;
    EXPECT_THROW(Kohort::histogram(Host(), view_of(samples), view_of(counts)), std::out_of_range);
  }
}

// Stretches with a few common bins, with other ones, with none, and with some samples that are no
// bytes. The low byte of those is that of a common bin.
TEST(VectorHistogram, FollowsSeveralCommonBins) {
  Bits samples = random_bits(1000003), expected(600), counts(600);
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const std::uint32_t bits = samples[i], skewed = bits & bits >> 8U & bits >> 16U & bits >> 24U;
    const std::uint32_t kinds[] = {skewed, 255 - skewed, bits % 256,
                                   7,      bits % 3,     bits % 5000 == 0 ? 256 : skewed};
    ++expected[samples[i] = kinds[i / 41000 % 6]];
  }
  Kohort::histogram(Host(), view_of(samples), view_of(counts));
  EXPECT_EQ(counts, expected);

  std::vector<std::uint8_t> bytes(samples.begin(), samples.end());
  expected[0] += std::exchange(expected[256], 0);
  Kohort::histogram(Host(), view_of(bytes), view_of(counts));
  EXPECT_EQ(counts, expected);
}

template <class Real>
void check_reals_around_edges(int bins) {
  const Kohort::EvenBins<Real> bin_of(bins, 0, Real{0.7F});
  const Real infinity = std::numeric_limits<Real>::infinity();
  std::vector<Real> samples{infinity, -infinity, std::numeric_limits<Real>::quiet_NaN()};
  std::vector<int> places;
  for (const std::uint32_t bits : random_bits(1000))
    places.push_back(static_cast<int>(bits % (bins + 4U)) - 2);
  // Pieces of samples that are far from every edge come first.
  for (const int bin : places)
    samples.push_back((static_cast<Real>(bin) + Real{0.5F}) * Real{0.7F} / static_cast<Real>(bins));
  for (const int bin : places) {
    const Real edge = static_cast<Real>(bin) * Real{0.7F} / static_cast<Real>(bins);
    samples.insert(samples.end(),
                   {std::nextafter(edge, -infinity), edge, std::nextafter(edge, infinity)});
  }
  // The counts have room to spare, which must stay empty.
  std::vector<int> counts(bins + 2);
  for (const Real sample : samples) {
    if (bin_of(sample) != Kohort::no_bin) ++counts[bin_of(sample)];
  }
  std::vector<int> counted(bins + 2);
  Kohort::histogram(Host(), view_of(samples), view_of(counted), bin_of);
  EXPECT_EQ(counted, counts);
}

TEST(VectorHistogram, CountsRealsAroundEdgesAsEvenBinsSay) {
  for (const int bins : {1, 300, 65534, 65535}) {
    check_reals_around_edges<float>(bins);
    check_reals_around_edges<double>(bins);
  }
}

}  // namespace
