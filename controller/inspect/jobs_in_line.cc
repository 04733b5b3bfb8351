#include "controller/inspect/jobs_in_line.h"

#include <utility>

namespace berth {

void JobsInLine::start(const std::string& /*tenant*/, std::shared_ptr<Job> job) {
  const std::scoped_lock lock(mutex_);
  jobs_.push_back(std::move(job));
  started_.notify_one();
}

void JobsInLine::await_one() {
  std::unique_lock lock(mutex_);
  started_.wait_for(lock, std::chrono::milliseconds{50}, [this] { return !jobs_.empty(); });
}

void JobsInLine::run(const std::function<bool()>& out_of_time) {
  std::unique_lock lock(mutex_);
  const std::vector<std::shared_ptr<Job>> taken = std::exchange(jobs_, {});
  lock.unlock();
  for (const std::shared_ptr<Job>& job : taken) {
    for (bool done = false; !done && !out_of_time();) done = job->step();
    job->finish();
  }
}

}  // namespace berth
