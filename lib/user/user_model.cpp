#include "lib/user/user_model.h"

#include <algorithm>
#include <limits>
#include <set>

#include "lib/core/error.h"
#include "lib/core/text.h"
#include "lib/io/digest.h"
#include "lib/io/text_file.h"
#include "lib/user/user_chain.h"

namespace ergodic {
namespace {

constexpr size_t kMostPoints = 10'000;
constexpr size_t kMostVariables = 10'000;

class UserPoint final : public Point {
 public:
  UserPoint(const AnyModel& model, const std::vector<std::string>& variables, Json parameters, Json choices,
            i64 state_bytes, const Seed& seed)
      : model_(model),
        variables_(variables),
        parameters_(std::move(parameters)),
        choices_(std::move(choices)),
        state_bytes_(state_bytes),
        seed_(seed) {}

  Json parameters() const override { return parameters_; }
  Json choices() const override { return choices_; }
  i64 default_thin() const override { return std::max<i64>(model_.defaults().thin, 1); }
  i64 least_warmup() const override { return model_.defaults().least_warmup; }
  double updates_per_step() const override { return 1; }

  /// A step may take any time, so the first round is kept to a few.
  Division division() const override {
    return {.state_bytes = state_bytes_, .memory_bytes = double(state_bytes_), .step_time = 1e5};
  }

  std::unique_ptr<Chains> make_chains(Range chains, Group& /*sharers*/) override {
    return make_user_chain(model_, variables_, seed_, chains.first, state_bytes_);
  }

 private:
  const AnyModel& model_;
  const std::vector<std::string>& variables_;
  Json parameters_;
  Json choices_;
  i64 state_bytes_;
  Seed seed_;
};

Json value_of(const Parameters::Entry& entry) {
  return std::visit([](const auto* member) { return Json(*member); }, entry.member);
}

template <class Integer>
Integer parse_integer(std::string_view text) {
  const bool is_negative = trim(text).starts_with('-') && std::is_signed_v<Integer>;
  const u64 size = parse_unsigned(trim(text).substr(is_negative ? 1 : 0));
  if (size > u64(std::numeric_limits<Integer>::max())) refuse("{} is out of range", text);
  return is_negative ? Integer(-i64(size)) : Integer(size);
}

void check_names(const NameRecorder& names) {
  if (names.variables.empty()) refuse("the model records no variable");
  if (names.variables.size() > kMostVariables) {
    refuse("the model records {} variables; the limit is {}, but record.average has none", names.variables.size(),
           kMostVariables);
  }
  std::set<std::string> seen;
  const auto check = [&](const std::string& name) {
    if (!seen.insert(name).second) refuse("two variables are named '{}'", name);
    if (name.empty() || name == "." || name == "chain" || name == "draw" || name == "point" ||
        name.find('/') != std::string::npos) {
      refuse("a variable cannot be named '{}': run files keep '/', chain, draw and point for themselves", name);
    }
  };
  std::ranges::for_each(names.variables, check);
  std::ranges::for_each(names.averages, check, &NameRecorder::Average::name);
}

}  // namespace

void UserModel::declare(Options& options) {
  for (const auto& entry : prototype_->parameters().entries) {
    const Json usual = value_of(entry);
    const std::string help = fmt::format("{} (default {})", entry.help, dumped(usual));
    const auto declare_member = [&]<class Member>(Member* member) {
      if constexpr (std::is_same_v<Member, double>) {
        options.option({entry.name, "X", help}, scans_[entry.name] = {*member}, parse_scan);
      } else if constexpr (std::is_same_v<Member, std::string>) {
        options.option({entry.name, entry.kind == Parameters::kInputFile ? "FILE" : "TEXT", help}, *member, as_text);
      } else if constexpr (std::is_same_v<Member, bool>) {
        *member ? options.option({entry.name, "yes|no", help}, *member, parse_yes_or_no)
                : options.flag(entry.name, entry.help, *member);
      } else {
        options.option({entry.name, "N", help}, *member, parse_integer<Member>);
      }
    };
    std::visit(declare_member, entry.member);
  }
}

void UserModel::add_point(size_t number, const Json& fixed, Json& settings) {
  AnyModel& model = *models_.emplace_back(prototype_->clone());
  Json& parameters = parameters_.emplace_back(fixed);
  auto entries = model.parameters().entries;
  std::ranges::reverse(entries);  // the last varies fastest
  for (const auto& entry : entries) {
    if (!scans_.contains(entry.name)) continue;
    const auto& values = scans_[entry.name];
    *std::get<double*>(entry.member) = values[number % values.size()];
    number /= values.size();
  }
  for (const auto& entry : entries) {
    Json value = value_of(entry);
    if (entry.kind == Parameters::kInputFile) {
      const std::string key = fmt::format("{}--{}", kContentsOf, entry.name);
      if (!settings.contains(key))
        settings[key] = value.get<std::string>().empty() ? "" : digest_of(read_bytes(value.get<std::string>()));
      parameters[entry.name] = settings[key];
    } else if (entry.kind != Parameters::kOther) {
      settings[entry.name] = scans_.contains(entry.name) ? Json(scans_[entry.name]) : value;
      if (entry.kind == Parameters::kOfTheLaw || (scans_.contains(entry.name) && scans_[entry.name].size() > 1))
        parameters[entry.name] = value;
    }
  }
  model.prepare();

  // A first chain shows the names and the size of the state, which therefore must not depend on the seed.
  const auto chain = model.start({{}, 0});
  const NameRecorder names = chain->names();
  if (models_.size() == 1) check_names(names_ = names);
  if (names.variables != names_.variables) refuse("the points of a scan must record the same variables");
  Archive archive;
  chain->keep(archive);
  const i64 size = std::ssize(archive.bytes);
  state_bytes_.push_back(
      round_up(std::max(archive.has_vectors ? 2 * size + 4096 : size, model.defaults().state_bytes + 64), 8));
}

void UserModel::prepare(Json& settings, const Json& fixed) {
  size_t points = 1;
  for (const auto& [name, values] : scans_) {
    if ((points *= values.size()) > kMostPoints) refuse("the scan has more than {} points, the limit", kMostPoints);
  }
  try {
    for (size_t point = 0; point < points; ++point) add_point(point, fixed, settings);
  } catch (const std::invalid_argument& error) {
    throw UsageError(error.what());
  }
}

std::unique_ptr<Point> UserModel::make_point(const PointContext& context) const {
  const auto point = size_t(context.seed.point);
  return std::make_unique<UserPoint>(*models_[point], names_.variables, parameters_[point], context.findings,
                                     state_bytes_[point], context.seed);
}

Json UserModel::tallies() const {
  Json sizes = Json::object();
  for (const auto& [name, size] : names_.averages) sizes[name] = size;
  return sizes;
}

}  // namespace ergodic
