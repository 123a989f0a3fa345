// SPDX-License-Identifier: Apache-2.0
#pragma once

// Reporting bad input that only a kernel can see: keys out of range, offsets out of order.

#include <Kohort/atomic.hpp>
#include <Kohort/device/impl/call.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// On a GPU the launch of a report costs as much as a short call, so only a result View gets one
/// regardless.
template <class Call>
inline constexpr bool always_reports = !Call::Backend::is_gpu || (Call::has_result && !Call::waits);

/// The Faults of a call that ends with `finish_checked`.
template <class Call>
Faults checked_faults(const Call& call) {
  return always_reports<Call> ? Faults(call) : Faults(call, call.alarm());
}

template <class Call>
ReportFault fault_report(const Call& call) {
  std::int64_t* result = nullptr;
  if constexpr (Call::has_result) result = call.template result<std::int64_t>();
  return {Faults(call), result};
}

/// Ends a call whose kernels may have recorded a fault. One that waits throws `explain(index)`.
/// `is_reported` says that the last kernel makes the call's `fault_report` itself.
template <class Call, class Explain>
void finish_checked(const Call& call, const Explain& explain, bool is_reported = false) {
  if constexpr (!always_reports<Call>) {
    call.finish();
    if constexpr (Call::waits) {
      if (*call.alarm() == 0) return;
    }
  }
  if constexpr (Call::has_result || always_reports<Call>) {
    const ReportFault report = fault_report(call);
    each_index(call, "report", is_reported ? 0 : 1, report);
    call.finish(report.result, [&](std::int64_t index) {
      if (index >= 0) call.template raise<std::out_of_range>(explain(std::to_string(index)));
    });
  }
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
