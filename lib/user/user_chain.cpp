#include "lib/user/user_chain.h"

#include <algorithm>
#include <cmath>

#include "lib/core/error.h"

namespace ergodic {
namespace {

/// Its part of the checkpoint is the archive of its generator and state, padded with zeros.
class UserChain final : public Chains {
 public:
  UserChain(const AnyModel& model, const std::vector<std::string>& variables, const Seed& seed, i64 chain,
            i64 state_bytes)
      : model_(model),
        variables_(variables),
        key_(seed.key(chain, Purpose::kStep)),
        number_(chain),
        bytes_{chain * state_bytes, (chain + 1) * state_bytes} {}

  void start(const Team& /*team*/) override { chain_ = model_.start({key_, 0}); }

  void sample(const Stretch& stretch, const Team& /*team*/, const DrawBlock& draws) override {
    i64 step = 0;
    try {
      chain_->walk(stretch, {draws.values, draws.length, draws.variables, draws.first_tally, draws.tallies_per_chain},
                   step);
    } catch (const UsageError& error) {
      refuse("chain {}, step {}: {}", number_, step, error.what());
    } catch (const std::exception& error) {
      fail("chain {}, step {}: {}", number_, step, error.what());
    }
    check_finite(stretch, draws);
  }

  std::vector<Range> state() const override { return {bytes_}; }

  void save(i64 offset, std::span<std::byte> bytes) override {
    if (offset == bytes_.first) {
      Archive archive;
      chain_->keep(archive);
      if (std::ssize(archive.bytes) > bytes_.size()) {
        fail(
            "the state of chain {} has grown to {} bytes, past the {} that a checkpoint has room for; give the model a "
            "state_bytes() that returns the most it can need",
            number_, archive.bytes.size(), bytes_.size());
      }
      archived_ = std::move(archive.bytes);
      archived_.resize(bytes_.size());
    }
    std::ranges::copy(std::span(archived_).subspan(offset - bytes_.first, bytes.size()), bytes.begin());
    if (offset + std::ssize(bytes) == bytes_.last) archived_ = std::vector<std::byte>();
  }

  void load(i64 /*offset*/, std::span<const std::byte> bytes) override {
    archived_.insert(archived_.end(), bytes.begin(), bytes.end());
    if (std::ssize(archived_) < bytes_.size()) return;
    start({});
    Archive archive(archived_);
    chain_->keep(archive);
    archived_ = std::vector<std::byte>();
  }

 private:
  void check_finite(const Stretch& stretch, const DrawBlock& draws) const {
    const auto all = draws.all();
    double zero = 0;
#pragma omp simd reduction(+ : zero)
    for (size_t i = 0; i < all.size(); ++i) zero += 0 * all[i];  // NOLINT(modernize-loop-convert)
    for (i64 draw = 0; draw < draws.length && zero != 0; ++draw) {
      for (i64 variable = 0; variable < draws.variables; ++variable) {
        const double value = draws.series(0, variable)[draw];
        if (std::isfinite(value)) continue;
        fail("chain {}, step {}: {} is {}; the chain has diverged, or left the range of a function", number_,
             stretch.step_of(draw), variables_[variable], std::isnan(value) ? "NaN" : "infinite");
      }
    }
  }

  const AnyModel& model_;
  const std::vector<std::string>& variables_;
  Key key_;
  i64 number_;
  Range bytes_;
  std::unique_ptr<AnyChain> chain_;
  std::vector<std::byte> archived_;
};

}  // namespace

std::unique_ptr<Chains> make_user_chain(const AnyModel& model, const std::vector<std::string>& variables,
                                        const Seed& seed, i64 chain, i64 state_bytes) {
  return std::make_unique<UserChain>(model, variables, seed, chain, state_bytes);
}

}  // namespace ergodic
