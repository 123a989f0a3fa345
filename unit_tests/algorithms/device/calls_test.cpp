// SPDX-License-Identifier: Apache-2.0
// What all whole-View calls share: workspaces, checks, labels and instances.

#include <Kohort.hpp>
#include <thread>

#include "support/whole_views.hpp"

namespace {

using namespace Support;
using Kokkos::subview;
using Workspace = Kohort::Workspace<MainSpace>;
using Part = std::pair<int, int>;

/// What Kokkos Tools sees while it lives.
class Watch {
 public:
  Watch() {
    namespace Tools = Kokkos::Tools::Experimental;
    events.clear();
    Tools::set_allocate_data_callback(
        [](Kokkos::Tools::SpaceHandle, const char* name, const void*, std::uint64_t bytes) {
          // On CUDA, Kokkos allocates no bytes of level-1 scratch for every TeamPolicy.
          if (bytes != 0) events.push_back(std::string("allocate ") + name);
        });
    Tools::set_begin_fence_callback([](const char* name, std::uint32_t, std::uint64_t*) {
      // Kokkos fences around each kernel for the tool's own sake.
      if (std::string(name).find("Kokkos::Tools") == std::string::npos)
        events.push_back(std::string("fence ") + name);
    });
    Tools::set_begin_parallel_for_callback(
        [](const char* name, std::uint32_t, std::uint64_t*) { events.emplace_back(name); });
  }
  ~Watch() { Kokkos::Tools::Experimental::set_callbacks({}); }
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;

  inline static std::vector<std::string> events;
};

/// One call of each dispatch, on `length` items.
struct Calls {
  explicit Calls(int length)
      : keys(random_runs(length, 100, 5)),
        values(indices(length)),
        out(length),
        second(length),
        offsets(101) {}

  std::vector<std::pair<std::string, std::function<void(Workspace&)>>> all() const {
    const auto k = keys.view();
    const auto v = values.view();
    const auto a = out.view();
    const auto b = second.view();
    const auto rows = offsets.view();
    const auto n = count.view();
    const auto s = sum.view();
    return {{"reduce", [=](Workspace& w) { Kohort::reduce(w, s, k); }},
            {"exclusive_scan", [=](Workspace& w) { Kohort::exclusive_scan(w, k, a, 0); }},
            {"copy_if", [=](Workspace& w) { Kohort::copy_if(w, n, k, a, IsOdd{}); }},
            {"run_length_encode", [=](Workspace& w) { Kohort::run_length_encode(w, n, k, a, b); }},
            {"histogram", [=](Workspace& w) { Kohort::histogram(w, k, rows); }},
            {"stable_bin", [=](Workspace& w) { Kohort::stable_bin(w, k, rows, a); }},
            {"segmented_reduce", [=](Workspace& w) { Kohort::segmented_reduce(w, rows, k, b); }},
            {"segmented_sort", [=](Workspace& w) { Kohort::segmented_sort(w, rows, v); }},
            {"permute", [=](Workspace& w) { Kohort::permute(w, a, v); }},
            {"sort", [=](Workspace& w) { Kohort::sort(w, k); }}};
  }

