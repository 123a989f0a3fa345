// SPDX-License-Identifier: Apache-2.0
// Atomic adds and slot reservations by key.

#include <Kohort/keyed.hpp>
#include <Kohort/load.hpp>
#include <Kohort/plan.hpp>
#include <array>

#include "support/data.hpp"

namespace Bench::atomics {

constexpr int random_slots = 1 << 20;

/// Each random key `run` times in a row; with a run of 0, item i has key i.
struct Keys {
  int run;

  KOKKOS_FUNCTION int operator()(std::int64_t i) const {
    return static_cast<int>(run == 0 ? i : random_bits(i / run) % random_slots);
  }
};

template <bool WithKohort, class T>
KOKKOS_FORCEINLINE_FUNCTION T fetch_add(T* address, T value) {
  return WithKohort ? Kohort::atomic_fetch_add(address, value)
                    : Kokkos::atomic_fetch_add(address, value);
}

/// A GPU starts only so many teams a second, which hides the atomics of kernels with one item a
/// thread.
constexpr int several = 8;

/// Neighbouring threads take neighbouring items, and 32 of them take one stretch.
template <int Items>
KOKKOS_FORCEINLINE_FUNCTION std::int64_t place_of(std::int64_t thread, int item) {
  return (thread & -32) * Items + item * 32 + (thread & 31);
}

template <bool WithKohort, int Items = 1, class Policy = Range>
void add_by_key(const Vector<int>& keys, const Vector<double>& values, const Vector<double>& sums) {
  const std::int64_t threads = keys.size() / Items;
  Kokkos::parallel_for(
      "keyed_add", Policy(0, threads), KOKKOS_LAMBDA(std::int64_t thread) {
        int key[Items];
        double value[Items];
        for (int i = 0; i < Items; ++i) {
          key[i] = keys(place_of<Items>(thread, i));
          value[i] = values(place_of<Items>(thread, i));
        }
        for (int i = 0; i < Items; ++i) {
          WithKohort ? Kohort::atomic_add(&sums(key[i]), value[i])
                     : Kokkos::atomic_add(&sums(key[i]), value[i]);
        }
      });
}

struct Sums : Data {
  Sums(std::int64_t size, int run)
      : keys(generate<int>(size, Keys{run})),
        values(generate<double>(size)),
        sums("sums", run == 0 ? size : random_slots) {
    bytes = size * 12 + static_cast<std::int64_t>(sums.size()) * 16;
  }
  void prepare() override { Kokkos::deep_copy(sums, 0.0); }
  bool correct() override {
    const Vector<double> expected("expected", sums.size());
    add_by_key<false>(keys, values, expected);
    return equal(sums, expected);
  }

  Vector<int> keys;
  Vector<double> values;
  Vector<double> sums;
};

template <bool WithKohort, int Items = 1, class Policy = Range>
void add_each(Sums& data) {
  add_by_key<WithKohort, Items, Policy>(data.keys, data.values, data.sums);
}

using Plan = Kohort::Plan<Exec, Kohort::Load<double>, Kohort::Keyed<double>>;

template <class Policy>
void add_tiles(Sums& data) {
  const auto keys = data.keys;
  const auto values = data.values;
  const auto sums = data.sums;
  Kokkos::parallel_for(
      "keyed_tile_add", Policy(Plan::policy(Exec(), keys.size())),
      KOKKOS_LAMBDA(const Plan::member_type& member) {
        const auto team = Plan::team(member);
        const auto span = team.span(keys.size());
        Kohort::keyed_add(team, Kohort::load(team, keys, span), Kohort::load(team, values, span),
                          sums);
      });
}

/// Whether the items of each key got the slots from 0 to its counter, each once.
bool slots_are_distinct(const Vector<int>& keys, const Vector<std::uint32_t>& counters,
                        const Vector<std::uint32_t>& slots) {
  const auto starts = allocate<std::uint32_t>(counters.size());
  std::uint32_t total = 0;
  Kokkos::parallel_scan(
      Range(0, counters.size()),
      KOKKOS_LAMBDA(std::int64_t key, std::uint32_t & start, bool is_final) {
        if (is_final) starts(key) = start;
        start += counters(key);
      },
      total);
  const Vector<int> uses("uses", slots.size());
  return total == slots.size() &&
         holds_for_all(
             slots.size(), KOKKOS_LAMBDA(std::int64_t i) {
               const int key = keys.size() == 0 ? 0 : keys(i);
               return slots(i) < counters(key) &&
                      Kokkos::atomic_fetch_inc(&uses(starts(key) + slots(i))) == 0;
             });
}

/// With a run of 0 there are no keys, and one counter.
struct Slots : Data {
  Slots(std::int64_t size, int run)
      : keys(generate<int>(run == 0 ? 0 : size, Keys{run})),
        counters("counters", run == 0 ? 1 : random_slots),
        slots(allocate<std::uint32_t>(size)) {
    bytes = static_cast<std::int64_t>(keys.size() + slots.size()) * 4;
  }
  void poison() override { spoil(slots); }
  void prepare() override { Kokkos::deep_copy(counters, 0); }
  bool correct() override { return slots_are_distinct(keys, counters, slots); }

