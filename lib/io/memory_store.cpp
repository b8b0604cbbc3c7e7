#include "lib/io/memory_store.h"

#include <algorithm>
#include <utility>

namespace ergodic {

MemoryStore::MemoryStore(RunInfo run, std::vector<Progress> start) : blocks_(start.size()) {
  info = std::move(run);
  progress = std::move(start);
  tallies.resize(info.points() * info.chains * info.tallies_per_chain());
}

void MemoryStore::append(size_t point, const DrawBlock& block) {
  auto& values = blocks_[point].emplace_back();
  values.reserve(block.all().size());
  advise_huge_pages(values.data(), block.all().size_bytes());
  values.assign(block.all().begin(), block.all().end());
}

Draws MemoryStore::read(size_t point, size_t variable) const {
  Draws draws{info.chains, kept(point)};
  const auto variables = i64(info.variables.size());
  i64 done = 0;
  for (const auto& block : blocks_[point]) {
    const i64 length = i64(block.size()) / (info.chains * variables);
    for (i64 chain = 0; chain < info.chains; ++chain) {
      std::copy_n(&block[(chain * variables + i64(variable)) * length], length, &draws.chain(chain)[done]);
    }
    done += length;
  }
  return draws;
}

}  // namespace ergodic
