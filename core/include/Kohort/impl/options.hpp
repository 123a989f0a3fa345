// SPDX-License-Identifier: Apache-2.0
#pragma once

// Picking options, given in any order, out of a template argument list.

#include <Kohort/backend/config.hpp>
#include <type_traits>

namespace Kohort::inline KOHORT_MODE::Impl {

/// The base of every option of one kind.
template <class Kind>
struct Option {
  using option_kind = Kind;
};

template <class T, class Kind>
concept OptionOf = std::is_same_v<typename T::option_kind, Kind>;

template <class Kind, class Default, class... Options>
struct PickOption {
  using type = Default;
};

template <class Kind, class Default, class First, class... Rest>
struct PickOption<Kind, Default, First, Rest...> {
  static_assert(!OptionOf<First, Kind> || !(OptionOf<Rest, Kind> || ...),
                "Kohort: two options of one kind were given; keep one");
  using type = std::conditional_t<OptionOf<First, Kind>, First,
                                  typename PickOption<Kind, Default, Rest...>::type>;
};

template <class Kind, class Default, class... Options>
using Pick = typename PickOption<Kind, Default, Options...>::type;

template <class T, class... Kinds>
inline constexpr bool is_option_among = (OptionOf<T, Kinds> || ...);

struct ArrangementKind;
struct MethodKind;
struct HintKind;
struct ConversionKind;
struct DirectionKind;
struct ShapeKind;
struct DeviceShapeKind;
struct HostShapeKind;
struct LevelKind;
struct OccupancyKind;

}  // namespace Kohort::inline KOHORT_MODE::Impl
