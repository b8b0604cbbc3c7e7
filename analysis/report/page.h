#pragma once

#include <string>

#include "analysis/text_table.h"

// Pieces of HTML. Arguments are plain text unless they are named `html`.
namespace ergodic::report {

std::string page(const std::string& title, const std::string& body_html);

std::string element(const char* tag, const std::string& text);

/// The box at the top of the page, with the first few of the reasons for any doubt.
std::string verdict(bool is_good, const std::string& text, const std::vector<std::string>& reasons);

/// The first row is the head. A row whose last cell is UNRELIABLE is marked.
std::string html_table(const TextRows& rows);

std::string grid(const std::string& figures_html);

/// Parts of a page with a limit on their bytes. It says what it leaves out.
class Bounded {
 public:
  Bounded(size_t bytes, const char* what) : left_(bytes), what_(what) {}

  /// `make` gives the HTML of one part, and is not called once the room is used up.
  template <class Make>
  void add(const Make& make) {
    const std::string part = left_ > 0 ? make() : "";
    left_ = part.size() <= left_ ? left_ - part.size() : 0;
    if (left_ > 0) {
      html_ += part;
    } else {
      ++left_out_;
    }
  }

  std::string html() const;

 private:
  size_t left_;
  const char* what_;
  size_t left_out_ = 0;
  std::string html_;
};

}  // namespace ergodic::report
