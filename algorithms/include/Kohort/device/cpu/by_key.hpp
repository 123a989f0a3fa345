// SPDX-License-Identifier: Apache-2.0
#pragma once

// The scan over runs of equal keys on CPUs.

#include <Kohort/device/cpu/reduce.hpp>
#include <Kohort/device/cpu/select.hpp>
#include <Kohort/device/impl/run_jobs.hpp>

namespace Kohort::inline KOHORT_MODE::Impl {

template <class Exec, class Key, class T, class Op>
class CpuByKey {
  using Summary = RunSummary<T>;
  using Sum = Partial<Summary, SegmentedOp<Op>>;

 public:
  CpuByKey(const Context<Exec>& context, Arena&, std::int64_t count)
      : m_count(count), m_blocks(context, count, sizeof(Key) + sizeof(T)) {}

  template <class Keys, class Values, class Rule, class Job>
  void run(const Keys& keys, const Values& values, const Rule& rule, const Op& op,
           const Job& job) const {
    const SegmentedOp<const Op&> join{op};
    const auto value = [&](std::int64_t i) { return static_cast<T>(read<CpuBackend>(values, i)); };
    const auto summarize = [&](int, const Stretch& block) {
      std::int64_t last_run = block.end - 1;
      while (last_run > block.begin && !rule(keys, last_run, false)) --last_run;
      return Sum({reduce_stretch<T>({last_run, block.end}, value, op).value(),
                  count_kept(keys, rule, block)});
    };
    const auto finish = [&](int, const Block& block, const Sum& prefix) {
      Summary through = prefix.value();
      const auto scan_piece = [&](const Stretch& piece) {
        const Job own = job;
        Summary running = through;
        for (std::int64_t i = piece.begin; i < piece.end; ++i) {
          const bool begins = rule(keys, i, i == 0);
          const Summary before = running;
          running = join(before, Summary{value(i), begins ? 1 : 0});
          [[maybe_unused]] const T output = own(begins, read<CpuBackend>(keys, i), before, running);
          if constexpr (Job::writes_items) write<CpuBackend>(own.destination, i, output);
        }
        through = running;
      };
      block.in_pieces(m_count, scan_piece, keys, values);
      return Sum(through);
    };
    job.close(m_blocks.run(Sum(), {op}, summarize, finish).value());
  }

 private:
  std::int64_t m_count;
  Blocks<Exec, Summary, SegmentedOp<Op>> m_blocks;
};

}  // namespace Kohort::inline KOHORT_MODE::Impl
