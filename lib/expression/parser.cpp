#include "lib/expression/parser.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <numbers>

#include "lib/core/error.h"
#include "lib/core/text.h"

namespace ergodic::expression {
namespace {

using Value = Program::Value;

constexpr int kDeepest = 200;
constexpr i64 kMostTerms = 2'000'000;

/// Functions that are written in the language itself, of a, b, c and d.
struct Formula {
  std::string_view name;
  size_t arity;
  std::string_view text;
};

constexpr std::array kFormulas = {
    Formula{"ln", 1, "log(a)"},
    Formula{"sign", 1, "(a > 0) - (a < 0)"},
    Formula{"logistic", 1, "1 / (1 + exp(-a))"},
    Formula{"logit", 1, "log(a / (1 - a))"},
    Formula{"log1pexp", 1, "max(a, 0) + log1p(exp(-abs(a)))"},
    Formula{"logaddexp", 2, "a == b ? a + log(2) : max(a, b) + log1p(exp(-abs(a - b)))"},
    Formula{"xlogy", 2, "a == 0 ? 0 : a * log(b)"},
    Formula{"normal_lpdf", 3, "((a - b) * (1 / c))^2 * -0.5 - (log(c) + log(2 * pi) / 2)"},
    Formula{
        "student_t_lpdf", 4,
        "lgamma((b + 1) / 2) - lgamma(b / 2) - log(b * pi) / 2 - log(d) - (b + 1) / 2 * log1p(((a - c) / d)^2 / b)"},
    Formula{"gamma_lpdf", 3, "a < 0 ? -inf : xlogy(b - 1, a) - a / c - (lgamma(b) + b * log(c))"},
    Formula{"beta_lpdf", 3,
            "a < 0 || a > 1 ? -inf : xlogy(b - 1, a) + xlogy(c - 1, 1 - a) + (lgamma(b + c) - lgamma(b) - lgamma(c))"},
    Formula{"poisson_lpmf", 2, "a < 0 ? -inf : xlogy(a, b) - b - lgamma(a + 1)"},
    Formula{"binomial_lpmf", 3,
            "a < 0 || a > b ? -inf : lgamma(b + 1) - lgamma(a + 1) - lgamma(b - a + 1) + xlogy(a, c) + xlogy(b - a, 1 "
            "- c)"}};

/// From the loosest to the tightest; of two that begin alike, the longer first.
const std::array<std::vector<std::string_view>, 5> kBinaryOperators = {
    {{"||"}, {"&&"}, {"<=", ">=", "==", "!=", "<", ">"}, {"+", "-"}, {"*", "/", "%"}}};
constexpr size_t kComparisons = 2;

bool starts_name(char letter) {
  return std::isalpha(static_cast<unsigned char>(letter)) != 0 || letter == '_' || (letter & 0x80) != 0;
}
bool goes_on_in_name(char letter) { return starts_name(letter) || (letter >= '0' && letter <= '9') || letter == '.'; }

/// The length of the name that the text begins with. It may end in whole-number indices, as in theta[2,1].
size_t name_length(std::string_view text) {
  if (text.empty() || !starts_name(text[0])) return 0;
  const size_t length = std::ranges::find_if_not(text, goes_on_in_name) - text.begin();
  const size_t closing = text.find_first_not_of("0123456789,", length + 1);
  const bool has_indices =
      text.substr(length).starts_with('[') && closing > length + 1 && closing < text.size() && text[closing] == ']';
  return has_indices ? closing + 1 : length;
}

struct Limits {
  int depth = 0;
  i64 terms = 0;
};

class Parser {
 public:
  Parser(const Definition& source, const Scope& scope, Program& program, Limits& limits, bool allows_random)
      : source_(source),
        text_(source.text),
        at_(source.start),
        scope_(scope),
        program_(program),
        limits_(limits),
        allows_random_(allows_random) {}

  Value whole() {
    const Value value = conditional();
    if (take("=")) fault(at_ - 1, "'=' is not an operator; == compares");
    if (at_ < text_.size()) fault(at_, text_[at_] == ')' ? "this ')' closes nothing" : "an operator is missing here");
    return value;
  }

 private:
  [[noreturn]] void fault(size_t at, const std::string& cause) const {
    constexpr size_t kShown = 60;
    const auto letters = [&](size_t from) {
      return std::ranges::count_if(text_.substr(from, at - from), [](char byte) { return (byte & 0xC0) != 0x80; });
    };
    const size_t first = at - std::min(at, kShown);
    std::string shown(text_.substr(first, 2 * kShown));
    std::ranges::replace_if(
        shown, [](char letter) { return letter == '\n' || letter == '\t'; }, ' ');
    refuse("{}: {}, at position {}\n  {}\n  {:>{}}", source_.option, cause, letters(0) + 1, shown, '^',
           letters(first) + 1);
  }

  size_t next() { return at_ = std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size()); }

  bool take(std::string_view token) {
    if (!text_.substr(next()).starts_with(token)) return false;
    at_ += token.size();
    return true;
  }

  void require(std::string_view token) {
    if (!take(token)) fault(at_, fmt::format("'{}' is missing", token));
  }

  template <class Parse>
  Value nested(Parse parse) {
    if (++limits_.depth > kDeepest) fault(next(), "it is nested too deeply, or defined by itself");
    if (++limits_.terms > kMostTerms) fault(next(), "it has too many terms");
    const Value value = parse();
    --limits_.depth;
    return value;
  }

  Value conditional() {
    const Value condition = binary(0);
    if (!take("?")) return condition;
    const Value if_true = nested([&] { return conditional(); });
    require(":");
    return program_.apply("if", {condition, if_true, nested([&] { return conditional(); })});
  }

