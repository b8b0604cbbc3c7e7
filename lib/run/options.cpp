#include "lib/run/options.h"

#include <algorithm>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <boost/program_options/value_semantic.hpp>
#include <map>
#include <sstream>

#include "lib/core/error.h"
#include "lib/core/text.h"
#include "lib/io/text_file.h"

namespace ergodic {

namespace po = boost::program_options;

struct Options::Parser {
  struct Given {
    const Entry* entry = nullptr;
    std::vector<std::string> values;
    std::string source;  ///< for messages
  };
  using Source = std::map<std::string, Given>;  // by the name that the option has, or stands in for

  explicit Parser(const Options& options) : options(options) {
    for (const auto& entry : options.entries_) {
      const auto& [name, value_name, help] = entry.text;
      if (description.find_nothrow(name, false) != nullptr) fail("two options are named --{}", name);
      if (value_name.empty()) {
        description.add_options()(name.c_str(), help.c_str());
      } else {
        auto* value = po::value<std::string>()->value_name(value_name);
        description.add_options()(name.c_str(), entry.implied.empty() ? value : value->implicit_value(entry.implied),
                                  help.c_str());
      }
    }
    if (options.allows_config_) {
      description.add_options()("config", po::value<std::string>()->value_name("FILE"),
                                "read 'name = value' lines from a file; the command line wins");
    }
    description.add_options()("help", "show this help");
  }

  void add(Source& source, const std::string& name, const std::string& value, const std::string& place) const {
    const auto entry = std::ranges::find(options.entries_, name, [](const Entry& e) { return e.text.name; });
    if (entry == options.entries_.end()) refuse("{}unknown option '{}'; --help lists them", place, name);
    const auto [other, is_new] = source.try_emplace(entry->instead_of.empty() ? name : entry->instead_of,
                                                    Given{&*entry, {value}, place + "--" + name});
    if (is_new) return;
    if (entry->repeats) return other->second.values.push_back(value);
    const std::string& other_name = other->second.entry->text.name;
    if (other_name == name) refuse("{}--{} is given twice", place, name);
    refuse("{}--{} and --{} exclude each other", place, other_name, name);
  }

  Source read_config(const std::string& path) const {
    std::istringstream stream(read_text(path).text);
    const std::string place = fmt::format("in '{}': ", path);
    Source source;
    try {
      for (const auto& line : po::parse_config_file(stream, description, true).options) {
        std::string name = lower_case(line.string_key);
        std::ranges::replace(name, '_', '-');
        name.erase(0, name.find_first_not_of('-'));
        std::string value = line.value.at(0);
        if (value.size() > 1 && value[0] == value.back() && (value[0] == '"' || value[0] == '\'')) {
          value = value.substr(1, value.size() - 2);
        }
        add(source, name, value, place);
      }
    } catch (const po::error& error) {
      refuse("{}{}; write 'name = value'", place, error.what());
    }
    return source;
  }

  std::vector<po::option> split_arguments(std::span<const std::string> arguments) const {
    namespace style = po::command_line_style;
    try {
      return po::command_line_parser({arguments.begin(), arguments.end()})
          .options(description)
          .style(style::allow_long | style::long_allow_adjacent | style::long_allow_next)
          .run()
          .options;
    } catch (const po::error& error) {
      refuse("{}; --help lists the options", error.what());
    }
  }

  const Options& options;
  po::options_description description{"Options", 110, 60};
};

void Options::flag(std::string name, std::string help, bool& value) {
  option({std::move(name), "", std::move(help)}, value, parse_yes_or_no);
}

void Options::setting_flag(std::string name, std::string help, bool& value) {
  flag(std::move(name), std::move(help), value);
  entries_.back().store = [&value] { return value ? Json(true) : Json(); };
}

void Options::list(Text text, std::vector<std::string>& values) {
  option(std::move(text), [&values](std::string_view given) { values.emplace_back(trim(given)); });
  entries_.back().store = [&values] { return Json(values); };
  entries_.back().repeats = true;
}

bool Options::parse(std::span<const std::string> arguments) const {
  if (std::ranges::count(arguments, "--help") + std::ranges::count(arguments, "-h") > 0) return false;
  const Parser parser(*this);
  Parser::Source given;
  std::optional<std::string> config;
  for (const auto& option : parser.split_arguments(arguments)) {
    const std::string value = option.value.empty() ? "true" : option.value.front();
    if (option.string_key.empty()) {
      if (operands_ == nullptr) refuse("unexpected argument '{}'; --help lists the options", value);
      operands_->push_back(value);
    } else if (value.starts_with("--")) {
      refuse("--{} needs a value, but '{}' follows it", option.string_key, value);
    } else if (option.string_key == "config") {
      if (config) refuse("--config is given twice");
      config = value;
    } else {
      parser.add(given, option.string_key, value, "");
    }
  }
  if (config) given.merge(parser.read_config(*config));
  for (const auto& [name, option] : given) {
    try {
      for (const auto& value : option.values)
        option.entry->read(value == "true" && !option.entry->implied.empty() ? option.entry->implied : value);
    } catch (const UsageError& error) {
      refuse("{}: {}", option.source, error.what());
    }
  }
  return true;
}

std::string Options::help() const {
  std::ostringstream text;
  text << usage_ << "\n\n" << Parser(*this).description;
  return text.str();
}

Json Options::settings() const {
  Json settings = Json::object();
  for (const auto& entry : entries_) {
    if (entry.store) settings[entry.text.name] = entry.store();
  }
  return settings;
}

}  // namespace ergodic
