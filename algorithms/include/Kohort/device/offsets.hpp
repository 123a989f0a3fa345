// SPDX-License-Identifier: Apache-2.0
#pragma once

// Turning counts into CRS-style offsets.

#include <Kohort/device/impl/index_output.hpp>
#include <Kohort/device/launch/copy_items.hpp>
#include <Kohort/device/scan.hpp>

namespace Kohort::inline KOHORT_MODE {
namespace Impl {

/// Offsets are summed without a sign, so that an overflow wraps and can be undone.
template <class Offset>
struct OffsetSums {
  using Sum = std::make_unsigned_t<Offset>;
  static constexpr auto most =
      static_cast<Sum>(smaller<std::uint64_t>(std::numeric_limits<Offset>::max(), INT64_MAX));
  static constexpr bool checks_items = true;
  Faults faults;
  Sum* total;

  KOHORT_IMPL_FUNCTION static bool is_bad(Sum before, Sum count) {
    return count > static_cast<Sum>(most - before);
  }
  KOHORT_IMPL_FUNCTION void record(std::int64_t index) const { faults.record(index); }
  KOHORT_IMPL_FUNCTION void close(Sum sum) const { *total = sum; }

  /// Memory that holds `Offset`s keeps its wide accesses.
  template <class Items>
  static auto without_sign(const Items& items) {
    return items;
  }
  template <class T, bool Strided>
    requires(std::is_same_v<const T, const Offset>)
  static auto without_sign(const MemoryCursor<T, Strided>& items) {
    using Unsigned = std::conditional_t<std::is_const_v<T>, const Sum, Sum>;
    return MemoryCursor<Unsigned, Strided>{reinterpret_cast<Unsigned*>(items.first), items.stride};
  }
};

/// Counts of another type than the offsets, which may be lost in the conversion.
template <class Backend, class Counts, class Sums>
struct CheckedCounts {
  Counts counts;
  Faults faults;

  KOHORT_IMPL_FUNCTION typename Sums::Sum operator[](std::int64_t index) const {
    const auto count = +read<Backend>(counts, index);
    if (KOHORT_IMPL_RARELY(static_cast<UnsignedFor<decltype(count + index)>>(count) > Sums::most))
      faults.record(index);
    return static_cast<typename Sums::Sum>(count);
  }
};

/// What a call that waits learns.
struct OffsetsOutcome {
  std::int64_t total;
  std::int64_t fault;
};

template <class Backend, class Sum, class Offsets>
struct CloseOffsets {
  const Sum* total;
  Offsets last;
  Faults faults;
  std::int64_t* result;
  std::int64_t* fault;

  KOHORT_IMPL_FUNCTION void operator()(std::int64_t) const {
    const Sum sum = total != nullptr ? *total : 0;
    const std::int64_t index = faults.take();
    if (index < 0 || fault == nullptr) write<Backend>(last, 0, sum);
    if (fault != nullptr) *fault = index;
    if (result != nullptr) {
      *result = index < 0 ? static_cast<std::int64_t>(sum) : -1;
    } else if (index >= 0) {
      KOHORT_IMPL_FAIL(
          "Kohort::offsets_from_counts: count {} is negative, or takes the total beyond the "
          "offsets' type",
          index);
    }
  }
};

template <class Backend, class Sum, class Counts>
struct RestoreCounts {
  const Sum* offsets;
  Counts counts;

