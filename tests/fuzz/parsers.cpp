// The entry for libFuzzer; `./dev fuzz` runs it.
#include <cstdint>
#include <cstdlib>
#include <fstream>

#include "tests/support/readers.h"

/// Puts the samples into the folder that the first argument names.
extern "C" int LLVMFuzzerInitialize(const int* /*count*/, char*** arguments) {
  int number = 0;
  for (const std::string& text : ergodic::testing::sample_texts()) {
    std::ofstream(std::string((*arguments)[1]) + "/sample-" + std::to_string(number++)) << text;
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, size_t size) {
  ergodic::testing::read_in_every_way({data, data + size});
  return 0;
}
