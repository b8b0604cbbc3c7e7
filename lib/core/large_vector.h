#pragma once

#include <cstddef>
#include <vector>

namespace ergodic {

/// Asks for huge pages, if the memory is large enough to fill some.
void advise_huge_pages(void* memory, size_t bytes);

/// A vector of zeros. With small pages, faults and address translation would cost more than most passes over it.
template <class Value>
std::vector<Value> large_vector(size_t size) {
  std::vector<Value> values;
  values.reserve(size);
  advise_huge_pages(values.data(), size * sizeof(Value));
  values.resize(size);
  return values;
}

}  // namespace ergodic
