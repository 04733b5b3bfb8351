#pragma once

#include <sys/types.h>

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/error.h"
#include "base/time.h"

namespace berth::net {

struct Command {
  std::vector<std::string> arguments;  // The first is the program, which is looked up on PATH.
  std::vector<std::pair<std::string, std::string>> environment;  // On top of ours.
  std::string input;
  std::filesystem::path folder;  // Empty means ours.
  bool inherit_input = false;
  bool inherit_errors = false;
  size_t max_output_bytes = size_t{256} << 20;  // Past it, the child's writes fail.
};

// A child process whose output is kept in memory. It is killed when this is destroyed, and when
// the thread that started it ends.
class Process {
 public:
  static Result<std::unique_ptr<Process>> start(const Command& command);

  Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  pid_t id() const { return id_; }
  void signal(int number);
  // The exit code, or 128 plus the signal that ended it, or nothing if it is still running.
  std::optional<int> wait(Duration timeout);

  // What it has written so far.
  std::string output() const;
  std::string errors() const;

 private:
  struct Streams;

  pid_t id_ = 0;
  std::optional<int> exit_code_;
  std::unique_ptr<Streams> streams_;
};

struct Finished {
  int exit_code = 0;
  std::string output;
  std::string errors;
};

// Fails if the program cannot be started, or does not end in time.
Result<Finished> run_to_end(const Command& command, Duration timeout);

// The file that a shell would run for `name`, or empty.
std::filesystem::path find_program(const std::string& name);

// Empty if it is not set.
std::string environment_variable(const char* name);
std::string host_name();

}  // namespace berth::net
