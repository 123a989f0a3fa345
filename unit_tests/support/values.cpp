// SPDX-License-Identifier: Apache-2.0
#include "values.hpp"

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <numeric>
#include <random>
#include <string_view>

namespace Support {
namespace {

std::mt19937_64& generator() {
  static std::mt19937_64 instance(seed());
  return instance;
}

class Seeding : public testing::EmptyTestEventListener {
  void OnTestStart(const testing::TestInfo&) override { generator().seed(seed()); }

  void OnTestEnd(const testing::TestInfo& test) override {
    if (test.result()->Failed()) std::cout << "Repeat with KOHORT_TEST_SEED=" << seed() << '\n';
  }
};

[[maybe_unused]] const bool seeding_installed = [] {
  testing::UnitTest::GetInstance()->listeners().Append(new Seeding);
  return true;
}();

std::vector<std::string_view> items_of(const void* first, std::size_t count, std::size_t bytes) {
  std::vector<std::string_view> items(count);
  for (std::size_t i = 0; i < count; ++i) {
    items[i] = {static_cast<const char*>(first) + i * bytes, bytes};
  }
  return items;
}

std::string hex(std::string_view item) {
  std::string text = "0x";
  for (auto byte = item.rbegin(); byte != item.rend(); ++byte) {
    const auto value = static_cast<unsigned char>(*byte);
    text += {"0123456789abcdef"[value / 16], "0123456789abcdef"[value % 16]};
  }
  return text;
}

}  // namespace

std::uint64_t seed() {
  const char* text = std::getenv("KOHORT_TEST_SEED");
  return text == nullptr ? 1 : std::stoull(text);
}

std::uint64_t random_bits() { return generator()(); }

int random_int(int low, int high) {
  return std::uniform_int_distribution<int>(low, high)(generator());
}

std::vector<int> random_ints(std::size_t count, int low, int high) {
  std::vector<int> values(count);
  for (int& value : values) value = random_int(low, high);
  return values;
}

std::vector<int> random_permutation(int count) {
  std::vector<int> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::shuffle(order.begin(), order.end(), generator());
  return order;
}

std::vector<int> random_runs(std::size_t count, int limit, int longest) {
  std::vector<int> keys;
  while (keys.size() < count)
    keys.insert(keys.end(), random_int(1, longest), random_int(0, limit - 1));
  keys.resize(count);
  return keys;
}

void fill_random(void* bytes, std::size_t count) {
  std::generate_n(static_cast<unsigned char*>(bytes), count, [] { return random_bits() % 256; });
}

testing::AssertionResult same_bytes(const void* actual, std::size_t actual_count,
                                    const void* expected, std::size_t expected_count,
                                    std::size_t item_bytes, bool any_order) {
  if (actual_count != expected_count) {
    return testing::AssertionFailure() << actual_count << " items, not " << expected_count;
  }
  auto got = items_of(actual, actual_count, item_bytes);
  auto wanted = items_of(expected, expected_count, item_bytes);
  if (any_order) {
    std::sort(got.begin(), got.end());
    std::sort(wanted.begin(), wanted.end());
  }
  const auto [a, b] = std::mismatch(got.begin(), got.end(), wanted.begin());
  if (a == got.end()) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "item " << a - got.begin() << " of " << got.size() << " is "
                                     << hex(*a) << ", not " << hex(*b);
}

}  // namespace Support
