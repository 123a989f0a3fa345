// SPDX-License-Identifier: Apache-2.0
#pragma once

// rocPRIM's side of vendor.hpp.

#include <rocprim/rocprim.hpp>

#include "storage.hpp"

namespace Bench::vendor {

inline constexpr const char* name = "rocprim";

inline std::string version() {
  return std::to_string(ROCPRIM_VERSION_MAJOR) + "." + std::to_string(ROCPRIM_VERSION_MINOR) + "." +
         std::to_string(ROCPRIM_VERSION_PATCH);
}

/// Runs `call(storage, bytes, stream)`, and throws if it fails.
template <class Call>
void run(PeerStorage& storage, const Call& call) {
  with_storage(storage, [&](void* memory, std::size_t& bytes) {
    const hipError_t status = call(memory, bytes, Exec().hip_stream());
    if (status != hipSuccess)
      throw std::runtime_error(std::string("rocPRIM: ") + hipGetErrorString(status));
  });
}

template <class T>
void reduce(PeerStorage& storage, const Vector<T>& in, const Vector<T>& total) {
  run(storage, [&](void* memory, std::size_t& bytes, hipStream_t stream) {
    return rocprim::reduce(memory, bytes, in.data(), total.data(), T{0}, in.size(),
                           rocprim::plus<T>(), stream);
  });
}

template <class T>
void exclusive_scan(PeerStorage& storage, const Vector<T>& in, const Vector<T>& out) {
  run(storage, [&](void* memory, std::size_t& bytes, hipStream_t stream) {
    return rocprim::exclusive_scan(memory, bytes, in.data(), out.data(), T{0}, in.size(),
                                   rocprim::plus<T>(), stream);
  });
}

template <class T, class Predicate>
void copy_if(PeerStorage& storage, const Vector<T>& in, const Vector<T>& out,
             const Vector<std::int64_t>& count, Predicate keep) {
  run(storage, [&](void* memory, std::size_t& bytes, hipStream_t stream) {
    return rocprim::select(memory, bytes, in.data(), out.data(), count.data(), in.size(), keep,
                           stream);
  });
}

template <class Key, class T>
void reduce_by_key(PeerStorage& storage, const Vector<Key>& keys, const Vector<T>& values,
                   const Vector<Key>& keys_out, const Vector<T>& sums,
                   const Vector<std::int64_t>& count) {
  run(storage, [&](void* memory, std::size_t& bytes, hipStream_t stream) {
    return rocprim::reduce_by_key(memory, bytes, keys.data(), values.data(), keys.size(),
                                  keys_out.data(), sums.data(), count.data(), rocprim::plus<T>(),
                                  rocprim::equal_to<Key>(), stream);
  });
}

/// Bins of width 1, from 0.
template <class T>
void histogram(PeerStorage& storage, const Vector<T>& samples, const Vector<int>& counts) {
  const auto bins = static_cast<unsigned>(counts.size());
  run(storage, [&](void* memory, std::size_t& bytes, hipStream_t stream) {
    return rocprim::histogram_even(memory, bytes, samples.data(), samples.size(), counts.data(),
                                   bins + 1, T{0}, static_cast<T>(bins), stream);
  });
}

/// Sorts a case's keys, and its values if it has any. Double buffers are the fastest form.
template <class Sorts>
void sort(Sorts& data) {
  data.need_others();
  rocprim::double_buffer key_pair(data.keys.data(), data.other_keys.data());
  rocprim::double_buffer value_pair(data.values.data(), data.other_values.data());
  constexpr unsigned bits = 8 * sizeof(*data.keys.data());
  const std::size_t count = data.keys.size();
  run(data.storage, [&](void* memory, std::size_t& bytes, hipStream_t stream) {
    return data.values.size() == 0
               ? rocprim::radix_sort_keys(memory, bytes, key_pair, count, 0, bits, stream)
               : rocprim::radix_sort_pairs(memory, bytes, key_pair, value_pair, count, 0, bits,
                                           stream);
  });
  if (key_pair.current() != data.keys.data()) std::swap(data.keys, data.other_keys);
  if (value_pair.current() != data.values.data()) std::swap(data.values, data.other_values);
}

}  // namespace Bench::vendor
