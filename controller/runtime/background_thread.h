#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

#include "base/hash_map.h"
#include "plugins/framework/background.h"

namespace berth {

// Runs jobs on one thread of low priority. Tenants take turns, a step at a time, and so do the
// jobs of one tenant.
class BackgroundThread final : public Background {
 public:
  // `on_done` is called on that thread.
  explicit BackgroundThread(std::function<void(std::shared_ptr<Job>)> on_done);
  ~BackgroundThread() override;

  void start(const std::string& tenant, std::shared_ptr<Job> job) override;

 private:
  void run();

  std::function<void(std::shared_ptr<Job>)> on_done_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::string> turns_;
  StringMap<std::deque<std::shared_ptr<Job>>> jobs_;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace berth