  Value binary(size_t level) {
    if (level == kBinaryOperators.size()) return unary();
    Value left = binary(level + 1);
    for (int count = 0;; ++count) {
      const size_t place = next();
      const auto found =
          std::ranges::find_if(kBinaryOperators[level], [&](std::string_view token) { return take(token); });
      if (found == kBinaryOperators[level].end()) return left;
      if (level == kComparisons && count > 0) fault(place, "comparisons do not chain; join them with &&");
      left = program_.apply(*found, {left, binary(level + 1)});
    }
  }

  Value unary() {
    return nested([&] {
      if (take("-")) return program_.apply("neg", {unary()});
      if (take("!")) return program_.apply("!", {unary()});
      if (take("+")) return unary();
      const Value base = primary();
      return take("^") || take("**") ? power(base, unary()) : base;
    });
  }

  Value power(Value base, Value exponent) {
    const double number = program_.number_of(exponent).value_or(0);
    if (number == 0.5) return program_.apply("sqrt", {base});
    if (number != std::floor(number) || number == 0 || std::abs(number) > 8)
      return program_.apply("pow", {base, exponent});
    if (number < 0) return program_.apply("/", {program_.constant(1), power(base, program_.constant(-number))});
    if (number == 1) return base;
    const double half = std::floor(number / 2);
    return program_.apply("*", {power(base, program_.constant(half)), power(base, program_.constant(number - half))});
  }

  Value primary() {
    const size_t place = next();
    if (take("(")) {
      const Value value = conditional();
      require(")");
      return value;
    }
    if (take("`")) {
      at_ = std::min(text_.find('`', at_), text_.size());
      require("`");
      return named(text_.substr(place + 1, at_ - place - 2), place);
    }
    if (const size_t length = name_length(text_.substr(place)); length > 0) {
      at_ += length;
      return take("(") ? call(text_.substr(place, length), place) : named(text_.substr(place, length), place);
    }
    double number = 0;
    const auto [end, error] = std::from_chars(text_.data() + place, text_.data() + text_.size(), number);
    if (error == std::errc::result_out_of_range) fault(place, "this number is out of range");
    if (error != std::errc()) fault(place, "a number, a name or '(' is missing");
    at_ = end - text_.data();
    return program_.constant(number);
  }

  Value named(std::string_view name, size_t place) {
    if (const auto found = scope_.values.find(name); found != scope_.values.end()) return found->second;
    if (const auto found = scope_.definitions.find(name); found != scope_.definitions.end()) {
      return Parser(found->second, scope_, program_, limits_, false).whole();
    }
    if (const auto other = scope_.find_other ? scope_.find_other(name) : std::nullopt) return *other;
    if (name == "pi") return program_.constant(std::numbers::pi);
    if (is_one_of(name, {"inf"})) return program_.constant(std::numeric_limits<double>::infinity());
    std::vector<std::string> known;
    for (const auto& [other, value] : scope_.values) known.push_back(other);
    for (const auto& [other, definition] : scope_.definitions) known.push_back(other);
    known.insert(known.end(), scope_.other_names.begin(), scope_.other_names.end());
    fault(place, fmt::format("unknown name '{}' (known: {})", name, format_list(known)));
  }

  Value call(std::string_view name, size_t place) {
    const Operation* operation = name == "neg" ? nullptr : find_operation(name);
    const auto* formula = std::ranges::find(kFormulas, name, &Formula::name);
    if (operation == nullptr && formula == kFormulas.end()) fault(place, fmt::format("unknown function '{}'", name));
    std::vector<Value> arguments;
    if (!take(")")) {
      do {
        arguments.push_back(conditional());
      } while (take(","));
      require(")");
    }
    for (; (name == "min" || name == "max") && arguments.size() > 2; arguments.pop_back()) {
      arguments[0] = program_.apply(name, {arguments[0], arguments.back()});
    }
    const size_t arity = operation != nullptr ? operation->arity : formula->arity;
    if (arguments.size() != arity)
      fault(place, fmt::format("{} takes {} argument{}", name, arity, arity == 1 ? "" : "s"));
    if (operation == nullptr) {
      Scope inner;
      for (size_t i = 0; i < arity; ++i) inner.values[std::string(1, char('a' + i))] = arguments[i];
      return compile(source_.option, std::string(formula->text), inner, program_);
    }
    if (operation->is_random() && !allows_random_)
      fault(place, fmt::format("{} draws a random number, which this option cannot", name));
    return program_.apply(*operation, arguments);
  }

  const Definition& source_;
  std::string_view text_;
  size_t at_;
  const Scope& scope_;
  Program& program_;
  Limits& limits_;
  bool allows_random_;
};

}  // namespace

bool is_name(std::string_view text) { return !text.empty() && name_length(text) == text.size(); }

Definition Definition::parse(const std::string& option, const std::string& text, bool may_be_bare) {
  const size_t equals = std::min(text.find('='), text.size());
  const std::string name(trim(text.substr(0, equals)));
  if (equals < text.size() && is_name(name) && text[equals + 1] != '=') return {option, name, text, equals + 1};
  if (!may_be_bare || text.find('/') != std::string::npos) refuse("{}: '{}' is not NAME = EXPRESSION", option, text);
  return {option, text, text};
}

void Scope::define_all(const std::vector<std::string>& lets) {
  for (const std::string& text : lets) {
    const Definition definition = Definition::parse("--let", text);
    if (values.contains(definition.name) || !definitions.emplace(definition.name, definition).second) {
      refuse("--let: '{}' is defined twice", definition.name);
    }
  }
}

Value compile(const Definition& expression, const Scope& scope, Program& program) {
  Limits limits;
  return Parser(expression, scope, program, limits, scope.allows_random).whole();
}

}  // namespace ergodic::expression
