// SPDX-License-Identifier: Apache-2.0
#pragma once

// Finding the Views, indices and functions behind a lazy sequence, so that a call can check them.

#include <Kohort/common/lazy.hpp>
#include <Kohort/device/impl/arguments.hpp>
#include <Kohort/device/impl/fault_word.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Items>
concept IsLazy = is_lazy_iterator<Items> || is_lazy_iterator<decltype(Items::first)>;

template <class Backend, class Indices, bool Records>
struct CheckIndices {
  Indices indices;
  std::int64_t limit;
  Faults faults;

  KOHORT_IMPL_FUNCTION void operator()(std::int64_t i) const {
    if (!KOHORT_IMPL_RARELY(!is_below(read<Backend>(indices, i), limit))) return;
    if constexpr (Records) {
      faults.record(i);
    } else {
      KOHORT_IMPL_FAIL("Kohort::gathered: index {} is not among the {} items", i, limit);
    }
  }
};

/// Goes through what lies behind the first `count` items.
template <class Exec>
class LazyParts {
  using Backend = BackendFor<Exec>;

 public:
  /// Calls `visit(footprint)` for each View.
  template <class Items, class Visit>
  static void each_view(const Items& items, std::int64_t count, const Visit& visit) {
    walk(items, {0, count, true}, visit, [](const auto&, std::int64_t, std::int64_t) {});
  }

  /// Calls `visit(cursor, count, limit)` for the indices of each gather, after those that it needs.
  template <class Items, class Visit>
  static void each_gather(const Items& items, std::int64_t count, const Visit& visit) {
    walk(
        items, {0, count, true}, [](const Footprint&) {}, visit);
  }

 private:
  struct Used {
    std::int64_t first;
    std::int64_t count;
    bool in_order;
    bool is_index = false;
  };

  template <class Items, class Views, class Gathers>
  static void walk(const Items& items, Used used, const Views& views, const Gathers& gathers) {
    if constexpr (is_iterator_range<Items>) {
      walk(items.first, used, views, gathers);
    } else if constexpr (is_lazy_iterator<Items>) {
      used.first += items.position;
      enter(items.access, used, views, gathers);
    } else {
      static_assert(
          is_accessible<Exec, Items>(),
          "Kohort: the execution space cannot access the memory of a View in a lazy sequence");
      Footprint memory = Footprint::of(cursor_at(items, used), used.count);
      memory.in_order = used.in_order;
      memory.is_index = used.is_index;
      views(memory);
    }
  }

  template <class Items>
  static auto cursor_at(const Items& items, const Used& used) {
    return cursor_from_host<Backend>(items, used.first + used.count) + used.first;
  }

  template <class Access, class... Rest>
  static void enter(const Access&, const Rest&...) {}

  template <class Function, class... Rest>
  static void enter(const Indexed<Function>&, const Rest&...) {
    require_callable<Backend, const Function, const std::int64_t>();
  }

  template <class Source, class Function, class... Rest>
  static void enter(const Transformed<Source, Function>& access, const Rest&... rest) {
    using Given = typename Transformed<Source, Function>::Given;
    require_callable<Backend, const Function, std::remove_reference_t<Given>>();
    walk(access.source, rest...);
  }

  template <std::size_t... I, class... Parts, class... Rest>
  static void enter(const Zipped<std::index_sequence<I...>, Parts...>& access,
                    const Rest&... rest) {
    (walk(Impl::element<I>(access.parts), rest...), ...);
  }

  template <class Source, class Indices, class Views, class Gathers>
  static void enter(const Gathered<Source, Indices>& access, const Used& used, const Views& views,
                    const Gathers& gathers) {
    walk(access.indices, {used.first, used.count, used.in_order, true}, views, gathers);
    walk(access.source, {0, length(access.source), false, used.is_index}, views, gathers);
    gathers(cursor_at(access.indices, used), used.count, length(access.source));
  }
};

/// Calls `visit` on the footprint of an argument, or of each View behind it.
template <class Exec, class AnyArgument, class Visit>
void each_footprint(const AnyArgument& argument, const Visit& visit) {
  if constexpr (requires { requires IsLazy<std::remove_cvref_t<decltype(argument.items)>>; }) {
    LazyParts<Exec>::each_view(argument.items, argument.count, visit);
  } else {
    visit(argument.footprint());
  }
}

}  // namespace Kohort::inline KOHORT_MODE::Impl
