// SPDX-License-Identifier: Apache-2.0
#pragma once

// What the team and whole-View algorithms take as inputs and outputs.

#include <Kohort/common/sequence.hpp>

namespace Kohort::inline KOHORT_MODE {
/// The kinds of argument that the team and whole-View algorithms take.
namespace Concepts {

/// A Kokkos::View.
template <class T>
concept View = Kokkos::is_view_v<T>;

/// A pointer or a random-access iterator.
template <class T>
concept Iterator = Impl::AnyIterator<T>;

/// An input that knows its length: a View of rank 1, a DynamicView, a `LazySequence`, or what an
/// overload makes of two iterators. A View of a higher rank passes, and gets an error that names
/// the argument.
template <class T>
concept Sequence = (View<T> && T::rank != 0) || Impl::is_iterator_range<T> || Impl::ChunkedView<T>;

/// An output or a second input: a Sequence, or an iterator that is trusted to have room.
template <class T>
concept ViewOrIterator = View<T> || Sequence<T> || Iterator<T>;

}  // namespace Concepts
}  // namespace Kohort::inline KOHORT_MODE
