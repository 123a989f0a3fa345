// SPDX-License-Identifier: Apache-2.0
#pragma once

// Parallel IPS4o and Highway's vqsort, each where the build found it.

#include <cstddef>
#include <cstdint>

namespace Bench {

void ips4o_sort(std::uint32_t* keys, std::size_t count, int threads);
/// One thread: vqsort has no parallel form.
void vqsort(std::uint32_t* keys, std::size_t count);

}  // namespace Bench
