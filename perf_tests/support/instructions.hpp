// SPDX-License-Identifier: Apache-2.0
#pragma once

// Names of the vector instructions that the program uses, and that the CPU has.

#include <string>
#include <utility>

namespace Bench {

inline std::string compiled_instructions() {
#if defined(__AVX512F__)
  return "AVX-512";
#elif defined(__AVX2__)
  return "AVX2";
#elif defined(__AVX__)
  return "AVX";
#elif defined(__SSE4_2__)
  return "SSE4.2";
#elif defined(__SSE2__)
  return "SSE2";
#elif defined(__ARM_FEATURE_SVE2)
  return "SVE2";
#elif defined(__ARM_FEATURE_SVE)
  return "SVE";
#elif defined(__ARM_NEON)
  return "NEON";
#else
  return "unknown";
#endif
}

/// `flags` are the words by which Linux lists a CPU's features.
inline std::string best_instructions(const std::string& flags) {
  constexpr std::pair<const char*, const char*> best_first[] = {
      {" avx512f ", "AVX-512"}, {" avx2 ", "AVX2"}, {" avx ", "AVX"}, {" sse4_2 ", "SSE4.2"},
      {" sse2 ", "SSE2"},       {" sve2 ", "SVE2"}, {" sve ", "SVE"}, {" asimd ", "NEON"}};
  const std::string words = " " + flags + " ";
  for (const auto& [word, name] : best_first) {
    if (words.find(word) != std::string::npos) return name;
  }
  return "unknown";
}

}  // namespace Bench
