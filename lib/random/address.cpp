#include "lib/random/address.h"

#include <Random123/philox.h>

namespace ergodic {

Key Seed::key(i64 chain, Purpose purpose) const {
  const u64 hash = r123::Philox4x64()({{u64(point), u64(chain), u64(purpose), 0}}, {{run, 0}})[0];
  return {u32(hash), u32(hash >> 32)};
}

}  // namespace ergodic
