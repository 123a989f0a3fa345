// SPDX-License-Identifier: Apache-2.0
#pragma once

// All of Kohort.

#include <Kohort/append.hpp>
#include <Kohort/atomic.hpp>
#include <Kohort/bins.hpp>
#include <Kohort/exchange.hpp>
#include <Kohort/keyed.hpp>
#include <Kohort/ldg.hpp>
#include <Kohort/load.hpp>
#include <Kohort/located.hpp>
#include <Kohort/operators.hpp>
#include <Kohort/options.hpp>
#include <Kohort/plan.hpp>
#include <Kohort/radix_order.hpp>
#include <Kohort/reserve.hpp>
#include <Kohort/scratch.hpp>
#include <Kohort/scratch_copy.hpp>
#include <Kohort/shape.hpp>
#include <Kohort/store.hpp>
#include <Kohort/subgroup.hpp>
#include <Kohort/subgroup_scan.hpp>
#include <Kohort/team.hpp>
#include <Kohort/team/bounds.hpp>
#include <Kohort/team/copy.hpp>
#include <Kohort/team/histogram.hpp>
#include <Kohort/team/in_scratch.hpp>
#include <Kohort/team/min_max.hpp>
#include <Kohort/team/reduce.hpp>
#include <Kohort/team/reduce_by_key.hpp>
#include <Kohort/team/reproducible_sum.hpp>
#include <Kohort/team/scan.hpp>
#include <Kohort/team/select.hpp>
#include <Kohort/team/sort.hpp>
#include <Kohort/team/stable_sort.hpp>
#include <Kohort/tile.hpp>
#include <Kohort/tile/histogram.hpp>
#include <Kohort/tile/merge_sort.hpp>
#include <Kohort/tile/neighbours.hpp>
#include <Kohort/tile/radix_sort.hpp>
#include <Kohort/tile/reduce.hpp>
#include <Kohort/tile/run_length_decode.hpp>
#include <Kohort/tile/scan.hpp>
#include <Kohort/tile/segmented.hpp>
#include <Kohort/tile/select.hpp>
#include <Kohort/tile/subgroup_sort.hpp>
