#include <algorithm>
#include <map>

#include "lib/core/error.h"
#include "lib/core/text.h"
#include "lib/io/csv_columns.h"
#include "lib/io/foreign_draws.h"

namespace ergodic {
namespace {

struct Chain {
  double number = 0;
  std::vector<u32> rows;
};

struct DrawsSheet {
  CsvColumns table;
  std::optional<size_t> chain_column{};
  std::optional<size_t> draw_column{};
  std::vector<size_t> columns{};  ///< of the variables
  std::vector<std::string> variables{};
};

class CsvDraws final : public ForeignDraws {
 public:
  CsvDraws(std::shared_ptr<const DrawsSheet> sheet, std::vector<Chain> chains)
      : sheet_(std::move(sheet)), chains_(std::move(chains)) {
    describe(sheet_->variables, std::ssize(chains_), std::ssize(chains_[0].rows));
  }

  Draws read(size_t /*point*/, size_t variable) const override {
    const auto& numbers = sheet_->table.numbers(sheet_->columns[variable]);
    Draws draws{info.chains, progress[0].draws};
    auto next = draws.values.begin();
    for (const Chain& chain : chains_)
      next = std::ranges::transform(chain.rows, next, [&](u32 row) { return numbers[row]; }).out;
    return draws;
  }

  std::string chain_name(i64 chain) const override { return fmt::format("{}", chains_[chain].number); }

  std::string draw_name(i64 chain, i64 draw) const override {
    const u32 row = chains_[chain].rows[draw];
    return fmt::format("{} (line {})",
                       sheet_->draw_column ? sheet_->table.numbers(*sheet_->draw_column)[row] : double(draw + 1),
                       sheet_->table.lines[row]);
  }

 private:
  std::shared_ptr<const DrawsSheet> sheet_;
  std::vector<Chain> chains_;
};

/// CmdStan writes theta[1,2] as theta.1.2.
std::string stan_name(const std::string& name) {
  const size_t dot = name.find('.');
  if (dot == std::string::npos || name.find_first_not_of("0123456789.", dot) != std::string::npos) return name;
  std::string indices = name.substr(dot + 1);
  std::ranges::replace(indices, '.', ',');
  return fmt::format("{}[{}]", name.substr(0, dot), indices);
}

void choose_variables(DrawsSheet& sheet, const std::string& file) {
  const CsvColumns& table = sheet.table;
  const bool is_stan = table.find("lp__").has_value();
  for (size_t column = 0; column < table.names.size(); ++column) {
    const std::string& name = table.names[column];
    // A column without a name holds row labels.
    if (name.empty() || name == ".draw" || column == sheet.chain_column || column == sheet.draw_column) continue;
    if (is_stan && name.ends_with("__") && name != "lp__") continue;
    if (!table.has_numbers(column)) {
      remark("'{}': column '{}' holds no numbers, and is left out", file, name);
      continue;
    }
    table.numbers(column);
    sheet.columns.push_back(column);
    sheet.variables.push_back(is_stan ? stan_name(name) : name);
  }
  if (sheet.columns.empty()) refuse("'{}' holds no draws", file);
}

/// CmdStan's warm-up draws, if it saved them, stand above a comment.
i64 last_warmup_line(std::string_view text) {
  const size_t comment = text.find("\n# Adaptation terminated");
  return comment == std::string_view::npos ? 0 : std::ranges::count(text.substr(0, comment + 1), '\n');
}

/// Returns the first gap, if any.
std::string put_in_order(const DrawsSheet& sheet, Chain& chain, const std::string& file) {
  if (!sheet.draw_column) return "";
  const auto& numbers = sheet.table.numbers(*sheet.draw_column);
  const auto number_of = [&](u32 row) { return numbers[row]; };
  if (!std::ranges::is_sorted(chain.rows, {}, number_of)) std::ranges::stable_sort(chain.rows, {}, number_of);
  if (const auto twin = std::ranges::adjacent_find(chain.rows, {}, number_of); twin != chain.rows.end()) {
    refuse("'{}': lines {} and {} are both draw {} of chain {}", file, sheet.table.lines[twin[0]],
           sheet.table.lines[twin[1]], numbers[*twin], chain.number);
  }
  std::vector<double> in_order(chain.rows.size());
  std::ranges::transform(chain.rows, in_order.begin(), number_of);
  return describe_gaps(in_order);
}

}  // namespace

Runs read_csv_draws(const std::filesystem::path& path) {
  TextFile file = read_text(path);
  const i64 warmup_line = last_warmup_line(file.text);
  const auto sheet = std::make_shared<DrawsSheet>(DrawsSheet{CsvColumns(file)});
  file.text = std::string();
  const CsvColumns& table = sheet->table;
  sheet->chain_column = table.find_any({"chain", ".chain"});
  sheet->draw_column = table.find_any({"draw", ".iteration", "iteration"});
  if (sheet->draw_column) table.finite_numbers(*sheet->draw_column);
  choose_variables(*sheet, file.name);

  std::map<double, std::vector<u32>> rows_by_chain;
  const auto* chain_numbers = sheet->chain_column ? &table.finite_numbers(*sheet->chain_column) : nullptr;
  const auto divergent = table.find("divergent__");
  i64 divergences = 0;
  for (u32 row = 0; row < table.rows(); ++row) {
    if (table.lines[row] <= warmup_line) continue;
    rows_by_chain[chain_numbers != nullptr ? (*chain_numbers)[row] : 1].push_back(row);
    divergences += i64(divergent && table.numbers(*divergent)[row] != 0);
  }
  if (rows_by_chain.empty()) refuse("'{}' holds no draws after its warm-up", file.name);

  std::vector<RunData::Note> notes;
  std::map<size_t, std::vector<Chain>> by_length;
  for (auto& [number, rows] : rows_by_chain) {
    Chain& chain = by_length[rows.size()].emplace_back(Chain{number, {}});
    chain.rows = std::move(rows);
    const std::string gaps = put_in_order(*sheet, chain, file.name);
    if (!gaps.empty() && notes.size() < 8)
      notes.push_back({"draw-gaps", fmt::format("'{}', chain {}: {}", file.name, number, gaps)});
  }
  if (divergences > 0)
    notes.push_back({"divergences", fmt::format("'{}' has {} divergent transitions, which may bias its draws",
                                                file.name, divergences)});
  Runs runs;
  for (auto& [length, chains] : by_length)
    runs.emplace_back(std::make_unique<CsvDraws>(sheet, std::move(chains)))->name = file.name;
  runs.front()->notes = std::move(notes);
  return runs;
}

}  // namespace ergodic
