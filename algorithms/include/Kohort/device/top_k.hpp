// SPDX-License-Identifier: Apache-2.0
#pragma once

// The first k keys of a whole View in sorted order: by default, the largest. The result is the
// start of what `sort` or `sort_by_key` would give with that comparator, so of equal keys the
// earliest win. `k` is from 0 to the number of keys, and no output may overlap another View.
// Temporary memory is two copies of the result and about 8% of the keys for numbers under `Less` or
// `Greater`, and otherwise up to two copies of the keys with an index each.

#include <Kohort/device/caller.hpp>
#include <Kohort/device/composed/grouped_top_k.hpp>
#include <Kohort/device/composed/radix_top_k.hpp>
#include <Kohort/device/impl/index_output.hpp>

namespace Kohort::inline KOHORT_MODE {
namespace Impl {

template <class Call, class Keys>
auto at_least_k_keys(const Call& call, const Keys& keys, std::int64_t k) {
  const auto in = call.input("keys", keys);
  if (k < 0 || k > in.count) {
    call.template raise<std::out_of_range>("cannot take " + std::to_string(k) + " of " +
                                           in.description() + " of length " +
                                           std::to_string(in.count));
  }
  return in;
}

/// `from` and `to` are Pairs.
template <class Call, class From, class To, class Compare>
void device_top_k(const Call& call, const From& from, std::int64_t count, std::int64_t k,
                  const To& to, const Compare& compare) {
  using Exec = ExecOf<Call>;
  using Key = typename From::Key;
  using Dispatch =
      std::conditional_t<has_radix_order<Key, Compare>,
                         RadixTopK<Exec, RadixOrderOf<Compare>, Key, typename From::Value>,
                         GroupedTopK<Exec, Key>>;
  if (k != 0) call.template make<Dispatch>(count, k).run(from, to, compare);
}

template <class T>
struct IndexAs {
  KOHORT_IMPL_FUNCTION T operator()(std::int64_t index) const { return static_cast<T>(index); }
};

}  // namespace Impl

/// Writes the first `k` keys in the order of `compare`, and returns the end of the output.
template <Concepts::DeviceCaller Caller, Concepts::Sequence Keys, Concepts::ViewOrIterator Out,
          class Compare = Greater>
auto top_k(Caller&& caller, const Keys& keys, std::int64_t k, const Out& out,
           const Compare& compare = {}) {
  KOHORT_IMPL_EXPECT_CALLER(top_k, void);
  KOHORT_IMPL_EXPECT_INPUT(top_k, keys);
  KOHORT_IMPL_EXPECT_OUTPUT(top_k, out);
  KOHORT_IMPL_EXPECT_FUNCTION(top_k, compare, Impl::ItemOf<Keys>, Impl::ItemOf<Keys>);
  const auto call = Impl::begin_call("top_k", caller);
  const auto in = Impl::at_least_k_keys(call, keys, k);
  const auto found = call.place("output", out, k);
  call.require_apart(found, in);
  Impl::device_top_k(call, Impl::pairs(in.cursor, Impl::NoValues{}), in.count, k,
                     Impl::pairs(found.cursor, Impl::NoValues{}), Impl::as_object(compare));
  return call.finish([&] { return Impl::iterator_at(out, k); });
}

/// @overload
template <Concepts::DeviceCaller Caller, Concepts::Iterator Iterator, class... Rest>
auto top_k(Caller&& caller, Iterator first, Iterator last, const Rest&... rest) {
  return Kohort::top_k(caller, Impl::between(first, last), rest...);
}

/// @overload
template <Concepts::DeviceCaller Caller, class... Rest>
auto top_k(const std::string& label, Caller&& caller, const Rest&... rest) {
  return Kohort::top_k(Impl::labelled(label, caller), rest...);
}

/// A `top_k` that also writes those keys' values, and returns the ends of both outputs. There is
/// one value for each key.
template <Concepts::DeviceCaller Caller, Concepts::Sequence Keys, Concepts::ViewOrIterator Values,
          Concepts::ViewOrIterator KeysOut, Concepts::ViewOrIterator ValuesOut,
          class Compare = Greater>
auto top_k_by_key(Caller&& caller, const Keys& keys, const Values& values, std::int64_t k,
                  const KeysOut& keys_out, const ValuesOut& values_out,
                  const Compare& compare = {}) {
  KOHORT_IMPL_EXPECT_CALLER(top_k_by_key, void);
  KOHORT_IMPL_EXPECT_INPUT(top_k_by_key, keys);
  KOHORT_IMPL_EXPECT_INPUT(top_k_by_key, values);
  KOHORT_IMPL_EXPECT_OUTPUT(top_k_by_key, keys_out);
  KOHORT_IMPL_EXPECT_OUTPUT(top_k_by_key, values_out);
  KOHORT_IMPL_EXPECT_FUNCTION(top_k_by_key, compare, Impl::ItemOf<Keys>, Impl::ItemOf<Keys>);
  const auto call = Impl::begin_call("top_k_by_key", caller);
  const auto in = Impl::at_least_k_keys(call, keys, k);
  const auto in_values = call.companion("values", values, in);
  const auto found = call.place("output of keys", keys_out, k);
  const auto found_values = call.place("output of values", values_out, k);
  call.require_apart(found, in, in_values, found_values);
  call.require_apart(found_values, in, in_values);
  Impl::device_top_k(call, Impl::pairs(in.cursor, in_values.cursor), in.count, k,
                     Impl::pairs(found.cursor, found_values.cursor), Impl::as_object(compare));
  return call.finish([&] {
    return Kokkos::make_pair(Impl::iterator_at(keys_out, k), Impl::iterator_at(values_out, k));
  });
}

/// @overload
template <Concepts::DeviceCaller Caller, Concepts::Iterator Iterator, class... Rest>
auto top_k_by_key(Caller&& caller, Iterator first, Iterator last, const Rest&... rest) {
  return Kohort::top_k_by_key(caller, Impl::between(first, last), rest...);
}

/// @overload
template <Concepts::DeviceCaller Caller, class... Rest>
auto top_k_by_key(const std::string& label, Caller&& caller, const Rest&... rest) {
  return Kohort::top_k_by_key(Impl::labelled(label, caller), rest...);
}

/// Writes the indices of the keys that `top_k` would write, and returns the end of the output. Its
/// type must hold every key's index.
template <Concepts::DeviceCaller Caller, Concepts::Sequence Keys, Concepts::ViewOrIterator Out,
          class Compare = Greater>
auto top_k_indices(Caller&& caller, const Keys& keys, std::int64_t k, const Out& indices,
                   const Compare& compare = {}) {
  KOHORT_IMPL_EXPECT_CALLER(top_k_indices, void);
  KOHORT_IMPL_EXPECT_INPUT(top_k_indices, keys);
  KOHORT_IMPL_EXPECT_INDICES(top_k_indices, indices);
  using Index = Impl::IndexFor<Out>;
  KOHORT_IMPL_EXPECT_FUNCTION(top_k_indices, compare, Impl::ItemOf<Keys>, Impl::ItemOf<Keys>);
  const auto call = Impl::begin_call("top_k_indices", caller);
  const auto in = Impl::at_least_k_keys(call, keys, k);
  const auto found = call.place("output", indices, k);
  call.require_apart(found, in);
  Impl::require_holds(call, found, in.count - 1);
  Impl::device_top_k(call, Impl::pairs(in.cursor, Impl::computed<Index>(Impl::IndexAs<Index>{})),
                     in.count, k, Impl::pairs(Impl::NoValues{}, found.cursor),
                     Impl::as_object(compare));
  return call.finish([&] { return Impl::iterator_at(indices, k); });
}

/// @overload
template <Concepts::DeviceCaller Caller, Concepts::Iterator Iterator, class... Rest>
auto top_k_indices(Caller&& caller, Iterator first, Iterator last, const Rest&... rest) {
  return Kohort::top_k_indices(caller, Impl::between(first, last), rest...);
}

/// @overload
template <Concepts::DeviceCaller Caller, class... Rest>
auto top_k_indices(const std::string& label, Caller&& caller, const Rest&... rest) {
  return Kohort::top_k_indices(Impl::labelled(label, caller), rest...);
}

}  // namespace Kohort::inline KOHORT_MODE
