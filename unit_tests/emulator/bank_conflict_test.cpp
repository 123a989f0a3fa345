// SPDX-License-Identifier: Apache-2.0
// Works out, from the addresses of an exchange, how often a GPU would have to repeat an access.

#include <gtest/gtest.h>

#include <Kohort/impl/staging.hpp>
#include <set>

namespace {
using namespace Kohort;
using Backend = Impl::EmulatedBackend<Emulator::Space<32>>;
constexpr int threads = 128;

/// The hardware serves 128 bytes of requests at a time from 32 banks of 4 bytes.
template <class Staging, class Layout>
int conflicts(int item_bytes) {
  const int word = Impl::access_dividing(std::size_t{Layout::run} * item_bytes);
  const int lanes = 128 / word;
  int found = 0;
  for (int first = 0; first < threads; first += lanes) {
    for (int item = 0; item < Layout::items; item += Layout::run) {
      std::set<unsigned> banks;
      for (int thread = first; thread < first + lanes; ++thread) {
        const unsigned at = Staging::offset(Layout::position(thread, item));
        for (int byte = 0; byte < word; byte += 4) banks.insert((at + byte) / 4 % 32);
      }
      found += 32 - static_cast<int>(banks.size());
    }
  }
  return found;
}

template <class T, int Items, class A, class B>
void expect_none() {
  using From = Impl::Layout<Backend, threads, Items, A>;
  using To = Impl::Layout<Backend, threads, Items, B>;
  using Staging = Impl::Staging<Backend, T, From::run, To::run>;
  EXPECT_EQ((conflicts<Staging, From>(sizeof(T)) + conflicts<Staging, To>(sizeof(T))), 0)
      << Items << " items of " << sizeof(T) << " bytes, runs " << From::run << " and " << To::run;
  EXPECT_LE(Staging::offset(From::size - 1) + sizeof(T),
            Impl::staging_bytes<Backend>(From::size, sizeof(T)));
}

template <class T, int... Fewer>
void expect_none_for(std::integer_sequence<int, Fewer...>) {
  (expect_none<T, Fewer + 1, Striped, Blocked>(), ...);
  (expect_none<T, Fewer + 1, Impl::NaturalArrangement<Fewer + 1, sizeof(T)>, Blocked>(), ...);
  (expect_none<T, Fewer + 1, Impl::NaturalArrangement<Fewer + 1, sizeof(T)>, Striped>(), ...);
}

TEST(BankConflicts, NoneForItemsOfFourAndEightBytes) {
  expect_none_for<float>(std::make_integer_sequence<int, 32>{});
  expect_none_for<double>(std::make_integer_sequence<int, 32>{});
  expect_none<float, 16, SubgroupStriped<8>, Blocked>();
  expect_none<float, 24, SubgroupStriped<3>, Blocked>();
  expect_none<double, 16, SubgroupStriped<1>, SubgroupStriped<4>>();
}

}  // namespace
