// SPDX-License-Identifier: Apache-2.0
// Sorts on CPUs, of several kinds of keys and at several numbers of threads.

#ifndef KOHORT_BENCH_GPU
#include "peers/cpu_sorts.hpp"

#include <Kohort/device/sort.hpp>
#include <Kohort/team/sort.hpp>
#include <Kokkos_Sort.hpp>
#include <bit>
#include <cmath>

#include "support/data.hpp"

namespace Bench::cpu_sorts {

enum class Spread { uniform, lognormal, few, sorted, nearly_sorted };

/// From 0 up to 1.
inline double fraction(std::uint64_t index) {
  return static_cast<double>(random_bits(index) >> 11U) * 0x1p-53;
}

/// Keys are doubles below 1, or integers over their type's positive range.
template <class Key>
Key key_at(Spread spread, std::int64_t i, std::int64_t size) {
  const double top =
      std::is_integral_v<Key> ? static_cast<double>(std::numeric_limits<Key>::max()) : 1;
  const double place = static_cast<double>(i) / static_cast<double>(size);
  switch (spread) {
    case Spread::lognormal: {
      const double normal = std::sqrt(-2 * std::log(1 - fraction(2 * i))) *
                            std::cos(2 * Kokkos::numbers::pi * fraction(2 * i + 1));
      return static_cast<Key>(std::min(std::exp(2 * normal - 14), 0.5) * top);
    }
    case Spread::few:
      return static_cast<Key>(fraction(random_bits(i) % 20) * top);
    case Spread::sorted:
      return static_cast<Key>(place * top);
    case Spread::nearly_sorted:
      return static_cast<Key>((random_bits(i + size) % 100 == 0 ? fraction(i) : place) * top);
    default:
      return static_cast<Key>(fraction(i) * top);
  }
}

/// Spaces that take no number of threads keep their own.
template <class Space = Exec>
Space with_threads(int threads) {
  if constexpr (std::is_constructible_v<Space, int>) {
    if (threads < Space().concurrency()) return Space(threads);
  }
  return Space();
}

template <class Key>
struct Keys : Data {
  Keys(std::int64_t size, Spread spread, int threads, std::int64_t row_length)
      : workspace(with_threads(threads)),
        unsorted(generate<Key>(size, [=](std::int64_t i) { return key_at<Key>(spread, i, size); })),
        keys(allocate<Key>(size)),
        row(row_length == 0 ? size : row_length) {
    bytes = 2 * size * sizeof(Key);
  }

  void prepare() override { Kokkos::deep_copy(keys, unsorted); }
  bool correct() override {
    const auto hash = [&](std::int64_t i, Key key) {
      return random_bits(random_bits(i / row) + std::hash<Key>{}(key));
    };
    const auto change = [&](std::int64_t i) { return hash(i, keys(i)) - hash(i, unsorted(i)); };
    const auto in_order = [&](std::int64_t i) { return i % row == 0 || keys(i - 1) <= keys(i); };
    return sum_of(keys.size(), change) == 0 && holds_for_all(keys.size(), in_order);
  }
  int threads() const { return workspace.space().concurrency(); }

