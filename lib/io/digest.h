#pragma once

#include <span>
#include <string>

namespace ergodic {

/// A checksum in hexadecimal, to tell whether input has changed.
std::string digest_of_bytes(std::span<const std::byte> bytes);

template <class Values>
std::string digest_of(const Values& values) {
  return digest_of_bytes(std::as_bytes(std::span(values)));
}

}  // namespace ergodic
