#include "test/e2e/support/controller_process.h"

#include <csignal>
#include <sstream>

#include "base/files.h"

namespace berth::test {

size_t count_of(std::string_view text, std::string_view part) {
  size_t count = 0;
  for (size_t at = text.find(part); at != text.npos; at = text.find(part, at + 1)) ++count;
  return count;
}

ControllerProcess::ControllerProcess(std::vector<std::string> arguments)
    : command_{.arguments = std::move(arguments)} {
  command_.arguments.push_back(fmt::format("--listen=127.0.0.1:{}", port_));
  process_ = spawn(command_);
}

int ControllerProcess::await_exit() {
  const std::optional<int> status = process_->wait(60s);
  if (!status) throw std::runtime_error("the controller did not end:\n" + log());
  ended_ = true;
  return *status;
}

int ControllerProcess::terminate() {
  process_->signal(SIGTERM);
  return await_exit();
}

void ControllerProcess::kill() {
  if (ended_) return;
  process_->signal(SIGKILL);
  if (await_exit() != 128 + SIGKILL)
    throw std::runtime_error("the controller had ended by itself:\n" + log());
}

void ControllerProcess::restart() {
  kill();
  process_ = spawn(command_);
  ended_ = false;
}

void ControllerProcess::await_log(std::string_view text, size_t times, Duration timeout) {
  const auto logged = [&] { return count_of(log(), text) >= times; };
  wait_until([&] { return logged() || process_->wait(0s); }, timeout);
  if (!logged()) throw std::runtime_error(fmt::format("no \"{}\" in the log:\n{}", text, log()));
}

kube::Reply ControllerProcess::get(const std::string& path, const std::string& token,
                                   const std::string& authority) const {
  return call({.path = path}, token, authority);
}

kube::Reply ControllerProcess::call(kube::Request request, const std::string& token,
                                    const std::string& authority) const {
  kube::Client client(must(kube::Endpoint::open(
      {.server = {.scheme = "https", .address = {.host = "127.0.0.1", .port = port_}},
       .authorities = {.data = authority},
       .skip_verification = authority.empty(),
       .token = {.data = token}})));
  request.max_retries = 0;
  request.expects_text = true;
  return client.call(std::move(request));
}

size_t ControllerProcess::peak_memory() const {
  constexpr std::string_view kField = "VmHWM:";
  const std::string status = must(read_file(fmt::format("/proc/{}/status", id())));
  return std::stoul(status.substr(status.find(kField) + kField.size())) << 10;
}

double ControllerProcess::metric(std::string_view prefix, const std::string& token) const {
  const kube::Reply reply = get("/metrics", token);
  if (!reply.ok()) throw std::runtime_error(reply.message);
  double sum = 0;
  std::istringstream lines(reply.text);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(prefix)) sum += std::stod(line.substr(line.rfind(' ')));
  }
  return sum;
}

}  // namespace berth::test
