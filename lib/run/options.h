#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lib/core/json.h"

namespace ergodic {

/// Begins the name of a setting that is a digest of input.
inline constexpr std::string_view kContentsOf = "contents of ";

/// The options of one command. Each is declared once, which gives its parsing and help and, for a setting, its
/// entry in the run file and its check on resuming.
class Options {
 public:
  struct Text {
    std::string name;
    std::string value_name;  ///< empty for a flag
    std::string help;
  };
  using Read = std::function<void(std::string_view)>;

  explicit Options(std::string usage) : usage_(std::move(usage)) {}

  /// An option that does not determine the draws.
  void option(Text text, Read read) { entries_.push_back({std::move(text), std::move(read)}); }

  template <class Value, class Parse>
  void option(Text text, Value& value, Parse parse) {
    option(std::move(text), [&value, parse](std::string_view given) { value = parse(given); });
  }

  /// An option that does.
  template <class Value, class Parse>
  void setting(Text text, Value& value, Parse parse) {
    option(std::move(text), value, parse);
    entries_.back().store = [&value] { return Json(value); };
  }

  /// A setting that may be given many times.
  void list(Text text, std::vector<std::string>& values);

  void flag(std::string name, std::string help, bool& value);

  /// A flag that determines the draws. It is stored only if set.
  void setting_flag(std::string name, std::string help, bool& value);

  /// Makes the last option another way to say `name`, so that only one of them may be given.
  void instead_of(std::string name) { entries_.back().instead_of = std::move(name); }

  /// Lets the last option stand without a value, which then is this one.
  void implies(std::string value) { entries_.back().implied = std::move(value); }

  /// Adds --config.
  void allow_config() { allows_config_ = true; }

  void operands(std::vector<std::string>& operands) { operands_ = &operands; }

  /// Reads the arguments into the declared values. False if they ask for help.
  bool parse(std::span<const std::string> arguments) const;

  std::string help() const;
  Json settings() const;

 private:
  struct Entry {
    Text text;
    Read read;
    std::function<Json()> store{};
    std::string instead_of{};
    std::string implied{};
    bool repeats = false;
  };
  struct Parser;

  std::string usage_;
  std::vector<Entry> entries_;
  std::vector<std::string>* operands_ = nullptr;
  bool allows_config_ = false;
};

}  // namespace ergodic
