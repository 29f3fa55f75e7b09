#pragma once

#include <fmt/format.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string_view>

namespace firn::fuzz {

// Gives libFuzzer a valid input to start from, if FUZZ_CORPUS names the folder with one for each target.
inline void AddToCorpus(std::string_view target, std::string_view bytes) {
  const char* corpus = std::getenv("FUZZ_CORPUS");
  if (corpus == nullptr) return;
  const std::filesystem::path folder = std::filesystem::path(corpus) / target;
  std::filesystem::create_directories(folder);
  std::ofstream(folder / fmt::format("valid-{:x}", std::hash<std::string_view>()(bytes)), std::ios::binary) << bytes;
}

}  // namespace firn::fuzz
