#include "tests/support/readers.h"

#include <functional>

#include "lib/core/text.h"
#include "lib/core/usage_error.h"
#include "lib/density/variable.h"
#include "lib/expression/parser.h"
#include "lib/io/csv_columns.h"
#include "lib/markov/long_run.h"
#include "lib/markov/matrix_file.h"
#include "lib/markov/row_sums.h"
#include "lib/markov/state_values.h"
#include "lib/table/enumeration.h"
#include "lib/table/table_file.h"

namespace ergodic::testing {
namespace {

void read_table(const TextFile& file) {
  table::Reading reading;
  reading.totals = "drop";
  for (const table::Table& table : reading.read(file)) {
    const table::Fiber fiber(table);
    if (fiber.blocks.empty() || fiber.blocks[0].total > 10'000) continue;
    const double p = exact_p_value(fiber, table::Statistic(fiber, table::Statistic::kFisher), 2000).value_or(0);
    if (!(p >= 0 && p <= 1)) throw std::logic_error("a p-value is no probability");
  }
}

void read_chain(const TextFile& file) {
  markov::Reading reading;
  reading.normalize = file.text.size() % 2 == 0;
  markov::Chain chain = reading.read(file, file.text.size() % 3 == 0);
  make_stochastic(chain, file.name, reading);
  const markov::Structure structure(chain.matrix);
  absorption(chain.matrix, structure);
  const markov::Stationary stationary(chain.matrix.part(structure.classes[structure.closed[0]].states));
}

void read_law(const TextFile& file) {
  markov::Chain chain;
  for (const char* name : {"a", "1"}) chain.names.add(name);
  chain.matrix = markov::Matrix::from_entries(2, {});
  markov::read_law(file, chain);
}

void read_expression(const TextFile& file) {
  expression::Program program(1);
  expression::Scope scope{{{"x", 0}}};
  const auto column = program.column({1, 2, 3});
  scope.find_other = [&](std::string_view name) { return name == "y" ? std::optional(column) : std::nullopt; };
  program.sum_over_rows(compile(expression::Definition::parse("test", file.text, true), scope, program), 3);
  auto registers = program.make_registers();
  program.run(registers, nullptr);
}

}  // namespace

int read_in_every_way(const std::string& text) {
  const std::vector<std::function<void(const TextFile&)>> readers = {
      read_table,
      read_chain,
      read_law,
      read_expression,
      [](const TextFile& file) { CsvColumns(file).finite_numbers(0); },
      [](const TextFile& file) { Variable::parse(file.text).check(); },
      [](const TextFile& file) { parse_scan(file.text); },
      [](const TextFile& file) { parse_duration(file.text); },
      [](const TextFile& file) { parse_unsigned(file.text); }};
  int accepted = 0;
  for (const auto& read : readers) {
    try {
      read({"test", text});
      ++accepted;
    } catch (const UsageError&) {
      // A refusal is a right answer.
    }
  }
  return accepted;
}

std::vector<std::string> sample_texts() {
  return {"A title\n,a,b,Total\nx,1,NA,1\ny,3,4,7\nz,2,1,3\n",
          "row;col;stratum;count\na;x;1;2\nb;y;1;\"3\"\na;y;1;1,0\nb;x;1;1 000\n",
          "state\t1\t2\n1\t1/3\t.67\n2\t50%\t0.5\n",
          "from,to,p\na,b,1\nb,a,.5\nb,b,.5\n",
          "%%MatrixMarket matrix coordinate real symmetric\n2 2 1\n2 1 1\n",
          "%%MatrixMarket matrix array real general\n2 2\n0\n1\n1\n0\n",
          "a,0.25\n1,0.75\n",
          "z = x > 0 && y != 2 ? -x^2 * `y` : min(log1p(y), 3e-1, pi) % normal_lpdf(y, x, 2)",
          "x[1]=0.5:0:inf",
          "0.1:0.9:5,2"};
}

}  // namespace ergodic::testing
