// SPDX-License-Identifier: Apache-2.0
// A prefetch must outlast the optimiser, even in a function that does nothing else.

#include <Kohort/backend/host_memory.hpp>

namespace {

__attribute__((noinline)) void request(const double* items, const int* rows, int count) {
  for (int i = 0; i < count; ++i) Kohort::Impl::host_prefetch(items + rows[i]);
}

}  // namespace

void request_rows(const double* items, const int* rows, int count) { request(items, rows, count); }
