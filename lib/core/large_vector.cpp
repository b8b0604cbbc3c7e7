#include "lib/core/large_vector.h"

#include <sys/mman.h>

#include <memory>

namespace ergodic {

void advise_huge_pages(void* memory, size_t bytes) {
  constexpr size_t kHugePage = size_t{1} << 21;
  if (std::align(kHugePage, kHugePage, memory, bytes) != nullptr)
    madvise(memory, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
}

}  // namespace ergodic
