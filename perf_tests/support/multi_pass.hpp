// SPDX-License-Identifier: Apache-2.0
#pragma once

// Kohort's calls as KOHORT_FORCE_MULTI_PASS makes them, for the GPU's `kohort_multi_pass` variants.
// They share a workspace. Each `count` is a View of one item.

#include "data.hpp"

namespace Bench::multi_pass {

using Words = Vector<std::uint32_t>;

void exclusive_scan(const Words& in, const Words& out);
void copy_odd(const Words& in, const Words& out, const Vector<std::int64_t>& count);
void reduce_by_key(const Vector<int>& keys, const Vector<double>& values,
                   const Vector<int>& keys_out, const Vector<double>& sums,
                   const Vector<std::int64_t>& count);
void sort(const Words& keys);
void sort_by_key(const Words& keys, const Words& values);

}  // namespace Bench::multi_pass
