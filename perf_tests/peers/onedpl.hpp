// SPDX-License-Identifier: Apache-2.0
#pragma once

// oneDPL's side of vendor.hpp. Its calls allocate for themselves, and return totals to the host.

#include <oneapi/dpl/algorithm>
#include <oneapi/dpl/execution>
#include <oneapi/dpl/numeric>

#include "storage.hpp"

namespace Bench::vendor {

inline constexpr const char* name = "onedpl";

inline std::string version() {
  return std::to_string(ONEDPL_VERSION_MAJOR) + "." + std::to_string(ONEDPL_VERSION_MINOR) + "." +
         std::to_string(ONEDPL_VERSION_PATCH);
}

inline auto policy() { return oneapi::dpl::execution::make_device_policy(Exec().sycl_queue()); }

template <class T>
T* end(const Vector<T>& items) {
  return items.data() + items.size();
}

template <class T>
void reduce(PeerStorage& storage, const Vector<T>& in, const Vector<T>& total) {
  storage.returned(total, oneapi::dpl::reduce(policy(), in.data(), end(in), T{0}));
}

template <class T>
void exclusive_scan(PeerStorage&, const Vector<T>& in, const Vector<T>& out) {
  oneapi::dpl::exclusive_scan(policy(), in.data(), end(in), out.data(), T{0});
}

template <class T, class Predicate>
void copy_if(PeerStorage& storage, const Vector<T>& in, const Vector<T>& out,
             const Vector<std::int64_t>& count, Predicate keep) {
  const T* last = oneapi::dpl::copy_if(policy(), in.data(), end(in), out.data(), keep);
  storage.returned(count, last - out.data());
}

template <class Key, class T>
void reduce_by_key(PeerStorage& storage, const Vector<Key>& keys, const Vector<T>& values,
                   const Vector<Key>& keys_out, const Vector<T>& sums,
                   const Vector<std::int64_t>& count) {
  const auto last = oneapi::dpl::reduce_by_segment(policy(), keys.data(), end(keys), values.data(),
                                                   keys_out.data(), sums.data());
  storage.returned(count, last.first - keys_out.data());
}

template <class T>
void histogram(PeerStorage&, const Vector<T>& samples, const Vector<int>& counts) {
  oneapi::dpl::histogram(policy(), samples.data(), end(samples), counts.size(), T{0},
                         static_cast<T>(counts.size()), counts.data());
}

template <class Sorts>
void sort(Sorts& data) {
  if (data.values.size() == 0) {
    oneapi::dpl::sort(policy(), data.keys.data(), end(data.keys));
  } else {
    oneapi::dpl::sort_by_key(policy(), data.keys.data(), end(data.keys), data.values.data());
  }
}

}  // namespace Bench::vendor
