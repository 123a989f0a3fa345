// SPDX-License-Identifier: Apache-2.0
// Every whole-View algorithm that Kokkos has, over sizes, with the same plain call on both sides.
// Kohort's result is checked against Kokkos's.

#include <Kohort.hpp>
#include <Kokkos_Sort.hpp>

#include "support/functors.hpp"
#include "support/whole_data.hpp"

namespace Bench::whole_sweep {

using T = std::uint32_t;
using Kokkos::Experimental::begin;

struct Above {
  KOKKOS_FUNCTION bool operator()(T a, T b) const { return a > b; }
};

enum class Kind { reads, compacts, sorts };

struct Views {
  Views(std::int64_t size, Kind kind)
      : in(kind == Kind::sorts ? generate<T>(size) : generate<T>(size, Small{})),
        out(allocate<T>(size)),
        second(allocate<T>(size)) {
    reset();
  }
  void reset() const {
    Kokkos::deep_copy(out, in);
    Kokkos::deep_copy(second, in);
  }

  Vector<T> in, out, second;
  std::int64_t result = -1;
};

struct Case : Data {
  Case(std::int64_t size, Kind use, void (*reference)(Views&))
      : views(size, use), expected(size, use), kind(use) {
    bytes = 4 * size;
    reference(expected);
  }
  void poison() override {
    runs = 0;
    views.reset();
    views.result = -1;
  }
  void prepare() override {
    // New keys for each run, or a CPU would learn a short sort's branches by heart.
    if (kind == Kind::sorts) fill(views.in, Random<T>{runs++});
    if (kind != Kind::reads) views.reset();
  }
  bool correct() override {
    const std::pair<std::int64_t, std::int64_t> defined(
        0, kind == Kind::compacts ? expected.result : views.in.size());
    return views.result == expected.result && equal(views.second, expected.second) &&
           equal(Vector<T>(views.out, defined), expected.out);
  }

  Views views;
  Views expected;
  Kind kind;
  std::uint64_t runs = 0;
};

template <void (*Ours)(Views&), void (*Theirs)(Views&)>
bool add_sweep(const std::string& name, Kind kind) {
  // Kokkos's CPU sorts are serial, and would take minutes beyond this.
  for (const int size : sweep_log2_sizes(on_gpu ? 26 : (kind == Kind::sorts ? 20 : 24))) {
    add<Case>("sizes_" + name, size,
              {{"kohort", [](Case& data) { Ours(data.views); }},
               {"kokkos", [](Case& data) { Theirs(data.views); }}},
              kind, Theirs);
  }
  return true;
}

#define SIDE(function, call, suffix)                                \
  void function(Views& views) {                                     \
    [[maybe_unused]] const auto& [in, out, second, result] = views; \
    views.result = static_cast<std::int64_t>((call suffix));        \
  }

/// `suffix` turns the call's result into a number.
#define SWEEP(kind, name, suffix, ...)                                         \
  SIDE(name##_kohort, Kohort::name(Exec(), __VA_ARGS__), suffix)               \
  SIDE(name##_kokkos, Kokkos::Experimental::name(Exec(), __VA_ARGS__), suffix) \
  const bool name##_registered = add_sweep<name##_kohort, name##_kokkos>(#name, Kind::kind)

SWEEP(reads, reduce, , in);
SWEEP(reads, transform_reduce, , in, out, T{0});
SWEEP(reads, min_element, -begin(in), in);
SWEEP(reads, max_element, -begin(in), in);
SWEEP(reads, inclusive_scan, -begin(out), in, out);
SWEEP(reads, exclusive_scan, -begin(out), in, out, T{1});
SWEEP(reads, transform_inclusive_scan, -begin(out), in, out, Kohort::Plus{}, Square{});
SWEEP(reads, transform_exclusive_scan, -begin(out), in, out, T{0}, Kohort::Plus{}, Square{});
SWEEP(reads, copy_if, -begin(out), in, out, IsOdd{});
SWEEP(reads, unique_copy, -begin(out), in, out);
SWEEP(reads, partition_copy, .first - begin(out), in, out, second, IsOdd{});
SWEEP(compacts, remove_if, -begin(out), out, IsOdd{});
SWEEP(compacts, unique, -begin(out), out);

void sort_kohort(Views& views) { Kohort::sort(Exec(), views.out); }
void sort_kokkos(Views& views) { Kokkos::sort(Exec(), views.out); }
void compare_kohort(Views& views) { Kohort::sort(Exec(), views.out, Above{}); }
void compare_kokkos(Views& views) { Kokkos::sort(Exec(), views.out, Above{}); }
void by_key_kohort(Views& views) { Kohort::sort_by_key(Exec(), views.out, views.second); }
void by_key_kokkos(Views& views) {
  Kokkos::Experimental::sort_by_key(Exec(), views.out, views.second);
}

const bool sorts_registered =
    add_sweep<sort_kohort, sort_kokkos>("sort", Kind::sorts) &&
    add_sweep<compare_kohort, compare_kokkos>("sort_comparator", Kind::sorts) &&
    add_sweep<by_key_kohort, by_key_kokkos>("sort_by_key", Kind::sorts);

}  // namespace Bench::whole_sweep
