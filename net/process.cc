#include "net/process.h"

#include <absl/strings/str_split.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <csignal>

#include "base/text.h"
#include "net/event_loop.h"

namespace berth::net {

class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { reset(); }

  int get() const { return number_; }
  void reset(int number = -1) {
    if (number_ >= 0) ::close(number_);
    number_ = number;
  }

 private:
  int number_;
};

struct Pipe {
  bool open() {
    int ends[2];
    if (::pipe2(ends, O_CLOEXEC) != 0) return false;
    reader.reset(ends[0]);
    writer.reset(ends[1]);
    return true;
  }

  Descriptor reader;
  Descriptor writer;
};

// Empties a pipe as it fills, so that the child never blocks on it.
struct Capture {
  void watch(EventLoop& loop, size_t max_bytes) {
    limit = max_bytes;
    pipe.writer.reset();
    ::fcntl(pipe.reader.get(), F_SETFL, O_NONBLOCK);
    readable.emplace(loop, pipe.reader.get(), [this] { drain(); });
  }

  const std::string& drain() {
    char buffer[16 << 10];
    while (readable) {
      const ssize_t got = ::read(pipe.reader.get(), buffer, sizeof buffer);
      if (got < 0) break;
      text.append(buffer, std::min<size_t>(got, limit - text.size()));
      if (got == 0 || text.size() == limit) {
        readable.reset();
        pipe.reader.reset();
      }
    }
    return text;
  }

  Pipe pipe;
  std::optional<ReadableWatch> readable;
  std::string text;
  size_t limit = 0;
};

namespace {

std::vector<std::string> environment_for(const Command& command) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry; ++entry) entries.emplace_back(*entry);
  for (const auto& [name, value] : command.environment) {
    const std::string prefix = name + "=";
    std::erase_if(entries, [&](const std::string& entry) { return entry.starts_with(prefix); });
    entries.push_back(prefix + value);
  }
  return entries;
}

std::vector<char*> c_strings(const std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  std::ranges::transform(texts, pointers.begin(),
                         [](const std::string& text) { return const_cast<char*>(text.c_str()); });
  return pointers;
}

tl::unexpected<Error> cannot_run(const std::string& program, int code = errno) {
  return failure(code == ENOENT ? Error::Kind::kNotFound : Error::Kind::kUnavailable,
                 "cannot run {}: {}", quote(program), std::generic_category().message(code));
}

}  // namespace

struct Process::Streams {
  ~Streams() { thread.join(); }

  std::string read(Capture& capture) {
    std::string text;
    thread.call([&] { text = capture.drain(); });
    return text;
  }

  LoopThread thread{"child output"};
  Capture output;
  Capture errors;
};

Result<std::unique_ptr<Process>> Process::start(const Command& command) {
  const std::string& name = command.arguments.at(0);
  const std::filesystem::path program = find_program(name);
  if (program.empty()) return cannot_run(name, ENOENT);
  const std::vector<std::string> variables = environment_for(command);
  const std::vector<char*> environment = c_strings(variables);
  const std::vector<char*> arguments = c_strings(command.arguments);

  auto process = std::make_unique<Process>();
  Streams& streams = *process->streams_;
  const Descriptor input(::memfd_create("input", MFD_CLOEXEC));
  Pipe exec_error;
  if (::pwrite(input.get(), command.input.data(), command.input.size(), 0) < 0 ||
      !streams.output.pipe.open() || !streams.errors.pipe.open() || !exec_error.open()) {
    return cannot_run(name);
  }

  const pid_t parent = ::getpid();
  const pid_t child = ::fork();
  if (child < 0) return cannot_run(name);
  if (child == 0) {
    // Other threads' locks were copied held, so from here on only system calls are safe.
    if (::prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || ::getppid() != parent) ::_exit(127);
    if (!command.inherit_input) ::dup2(input.get(), STDIN_FILENO);
    ::dup2(streams.output.pipe.writer.get(), STDOUT_FILENO);
    if (!command.inherit_errors) ::dup2(streams.errors.pipe.writer.get(), STDERR_FILENO);
    ::close_range(STDERR_FILENO + 1, UINT_MAX, CLOSE_RANGE_CLOEXEC);
    if (command.folder.empty() || ::chdir(command.folder.c_str()) == 0) {
      ::execve(program.c_str(), arguments.data(), environment.data());
    }
    const int code = errno;
    std::ignore = ::write(exec_error.writer.get(), &code, sizeof code);
    ::_exit(127);
  }

  process->id_ = child;
  process->exit_code_.reset();
  exec_error.writer.reset();
  int code = 0;
  if (TEMP_FAILURE_RETRY(::read(exec_error.reader.get(), &code, sizeof code)) > 0) {
    return cannot_run(name, code);
  }
  streams.thread.call([&] {
    streams.output.watch(streams.thread.loop(), command.max_output_bytes);
    streams.errors.watch(streams.thread.loop(), command.max_output_bytes);
  });
  return process;
}

// Until it starts it counts as ended, so that no signal goes to the process id 0.
Process::Process() : exit_code_(0), streams_(std::make_unique<Streams>()) {}

Process::~Process() {
  if (exit_code_) return;
  signal(SIGKILL);
  TEMP_FAILURE_RETRY(::waitpid(id_, nullptr, 0));
}

void Process::signal(int number) {
  if (!exit_code_) ::kill(id_, number);
}

std::optional<int> Process::wait(Duration timeout) {
  const SteadyTime deadline = steady_now() + timeout;
  while (!exit_code_) {
    if (int status = 0; ::waitpid(id_, &status, WNOHANG) == id_) {
      exit_code_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    } else if (steady_now() >= deadline) {
      break;
    } else {
      std::this_thread::sleep_for(std::chrono::milliseconds{1});
    }
  }
  return exit_code_;
}

std::string Process::output() const { return streams_->read(streams_->output); }

std::string Process::errors() const { return streams_->read(streams_->errors); }

Result<Finished> run_to_end(const Command& command, Duration timeout) {
  const auto started = Process::start(command);
  if (!started) return error_of(started);
  Process& process = **started;
  const std::optional<int> exit_code = process.wait(timeout);
  if (!exit_code) {
    return unavailable("{} did not end within {}", quote(command.arguments[0]),
                       format_duration(timeout));
  }
  return Finished{.exit_code = *exit_code, .output = process.output(), .errors = process.errors()};
}

std::filesystem::path find_program(const std::string& name) {
  const std::string path = name.find('/') == name.npos ? environment_variable("PATH") : ".";
  for (const absl::string_view folder : absl::StrSplit(path, ':', absl::SkipEmpty())) {
    std::error_code error;
    const auto candidate = std::filesystem::path(std::string(folder)) / name;
    if (std::filesystem::is_regular_file(candidate, error) &&
        ::access(candidate.c_str(), X_OK) == 0) {
      return std::filesystem::absolute(candidate, error);
    }
  }
  return {};
}

std::string environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

std::string host_name() {
  char name[HOST_NAME_MAX + 1] = {};
  ::gethostname(name, HOST_NAME_MAX);
  return name;
}

}  // namespace berth::net
