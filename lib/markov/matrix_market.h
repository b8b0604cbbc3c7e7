#pragma once

#include "lib/io/text_file.h"
#include "lib/markov/chain.h"

namespace ergodic::markov {

bool is_matrix_market(std::string_view text);

/// A square matrix of reals, integers or a pattern, general or symmetric (Boisvert, Pozo and Remington 1996). Returns
/// its size.
size_t read_matrix_market(const TextFile& file, std::vector<Matrix::Entry>& entries);

}  // namespace ergodic::markov
