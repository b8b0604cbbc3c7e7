#pragma once

#include <optional>

#include "lib/density/typed.h"
#include "lib/io/text_file.h"
#include "lib/user/any_model.h"

namespace ergodic {

/// The model of `ergodic sample`.
struct DensityOptions : TypedOptions {
  void declare(Options& options);

  /// Adds to the settings the digest of the data that is used, and fills `parameters`.
  std::unique_ptr<AnyModel> make_model(const std::optional<TextFile>& data, Json& settings, Json& parameters) const;

  std::string log_density;
  std::string log_likelihood;
  std::string kernel = "adaptive";
  std::optional<std::string> data_path;
};

}  // namespace ergodic
