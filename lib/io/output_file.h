#pragma once

#include <functional>
#include <string>
#include <string_view>

// Results other than the run file. A path of "-" is standard output.
namespace ergodic {

/// Refuses at once a file that could not be written after a long run, and any file of draws.
std::string parse_output_path(std::string_view text);

/// The same for an output that may replace only a file with this beginning, so that a slip in the order of the
/// arguments cannot cost an input.
std::function<std::string(std::string_view)> replacing_only(std::string_view beginning);

/// Throws UsageError if the file cannot be made.
void write_output(const std::string& path, std::string_view bytes);

}  // namespace ergodic