  Kohort::Workspace<Exec> workspace;
  Vector<Key> unsorted, keys;
  std::int64_t row;
};

/// The sweep's peers include the slow ones.
template <class Key, class Compare>
std::vector<Run<Keys<Key>>> whole_sorts([[maybe_unused]] bool with_all) {
  using Case = Keys<Key>;
  constexpr bool is_plain = std::is_same_v<Compare, std::less<>>;
  using Ours = std::conditional_t<is_plain, Kohort::Less, Compare>;
  std::vector<Run<Case>> runs{
      {"kohort", [](Case& data) { Kohort::sort(data.workspace, data.keys, Ours{}); }}};
#ifdef KOHORT_BENCH_IPS4O
  runs.push_back({"ips4o", [](Case& data) {
                    ips4o_sort<Key, Compare>(data.keys.data(), data.keys.size(), data.threads());
                  }});
#endif
#ifdef KOHORT_BENCH_VQSORT
  if constexpr (is_plain)
    runs.push_back({"vqsort", [](Case& data) { vqsort(data.keys.data(), data.keys.size()); }});
#endif
  if (!with_all) return runs;
#ifdef KOHORT_BENCH_TBB
  runs.push_back({"stdpar", [](Case& data) {
                    standard_sort<Key, Compare>(data.keys.data(), data.keys.size(), data.threads());
                  }});
#endif
  runs.push_back(
      {"kokkos", [](Case& data) { Kokkos::sort(data.workspace.space(), data.keys, Compare{}); }});
  return runs;
}

template <class Key, class Compare = std::less<>>
void add_whole(const std::string& name, Spread spread) {
  add<Keys<Key>>(name, 24, whole_sorts<Key, Compare>(false), spread, INT32_MAX, 0);
}

template <class Key, class Compare = std::less<>>
void add_sweep(const std::string& name) {
  const std::pair<const char*, Spread> spreads[] = {{"uniform", Spread::uniform},
                                                    {"lognormal", Spread::lognormal},
                                                    {"few", Spread::few},
                                                    {"sorted", Spread::sorted},
                                                    {"nearly", Spread::nearly_sorted}};
  for (const auto& [spread_name, spread] : spreads) {
    for (const int threads : {1, 2, 16}) {
      // Larger inputs keep the slow peers for too long.
      add<Keys<Key>>("sweep_" + name + "_" + spread_name + "_t" + std::to_string(threads),
                     threads == 16 ? 21 : 18, whole_sorts<Key, Compare>(true), spread, threads, 0);
    }
  }
}

template <class Key, class Sort>
void each_row(Keys<Key>& data, const Sort& sort) {
  const auto keys = data.keys;
  const std::int64_t row = data.row;
  using Policy = Kokkos::TeamPolicy<Exec>;
  Kokkos::parallel_for("rows", Policy(static_cast<int>(keys.size() / row), 1),
                       [=](const Policy::member_type& member) {
                         using Row =
                             Kokkos::View<Key*, Exec, Kokkos::MemoryTraits<Kokkos::Unmanaged>>;
                         sort(member, Row(keys.data() + member.league_rank() * row, row));
                       });
}

template <class Key>
void add_rows(const std::string& name, int row) {
  using Case = Keys<Key>;
  add<Case>(
      name + std::to_string(row), 23,
      {{"kohort",
        [](Case& data) {
          each_row(data,
                   [](const auto& member, const auto& keys) { Kohort::sort_team(member, keys); });
        }},
#ifdef KOHORT_BENCH_VQSORT
       {"vqsort",
        [](Case& data) {
          each_row(data, [](const auto&, const auto& keys) { vqsort(keys.data(), keys.size()); });
        }}
#endif
      },
      Spread::uniform, INT32_MAX, row);
}

const bool registered = [] {
  add_whole<double>("sort_f64", Spread::uniform);
  add_whole<double>("sort_f64_few", Spread::few);
  add_whole<double>("sort_f64_sorted", Spread::sorted);
  add_whole<std::int64_t>("sort_i64_lognormal", Spread::lognormal);
  add_whole<double, UsersOrder>("sort_comparator_f64", Spread::uniform);
  add_whole<double, UsersOrder>("sort_comparator_f64_few", Spread::few);
  add_rows<double>("team_sort_f64_", 512);
  add_rows<double>("team_sort_f64_", 8192);
  add_rows<std::int64_t>("team_sort_i64_", 32);
  add_sweep<std::uint32_t>("sort_u32");
  add_sweep<std::int64_t>("sort_i64");
  add_sweep<double>("sort_f64");
  add_sweep<double, UsersOrder>("sort_comparator");
  return true;
}();

}  // namespace Bench::cpu_sorts
#endif
