// SPDX-License-Identifier: Apache-2.0
#pragma once

// The functor of a `parallel_scan`, by Kokkos's rules: its work tag, its type of sums, and its own
// `init` and `join` if it has them.

#include <Kohort/common/partial.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

/// Of several calls, the one for a scan with this tag is picked.
template <class Tag>
struct ScanCalls {
  template <class R, class C, class I, class T>
  static std::type_identity<T> sum_of(R (C::*)(Tag, I, T&, bool) const);
  template <class R, class C, class I, class T>
  static std::type_identity<T> sum_of(R (C::*)(const Tag&, I, T&, bool) const);
  template <class R, class C, class I, class T>
  static std::type_identity<T> sum_of(R (C::*)(Tag, I, T&, const bool&) const);
  template <class R, class C, class I, class T>
  static std::type_identity<T> sum_of(R (C::*)(const Tag&, I, T&, const bool&) const);
};

template <>
struct ScanCalls<void> {
  template <class R, class C, class I, class T>
  static std::type_identity<T> sum_of(R (C::*)(I, T&, bool) const);
  template <class R, class C, class I, class T>
  static std::type_identity<T> sum_of(R (C::*)(I, T&, const bool&) const);
};

/// The identity of the functor's type of sums, or else of `Total`.
template <class Functor, class Tag, class Total>
constexpr auto sum_of_loop() {
  if constexpr (requires { typename Functor::value_type; }) {
    return std::type_identity<typename Functor::value_type>{};
  } else if constexpr (requires { ScanCalls<Tag>::sum_of(&Functor::operator()); }) {
    return decltype(ScanCalls<Tag>::sum_of(&Functor::operator())){};
  } else {
    return std::type_identity<Total>{};
  }
}

template <class Functor, class Tag, class T>
struct FunctorHas {
  /// Stands for no tag where one must be named.
  using Named = std::conditional_t<std::is_void_v<Tag>, FunctorHas, Tag>;
  static constexpr bool tagged_init = requires(const Functor& f, T& sum, const Named& tag) {
    f.init(tag, sum);
  };
  static constexpr bool init = requires(const Functor& f, T& sum) { f.init(sum); };
  static constexpr bool tagged_join = requires(const Functor& f, T& sum, const Named& tag) {
    f.join(tag, sum, sum);
  };
  static constexpr bool join = requires(const Functor& f, T& sum) { f.join(sum, sum); };
};

template <class Functor, class Tag, class T>
struct JoinByFunctor {
  Functor functor;

  KOHORT_IMPL_FUNCTION T operator()(T sum, const T& later) const {
    if constexpr (FunctorHas<Functor, Tag, T>::tagged_join) {
      functor.join(Tag{}, sum, later);
    } else {
      functor.join(sum, later);
    }
    return sum;
  }
};

struct JoinByAdding {
  template <class T>
  KOHORT_IMPL_FUNCTION T operator()(T sum, const T& later) const {
    sum += later;
    return sum;
  }
};

/// Iteration i of the loop has the index `first + i`.
template <class Backend, class Functor, class Tag, class Index, class T>
struct LoopBody {
  using Has = FunctorHas<Functor, Tag, T>;
  using value_type = T;
  using index_type = Index;
  static constexpr bool has_init = Has::init || Has::tagged_init;
  static constexpr bool has_join = Has::join || Has::tagged_join;
  using Op = std::conditional_t<
      has_join, JoinByFunctor<Functor, Tag, T>,
      std::conditional_t<std::is_arithmetic_v<T> && !has_init, Plus, JoinByAdding>>;
  Functor functor;
  Index first;

  Op op() const {
    if constexpr (has_join) {
      return {functor};
    } else {
      return {};
    }
  }

  KOHORT_IMPL_FUNCTION T initial() const {
    T sum = T();
    if constexpr (Has::tagged_init) {
      functor.init(Tag{}, sum);
    } else if constexpr (Has::init) {
      functor.init(sum);
    }
    return sum;
  }

  KOHORT_IMPL_FUNCTION void operator()(std::int64_t i, T& sum, bool is_final) const {
    call(static_cast<Index>(first + i), sum, is_final);
  }

  KOHORT_IMPL_FUNCTION void call(const Index index, T& sum, bool is_final) const {
    if constexpr (std::is_void_v<Tag>) {
      require_callable<Backend, const Functor, const Index, T, const bool>();
      functor(index, sum, is_final);
    } else {
      require_callable<Backend, const Functor, const Tag, const Index, T, const bool>();
      functor(Tag{}, index, sum, is_final);
    }
  }
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
