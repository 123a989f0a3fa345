// SPDX-License-Identifier: Apache-2.0
// Keeping the odd values, in any order.

#include <Kohort/append.hpp>
#include <Kohort/load.hpp>
#include <Kohort/plan.hpp>
#include <Kokkos_StdAlgorithms.hpp>

#include "peers/cub.hpp"
#include "support/functors.hpp"
#ifdef KOHORT_BENCH_CUB
#include <cub/device/device_select.cuh>
#endif

namespace Bench::append {

using T = std::uint32_t;

/// The same for any order of the same odd values.
std::uint64_t fingerprint(const Vector<T>& items, std::int64_t size) {
  return sum_of(
      size,
      KOKKOS_LAMBDA(std::int64_t i) { return IsOdd{}(items(i)) ? random_bits(items(i)) : 0; });
}

std::uint64_t count_odd(const Vector<T>& items) {
  return sum_of(
      items.size(), KOKKOS_LAMBDA(std::int64_t i) { return IsOdd{}(items(i)); });
}

struct Case : Data {
  explicit Case(std::int64_t size)
      : in(generate<T>(size)), out(allocate<T>(size)), count("count", 1) {
    bytes = size * 6;
  }
  void poison() override { spoil(out); }
  void prepare() override {
    Kokkos::deep_copy(count, 0);
    kept_on_host = 0;
  }
  bool correct() override {
    const T kept = first_of(count) + kept_on_host;
    return kept == count_odd(in) && fingerprint(out, kept) == fingerprint(in, in.size());
  }

  Vector<T> in;
  Vector<T> out;
  Vector<T> count;
  /// For a peer that returns the count.
  T kept_on_host = 0;
  PeerStorage storage;
};

void with_kohort(Case& data) {
  using Plan = Kohort::Plan<Exec, Kohort::Load<T>, Kohort::Append<T>, Kohort::DeviceShape<256, 32>>;
  using Hint = std::conditional_t<on_gpu, Kohort::DefaultCaching, Kohort::Streaming>;
  const auto in = Kohort::read_only(data.in);
  const auto out = data.out;
  T* count = data.count.data();
  Kokkos::parallel_for(
      "append", Plan::policy(Exec(), in.size()), KOKKOS_LAMBDA(const Plan::member_type& member) {
        const auto team = Plan::team(member);
        Kohort::append<Hint>(team, Kohort::load(team, in, team.span(in.size())), IsOdd{}, out,
                             count);
      });
}

void with_atomics(Case& data) {
  const auto in = data.in;
  const auto out = data.out;
  T* count = data.count.data();
  Kokkos::parallel_for(
      "append", Range(0, in.size()), KOKKOS_LAMBDA(std::int64_t i) {
        if (const T value = in(i); IsOdd{}(value)) out(Kokkos::atomic_fetch_add(count, 1)) = value;
      });
}

void with_copy_if(Case& data) {
  namespace KE = Kokkos::Experimental;
  data.kept_on_host = KE::copy_if(Exec(), data.in, data.out, IsOdd{}) - KE::begin(data.out);
}

#ifdef KOHORT_BENCH_CUB
void with_cub(Case& data) {
  with_storage(data.storage, [&](void* storage, std::size_t& bytes) {
    cub::DeviceSelect::If(storage, bytes, data.in.data(), data.out.data(), data.count.data(),
                          static_cast<int>(data.in.size()), IsOdd{}, stream());
  });
}
#endif

const bool registered = [] {
  add<Case>("append_half_u32", on_gpu ? 28 : 26,
            {{"kohort", with_kohort},
#ifdef KOHORT_BENCH_CUB
             {"cub", with_cub},
#endif
             {"kokkos_atomic", with_atomics},
             {"kokkos_copy_if", with_copy_if}});
  return true;
}();

}  // namespace Bench::append
