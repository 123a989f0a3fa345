// SPDX-License-Identifier: Apache-2.0
// The drop-in team and thread sorts, and the stable sort.

#include "support/drop_ins.hpp"

namespace Bench::team_sort {

using Words = RowSorts<std::uint32_t>;
using Floats = RowSorts<float>;
using Pairs = RowSorts<int, double>;

/// Keys of every magnitude, so that most crowd into the start of their range.
struct Skewed {
  KOKKOS_FUNCTION std::uint32_t operator()(std::int64_t i) const {
    const std::uint64_t bits = random_bits(i);
    return static_cast<std::uint32_t>(bits) >> (bits >> 59U);
  }
};
using SkewedWords = RowSorts<std::uint32_t, std::uint32_t, Skewed>;

template <bool WithKohort, class Key>
struct SortKeys {
  Vector<Key> keys;
  Vector<Key> unused;
  int row;

  KOKKOS_FUNCTION void operator()(const Member& member) const {
    BENCH_EITHER(sort_team(member, row_of(keys, member, row)));
  }
};

template <bool WithKohort>
struct SortPairs {
  Vector<int> keys;
  Vector<double> values;
  int row;

  KOKKOS_FUNCTION void operator()(const Member& member) const {
    BENCH_EITHER(sort_by_key_team(member, row_of(keys, member, row), row_of(values, member, row)));
  }
};

/// Each team takes 16 rows in turn. With one short row a team, starting teams bounds the time.
template <bool WithKohort>
struct SortPairsInTurn {
  static constexpr int rows = 16;
  Vector<int> keys;
  Vector<double> values;
  int row;

  KOKKOS_FUNCTION void operator()(const Member& member) const {
    for (int i = 0; i < rows; ++i) {
      const std::int64_t index = std::int64_t{member.league_rank()} * rows + i;
      BENCH_EITHER(sort_by_key_team(member, row_of(keys, index, row), row_of(values, index, row)));
    }
  }

  static void run(Pairs& data) {
    Kokkos::parallel_for("rows", row_policy(data.keys.size(), data.row * rows, 32),
                         SortPairsInTurn{data.keys, data.values, data.row});
  }
};

template <bool WithKohort, bool ByKey>
struct SortInThreads {
  Vector<int> keys;
  Vector<double> values;
  int row;

