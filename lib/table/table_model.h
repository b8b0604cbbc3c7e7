#pragma once

#include <memory>
#include <string>
#include <vector>

#include "lib/run/model.h"
#include "lib/run/plan.h"
#include "lib/table/fiber.h"

namespace ergodic::table {

inline constexpr const char* kModelName = "table";

/// One point for each table.
class TableModel final : public Model {
 public:
  void declare(Options& options, Plan& plan);

  /// Takes the tables, and fills in the plan's defaults and what the settings lack.
  void prepare(std::vector<Table> tables, Plan& plan, Json& settings);

  std::string name() const override { return kModelName; }
  std::vector<std::string> variables() const override { return {"statistic"}; }
  size_t points() const override { return tests_.size(); }
  std::unique_ptr<Point> make_point(const PointContext& context) const override;
  Json investigate(const Seed& seed) const override;
  Json tallies() const override;
  i64 most_kept() const override { return most_kept_; }

  struct Test;

 private:
  std::optional<double> enumerate(const Fiber& fiber) const;

  std::string statistic_ = "pearson";
  std::string sampler_ = "auto";
  bool is_serial_ = false;
  std::optional<i64> serial_length_;
  bool is_thinned_ = false;
  i64 most_kept_ = 0;
  std::vector<std::shared_ptr<const Test>> tests_;
};

}  // namespace ergodic::table
