#include "lib/random/bulk.h"

#include "lib/random/word.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lib/random/bulk.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ergodic::HWY_NAMESPACE {

#include "lib/random/vector_word-inl.h"

template <bool kIsFair>
void fill(Odds odds, Key key, i64 step, u64 chunk, std::span<u32> words) {
  for (int lane = 0; lane < kBulkLanes; lane += kWordLanes) {
    Stream stream(key, step, chunk * kBulkLanes + lane);
    for (size_t i = lane; i < words.size(); i += kBulkLanes) {
      store(kIsFair ? stream.next() : bernoulli(stream, odds), &words[i]);
    }
  }
}

void fill_words(const Odds* odds, Key key, i64 step, u64 chunk, std::span<u32> words) {
  odds == nullptr ? fill<true>({}, key, step, chunk, words) : fill<false>(*odds, key, step, chunk, words);
}

}  // namespace ergodic::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ergodic {

HWY_EXPORT(fill_words);

void fill_random(Key key, i64 step, u64 chunk, std::span<u32> words) {
  HWY_DYNAMIC_DISPATCH(fill_words)(nullptr, key, step, chunk, words);
}

void fill_bernoulli(const Odds& odds, Key key, i64 step, u64 chunk, std::span<u32> words) {
  HWY_DYNAMIC_DISPATCH(fill_words)(&odds, key, step, chunk, words);
}

}  // namespace ergodic
#endif
