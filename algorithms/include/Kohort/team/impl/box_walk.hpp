// SPDX-License-Identifier: Apache-2.0
#pragma once

// A team's walk through a box, in the order in which a View holds the same items.

#include <Kohort/impl/cursor.hpp>
#include <Kohort/team/box.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// What a load does outside the View. A store skips those items.
enum class EdgeRule { skip, fill, clamp, wrap };

/// One dimension of the walk. Its steps count from 0.
struct BoxAxis {
  int steps;
  int box_stride;
  /// The steps that lie inside the View.
  int begin;
  int end;
  std::int64_t view_stride;
  std::int64_t view_extent;
};

template <std::size_t Rank, EdgeRule Rule>
class BoxWalk {
  static constexpr int last = Rank - 1;

 public:
  using Steps = Kokkos::Array<int, Rank>;

  /// A load covers the box with its halo, and a store the part of the interior that is in the View.
  template <class T, class View>
  KOHORT_IMPL_FUNCTION BoxWalk(const Box<T, Rank>& box, const View& view,
                               const Kokkos::Array<std::int64_t, Rank>& origin) {
    using Layout = typename View::array_layout;
    KOHORT_IMPL_UNROLL
    for (int axis = 0; axis <= last; ++axis) {
      const int d = std::is_same_v<Layout, Kokkos::LayoutLeft> ? axis : last - axis;
      const int halo = Rule == EdgeRule::skip ? 0 : box.halo(d);
      const auto extent = static_cast<std::int64_t>(view.extent(d));
      const auto stride = static_cast<std::int64_t>(view.stride(d));
      int steps = box.extent(d) + 2 * halo;
      std::int64_t first = nearby(origin[d] - halo, steps, extent);
      int begin = clamp_count(-first, steps);
      int end = clamp_count(extent - first, steps);
      m_box_offset -= halo * box.stride(d);
      if constexpr (Rule == EdgeRule::skip) {
        m_box_offset += begin * box.stride(d);
        first += begin;
        steps = end -= begin;
        begin = 0;
      }
      m_view_offset += first * stride;
      m_axes[axis] = {steps, box.stride(d), begin, end, stride, extent};
    }
    if constexpr (!is_one_of<Layout, Kokkos::LayoutLeft, Kokkos::LayoutRight>) sort_axes();
  }

  KOHORT_IMPL_FUNCTION int box_offset(const Steps& at) const {
    int offset = m_box_offset;
    KOHORT_IMPL_UNROLL
    for (int axis = 0; axis <= last; ++axis) offset += at[axis] * m_axes[axis].box_stride;
    return offset;
  }

  /// Whether the rule gives these steps an item of the View.
  KOHORT_IMPL_FUNCTION bool has_item([[maybe_unused]] const Steps& at) const {
    bool inside = true;
    if constexpr (Rule == EdgeRule::fill) {
      KOHORT_IMPL_UNROLL
      for (int axis = 0; axis <= last; ++axis)
        inside &= at[axis] >= m_axes[axis].begin && at[axis] < m_axes[axis].end;
    }
    return inside;
  }

  /// Outside the View, it is that of the nearest item unless the rule wraps.
  KOHORT_IMPL_FUNCTION std::int64_t view_offset(const Steps& at) const {
    std::int64_t offset = m_view_offset;
    KOHORT_IMPL_UNROLL
    for (int axis = 0; axis <= last; ++axis) {
      const BoxAxis& own = m_axes[axis];
      int step = at[axis];
      if constexpr (Rule == EdgeRule::wrap) {
        if (step >= own.end) {
          // Only a View that is narrower than the box comes round more than once.
          KOHORT_IMPL_NO_UNROLL
          for (step -= own.end; step >= own.view_extent;) step -= static_cast<int>(own.view_extent);
          offset += (own.end - own.view_extent) * own.view_stride;
        }
      } else if constexpr (Rule != EdgeRule::skip) {
        step = smaller(larger(step, own.begin), own.end - 1);
      }
      offset += static_cast<unsigned>(step) * own.view_stride;
    }
    return offset;
  }

