// SPDX-License-Identifier: Apache-2.0
#pragma once

// One call of a whole-View algorithm: its checks, its memory and its result.

#include <Kohort/common/item_limit.hpp>
#include <Kohort/device/impl/fault_word.hpp>
#include <Kohort/device/impl/lazy_parts.hpp>
#include <Kohort/device/impl/referenced.hpp>
#include <Kohort/device/impl/storage.hpp>
#include <exception>
#include <stdexcept>

namespace Kohort::inline KOHORT_MODE::Impl {

/// The call waits for its work, and returns its result.
struct Returned {};
/// The call has a workspace and no View for a result.
struct NoResult {};

/// `Result` is one of the above, or a pointer into the caller's View. A call holds its storage for
/// as long as it lives.
template <class Exec, class Result>
class Call : public Context<Exec> {
  using Pool = StoragePool<typename Exec::memory_space>;

 public:
  using Backend = BackendFor<Exec>;
  static constexpr bool waits = std::is_same_v<Result, Returned>;
  static constexpr bool has_result = !std::is_same_v<Result, NoResult>;

  /// In the pool's storage.
  Call(const Exec& space, const char* algorithm, const std::string* text, typename Pool::Loan loan)
      : Call(space, algorithm, text, *loan.storage, {}) {
    m_loan = std::move(loan);
    *alarm() = 0;
  }

  /// In a workspace's.
  Call(const Exec& space, const char* algorithm, const std::string* text,
       Storage<typename Exec::memory_space>& storage, Result result)
      : Context<Exec>{space, storage.begin_call(space), algorithm, text},
        m_storage(storage),
        m_result(result) {
    if constexpr (std::is_pointer_v<Result>) {
      if (result == nullptr)
        raise<std::invalid_argument>("the View for the result is not allocated");
    }
  }

  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;

  /// After an exception the storage may be in use or unclean, so a loan is freed and not given
  /// back.
  ~Call() noexcept(false) {
    if (std::uncaught_exceptions() > m_exceptions) return;
    if constexpr (waits) {
      Pool::give_back(std::move(m_loan));
    } else {
      m_storage.end_call();
    }
  }

  template <class Error>
  [[noreturn]] void raise(const std::string& cause) const {
    std::string text = std::string("Kohort::") + this->name;
    if (this->users_label != nullptr) text += " (" + *this->users_label + ")";
    throw Error(text + ": " + cause);
  }

  // With `Any`, items that the scans could not hold are taken by reference.

  template <bool Any = false, Sequence Items>
  auto input(const char* role, const Items& items) const {
    if (length(items) < 0) {
      raise<std::invalid_argument>("the range ends " + std::to_string(-length(items)) +
                                   " items before it begins");
    }
    return argument<Any>(role, items, length(items));
  }

  /// An output or second input that must hold `count` items.
  template <bool Any = false, class Items>
  auto place(const char* role, const Items& items, std::int64_t count) const {
    require_room(role, items, count);
    return argument<Any>(role, items, count);
  }

  /// An output that gets up to `most` items. Of an iterator, only the first is known to exist.
  template <bool Any = false, class Items>
  auto open_place(const char* role, const Items& items, std::int64_t most) const {
    auto output = argument<Any>(role, items, smaller(capacity(items), most));
    if constexpr (!Sequence<Items>) output.count = smaller<std::int64_t>(most, 1);
    return output;
  }

  /// An input with one item for each of `leader`'s.
  template <bool Any = false, class Items, class Leader>
  auto companion(const char* role, const Items& items, const Leader& leader) const {
    if (Sequence<Items> && capacity(items) != leader.count) {
      raise<std::length_error>(leader.description() + " and " + described(role, items) +
                               " differ in length: " + std::to_string(leader.count) + " and " +
                               std::to_string(capacity(items)));
    }
    return argument<Any>(role, items, leader.count);
  }

  template <class Items>
  void require_room(const char* role, const Items& items, std::int64_t count) const {
    if (capacity(items) >= count) return;
    raise<std::length_error>(described(role, items) + " has " + std::to_string(capacity(items)) +
                             " items, but " + std::to_string(count) + " are needed");
  }

  template <class Output, class... Others>
  void require_apart([[maybe_unused]] const Output& output, const Others&... others) const {
    (meets<false>(output, others), ...);
  }

  template <class Items>
  void require_outside_workspace(const Items& items) const {
    const Footprint buffer(m_storage.data(), static_cast<std::int64_t>(m_storage.size()), 1);
    each_footprint<Exec>(items, [&](const auto& memory) {
      if (memory.meets(buffer))
        raise<std::invalid_argument>(items.description() + " overlaps the workspace's buffer");
    });
  }

  /// Whether the output is the input itself. Throws on any other overlap.
  template <class Output, class Input>
  bool in_place(const Output& output, const Input& input) const {
    return meets<true>(output, input);
  }

  /// A dispatch with its memory. A call makes one.
  template <class Dispatch, class... Sizes>
  Dispatch make(const Sizes&... sizes) const {
    const std::size_t bytes = bytes_for<Dispatch>(sizes...);
    if (bytes > most_bytes) {
      raise<std::length_error>("it would need more than " + std::to_string(most_bytes) + " bytes");
    }
    if (!m_storage.reserve(this->exec, bytes)) {
      raise<std::length_error>("the workspace's buffer has " + std::to_string(m_storage.size()) +
                               " bytes, but " + std::to_string(bytes) + " are needed");
    }
    Arena arena(m_storage.data());
    return Dispatch(*this, arena, sizes...);
  }

