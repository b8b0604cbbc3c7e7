#include "lib/random/address.h"

#include "lib/random/word.h"

namespace ergodic {

Key Seed::key(i64 chain, Purpose purpose) const {
  scalar::Stream stream({u32(run), u32(run >> 32)}, point, u64(chain) << 8 | u64(purpose));
  return {stream.next(), stream.next()};
}

}  // namespace ergodic
