#pragma once

#include <filesystem>
#include <memory>

#include "controller/hub/hub.h"
#include "net/event_loop.h"

namespace berth {

// The embedded hub: objects come from a folder of manifests, and what the controller writes goes
// to a state folder. Files are read and written on a thread of its own.
class FolderHub final : public Hub {
 public:
  struct Options {
    std::filesystem::path manifests;
    std::filesystem::path state;
    // These two are called on the hub's thread.
    std::function<void(const std::string&)> on_problem;
    std::function<void(const std::string&)> on_notice;
  };

  FolderHub(net::EventLoop& loop, Options options);
  ~FolderHub() override;

  Result<> start(Listener listener) override;
  void relist(Kind kind) override;
  void write(Write write, Done done) override;

 private:
  class Files;

  net::LoopThread thread_{"files"};
  std::unique_ptr<Files> files_;
};

}  // namespace berth