  KOKKOS_FUNCTION void operator()(const Member& member) const {
    const std::int64_t first =
        (std::int64_t{member.league_rank()} * member.team_size() + member.team_rank()) * row;
    const Kokkos::pair<std::int64_t, std::int64_t> own{first, first + row};
    const auto own_keys = Kokkos::subview(keys, own);
    if constexpr (ByKey) {
      BENCH_EITHER(sort_by_key_thread(member, own_keys, Kokkos::subview(values, own)));
    } else {
      BENCH_EITHER(sort_thread(member, own_keys));
    }
  }
};

/// With no team size named, the one for the row's length.
template <class Kernel, int Threads = 0, class Case>
void run(Case& data) {
  Kokkos::parallel_for(
      "rows",
      row_policy(data.keys.size(), data.row, Threads != 0 ? Threads : threads_for(data.row)),
      Kernel{data.keys, data.values, data.row});
}

template <bool WithKohort, bool ByKey>
void run_in_threads(Pairs& data) {
  const int threads = on_gpu ? 4 : 1;
  const Kokkos::TeamPolicy<Exec> policy(static_cast<int>(data.keys.size() / data.row / threads),
                                        threads, on_gpu ? std::min(data.row / 2, 32) : 1);
  Kokkos::parallel_for("rows", policy,
                       SortInThreads<WithKohort, ByKey>{data.keys, data.values, data.row});
}

template <int Threads, class Key, class KeyAt>
void stable(RowSorts<Key, Key, KeyAt>& data) {
  const auto keys = data.keys;
  const int row = data.row;
  const Kohort::ScratchArray<char> scratch(Kohort::stable_sort_scratch_size<Key>(row));
  Kokkos::parallel_for(
      "rows", Kohort::with_scratch(row_policy(keys.size(), row, Threads), scratch),
      KOKKOS_LAMBDA(const Member& member) {
        Kohort::stable_sort_team(member, row_of(keys, member, row), scratch.view(member));
      });
}

/// The stable sort is given scratch, so Kokkos may sort there too.
template <int Threads, class Key, class KeyAt>
void kokkos_in_scratch(RowSorts<Key, Key, KeyAt>& data) {
  using Staged =
      Kokkos::View<Key*, Exec::scratch_memory_space, Kokkos::MemoryTraits<Kokkos::Unmanaged>>;
  const auto keys = data.keys;
  const int row = data.row;
  auto policy = row_policy(keys.size(), row, Threads);
  Kokkos::parallel_for(
      "rows", policy.set_scratch_size(0, Kokkos::PerTeam(Staged::shmem_size(row))),
      KOKKOS_LAMBDA(const Member& member) {
        const auto own = row_of(keys, member, row);
        const Staged staged(member.team_scratch(0), row);
        Kokkos::parallel_for(Kokkos::TeamThreadRange(member, row),
                             [&](int i) { staged(i) = own(i); });
        member.team_barrier();
        Kokkos::Experimental::sort_team(member, staged);
        member.team_barrier();
        Kokkos::parallel_for(Kokkos::TeamThreadRange(member, row),
                             [&](int i) { own(i) = staged(i); });
      });
}

// Kohort runs at the team size that suits Kokkos best; Kokkos also runs at the others.
void add_gpu_targets() {
  using Ours = SortKeys<true, std::uint32_t>;
  using Theirs = SortKeys<false, std::uint32_t>;
  add<Words>("team_sort_4096", 26,
             {{"kohort", run<Ours, 256>},
              {"kokkos", run<Theirs, 256>},
              {"kokkos_128", run<Theirs, 128>},
              {"kokkos_512", run<Theirs, 512>},
              {"kokkos_1024", run<Theirs, 1024>}},
             4096, false);
  add<Words>("team_stable_sort_4096", 26,
             {{"kohort", stable<512>},
              {"kokkos", run<Theirs, 256>},
              {"kokkos_512", run<Theirs, 512>},
              {"kokkos_scratch", kokkos_in_scratch<256>}},
             4096, false);
  add<SkewedWords>("team_stable_sort_skewed_4096", 26,
                   {{"kohort", stable<512>},
                    {"kokkos", run<Theirs, 256>},
                    {"kokkos_scratch", kokkos_in_scratch<256>}},
                   4096, false);
  add<Floats>("team_stable_sort_f32_4096", 26,
              {{"kohort", stable<512>},
               {"kokkos", run<SortKeys<false, float>, 512>},
               {"kokkos_scratch", kokkos_in_scratch<256>}},
              4096, false);
  add<Pairs>("team_sort_by_key_256", 25,
             {{"kohort", run<SortPairs<true>, 32>},
              {"kokkos", run<SortPairs<false>, 32>},
              {"kokkos_64", run<SortPairs<false>, 64>},
              {"kokkos_128", run<SortPairs<false>, 128>}},
             256, true);
  add<Pairs>("team_sort_by_key_32", 25,
             {{"kohort", SortPairsInTurn<true>::run},
              {"kokkos", SortPairsInTurn<false>::run},
              {"kohort_one_row", run<SortPairs<true>, 32>},
              {"kokkos_one_row", run<SortPairs<false>, 32>},
              {"kokkos_one_row_16", run<SortPairs<false>, 16>}},
             32, true);
}

const bool registered = [] {
  if constexpr (on_gpu) {
    add_gpu_targets();
  } else {
    add<Words>("team_sort_4096", 24,
               {{"kohort", run<SortKeys<true, std::uint32_t>>},
                {"kokkos", run<SortKeys<false, std::uint32_t>>}},
               4096, false);
  }
  for (const int row : sweep_lengths) {
    const std::string length = std::to_string(row);
    add<Floats>("sweep_sort_team_" + length, on_gpu ? 25 : 22,
                {{"kohort", run<SortKeys<true, float>>}, {"kokkos", run<SortKeys<false, float>>}},
                row, false);
    add<Pairs>("sweep_sort_by_key_team_" + length, on_gpu ? 25 : 22,
               {{"kohort", run<SortPairs<true>>}, {"kokkos", run<SortPairs<false>>}}, row, true);
    add<Pairs>("sweep_sort_by_key_thread_" + length, on_gpu ? 25 : 22,
               {{"kohort", run_in_threads<true, true>}, {"kokkos", run_in_threads<false, true>}},
               row, true);
    add<Pairs>("sweep_sort_thread_" + length, on_gpu ? 25 : 22,
               {{"kohort", run_in_threads<true, false>}, {"kokkos", run_in_threads<false, false>}},
               row, false);
  }
  return true;
}();

}  // namespace Bench::team_sort