  /// Whether the View and the box have no item in common.
  KOHORT_IMPL_FUNCTION bool misses_view() const {
    bool none = false;
    KOHORT_IMPL_UNROLL
    for (int axis = 0; axis <= last; ++axis) none |= m_axes[axis].begin == m_axes[axis].end;
    return none;
  }

  /// The axis along which the View's items are closest.
  KOHORT_IMPL_FUNCTION const BoxAxis& fastest() const { return m_axes[0]; }

  /// The axis along which they are furthest apart.
  KOHORT_IMPL_FUNCTION const BoxAxis& slowest() const { return m_axes[last]; }

  /// For GPUs: calls `visit(at, stride)` with the start of each of a thread's columns along that
  /// axis, of which it takes every `stride`th item. Neighbouring threads take neighbours in the
  /// View, and a thread divides only once for a column.
  template <class Visit>
  KOHORT_IMPL_FUNCTION void for_columns(int thread, int threads, const Visit& visit) const {
    unsigned columns = 1;
    KOHORT_IMPL_UNROLL
    for (int axis = 0; axis < last; ++axis) columns *= m_axes[axis].steps;
    const unsigned stride = larger(threads / columns, 1);
    KOHORT_IMPL_NO_UNROLL
    for (int start = thread; start < static_cast<int>(columns * stride); start += threads)
      visit(steps_of(start, 0), static_cast<int>(stride));
  }

  /// For CPUs: calls `visit(at)` with the start of each of a thread's lines along the fastest axis.
  template <class Visit>
  KOHORT_IMPL_FUNCTION void for_lines(int thread, int threads, const Visit& visit) const {
    std::int64_t lines = 1;
    for (int axis = 1; axis <= last; ++axis) lines *= m_axes[axis].steps;
    const auto end = static_cast<int>(lines * (thread + 1) / threads);
    for (auto line = static_cast<int>(lines * thread / threads); line < end; ++line)
      visit(steps_of(line, 1));
  }

 private:
  /// A start with the same items as `first`, from which the View is no further than `steps`.
  KOHORT_IMPL_FUNCTION static std::int64_t nearby(std::int64_t first, int steps,
                                                  std::int64_t extent) {
    if constexpr (Rule == EdgeRule::wrap) {
      if (first < -extent || first >= extent) first %= extent;
      return first < 0 ? first + extent : first;
    } else {
      constexpr int overlap = Rule == EdgeRule::clamp ? 1 : 0;
      return smaller(larger<std::int64_t>(first, overlap - steps), extent - overlap);
    }
  }

  /// The steps of position `number`, when the axes below `lowest` are left out.
  KOHORT_IMPL_FUNCTION Steps steps_of(int number, int lowest) const {
    Steps at{};
    auto rest = static_cast<unsigned>(number);
    KOHORT_IMPL_UNROLL
    for (int axis = lowest; axis < last; ++axis) {
      const auto steps = static_cast<unsigned>(m_axes[axis].steps);
      at[axis] = static_cast<int>(rest % steps);
      rest /= steps;
    }
    at[Rank - 1] = static_cast<int>(rest);
    return at;
  }

  /// By swaps at fixed places, so that the axes stay in registers.
  KOHORT_IMPL_FUNCTION void sort_axes() {
    KOHORT_IMPL_UNROLL
    for (int round = 0; round < last; ++round) {
      KOHORT_IMPL_UNROLL
      for (int axis = 0; axis < last; ++axis) {
        const BoxAxis low = m_axes[axis];
        if (axis + round < last && m_axes[axis + 1].view_stride < low.view_stride) {
          m_axes[axis] = m_axes[axis + 1];
          m_axes[axis + 1] = low;
        }
      }
    }
  }

  BoxAxis m_axes[Rank];
  int m_box_offset = 0;
  std::int64_t m_view_offset = 0;
};

