// SPDX-License-Identifier: Apache-2.0
#pragma once

// All of Kohort.

#include <Kohort/append.hpp>
#include <Kohort/atomic.hpp>
#include <Kohort/exchange.hpp>
#include <Kohort/keyed.hpp>
#include <Kohort/ldg.hpp>
#include <Kohort/load.hpp>
#include <Kohort/plan.hpp>
#include <Kohort/reserve.hpp>
#include <Kohort/scratch.hpp>
#include <Kohort/scratch_copy.hpp>
#include <Kohort/store.hpp>
#include <Kohort/subgroup.hpp>
#include <Kohort/subgroup_scan.hpp>
