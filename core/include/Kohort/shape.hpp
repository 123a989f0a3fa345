// SPDX-License-Identifier: Apache-2.0
#pragma once

// How many items a team holds, and which thread holds which.

#include <Kohort/impl/bits.hpp>
#include <Kohort/impl/options.hpp>

namespace Kohort::inline KOHORT_MODE {
namespace Impl {

template <class Kind, int Threads, int Items, int VectorLength>
struct BasicShape : Option<Kind> {
  static_assert(Threads >= 1 && Threads <= 1024 && Items >= 1,
                "Kohort::Shape: use 1 to 1024 threads and at least one item per thread");
  static_assert(VectorLength >= 1 && (VectorLength & (VectorLength - 1)) == 0 &&
                    Threads % VectorLength == 0,
                "Kohort::Shape: the vector length must be a power of two that divides the threads");
  static constexpr int threads = Threads;
  static constexpr int items = Items;
  static constexpr int size = Threads * Items;
  static constexpr int vector_length = VectorLength;
};

}  // namespace Impl

/// `Threads` threads with `Items` items each. Where vector lanes are threads (CUDA), the plan's
/// policy has `Threads / VectorLength` team threads of that vector length.
template <int Threads, int Items, int VectorLength = 1>
struct Shape : Impl::BasicShape<Impl::ShapeKind, Threads, Items, VectorLength> {};

/// A shape that a plan uses only on GPUs.
template <int Threads, int Items, int VectorLength = 1>
struct DeviceShape : Impl::BasicShape<Impl::DeviceShapeKind, Threads, Items, VectorLength> {};

/// A shape that a plan uses only on CPUs.
template <int Threads, int Items>
struct HostShape : Impl::BasicShape<Impl::HostShapeKind, Threads, Items, 1> {};

/// Each thread holds consecutive items.
struct Blocked : Impl::Option<Impl::ArrangementKind> {};

/// Consecutive items go to consecutive threads, round and round the team.
struct Striped : Impl::Option<Impl::ArrangementKind> {};

/// Each subgroup holds consecutive items, dealt to its lanes `Run` at a time.
template <int Run = 1>
struct SubgroupStriped : Impl::Option<Impl::ArrangementKind> {
  static constexpr int run = Run;
};

namespace Impl {

/// On GPUs, 64 bytes a thread. On CPUs, one thread and 16 KiB, so that two tiles fit in L1.
template <class Backend, std::size_t ItemBytes>
using DefaultShape = std::conditional_t<
    Backend::is_gpu,
    Shape<(ItemBytes <= 64 ? 256 : larger(floor_power_of_two(16384 / ItemBytes), Backend::width)),
          smaller(floor_power_of_two(64 / ItemBytes), 16)>,
    Shape<1, smaller(floor_power_of_two(16384 / ItemBytes), 4096)>>;

/// The run that fills the widest word.
template <int Items, std::size_t ItemBytes>
using NaturalArrangement = SubgroupStriped<gcd(Items, floor_power_of_two(16 / ItemBytes))>;

/// Every arrangement deals runs of items to the threads of a group: a row of runs, then the next.
template <class Backend, int Threads, int Items, class Arrangement>
struct Layout {
  using backend_type = Backend;
  using arrangement = Arrangement;
  template <class Other>
  using Rearranged = Layout<Backend, Threads, Items, Other>;

  static constexpr int threads = Threads;
  static constexpr int items = Items;
  static constexpr int size = Threads * Items;
  static constexpr bool spans_subgroups = std::is_same_v<Arrangement, Striped>;

 private:
  static constexpr int stated_run = [] {
    if constexpr (std::is_same_v<Arrangement, Blocked>) {
      return Items;
    } else if constexpr (spans_subgroups) {
      return 1;
    } else {
      return Arrangement::run;
    }
  }();
  static_assert(stated_run >= 1 && Items % stated_run == 0,
                "Kohort::SubgroupStriped: the run length must divide the items per thread");
  static constexpr int stated_group = spans_subgroups ? Threads : smaller(Backend::width, Threads);

 public:
  static constexpr bool is_blocked = stated_run == Items || stated_group == 1;
  static constexpr int run = is_blocked ? Items : stated_run;
  static constexpr int rows = Items / run;
  static constexpr int group = is_blocked ? 1 : stated_group;

  /// The distance between a thread's consecutive runs.
  KOHORT_FUNCTION static constexpr int row_length(int thread) {
    return (Threads % group == 0 ? group : smaller(Threads - thread / group * group, group)) * run;
  }

  /// How far an item lies beyond its thread's first.
  KOHORT_FUNCTION static constexpr int distance(int thread, int item) {
    return is_blocked ? item : item / run * row_length(thread) + item % run;
  }

  KOHORT_FUNCTION static constexpr int position(int thread, int item) {
    const auto rank = static_cast<unsigned>(thread);
    const auto first = static_cast<int>(
        group == Threads ? rank * run : rank / group * (group * Items) + rank % group * run);
    return first + distance(thread, item);
  }

  /// How many of a thread's items lie before position `count`. They are always its first ones.
  KOHORT_FUNCTION static constexpr int items_before(int thread, int count) {
    const int ahead = larger(count - position(thread, 0), 0);
    if constexpr (is_blocked) {
      return smaller(ahead, Items);
    } else {
      const int length = row_length(thread);
      return smaller(ahead / length * run + smaller(ahead % length, run), Items);
    }
  }
};

/// Whether every thread holds the same positions in both layouts.
template <class A, class B>
inline constexpr bool same_positions = A::run == B::run&& A::group == B::group;

}  // namespace Impl
}  // namespace Kohort::inline KOHORT_MODE
