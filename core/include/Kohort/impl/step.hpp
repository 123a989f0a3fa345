// SPDX-License-Identifier: Apache-2.0
#pragma once

// What a plan knows of its steps.

#include <Kohort/impl/bits.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// The base of a plan's steps. `T` is the largest type that the step holds in a tile. Each step
/// adds `template <class Backend, int Threads, int Items> static constexpr std::size_t
/// scratch_bytes`.
template <class T>
struct Step {
  static constexpr std::size_t item_bytes = sizeof(T);
  static constexpr std::size_t alignment = alignof(T);
  template <class Other>
  static constexpr bool includes = false;
};

/// Whether listing one step in a plan allows the calls of another.
template <class Listed, class Needed>
inline constexpr bool allows = std::is_same_v<Listed, Needed> || Listed::template includes<Needed>;
template <template <class...> class Kind, class... Listed, class... Needed>
inline constexpr bool allows<Kind<Listed...>, Kind<Needed...>> =
    Kind<Listed...>::item_bytes >= Kind<Needed...>::item_bytes;

/// A step on items of type `T` that is made of other steps, or of none.
template <class T, class... Parts>
struct Steps : Step<T> {
  template <class Other>
  static constexpr bool includes = (allows<Parts, Other> || ...);
  template <class Backend, int Threads, int Items>
  static constexpr std::size_t scratch_bytes =
      largest<0, Parts::template scratch_bytes<Backend, Threads, Items>...>;
};

/// The same on every back end, so a step that only a GPU needs is missed in a CPU build too.
template <class Team, class Step>
inline constexpr bool lists = Team::steps_type::template includes<Step>;

template <class Team, class Step>
inline constexpr bool has_room = [] {
  constexpr std::size_t bytes =
      Step::template scratch_bytes<typename Team::backend_type, Team::threads, Team::items>;
  return lists<Team, Step> && (bytes == 0 || (bytes <= Team::scratch_bytes &&
                                              Step::alignment <= Team::scratch_alignment));
}();

}  // namespace Kohort::inline KOHORT_MODE::Impl
