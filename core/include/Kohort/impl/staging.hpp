// SPDX-License-Identifier: Apache-2.0
#pragma once

// A tile's items laid out in scratch.

#include <Kohort/impl/items.hpp>
#include <Kohort/tile.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// All banks of a GPU's scratch together are this wide.
inline constexpr int bank_row_bytes = 128;

/// Enough for `count` items under any padding.
template <class Backend>
KOHORT_IMPL_FUNCTION constexpr std::size_t staging_bytes(std::size_t count,
                                                         std::size_t item_bytes) {
  const std::size_t bytes = count * item_bytes;
  return Backend::is_gpu ? bytes + bytes / bank_row_bytes * widest_access : bytes;
}

/// Items in position order, for threads that write runs of `RunA` items and read runs of `RunB`.
///
/// A run moves in the widest accesses that divide it. Lanes an odd number of accesses apart meet no
/// bank conflict. An even number arises only with the widest access, and one access of padding
/// after each common multiple of the runs and the bank row makes up for it.
template <class Backend, class T, int RunA, int RunB>
class Staging {
 public:
  static constexpr bool padded = Backend::is_gpu && (RunA * sizeof(T) % (2 * widest_access) == 0 ||
                                                     RunB * sizeof(T) % (2 * widest_access) == 0);
  static constexpr unsigned period =
      lcm(lcm(RunA, RunB), bank_row_bytes / gcd(bank_row_bytes, sizeof(T)));

  KOHORT_IMPL_FUNCTION explicit Staging(char* scratch) : m_scratch(scratch) {}

  KOHORT_IMPL_FUNCTION static constexpr unsigned offset(int position) {
    const auto index = static_cast<unsigned>(position);
    return index * unsigned{sizeof(T)} + (padded ? index / period * widest_access : 0);
  }

  /// `position` is a multiple of `Count`.
  template <int Count = 1>
  KOHORT_IMPL_FUNCTION void write(int position, const T* items) const {
    write_at<Count>(offset(position), items);
  }

  template <int Count = 1>
  KOHORT_IMPL_FUNCTION void read(int position, T* items) const {
    read_at<Count>(offset(position), items);
  }

  KOHORT_IMPL_FUNCTION T operator[](int position) const { return at_offset(offset(position)); }

  KOHORT_IMPL_FUNCTION T at_offset(unsigned at) const {
    Uninitialized<T> item;
    read_at<1>(at, &item.value);
    return item.value;
  }

  template <class Layout>
  KOHORT_IMPL_FUNCTION void write_tile(const Tile<T, Layout>& tile) const {
    KOHORT_IMPL_UNROLL
    for (int i = 0; i < Layout::items; i += Layout::run) {
      write_at<Layout::run>(offset_of(tile, i), &tile[i]);
    }
  }

  template <class Layout>
  KOHORT_IMPL_FUNCTION void read_tile(Tile<T, Layout>& tile) const {
    KOHORT_IMPL_UNROLL
    for (int i = 0; i < Layout::items; i += Layout::run) {
      read_at<Layout::run>(offset_of(tile, i), &tile[i]);
    }
  }

  /// Writes the runs that lie in the `length` positions from `first` on, to the start of scratch.
  template <class Layout>
  KOHORT_IMPL_FUNCTION void write_window(const Tile<T, Layout>& tile, int first, int length) const {
    KOHORT_IMPL_UNROLL
    for (int i = 0; i < Layout::items; i += Layout::run) {
      const int at = tile.position(i) - first;
      if (at >= 0 && at < length) write<Layout::run>(at, &tile[i]);
    }
  }

  template <class Layout>
  KOHORT_IMPL_FUNCTION void read_window(Tile<T, Layout>& tile, int first, int length) const {
    KOHORT_IMPL_UNROLL
    for (int i = 0; i < Layout::items; i += Layout::run) {
      const int at = tile.position(i) - first;
      if (at >= 0 && at < length) read<Layout::run>(at, &tile[i]);
    }
  }

 private:
  /// Where rows are whole periods apart, all of a thread's offsets are constants from its first.
  template <class Layout>
  KOHORT_IMPL_FUNCTION static unsigned offset_of(const Tile<T, Layout>& tile, int item) {
    constexpr int row = Layout::group * Layout::run;
    if constexpr (Layout::threads % Layout::group == 0 && row % period == 0) {
      return offset(tile.position(0)) + item / Layout::run * offset(row);
    } else {
      return offset(tile.position(item));
    }
  }

  template <int Count>
  KOHORT_IMPL_FUNCTION void write_at(unsigned at, const T* items) const {
    if constexpr (Backend::is_gpu) {
      write_accesses<Backend, Cache::normal, access_dividing(Count * sizeof(T)), Count>(
          m_scratch + at, items);
    } else {
      copy_bytes(m_scratch + at, items, Count * sizeof(T));
    }
  }

  template <int Count>
  KOHORT_IMPL_FUNCTION void read_at(unsigned at, T* items) const {
    if constexpr (Backend::is_gpu) {
      read_accesses<Backend, Cache::normal, access_dividing(Count * sizeof(T)), Count>(
          items, m_scratch + at);
    } else {
      copy_bytes(items, m_scratch + at, Count * sizeof(T));
    }
    // A position to which nothing was scattered holds any byte; see Tile's constructor.
    if constexpr (std::is_same_v<T, bool>) {
      KOKKOS_IF_ON_HOST((for (int i = 0; i < Count; ++i) items[i] = m_scratch[at + i] != 0;))
    }
  }

  char* m_scratch;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
