#include "test/support/support.h"

#include <cstdlib>
#include <random>
#include <set>

#include "net/connection.h"

namespace berth::test {
namespace {

void set_variable(const std::string& name, const std::optional<std::string>& value) {
  value ? ::setenv(name.c_str(), value->c_str(), 1) : ::unsetenv(name.c_str());
}

bool is_free(uint16_t port) {
  net::EventLoop loop;
  return net::Listener(loop, nullptr).listen({.host = "127.0.0.1", .port = port}).has_value();
}

}  // namespace

bool wait_until(const std::function<bool()>& condition, Duration timeout) {
  const SteadyTime start = net::steady_now();
  while (!condition()) {
    const Duration waited = net::steady_now() - start;
    if (waited > timeout) return false;
    std::this_thread::sleep_for(std::min<Duration>(1ms + waited / 10, 100ms));
  }
  return true;
}

uint16_t free_port() {
  // Below the ports that the kernel gives to outgoing connections, so that none of those takes it
  // before its server starts, or during a restart.
  static std::set<uint16_t> given;
  for (std::random_device random;;) {
    const auto port = static_cast<uint16_t>(12'000 + 2 * (random() % 10'000));
    if (given.insert(port).second && is_free(port) && is_free(port + 1)) return port;
  }
}

ScopedVariable::ScopedVariable(std::string name, const std::optional<std::string>& value)
    : name_(std::move(name)) {
  if (const char* before = std::getenv(name_.c_str())) before_ = before;
  set_variable(name_, value);
}

ScopedVariable::~ScopedVariable() { set_variable(name_, before_); }

}  // namespace berth::test