  Vector<int> keys;
  Vector<std::uint32_t> counters;
  Vector<std::uint32_t> slots;
};

template <bool WithKohort, bool Keyed, int Items>
void take_slots(Slots& data) {
  const auto keys = data.keys;
  const auto counters = data.counters;
  const auto slots = data.slots;
  const std::int64_t threads = slots.size() / Items;
  Kokkos::parallel_for(
      "slots", Range(0, threads), KOKKOS_LAMBDA(std::int64_t thread) {
        int key[Items];
        for (int i = 0; i < Items; ++i) key[i] = Keyed ? keys(place_of<Items>(thread, i)) : 0;
        for (int i = 0; i < Items; ++i)
          slots(place_of<Items>(thread, i)) = fetch_add<WithKohort>(&counters(key[i]), 1U);
      });
}

/// Kokkos runs both ways, and Kohort's figure is that of the way that suits the case.
template <class Case>
std::vector<Run<Case>> both_ways(bool prefers_several, std::array<void (*)(Case&), 2> kohort,
                                 std::array<void (*)(Case&), 2> kokkos) {
  return {{prefers_several ? "kohort_one_item" : "kohort", kohort[0]},
          {"kokkos_one_item", kokkos[0]},
          {prefers_several ? "kohort" : "kohort_several", kohort[1]},
          {"kokkos_several", kokkos[1]}};
}

template <bool Keyed>
std::vector<Run<Slots>> slot_runs() {
  return both_ways<Slots>(Keyed, {take_slots<true, Keyed, 1>, take_slots<true, Keyed, several>},
                          {take_slots<false, Keyed, 1>, take_slots<false, Keyed, several>});
}

std::vector<Run<Sums>> tile_runs() {
  std::vector<Run<Sums>> runs{{on_gpu ? "kohort" : "kohort_static", add_tiles<Plan::policy_type>},
                              {"kokkos", add_each<false, several>},
                              {"kokkos_one_item", add_each<false>}};
  if constexpr (!on_gpu) {
    using DynamicRange = Kokkos::RangePolicy<Exec, Kokkos::IndexType<std::int64_t>,
                                             Kokkos::Schedule<Kokkos::Dynamic>>;
    runs.push_back({"kohort", add_tiles<DynamicTeams>});
    runs.push_back({"kokkos_dynamic", add_each<false, several, DynamicRange>});
  }
  return runs;
}

const bool registered = [] {
  add<Sums>("keyed_tile_add_f64_runs8", 26, tile_runs(), 8);
  if constexpr (on_gpu) {
    for (const int run : {0, 1, 8, 4096}) {
      add<Sums>("keyed_add_f64_" + (run == 0 ? "coalesced" : "runs" + std::to_string(run)), 26,
                both_ways<Sums>(run != 0, {add_each<true>, add_each<true, several>},
                                {add_each<false>, add_each<false, several>}),
                run);
    }
    add<Slots>("counter_u32", 26, slot_runs<false>(), 0);
    add<Slots>("keyed_slot_u32_runs8", 26, slot_runs<true>(), 8);
  }
  return true;
}();

}  // namespace Bench::atomics
