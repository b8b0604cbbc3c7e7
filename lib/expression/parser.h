#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "lib/expression/program.h"

namespace ergodic::expression {

/// 'NAME = EXPRESSION', as an option gave it.
struct Definition {
  /// Without a name, the expression names itself if `may_be_bare`.
  static Definition parse(const std::string& option, const std::string& text, bool may_be_bare = false);

  std::string option;
  std::string name;
  std::string text;
  size_t start = 0;  ///< of the expression in the text
};

bool is_name(std::string_view text);

/// What the names in an expression mean.
struct Scope {
  /// Each stands for its expression, with the values that names have where it is used.
  void define_all(const std::vector<std::string>& lets);

  std::map<std::string, Program::Value, std::less<>> values;
  std::map<std::string, Definition, std::less<>> definitions{};

  /// Asked last, with a list of its names for the message.
  std::function<std::optional<Program::Value>(std::string_view)> find_other{};
  std::vector<std::string> other_names{};

  bool allows_random = false;
};

/// Adds the expression to the program. A UsageError shows the place of a fault.
Program::Value compile(const Definition& expression, const Scope& scope, Program& program);

inline Program::Value compile(const std::string& option, const std::string& text, const Scope& scope,
                              Program& program) {
  return compile({option, "", text}, scope, program);
}

}  // namespace ergodic::expression
