#pragma once

#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace ergodic {

/// What a model's `parameters` is given. One line makes a member an option, with its help, its entry in the run file
/// and its check on resuming. The member's value is the default.
struct Parameters {
  enum Kind {
    kOfTheLaw,  ///< runs are pooled only if it is equal
    kMethod,    ///< it changes the draws, but not their law
    kInputFile,
    kOther
  };

  struct Entry {
    std::string name;
    std::variant<double*, int*, long*, long long*, unsigned*, unsigned long*, bool*, std::string*> member;
    std::string help;
    Kind kind = kOfTheLaw;
  };

  /// A double may be given a list or a range, which makes a scan.
  template <class Member>
  void operator()(std::string name, Member& member, std::string help = "", Kind kind = kOfTheLaw) {
    constexpr bool kIsKnown = std::is_constructible_v<decltype(Entry::member), Member*>;
    static_assert(kIsKnown, "ergodic: a parameter is a double, an integer, a bool or a std::string");
    if constexpr (kIsKnown) entries.push_back({std::move(name), &member, std::move(help), kind});
  }

  /// The path of a file whose contents must be the same on resuming.
  void input_file(std::string name, std::string& path, std::string help = "") {
    (*this)(std::move(name), path, std::move(help), kInputFile);
  }

  /// An option that does not change the draws.
  template <class Member>
  void other(const std::string& name, Member& member, const std::string& help = "") {
    (*this)(name, member, help, kOther);
  }

  std::vector<Entry> entries;
};

}  // namespace ergodic
