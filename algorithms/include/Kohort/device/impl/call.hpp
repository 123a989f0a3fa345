// SPDX-License-Identifier: Apache-2.0
#pragma once

// One call of a whole-View algorithm: its checks, its memory and its result.

#include <Kohort/device/impl/arguments.hpp>
#include <Kohort/device/impl/context.hpp>
#include <stdexcept>

namespace Kohort::inline KOHORT_MODE::Impl {

/// The call waits for its work, and returns its result.
struct Returned {};
/// The call has a workspace and no View for a result.
struct NoResult {};

/// `Result` is one of the above, or a pointer into the caller's View.
template <class Exec, class Result>
class Call : public Context<Exec> {
 public:
  using Backend = BackendFor<Exec>;
  static constexpr bool waits = std::is_same_v<Result, Returned>;
  static constexpr bool has_result = !std::is_same_v<Result, NoResult>;

  Call(const Context<Exec>& context, Storage<typename Exec::memory_space>& storage, Result result)
      : Context<Exec>(context), m_storage(storage), m_result(result) {}

  template <class Error>
  [[noreturn]] void raise(const std::string& cause) const {
    std::string text = std::string("Kohort::") + this->name;
    if (this->users_label != nullptr) text += " (" + *this->users_label + ")";
    throw Error(text + ": " + cause);
  }

  template <Sequence Items>
  auto input(const char* role, const Items& items) const {
    return argument(role, items, length(items));
  }

  /// An output or second input that must hold `count` items.
  template <class Items>
  auto place(const char* role, const Items& items, std::int64_t count) const {
    require_room(role, items, count);
    return argument(role, items, count);
  }

  /// An output that gets up to `most` items. Of an iterator, only the first is known to exist.
  template <class Items>
  auto open_place(const char* role, const Items& items, std::int64_t most) const {
    auto output = argument(role, items, smaller(capacity(items), most));
    if constexpr (!Sequence<Items>) output.count = smaller<std::int64_t>(most, 1);
    return output;
  }

  /// An input with one item for each of `leader`'s.
  template <class Items, class Leader>
  auto companion(const char* role, const Items& items, const Leader& leader) const {
    if (Sequence<Items> && capacity(items) != leader.count) {
      raise<std::length_error>(leader.description() + " and " + described(role, items) +
                               " differ in length: " + std::to_string(leader.count) + " and " +
                               std::to_string(capacity(items)));
    }
    return argument(role, items, leader.count);
  }

  template <class Items>
  void require_room(const char* role, const Items& items, std::int64_t count) const {
    if (capacity(items) >= count) return;
    raise<std::length_error>(described(role, items) + " has " + std::to_string(capacity(items)) +
                             " items, but " + std::to_string(count) + " are needed");
  }

  template <class Output, class... Others>
  void require_apart([[maybe_unused]] const Output& output, const Others&... others) const {
    ((output.footprint().meets(others.footprint()) ? raise_overlap(output, others) : void()), ...);
  }

  template <class Items>
  void require_outside_workspace(const Items& items) const {
    if (items.footprint().meets(
            {m_storage.data(), static_cast<std::int64_t>(m_storage.size()), 1})) {
      raise<std::invalid_argument>(items.description() + " overlaps the workspace's buffer");
    }
  }

  /// Whether the output is the input itself. Throws on any other overlap.
  template <class Output, class Input>
  bool in_place(const Output& output, const Input& input) const {
    if (!output.footprint().meets(input.footprint())) return false;
    if (!output.footprint().coincides(input.footprint())) raise_overlap(output, input);
    return true;
  }

  /// An engine with its memory. A call makes one.
  template <class Engine, class... Sizes>
  Engine make(const Sizes&... sizes) const {
    Arena measure;
    [[maybe_unused]] const Engine trial(*this, measure, sizes...);
    if (!m_storage.reserve(this->exec, measure.bytes())) {
      raise<std::length_error>("the workspace's buffer has " + std::to_string(m_storage.size()) +
                               " bytes, but " + std::to_string(measure.bytes()) + " are needed");
    }
    Arena arena(m_storage.data());
    return Engine(*this, arena, sizes...);
  }

  /// Where a kernel leaves the call's result.
  template <class T>
  T* result() const {
    if constexpr (waits) {
      return m_storage.template mailbox<T>();
    } else {
      static_assert(std::is_same_v<Result, T*>,
                    "Kohort: after the workspace, give a rank-0 View for the result: of the "
                    "initial value's type for a reduction, and otherwise of std::int64_t");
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
    static_assert(!std::is_pointer_v<Result>,
                  "Kohort: this algorithm has no result; drop the View after the workspace");
    if constexpr (waits) {
      wait();
      return convert();
    }
  }

  void finish() const {
    finish([] {});
  }

 private:
  template <class Items>
  auto argument(const char* role, const Items& items, std::int64_t count) const {
    static_assert(is_accessible<Exec, Items>(),
                  "Kohort: the execution space cannot access the memory of one of these Views");
    const auto cursor = cursor_from_host<Backend>(items, count);
    using ItemCursor = std::remove_const_t<decltype(cursor)>;
    static_assert(std::is_trivially_copyable_v<typename ItemCursor::value_type>,
                  "Kohort's algorithms move items as bytes; use a trivially copyable type");
    Argument<Items, ItemCursor> made{role, items, cursor, count};
    if constexpr (Sequence<Items>) require_outside_workspace(made);
    return made;
  }

  template <class A, class B>
  void raise_overlap(const A& a, const B& b) const {
    const std::int64_t apart = a.footprint().first - b.footprint().first;
    raise<std::invalid_argument>(a.description() + " (" + std::to_string(a.count) +
                                 " items) overlaps " + b.description() + " (" +
                                 std::to_string(b.count) + " items); they begin " +
                                 std::to_string(larger(apart, -apart)) + " bytes apart");
  }

  void wait() const { this->exec.fence(this->label("fence")); }

  Storage<typename Exec::memory_space>& m_storage;
  Result m_result;
};

template <class T>
inline constexpr bool is_call = false;
template <class Exec, class Result>
inline constexpr bool is_call<Call<Exec, Result>> = true;

/// The first argument of the overloads that do the work. Users give an execution space or a
/// workspace there, with or without a label before it; see forms.hpp.
template <class T>
concept AnyCall = is_call<T>;

template <class Call>
using ExecOf = typename Call::execution_space;

}  // namespace Kohort::inline KOHORT_MODE::Impl
