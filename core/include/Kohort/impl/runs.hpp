// SPDX-License-Identifier: Apache-2.0
#pragma once

// A thread's runs of equal keys, each of which takes one atomic. GPUs walk the items in registers;
// CPUs list the runs first, and so can fetch their targets early.

#include <Kohort/atomic.hpp>
#include <Kohort/impl/cursor.hpp>
#include <Kohort/impl/lookahead.hpp>
#include <Kohort/impl/run_lists.hpp>
#include <Kohort/impl/scatter_access.hpp>
#include <Kohort/tile.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class T>
concept HasAtomicTrait = AnyView<T> && static_cast<bool>(T::memory_traits::is_atomic);

/// A cursor on the memory behind a ScatterView's access object.
template <class Access>
struct ScatterSlots {
  static_assert(ScatterTraits<Access>::rank == 1 && ScatterTraits<Access>::sums,
                "Kohort::keyed_add and keyed_inc: the ScatterView must have rank 1 and ScatterSum");
  using value_type = typename ScatterTraits<Access>::value_type;
  static constexpr bool in_memory = true;
  const Access& access;

  KOHORT_IMPL_FUNCTION value_type& operator[](std::int64_t index) const {
    return access(index).value;
  }
};

template <class Backend, class Targets>
KOHORT_IMPL_FUNCTION auto target_slots(const Targets& targets) {
  static_assert(
      !AnyScatterView<Targets>,
      "Kohort::keyed_add and keyed_inc take a ScatterView's access(), not the ScatterView");
  if constexpr (AnyScatterAccess<Targets>) {
    return ScatterSlots<Targets>{targets};
  } else if constexpr (HasAtomicTrait<Targets>) {
    static_assert(Targets::rank == 1, "Kohort takes Views of rank 1 here; pass a subview");
    return MemoryCursor<typename Targets::value_type, true>{
        targets.data(), static_cast<std::int64_t>(targets.stride(0))};
  } else {
    return cursor<Backend>(targets);
  }
}

/// `Targets` is the View, pointer or access object that the keys index.
template <class Keys, class Targets>
class RunTargets {
 protected:
  using Backend = typename Keys::layout_type::backend_type;
  using Slots = decltype(target_slots<Backend>(std::declval<const Targets&>()));
  static_assert(std::is_integral_v<typename Keys::value_type>,
                "Kohort::keyed_add, keyed_inc and keyed_fetch_inc: keys are integer indices");
  static_assert(Slots::in_memory,
                "Kohort::keyed_add, keyed_inc and keyed_fetch_inc update a pointer, a View or a "
                "ScatterView's access()");

 public:
  using value_type = typename Slots::value_type;

  KOHORT_IMPL_FUNCTION RunTargets(const Keys& keys, const Targets& targets)
      : m_keys(keys), m_slots(target_slots<Backend>(targets)) {
    for_each_index(keys,
                   [&](int i) { check_range(targets, static_cast<std::int64_t>(keys[i]), 1); });
  }

 protected:
  KOHORT_IMPL_FUNCTION value_type* target(int item) const {
    return &m_slots[static_cast<std::int64_t>(m_keys[item])];
  }

  KOHORT_IMPL_FUNCTION static void add_to(value_type* address, const value_type& sum) {
    if constexpr (ScatterTraits<Targets>::is_private) {
      *address = Wrapping<Plus>{}(*address, sum);
    } else {
      Kohort::atomic_add(address, sum);
    }
  }

  const Keys& m_keys;
  Slots m_slots;
};

template <class Keys, class Targets>
class RegisterRuns : public RunTargets<Keys, Targets> {
  using Base = RunTargets<Keys, Targets>;
  using Base::m_keys;
  using T = typename Base::value_type;

 public:
  KOHORT_IMPL_FUNCTION RegisterRuns(const Keys& keys, const Targets& targets, Lookahead&)
      : Base(keys, targets) {}

  template <class Values>
  KOHORT_IMPL_FUNCTION void add(const Values& values) const {
    sum_runs([&](int i) { return static_cast<T>(values[i]); }, Add{});
  }

  KOHORT_IMPL_FUNCTION void count() const {
    sum_runs([](int) { return T(1); }, Add{});
  }

