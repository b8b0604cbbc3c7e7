#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "lib/run/model.h"
#include "lib/run/options.h"
#include "lib/user/any_model.h"

namespace ergodic {

/// Puts a model of the public interface on the runner. There is a point for each combination of its scanned parameters.
class UserModel final : public Model {
 public:
  UserModel(std::string name, std::unique_ptr<AnyModel> prototype)
      : name_(std::move(name)), prototype_(std::move(prototype)) {}

  void declare(Options& options);

  /// After the options are parsed. Adds to the settings the parameters' values and the input files' digests. `fixed`
  /// are further parameters of every point.
  void prepare(Json& settings, const Json& fixed = Json::object());

  /// Figures that are stored with every point's choices. They may depend on the seed.
  std::function<Json(const Seed&)> make_findings;

  const AnyModel& at(size_t point) const { return *models_[point]; }

  std::string name() const override { return name_; }
  std::vector<std::string> variables() const override { return names_.variables; }
  size_t points() const override { return models_.size(); }
  std::unique_ptr<Point> make_point(const PointContext& context) const override;
  Json investigate(const Seed& seed) const override { return make_findings ? make_findings(seed) : Json::object(); }
  Json tallies() const override;

 private:
  void add_point(size_t number, const Json& fixed, Json& settings);

  std::string name_;
  std::unique_ptr<AnyModel> prototype_;
  std::map<std::string, std::vector<double>> scans_;
  std::vector<std::unique_ptr<AnyModel>> models_;
  std::vector<Json> parameters_;
  std::vector<i64> state_bytes_;
  NameRecorder names_;
};

}  // namespace ergodic