  /// Whether `make` would find room, or may allocate it.
  template <class Dispatch, class... Sizes>
  bool has_room_for(const Sizes&... sizes) const {
    return !m_storage.is_fixed() || bytes_for<Dispatch>(sizes...) <= m_storage.size();
  }

  /// A word that starts as zero, for kernels to set and the host to read. Null unless the call
  /// waits.
  std::int64_t* alarm() const { return waits ? m_storage.alarm() : nullptr; }

  /// Where a kernel leaves the call's result.
  template <class T>
  T* result() const {
    if constexpr (waits) {
      return m_storage.template mailbox<T>();
    } else {
      return m_result;
    }
  }

  /// Ends a call that has a result. One that waits returns `convert(*slot)`.
  template <class T, class Convert>
  auto finish([[maybe_unused]] const T* slot, [[maybe_unused]] const Convert& convert) const {
    if constexpr (waits) {
      wait();
      return convert(*slot);
    }
  }

  /// Ends a call that has none. One that waits returns `convert()`.
  template <class Convert>
  auto finish([[maybe_unused]] const Convert& convert) const {
    static_assert(!std::is_pointer_v<Result>);
    if constexpr (waits) {
      wait();
      return convert();
    }
  }

  void finish() const {
    finish([] {});
  }

 private:
  template <class Dispatch, class... Sizes>
  std::size_t bytes_for(const Sizes&... sizes) const {
    Arena measure;
    [[maybe_unused]] const Dispatch trial(*this, measure, sizes...);
    return measure.bytes();
  }

  template <bool Any, class Items>
  static auto cursor_for(const Items& items, std::int64_t count) {
    auto cursor = cursor_from_host<Backend>(items, count);
    if constexpr (Any && std::is_lvalue_reference_v<decltype(cursor[0])> &&
                  !fits_scan<Backend, ItemOf<Items>>) {
      return ReferenceCursor<decltype(cursor)>{{cursor}, 0};
    } else {
      return cursor;
    }
  }

  template <bool Any, class Items>
  auto argument(const char* role, const Items& items, std::int64_t count) const {
    static_assert(is_accessible<Exec, Items>(),
                  "Kohort: the execution space cannot access the memory of one of these Views");
    const auto cursor = cursor_for<Any>(items, count);
    using ItemCursor = std::remove_const_t<decltype(cursor)>;
    static_assert(moves_as_bytes<typename ItemCursor::value_type>,
                  "Kohort's algorithms move items as bytes; use a trivially copyable type, or "
                  "specialise Kohort::moves_as_bytes");
    static_assert(FitsStack<typename ItemCursor::value_type>::value);
    Argument<Items, ItemCursor> made{role, items, cursor, count};
    if constexpr (Sequence<Items>) require_outside_workspace(made);
    if constexpr (IsLazy<Items>) {
      LazyParts<Exec>::each_gather(items, count,
                                   [&](const auto& indices, std::int64_t used, std::int64_t limit) {
                                     require_indices(role, indices, used, limit);
                                   });
    }
    return made;
  }

  /// Checks the indices of a `gathered` sequence.
  template <class Indices>
  void require_indices(const char* role, const Indices& indices, std::int64_t count,
                       std::int64_t limit) const {
    const Faults faults(*this);
    each_index(*this, "check", count,
               CheckIndices<Backend, Indices, waits>{indices, limit, faults});
    if constexpr (waits) {
      auto* position = m_storage.template mailbox<std::int64_t>();
      each_index(*this, "report", 1, ReportFault{faults, position});
      wait();
      if (*position < 0) return;
      raise<std::out_of_range>("index " + std::to_string(*position) + " of the gathered " + role +
                               " is not among its " + std::to_string(limit) + " items");
    }
  }

  /// Whether the output `a` shares memory with `b`. If so it throws, unless they `MayCoincide` and
  /// do.
  template <bool MayCoincide, class A, class B>
  bool meets(const A& a, const B& b) const {
    bool met = false;
    each_footprint<Exec>(a, [&](const auto& one) {
      if constexpr (requires { one.is_index; }) {
        if (one.is_index) return;
      }
      each_footprint<Exec>(b, [&](const auto& other) {
        if (!one.meets(other)) return;
        met = true;
        if (!may_meet<MayCoincide>(one, other)) raise_overlap(a, b, one.first - other.first);
      });
    });
    return met;
  }

  template <bool MayCoincide, class A, class B>
  static bool may_meet([[maybe_unused]] const A& a, [[maybe_unused]] const B& b) {
    if constexpr (MayCoincide) {
      return a.coincides(b);
    } else {
      return false;
    }
  }

  template <class A, class B>
  void raise_overlap(const A& a, const B& b, std::int64_t apart) const {
    raise<std::invalid_argument>(a.description() + " (" + std::to_string(a.count) +
                                 " items) overlaps " + b.description() + " (" +
                                 std::to_string(b.count) + " items); they begin " +
                                 std::to_string(larger(apart, -apart)) + " bytes apart");
  }

  void wait() const { this->exec.fence(this->label("fence")); }

  Storage<typename Exec::memory_space>& m_storage;
  Result m_result;
  typename Pool::Loan m_loan{};
  int m_exceptions = std::uncaught_exceptions();
};

template <class Call>
using ExecOf = typename Call::execution_space;

}  // namespace Kohort::inline KOHORT_MODE::Impl
