#include "controller/runtime/background_thread.h"

#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

namespace berth {

BackgroundThread::BackgroundThread(std::function<void(std::shared_ptr<Job>)> on_done)
    : on_done_(std::move(on_done)), thread_([this] { run(); }) {}

BackgroundThread::~BackgroundThread() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_one();
  thread_.join();
}

void BackgroundThread::start(const std::string& tenant, std::shared_ptr<Job> job) {
  const std::scoped_lock lock(mutex_);
  const auto [entry, fresh] = jobs_.try_emplace(tenant);
  entry->second.push_back(std::move(job));
  if (fresh) turns_.push_back(tenant);
  changed_.notify_one();
}

void BackgroundThread::run() {
  constexpr int kLowestPriority = 19;
  pthread_setname_np(pthread_self(), "background");
  setpriority(PRIO_PROCESS, gettid(), kLowestPriority);
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [this] { return stopping_ || !turns_.empty(); });
    if (stopping_) return;
    std::string tenant = std::move(turns_.front());
    turns_.pop_front();
    std::shared_ptr<Job> job = jobs_.at(tenant).front();
    lock.unlock();
    const bool done = job->step();
    lock.lock();

    std::deque<std::shared_ptr<Job>>& jobs = jobs_.at(tenant);
    jobs.pop_front();
    if (done) {
      on_done_(std::move(job));
    } else {
      jobs.push_back(std::move(job));
    }
    if (jobs.empty()) {
      jobs_.erase(tenant);
    } else {
      turns_.push_back(std::move(tenant));
    }
  }
}

}  // namespace berth
