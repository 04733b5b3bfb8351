#pragma once

#include <fmt/core.h>

#include <string>
#include <tl/expected.hpp>
#include <utility>

namespace berth {

// The kind tells the caller what to do; the message tells the user what to fix.
struct Error {
  enum class Kind {
    kInvalid,          // Report it and wait for an edit.
    kNotFound,         // The thing named does not exist.
    kUnauthenticated,  // The caller is not known.
    kForbidden,        // The caller is known, and may not.
    kConflict,         // Read again and replan.
    kUnavailable,      // Back off and retry.
  };
  Kind kind = Kind::kInvalid;
  std::string message;

  bool operator==(const Error&) const = default;
};

template <typename T = void>
using Result = tl::expected<T, Error>;

template <typename... Args>
tl::unexpected<Error> failure(Error::Kind kind, fmt::format_string<Args...> text, Args&&... args) {
  return tl::unexpected(Error{kind, fmt::format(text, std::forward<Args>(args)...)});
}

template <typename... Args>
tl::unexpected<Error> invalid(fmt::format_string<Args...> text, Args&&... args) {
  return failure(Error::Kind::kInvalid, text, std::forward<Args>(args)...);
}

template <typename... Args>
tl::unexpected<Error> unavailable(fmt::format_string<Args...> text, Args&&... args) {
  return failure(Error::Kind::kUnavailable, text, std::forward<Args>(args)...);
}

// Passes on the error of a failed result.
template <typename T, typename E>
tl::unexpected<E> error_of(const tl::expected<T, E>& failed) {
  return tl::unexpected(failed.error());
}

}  // namespace berth
