// SPDX-License-Identifier: Apache-2.0
// Loop bodies, lazy sequences, and the calls that take them.

#include <Kohort.hpp>
#include <Kokkos_DynamicView.hpp>
#include <Kokkos_Graph.hpp>

#include "common.hpp"

namespace Api {

using Count = Kokkos::View<std::int64_t>;

struct AddIndex {
  KOKKOS_FUNCTION void operator()(int i, int& sum, bool) const { sum += i; }
};

struct Halved {
  KOKKOS_FUNCTION int operator()(int item) const { return item / 2; }
};

struct Drop {
  KOKKOS_FUNCTION void operator()(std::int64_t, int) const {}
};

void loop_scans(const Exec& exec, const Kohort::Workspace<Exec>& workspace, int& total,
                const Kokkos::View<int>& result) {
  const AddIndex body;
  Kohort::parallel_scan(9, body);
  Kohort::parallel_scan("label", 9, body, total);
  Kohort::parallel_scan(Kokkos::RangePolicy<Exec>(0, 9), body, result);
  Kohort::parallel_scan(exec, 9, body, total);
  Kohort::parallel_scan("label", workspace, 9, body, result);
}

void lists(const Exec& exec, const Ints& v, const Count& count) {
  Kohort::Workspace<Exec> workspace(exec);
  const Kohort::Workspace<Exec> copy = workspace;
  workspace = copy;
  gives<std::int64_t>(Kohort::offsets_from_counts(exec, v, v));
  gives<std::int64_t>(Kohort::offsets_from_counts("label", exec, v));
  Kohort::offsets_from_counts(workspace, count, v);
  gives<std::int64_t>(Kohort::select_indices("label", exec, 9, IsEven{}, v));
  Kohort::select_indices(workspace, count, 9, IsEven{}, v);
  gives<std::int64_t>(Kohort::run_offsets("label", exec, v, v, Kohort::EqualTo{}));
  Kohort::run_offsets(workspace, count, v, v);
  gives<std::int64_t>(Kohort::compact("label", exec, 9, IsEven{}, v, std::pair(v, v)));
  Kohort::compact(workspace, count, 9, IsEven{}, v, std::pair(v, v));
}

void orders(const Exec& exec, const Kohort::Workspace<Exec>& workspace, const Ints& v,
            const Count& count) {
  Kohort::argsort("label", exec, v, v, Kohort::order_by(Halved{}, Kohort::Less{}));
  Kohort::bin(exec, v, v, v, Halved{});
  Kohort::stable_bin(exec, v, v, v, Halved{});
  Kohort::unpermute("label", workspace, count, v, v);
  Kohort::invert_permutation("label", workspace, count, v, v);
}

void sequences(const Exec& exec, const Ints& v) {
  const auto items =
      Kohort::gathered(Kohort::transformed(v, Halved{}), Kohort::indexed(9, Halved{}));
  gives<std::int64_t>(items.size());
  gives<std::int64_t>(items.end() - items.begin());
  gives<int>(items(0));
  gives<std::int64_t>(Kohort::inclusive_scan(exec, Kohort::zip(items, v),
                                             Kohort::zip(Kohort::sink(Drop{}), Kohort::discard))
                          .index());
  const Kohort::Tuple pair(1, 2.0);
  const auto [first, second] = pair + pair;
  gives<int>(first);
  gives<double>(second + pair.get<1>());
  const Kohort::Tuple<int, double> other = pair;
  gives<bool>(pair < other || pair > other || pair == other);
}

static_assert(Kohort::Concepts::LoopRange<int> &&
              Kohort::Concepts::LoopRange<Kokkos::RangePolicy<Exec>>);
static_assert(Kohort::Concepts::Sequence<Ints> && Kohort::Concepts::View<Ints> &&
              Kohort::Concepts::Iterator<int*> && Kohort::Concepts::ViewOrIterator<int*>);
static_assert(Kohort::Concepts::DeviceCaller<Exec> && Kohort::Concepts::ResultView<Count> &&
              Kohort::Concepts::WorkspaceCaller<Kohort::Workspace<Exec>>);
static_assert(std::is_same_v<Kohort::Workspace<Exec>::execution_space, Exec> &&
              std::is_same_v<Kohort::Workspace<Exec>::memory_space, Exec::memory_space>);

template <class Access>
void on_lazy_sequence(const Kohort::LazySequence<Access>& items) {
  gives<typename Kohort::LazySequence<Access>::value_type>(items(0));
}

void members(const Ints& v, Kohort::Tuple<int, double>& pair, Kohort::Workspace<Exec>& workspace) {
  on_lazy_sequence(Kohort::transformed(v, Halved{}));
  pair.get<0>() = 1;
  gives<bool>(pair != pair);
  gives<bool>(Kohort::order_by(Halved{})(1, 2));
  gives<bool>(
      Kohort::order_by(&Kohort::Span::count, Kohort::Less{})(Kohort::Span{}, Kohort::Span{}));
  gives<bool>(pair <= pair && pair >= pair);
  Kohort::Workspace<Exec> moved = std::move(workspace);
  workspace = std::move(moved);
}

void other_forms(const Exec& exec, const Kohort::Workspace<Exec>& workspace, const Ints& v,
                 const Count& count) {
  const auto it = Kokkos::Experimental::begin(v);
  gives<std::int64_t>(Kohort::offsets_from_counts(exec, it, it, it));
  Kohort::offsets_from_counts(workspace, v, v);
  gives<std::int64_t>(Kohort::run_offsets(exec, it, it, it));
  Kohort::argsort(exec, it, it, it);
  Kohort::argsort(workspace, v, v);
  Kohort::bin("label", workspace, count, v, v, v, Halved{});
  Kohort::stable_bin("label", workspace, count, v, v, v, Halved{});
  Kohort::unpermute(exec, it, it, std::pair(v, v));
  Kohort::invert_permutation(exec, it, it, v);
}

void dynamic_views(const Exec& exec, const Kokkos::Experimental::DynamicView<int*>& items) {
  gives<int>(Kohort::reduce(exec, items));
}

#if KOKKOS_VERSION >= 40700 && !defined(KOKKOS_ENABLE_SYCL)
void graphs(const Kokkos::Experimental::Graph<Exec>& graph,
            const Kohort::Workspace<Exec>& workspace, const Ints& v) {
  const auto calls = [v](const Kohort::Workspace<Exec>& given) { Kohort::argsort(given, v, v); };
  Kohort::then(Kohort::then(graph.root_node(), workspace, calls), workspace, calls);
}
#endif

}  // namespace Api
