// SPDX-License-Identifier: Apache-2.0
#pragma once

// Expecting aborts and exceptions by their message.

#include <gtest/gtest.h>

#include <string>

/// The statement aborts a child process, whose stderr matches the regular expression.
#define KOHORT_EXPECT_ABORT(statement, message) EXPECT_DEATH((statement), message)

namespace Support {

template <class Action>
testing::AssertionResult throws_with(const Action& action, const std::string& part) {
  try {
    action();
  } catch (const std::exception& error) {
    if (std::string(error.what()).find(part) != std::string::npos)
      return testing::AssertionSuccess();
    return testing::AssertionFailure() << "the message is: " << error.what();
  }
  return testing::AssertionFailure() << "nothing was thrown";
}

}  // namespace Support