/// One thread's part of a load. `fill` is used under that rule alone.
template <class Backend, Cache Hint, std::size_t Rank, EdgeRule Rule, class Stored, class T>
KOHORT_IMPL_FUNCTION void load_box_share(const BoxWalk<Rank, Rule>& walk, int thread, int threads,
                                         const Stored* source, T* box, const T& fill) {
  using Walk = BoxWalk<Rank, Rule>;
  if constexpr (Backend::is_gpu) {
    constexpr int batch = smaller(floor_power_of_two(64 / larger(sizeof(T), sizeof(Stored))), 8);
    const int steps = walk.slowest().steps;
    const auto load_column = [&](typename Walk::Steps at, int stride) KOHORT_IMPL_INLINE_LAMBDA {
      KOHORT_IMPL_NO_UNROLL
      for (int step = at[Rank - 1]; step < steps; step += batch * stride) {
        // A load under a condition of its own would be waited for before the next one starts. So
        // steps that need no item load their nearest one.
        UninitializedArray<Stored, batch> items;
        if (Rule != EdgeRule::fill || !walk.misses_view()) {
          KOHORT_IMPL_UNROLL
          for (int i = 0; i < batch; ++i) {
            at[Rank - 1] = step + i * stride;
            if constexpr (Rule == EdgeRule::wrap) at[Rank - 1] = smaller(at[Rank - 1], steps - 1);
            items.value[i] = read_item<Backend, Hint>(source + walk.view_offset(at));
          }
        }
        KOHORT_IMPL_UNROLL
        for (int i = 0; i < batch; ++i) {
          at[Rank - 1] = step + i * stride;
          if (at[Rank - 1] < steps)
            box[walk.box_offset(at)] = walk.has_item(at) ? static_cast<T>(items.value[i]) : fill;
        }
      }
    };
    walk.for_columns(thread, threads, load_column);
  } else {
    const auto item = [&](const typename Walk::Steps& at) {
      return walk.has_item(at) ? static_cast<T>(source[walk.view_offset(at)]) : fill;
    };
    const BoxAxis line = walk.fastest();
    walk.for_lines(thread, threads, [&](typename Walk::Steps at) {
      T* to = box + walk.box_offset(at);
      for (; at[0] < line.begin; ++at[0]) to[at[0] * line.box_stride] = item(at);
      if (line.begin < line.end && walk.has_item(at)) {
        const Stored* from = source + walk.view_offset(at);
        for (int i = line.begin; i < line.end; ++i)
          to[i * line.box_stride] = static_cast<T>(from[(i - line.begin) * line.view_stride]);
        at[0] = line.end;
      }
      for (; at[0] < line.steps; ++at[0]) to[at[0] * line.box_stride] = item(at);
    });
  }
}

/// One thread's part of a store.
template <class Backend, std::size_t Rank, class T, class Stored>
KOHORT_IMPL_FUNCTION void store_box_share(const BoxWalk<Rank, EdgeRule::skip>& walk, int thread,
                                          int threads, const T* box, Stored* destination) {
  using Walk = BoxWalk<Rank, EdgeRule::skip>;
  if (walk.misses_view()) return;
  if constexpr (Backend::is_gpu) {
    const BoxAxis column = walk.slowest();
    const auto store_column = [&](const typename Walk::Steps& at,
                                  int stride) KOHORT_IMPL_INLINE_LAMBDA {
      int from = walk.box_offset(at);
      std::int64_t to = walk.view_offset(at);
      for (int step = at[Rank - 1]; step < column.steps; step += stride) {
        destination[to] = static_cast<Stored>(box[from]);
        from += stride * column.box_stride;
        to += stride * column.view_stride;
      }
    };
    walk.for_columns(thread, threads, store_column);
  } else {
    const BoxAxis line = walk.fastest();
    walk.for_lines(thread, threads, [&](const typename Walk::Steps& at) {
      const T* from = box + walk.box_offset(at);
      Stored* to = destination + walk.view_offset(at);
      for (int i = 0; i < line.steps; ++i)
        to[i * line.view_stride] = static_cast<Stored>(from[i * line.box_stride]);
    });
  }
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
