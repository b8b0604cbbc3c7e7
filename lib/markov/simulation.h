#pragma once

#include <optional>
#include <vector>

#include "lib/markov/chain.h"
#include "lib/run/model.h"

namespace ergodic::markov {

/// Runs a finite chain. A draw holds the share of its steps that were spent in each watched state, and their mean cost.
class Simulation final : public Model {
 public:
  /// `limit` is the long-run law from `start`. The states that it makes likeliest are watched, and the `targets`.
  Simulation(const Chain& chain, std::vector<double> start, const std::vector<double>& limit,
             std::optional<std::vector<double>> costs, const std::vector<u32>& targets);

  /// Of all that decides the draws.
  const std::string& digest() const { return digest_; }

  std::string name() const override { return "markov"; }
  std::vector<std::string> variables() const override { return variables_; }
  size_t points() const override { return 1; }
  std::unique_ptr<Point> make_point(const PointContext& context) const override;

  /// Walker's alias method: a step picks one of its row's slots, and then one of the slot's two states.
  struct Tables {
    struct Row {
      u32 first_slot = 0;
      u32 slots = 0;
      u32 counter = 0;  ///< the last is for the states that are not watched
    };

    struct Slot {
      u64 threshold = 0;
      std::array<u32, 2> states{};  ///< below the threshold, and from it on
    };

    std::vector<Row> rows;
    std::vector<Slot> slots;
    std::vector<double> start;
    std::vector<double> costs;  ///< empty without any
    u32 watched = 0;
  };

 private:
  Tables tables_;
  std::vector<std::string> variables_;
  Json exact_ = Json::object();
  std::string digest_;
};

}  // namespace ergodic::markov
