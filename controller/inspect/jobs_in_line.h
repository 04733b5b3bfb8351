#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>

#include "plugins/framework/background.h"

namespace berth {

// Runs what plugins hand over on the asker's own thread. Any thread may hand over.
class JobsInLine final : public Background {
 public:
  void start(const std::string& tenant, std::shared_ptr<Job> job) override;

  // Returns once there is a job, or after a moment.
  void await_one();
  void run(const std::function<bool()>& out_of_time);

 private:
  std::mutex mutex_;
  std::condition_variable started_;
  std::vector<std::shared_ptr<Job>> jobs_;
};

}  // namespace berth
