#include "lib/run/assignment.h"

#include <algorithm>
#include <numeric>
#include <tuple>
#include "lib/parallel/team.h"

namespace ergodic {
namespace {

class Dealer {
 public:
  explicit Dealer(int ranks) : load_(ranks) {}

  /// Makes equal groups of ranks, so that all have the same work, and deals the batches to the groups. Every
  /// group gets some if there are enough, since points end at different times.
  void deal(size_t point, const Workload& work, i64 group_size) {
    std::vector<i64> idlest;
    for (i64 first = 0; first + group_size <= i64(load_.size()); first += group_size) idlest.push_back(first);
    std::ranges::stable_sort(idlest, {}, [&](i64 first) { return load_[first]; });
    const auto groups = i64(idlest.size());
    for (i64 place = 0, next = 0; next < work.batches; ++place) {
      const i64 count = work.batches / groups + (place < work.batches % groups ? 1 : 0);
      const Range ranks{idlest[place], idlest[place] + group_size};
      shares.push_back({point, {next, next + count}, ranks});
      for (i64 rank = ranks.first; rank < ranks.last; ++rank) {
        load_[rank] += work.batch_time * double(count) / double(group_size);
      }
      next += count;
    }
  }

  std::vector<Share> shares;

 private:
  std::vector<double> load_;
};

}  // namespace

std::vector<Share> assign(const std::vector<Workload>& points, int ranks) {
  std::vector<size_t> slowest(points.size());
  std::iota(slowest.begin(), slowest.end(), 0);
  std::ranges::stable_sort(slowest, std::greater(), [&](size_t point) { return points[point].batch_time; });

  Dealer dealer(ranks);
  i64 rivals = 0;  // the batches that are at least about as slow
  auto next_rival = slowest.begin();
  for (const size_t point : slowest) {
    const Workload& work = points[point];
    for (; next_rival != slowest.end() && points[*next_rival].batch_time > work.batch_time / 2; ++next_rival) {
      rivals += points[*next_rival].batches;
    }
    dealer.deal(point, work, rivals < ranks ? best_crew_size(rivals, work.most_ranks, ranks) : 1);
  }
  std::ranges::sort(dealer.shares, {}, [](const Share& share) { return std::tuple(share.point, share.batches.first); });
  return dealer.shares;
}

}  // namespace ergodic
