#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/error.h"

namespace berth::client {

class Session;
struct Settings;

// Where a command declares its flags. `names` is "-x,--example", or a bare word for a positional
// argument. `shape` stands for the value in the help: "FILE".
class Flags {
 public:
  virtual ~Flags() = default;
  virtual void toggle(const char* names, bool& value, const char* help) = 0;
  virtual void text(const char* names, const char* shape, std::string& value, const char* help) = 0;
  virtual void required(const char* names, const char* shape, std::string& value,
                        const char* help) = 0;
  virtual void repeated(const char* names, const char* shape, std::vector<std::string>& values,
                        const char* help) = 0;
};

// An error is 1.
enum class Exit {
  kOk = 0,
  kFound = 2,  // The command worked, and found what a pipeline should stop for.
};

class Command {
 public:
  virtual ~Command() = default;
  virtual void declare(Flags& /*flags*/) {}
  // False if its flags give it all that it needs, and so it runs without a kubeconfig.
  virtual bool needs_objects(const Settings& /*settings*/) const { return true; }
  virtual Result<Exit> run(Session& session) = 0;
};

struct CommandInfo {
  const char* name;
  const char* summary;
  const char* details;  // With examples, for the end of its help.
  std::function<std::unique_ptr<Command>()> make;
  bool needs_objects = true;  // If not, it runs without a kubeconfig.
};

inline Result<Exit> exit_with(const Result<>& done, bool found = false) {
  if (!done) return error_of(done);
  return found ? Exit::kFound : Exit::kOk;
}

}  // namespace berth::client
