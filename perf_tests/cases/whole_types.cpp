// SPDX-License-Identifier: Apache-2.0
// Scans and selections of other types, at odd lengths, and from addresses that are not aligned.

#include <Kohort/device/scan.hpp>
#include <Kohort/device/select.hpp>

#include "support/whole_data.hpp"
#ifdef KOHORT_BENCH_CUB
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

namespace Bench::whole_types {

struct Triple {
  std::uint64_t x, y, z;

  Triple() = default;
  KOKKOS_FUNCTION explicit Triple(std::uint64_t bits) : x(bits), y(bits >> 9U), z(~bits) {}
  KOKKOS_FUNCTION explicit operator std::uint64_t() const { return x; }
  KOKKOS_FUNCTION bool operator==(const Triple& other) const {
    return x == other.x && y == other.y && z == other.z;
  }
  KOKKOS_FUNCTION Triple operator+(Triple other) const {
    other.x += x;
    other.y += y;
    other.z += z;
    return other;
  }
};

template <class T>
struct Bits {
  KOKKOS_FUNCTION T operator()(std::int64_t i) const { return static_cast<T>(random_bits(i)); }
};

template <class T>
struct EndsOdd {
  KOKKOS_FUNCTION bool operator()(const T& item) const {
    return static_cast<std::uint64_t>(item) % 2 != 0;
  }
};

/// Three items short of the size. With a `skew`, both Views begin that many items into their
/// memory.
template <class T>
struct Case : WholeData {
  Case(std::int64_t size, int skew, bool is_scan)
      : in(generate<T>(size, Bits<T>{}),
           std::pair<std::int64_t, std::int64_t>(skew, skew + size - 3)),
        out(allocate<T>(size), std::pair<std::int64_t, std::int64_t>(skew, skew + size - 3)),
        scans(is_scan) {
    bytes = size * sizeof(T) * (scans ? 4 : 3) / 2;
  }
  void poison() override { spoil(out); }
  bool correct() override {
    const auto items = in, found = out;
    if (scans) {
      return holds_for_all(
          in.size(), KOKKOS_LAMBDA(std::int64_t i) {
            return found(i) == (i == 0 ? items(0) : static_cast<T>(found(i - 1) + items(i)));
          });
    }
    const Vector<int> wrong("wrong", 1);
    std::int64_t kept = 0;
    Kokkos::parallel_scan(
        Range(0, in.size()),
        KOKKOS_LAMBDA(std::int64_t i, std::int64_t & rank, bool is_final) {
          if (!EndsOdd<T>{}(items(i))) return;
          if (is_final && !(found(rank) == items(i))) wrong(0) = 1;
          ++rank;
        },
        kept);
    return first_of(wrong) == 0 && first_of(count) == kept;
  }

  Vector<T> in;
  Vector<T> out;
  bool scans;
};

template <class T>
void with_kohort(Case<T>& data) {
  data.scans ? Kohort::inclusive_scan(data.workspace, data.in, data.out)
             : Kohort::copy_if(data.workspace, data.result(), data.in, data.out, EndsOdd<T>{});
}

template <class T>
void with_cub(Case<T>& data) {
  const auto count = static_cast<int>(data.in.size());
  with_storage(data.storage, [&](void* storage, std::size_t& bytes) {
    data.scans ? cub::DeviceScan::InclusiveSum(storage, bytes, data.in.data(), data.out.data(),
                                               count, stream())
               : cub::DeviceSelect::If(storage, bytes, data.in.data(), data.out.data(),
                                       data.count.data(), count, EndsOdd<T>{}, stream());
  });
}

template <class T>
void add_type(const std::string& name, int log2_size, int skew = 0) {
  for (const bool scans : {true, false}) {
    add<Case<T>>((scans ? "scan_" : "copy_if_half_") + name, log2_size,
                 {{"kohort", with_kohort<T>}, {"cub", with_cub<T>}}, skew, scans);
  }
}

const bool registered = [] {
  add_type<std::uint16_t>("u16", 29);
  add_type<std::uint64_t>("u64", 27);
  add_type<Triple>("24byte", 25);
  add_type<std::uint32_t>("u32_misaligned", 28, 1);
  return true;
}();

}  // namespace Bench::whole_types
#endif