  KOHORT_IMPL_FUNCTION void operator()(std::int64_t i) const {
    write<Backend>(counts, i, static_cast<Sum>(offsets[i + 1] - offsets[i]));
  }
};

template <class Exec, class Sum>
struct OffsetsScan {
  OffsetsScan(const Context<Exec>& context, Arena& arena, std::int64_t count)
      : scan(context, arena, count), total(arena.take<Sum>(1)) {}
  ScanDispatch<Exec, Sum, Plus> scan;
  Sum* total;
};

/// Brings back the counts that wrapped offsets have replaced.
template <class Call, class Sum, class Offsets>
void restore_counts(const Call& call, const Offsets& offsets, std::int64_t count,
                    const Sum* total) {
  const Kokkos::View<Sum*, typename ExecOf<Call>::memory_space> spare(
      Kokkos::view_alloc(Kokkos::WithoutInitializing, "Kohort::offsets"), count + 1);
  const MemoryCursor<Sum, false> copy{spare.data(), 1};
  copy_items(call, "save", count, offsets, copy);
  copy_items(call, "save", 1, MemoryCursor<const Sum, false>{total, 1}, copy + count);
  each_index(call, "restore", count,
             RestoreCounts<typename Call::Backend, Sum, Offsets>{spare.data(), offsets});
  call.exec.fence(call.label("restore"));
}

template <class Call, class Input, class Output>
auto offsets_of(const Call& call, const Input& in, const Output& out, bool in_place) {
  using Backend = typename Call::Backend;
  using Offset = IndexFor<std::remove_cvref_t<decltype(out.items)>>;
  using Sums = OffsetSums<Offset>;
  using Sum = typename Sums::Sum;
  const Faults faults(call);
  const auto counts = [&] {
    if constexpr (std::is_same_v<typename Input::value_type, Offset>) {
      return Sums::without_sign(in.cursor);
    } else {
      return IteratorCursor<CheckedCounts<Backend, decltype(in.cursor), Sums>, Sum>{
          {in.cursor, faults}, 0};
    }
  }();
  const auto dispatch = call.template make<OffsetsScan<ExecOf<Call>, Sum>>(in.count);
  std::int64_t* result = nullptr;
  OffsetsOutcome* outcome = nullptr;
  if constexpr (Call::waits) {
    outcome = call.template result<OffsetsOutcome>();
    result = &outcome->total;
  } else if constexpr (Call::has_result) {
    result = call.template result<std::int64_t>();
  }
  const auto offsets = Sums::without_sign(out.cursor);
  dispatch.scan.template run<false>(counts, offsets, Partial<Sum, Plus>(Sum(0)), Plus{},
                                    Sums{faults, dispatch.total});
  each_index(call, "total", 1,
             CloseOffsets<Backend, Sum, std::remove_const_t<decltype(offsets)>>{
                 in.count != 0 ? dispatch.total : nullptr, offsets + in.count, faults, result,
                 Call::waits ? &outcome->fault : nullptr});
  return call.finish(outcome, [&](const OffsetsOutcome& found) {
    if (found.fault < 0) return found.total;
    if constexpr (!std::is_same_v<typename Output::value_type, AnyItem>) {
      if (in_place) restore_counts(call, offsets, in.count, dispatch.total);
    }
    call.template raise<std::overflow_error>(
        "item " + std::to_string(found.fault) + " of " + in.description() +
        " is negative, or takes the total beyond " + std::to_string(Sums::most) +
        ", the most for " + out.description());
  });
}

}  // namespace Impl

/// Sets `offsets(i)` to the sum of the counts before i, and one more offset to their total. Returns
/// the total; with a workspace it leaves that in `result`, if given. If a count is negative, or the
/// total does not fit the offsets' type, the call throws std::overflow_error and the counts are as
/// they were. With a workspace it leaves -1, or aborts if it has no `result`; the offsets have then
/// wrapped, and their differences are still the counts.
/// Temporary memory is at most a few percent of the input.
template <Concepts::DeviceCaller Caller, Concepts::Sequence Counts,
          Concepts::ViewOrIterator Offsets>
auto offsets_from_counts(Caller&& caller, const Counts& counts, const Offsets& offsets) {
  KOHORT_IMPL_EXPECT_CALLER(offsets_from_counts, Impl::OptionalPosition);
  KOHORT_IMPL_EXPECT_INTEGERS(offsets_from_counts, counts);
  KOHORT_IMPL_EXPECT_INDICES(offsets_from_counts, offsets);
  const auto call = Impl::begin_call("offsets_from_counts", caller);
  const auto in = call.input("counts", counts);
  const auto out = call.place("offsets", offsets, in.count + 1);
  return Impl::offsets_of(call, in, out, call.in_place(out, in));
}

/// The same in place: all but the last of the items are the counts, and become the offsets.
template <Concepts::DeviceCaller Caller, Concepts::Sequence Offsets>
auto offsets_from_counts(Caller&& caller, const Offsets& offsets) {
  KOHORT_IMPL_EXPECT_CALLER(offsets_from_counts, Impl::OptionalPosition);
  KOHORT_IMPL_EXPECT_INDICES(offsets_from_counts, offsets);
  const auto call = Impl::begin_call("offsets_from_counts", caller);
  call.require_room("offsets", offsets, 1);
  const auto out = call.input("offsets", offsets);
  auto in = out;
  in.role = "counts";
  --in.count;
  return Impl::offsets_of(call, in, out, true);
}

/// @overload
template <Concepts::DeviceCaller Caller, Concepts::Iterator Iterator, class... Rest>
auto offsets_from_counts(Caller&& caller, Iterator first, Iterator last, const Rest&... rest) {
  return Kohort::offsets_from_counts(caller, Impl::between(first, last), rest...);
}

/// @overload
template <Concepts::WorkspaceCaller Caller, Concepts::ResultView Result, class... Rest>
auto offsets_from_counts(Caller&& workspace, const Result& result, const Rest&... rest) {
  return Kohort::offsets_from_counts(Impl::with_result(workspace, result), rest...);
}

/// @overload
template <Concepts::DeviceCaller Caller, class... Rest>
auto offsets_from_counts(const std::string& label, Caller&& caller, const Rest&... rest) {
  return Kohort::offsets_from_counts(Impl::labelled(label, caller), rest...);
}

}  // namespace Kohort::inline KOHORT_MODE