  template <class Slots>
  KOHORT_IMPL_FUNCTION void take_slots(Slots& slots) const {
    constexpr Wrapping<Minus> minus;
    // The last item of each run gets its slot first; the others count down from it.
    sum_runs([](int) { return T(1); },
             [&](int i, T* counter, T length) KOHORT_IMPL_INLINE_LAMBDA {
               slots[i] =
                   Wrapping<Plus>{}(Kohort::atomic_fetch_add(counter, length), minus(length, T(1)));
             });
    KOHORT_IMPL_UNROLL
    for (int i = Keys::items - 1; i > 0; --i) {
      if (continues(i)) slots[i - 1] = minus(slots[i], T(1));
    }
  }

 private:
  struct Add {
    KOHORT_IMPL_FUNCTION void operator()(int, T* address, const T& sum) const {
      Base::add_to(address, sum);
    }
  };

  KOHORT_IMPL_FUNCTION bool continues(int i) const {
    return i > 0 && i < Keys::items && m_keys.valid(i) && m_keys[i] == m_keys[i - 1];
  }

  /// Calls `flush(i, address, sum)` at the last item of each run.
  template <class Value, class Flush>
  KOHORT_IMPL_FUNCTION void sum_runs(const Value& value, const Flush& flush) const {
    T sum{};
    for_each_index(m_keys, [&](int i) KOHORT_IMPL_INLINE_LAMBDA {
      sum = continues(i) ? Wrapping<Plus>{}(sum, value(i)) : value(i);
      if (!continues(i + 1)) flush(i, this->target(i), sum);
    });
  }
};

template <class Keys, class Targets>
class ListedRuns : public RunTargets<Keys, Targets> {
  using Base = RunTargets<Keys, Targets>;
  using T = typename Base::value_type;

 public:
  KOHORT_IMPL_FUNCTION ListedRuns(const Keys& keys, const Targets& targets, Lookahead& tiles)
      : Base(keys, targets), m_tiles(tiles) {
    m_tiles.fetch(16 * cache_line);
    m_runs = list_runs<Keys::items>(keys.data(), keys.own_count(), m_starts);
  }

  template <class Values>
  KOHORT_IMPL_FUNCTION void add(const Values& values) const {
    // Summing between the updates gives their targets time to arrive.
    each_run([&](int run, T* address) {
      Base::add_to(address,
                   sum_run<Keys::items, T>(values.data(), m_starts[run], m_starts[run + 1]));
    });
  }

  KOHORT_IMPL_FUNCTION void count() const {
    each_run([&](int run, T* address) { Base::add_to(address, length(run)); });
  }

  template <class Slots>
  KOHORT_IMPL_FUNCTION void take_slots(Slots& slots) const {
    // An atomic waits for all earlier stores, so the slots are written afterwards.
    auto firsts = slots.template like<T>();
    each_run(
        [&](int run, T* counter) { firsts[run] = Kohort::atomic_fetch_add(counter, length(run)); });
    for (int run = 0; run < m_runs; ++run) {
      m_tiles.fetch();
      number_run<Keys::items>(slots.data(), m_starts[run], m_starts[run + 1], firsts[run]);
    }
  }

 private:
  KOHORT_IMPL_FUNCTION T length(int run) const {
    return static_cast<T>(m_starts[run + 1] - m_starts[run]);
  }

  /// A CPU's atomic holds up all later loads, so cache misses overlap only through prefetches.
  template <class Update>
  KOHORT_IMPL_FUNCTION void each_run(const Update& update) const {
    constexpr int lookahead = 16;
    for (int run = -lookahead; run < m_runs; ++run) {
      m_tiles.fetch();
      if (run + lookahead < m_runs) {
        Base::Backend::prefetch_for_write(this->target(m_starts[run + lookahead]));
      }
      if (run >= 0) update(run, this->target(m_starts[run]));
    }
  }

  Lookahead& m_tiles;
  int m_runs;
  int m_starts[Keys::items + 1];
};

template <class Keys, class Targets>
using Runs = std::conditional_t<Keys::layout_type::backend_type::is_gpu,
                                RegisterRuns<Keys, Targets>, ListedRuns<Keys, Targets>>;

}  // namespace Kohort::inline KOHORT_MODE::Impl
