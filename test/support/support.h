#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>

#include "base/error.h"
#include "net/process.h"

// Helpers for tests and benchmarks. When their set-up fails they throw, which fails the test.
namespace berth::test {

using namespace std::chrono_literals;

template <typename T>
T must(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

// Whether the condition came to hold. The timeout is long because only a failure waits for it.
bool wait_until(const std::function<bool()>& condition, Duration timeout = 60s);

// A free port on loopback whose upper neighbour is free too.
uint16_t free_port();

inline std::unique_ptr<net::Process> spawn(const net::Command& command) {
  return must(net::Process::start(command));
}

inline net::Finished run(const net::Command& command, Duration timeout = 120s) {
  return must(net::run_to_end(command, timeout));
}

// Sets a variable, or without a value unsets it, until destruction.
class ScopedVariable {
 public:
  ScopedVariable(std::string name, const std::optional<std::string>& value);
  ScopedVariable(const ScopedVariable&) = delete;
  ScopedVariable& operator=(const ScopedVariable&) = delete;
  ~ScopedVariable();

 private:
  std::string name_;
  std::optional<std::string> before_;
};

}  // namespace berth::test