  Output<int> keys, values, out, second, offsets;
  Result<> count;
  Result<int> sum;
};

TEST(WholeCalls, InAWarmWorkspaceOnlyLaunchLabelledKernels) {
  const Calls calls(20000);
  Workspace workspace(busy_instance());
  for (const auto& [name, call] : calls.all()) {
    call(workspace);
    const Watch watch;
    call(workspace);
    for (const auto& event : Watch::events)
      EXPECT_TRUE(event.starts_with("Kohort::" + name + "/")) << event;
#ifndef KOHORT_TEST_EMULATOR
    EXPECT_FALSE(Watch::events.empty()) << name;
#endif
  }
  Kokkos::fence();
}

TEST(WholeCalls, NeedLittleExtraMemory) {
  constexpr int length = 1 << 22;
  const Calls calls(length);
  // Shares of one View of `length` integers.
  const double few =
      Backend<MainSpace>::is_gpu && Backend<MainSpace>::architecture.resident_scratch < 160000
          ? 0.02
          : 0.01;
  const std::vector<double> limits{few, few, few, few, few, 1.15, few, 1.15, 1.15, 1.15};
  auto limit = limits.begin();
  for (const auto& [name, call] : calls.all()) {
    // With no bytes, a call only says how many it needs. A GPU's histogram needs none, and runs.
    Workspace empty(MainSpace(), {});
    EXPECT_TRUE(throws_with([&, &call = call] { call(empty); }, "are needed") ||
                empty.needed() == 0);
    EXPECT_LE(static_cast<double>(empty.needed()), *limit++ * length * sizeof(int)) << name;
    Kokkos::fence();
  }
}

TEST(WholeCalls, WorkInTheCallersBufferAtAnyAlignment) {
  const auto keys = random_ints(9000, 0, 255);
  const auto sorted = gathered(keys, stable_order(keys, std::less<>()));
  const Output<int> first(keys);
  Workspace probe(MainSpace(), {});
  EXPECT_TRUE(throws_with([&] { Kohort::sort(probe, first.view()); }, "buffer has 0 bytes, but"));
  const std::size_t needed = probe.needed();

  const Output<char> short_buffer(needed - 1);
  Workspace too_small(MainSpace(), short_buffer.view());
  EXPECT_TRUE(throws_with([&] { Kohort::sort(too_small, first.view()); },
                          "Kohort::sort: the workspace's buffer has " + std::to_string(needed - 1) +
                              " bytes, but " + std::to_string(needed) + " are needed"));
  EXPECT_TRUE(throws_with([&] { too_small.reserve(needed); }, "cannot reserve"));
  EXPECT_TRUE(same(first.read(), keys));

  for (int skew = 1; skew < 16; ++skew) {
    const Output<char> buffer(needed, skew);
    const Output<int> own(keys);
    Workspace workspace(busy_instance(), buffer.view());
    Kohort::sort(workspace, own.view());
    Kokkos::fence();
    EXPECT_TRUE(same(own.read(), sorted));
    EXPECT_EQ(buffer.read().size(), needed);
  }
}

TEST(WholeCalls, ThatCannotAllocateLeaveTheInputIntact) {
#if defined(__SANITIZE_ADDRESS__)
  GTEST_SKIP() << "AddressSanitizer aborts on an impossible allocation";
#endif
  const Output<int> own(random_permutation(1000));
  const auto before = own.read();
  // Far longer than its memory, so that no spare copy can be had.
  const View<int> endless(own.data(), std::size_t{1} << 48U);
  Workspace workspace;
  EXPECT_ANY_THROW(Kohort::sort(MainSpace(), endless));
  EXPECT_ANY_THROW(Kohort::sort(workspace, endless));
  EXPECT_TRUE(same(own.read(), before));
  Kohort::sort(workspace, own.view());
  Kokkos::fence();
  EXPECT_TRUE(same(own.read(), indices(1000)));
}

TEST(Workspaces, RefuseSizesThatWouldWrapAndKeepTheirMemory) {
  Workspace workspace;
  workspace.reserve(8000);
  for (const std::size_t less : {0, 1, 63, 127, 128, 255, 4096}) {
    EXPECT_THROW(workspace.reserve(SIZE_MAX - less), std::length_error);
    EXPECT_THROW(workspace.reserve(SIZE_MAX / 2 - less), std::length_error);
  }
#if !defined(__SANITIZE_ADDRESS__)
  EXPECT_ANY_THROW(workspace.reserve(std::size_t{1} << 60U));
#endif
  EXPECT_EQ(workspace.size(), 8000U);
  const Output<int> own(random_permutation(1000));
  Kohort::sort(workspace, own.view());
  Kokkos::fence();
  EXPECT_TRUE(same(own.read(), indices(1000)));

  // Neither a product nor a sum of sizes may come out small.
  Kohort::Impl::Arena product, sum;
  product.take<double>(std::int64_t{1} << 61U);
  for (int i = 0; i < 8; ++i) sum.take<char>(std::int64_t{1} << 61U);
  EXPECT_THROW(workspace.reserve(product.bytes()), std::length_error);
  EXPECT_THROW(workspace.reserve(sum.bytes()), std::length_error);
}

/// Calls that rely on each of the words that are zero between calls.
void expect_clean(Workspace& workspace) {
  constexpr int length = 20000;
  const Output<int> ones(std::vector<int>(length, 1)), out(length), counts(2);
  const Result<int> sum;
  const Result<> fault;
  Kohort::histogram(workspace, fault.view(), ones.view(), counts.view());
  Kohort::reduce(workspace, sum.view(), ones.view());
  Kohort::exclusive_scan(workspace, ones.view(), out.view(), 0);
  EXPECT_EQ(fault.read(), -1);
  EXPECT_EQ(sum.read(), length);
  EXPECT_TRUE(same(counts.read(), {0, length}));
  EXPECT_TRUE(same(out.read(), indices(length)));
}

TEST(Workspaces, AreCleanAfterACallThatStoppedHalfWay) {
  Workspace workspace(busy_instance());
  auto* zeros = workspace.impl_storage().begin_call(workspace.space());
  Kokkos::deep_copy(View<char>(reinterpret_cast<char*>(zeros), sizeof(*zeros)), char{1});
  expect_clean(workspace);

#ifndef KOHORT_TEST_EMULATOR
  // A launch fails after a kernel has recorded a fault.
  const Output<int> order(std::vector<int>{0, 7}), items(2);
  const Result<> fault;
  {
    const Watch watch;
    Kokkos::Tools::Experimental::set_begin_parallel_for_callback(
        [](const char* name, std::uint32_t, std::uint64_t*) {
          if (std::string(name).ends_with("/report")) throw std::runtime_error("no launch");
        });
    EXPECT_TRUE(
        throws_with([&] { Kohort::permute(workspace, fault.view(), order.view(), items.view()); },
                    "no launch"));
  }
  expect_clean(workspace);
#endif
}

TEST(Workspaces, ThatWereMovedFromAreEmpty) {
  const Output<char> buffer(1 << 16);
  std::vector<Workspace> all;
  all.emplace_back().reserve(1 << 16);
  all.emplace_back(MainSpace(), buffer.view());
  Workspace taken(std::move(all[0]));
  EXPECT_EQ(taken.size(), 1U << 16U);
  taken = std::move(all[1]);
  expect_clean(taken);
  for (Workspace& left : all) {
    EXPECT_EQ(left.size() + left.needed(), 0U);
    expect_clean(left);
  }
}

TEST(WholeCalls, RefuseBadArgumentsBeforeWriting) {
  const MainSpace space;
  const Kokkos::View<int*, MemorySpace> a("a", 100);
  const Kokkos::View<int*, MemorySpace> b("b", 99);
  Kokkos::deep_copy(a, 1);
  const auto low = subview(a, Part(0, 60));
  const auto high = subview(a, Part(40, 100));
  const auto refuses = [](const std::function<void()>& call, const std::string& message) {
    EXPECT_TRUE(throws_with(call, message));
  };
  refuses([&] { Kohort::exclusive_scan("step", space, a, b, 0); },
          "Kohort::exclusive_scan (step): the output 'b' has 99 items, but 100 are needed");
  refuses(
      [&] { Kohort::exclusive_scan(space, low, high, 0); },
      "the output 'a' (60 items) overlaps the input 'a' (60 items); they begin 160 bytes apart");
  refuses([&] { Kohort::copy_if(space, high, low, IsOdd{}); }, "overlaps the input");
  refuses([&] { Kohort::sort_by_key(space, b, a); },
          "the keys 'b' and the values 'a' differ in length: 99 and 100");
  refuses([&] { Kohort::sort_by_key(space, a, a); }, "overlaps the values");
  refuses(
      [&] {
        Kohort::sort(space, a, Kohort::BitRange{3, 33});
      },
      "bits 3 to 33 are no range in a key of 32 bits");
  refuses([&] { Kohort::sort(space, a, 5, 101); },
          "items 5 to 101 are no range in the keys 'a' of length 100");
  refuses([&] { Kohort::run_length_encode(space, a, a, b); }, "overlaps the keys");
  refuses([&] { Kohort::run_length_encode(space, a, b, b); }, "overlaps the output of values");
  refuses([&] { Kohort::histogram(space, low, high); }, "overlaps the input");
  refuses([&] { Kohort::bin(space, b, low, high); },
          "the permutation 'a' has 60 items, but 99 are needed");
  refuses([&] { Kohort::segmented_sort(space, low, high); }, "overlaps the offsets");
  refuses([&] { Kohort::segmented_reduce(space, a, b, low); }, "has 60 items, but 99 are needed");
  refuses(
      [&] { Kohort::reduce(space, Kokkos::Experimental::end(a), Kokkos::Experimental::begin(a)); },
      "the range ends 100 items before it begins");
  Workspace inside(space, View<char>(reinterpret_cast<char*>(a.data()), 8));
  refuses([&] { Kohort::sort(inside, a); }, "the keys 'a' overlaps the workspace's buffer");
  Workspace workspace;
  refuses([&] { Kohort::reduce(workspace, Kokkos::View<int, MemorySpace>(), a); },
          "is not allocated");
  EXPECT_EQ(Kohort::reduce(space, a), 100);
  EXPECT_EQ(Kohort::reduce(space, b), 0);
}

TEST(WholeCalls, TellInterleavedViewsFromOverlappingOnes) {
  using Kohort::Impl::Footprint;
  const std::vector<short> memory(400);
  for (int round = 0; round < 3000; ++round) {
    std::vector<int> uses(memory.size());
    const auto random_view = [&] {
      const int first = random_int(0, 60), count = random_int(0, 12), stride = random_int(1, 20);
      for (int i = 0; i < count; ++i) ++uses[first + i * stride];
      return Footprint(memory.data() + first, count, stride);
    };
    const Footprint a = random_view();
    const Footprint b = random_view();
    ASSERT_EQ(a.meets(b), std::count(uses.begin(), uses.end(), 2) != 0);
  }
}

#ifndef KOHORT_TEST_EMULATOR
TEST(WholeCalls, CarryTheUsersLabel) {
  const Output<int> own(indices(100));
  const Watch watch;
  Kohort::exclusive_scan("offsets", MainSpace(), own.view(), own.view(), 0);
  EXPECT_EQ(Watch::events.back(), "fence Kohort::exclusive_scan/fence offsets");
  const std::string kernel = Watch::events[Watch::events.size() - 2];
  EXPECT_TRUE(kernel.starts_with("Kohort::exclusive_scan/") && kernel.ends_with(" offsets"))
      << kernel;
}

TEST(WholeCalls, RunOnTwoInstancesAtOnce) {
  const auto spaces = Kokkos::Experimental::partition_space(MainSpace(), 1, 1);
  const int length = 300000;
  const Output<int> items[] = {Output<int>(random_permutation(length)),
                               Output<int>(random_permutation(length))};
  int right[2] = {};
  const auto work = [&](int side) {
    for (int round = 0; round < 10; ++round) {
      Kohort::sort(spaces[side], items[side].view());
      const auto sum = Kohort::reduce(spaces[side], items[side].view(), std::int64_t{side});
      right[side] += sum == side + std::int64_t{length} * (length - 1) / 2 ? 1 : 0;
    }
  };
  std::thread other(work, 1);
  work(0);
  other.join();
  for (int side = 0; side < 2; ++side) {
    EXPECT_EQ(right[side], 10);
    EXPECT_TRUE(same(items[side].read(), indices(length)));
  }
}
#endif

}  // namespace
