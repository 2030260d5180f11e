// libFuzzer's entry points, which scripts/fuzz runs. SEAMLINE_FUZZ_TARGET names the target; without it, the
// names are printed. The seeds are written to the folder SEAMLINE_FUZZ_SEEDS.
#include <fmt/format.h>

#include <cstdint>
#include <cstdlib>
#include <fstream>

#include "compute/media/live/live_source.h"
#include "tests/fuzz/mutation.h"
#include "tests/fuzz/targets.h"

using namespace seamline::fuzz;

namespace {

const Target* target = nullptr;

}  // namespace

/// InputFile's one use of the live sources, which no target reaches.
std::string seamline::name_of_input(const Source& /*source*/) {
  std::abort();
}

extern "C" {

std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  const char* name = std::getenv("SEAMLINE_FUZZ_TARGET");
  if (name == nullptr) {
    for (const Target& each : targets()) fmt::print("{}\n", each.name);
    std::exit(0);
  }
  target = &target_named(name);
  if (const char* folder = std::getenv("SEAMLINE_FUZZ_SEEDS")) {
    for (int i = 0; const std::string& seed : target->seeds())
      std::ofstream(fmt::format("{}/seed-{}", folder, i++), std::ios::binary) << seed;
  }
  return 0;
}

/// libFuzzer's own changes seldom get past a text's syntax, so half are ours.
std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t room, unsigned seed) {
  if (seed % 2 == 0) return LLVMFuzzerMutate(data, size, room);
  std::mt19937 random(seed);
  std::string bytes(reinterpret_cast<const char*>(data), size);
  mutate(bytes, random);
  return bytes.copy(reinterpret_cast<char*>(data), room);
}

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  target->run({reinterpret_cast<const char*>(data), size});
  return 0;
}

}  // extern "C"
