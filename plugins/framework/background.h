#pragma once

#include <memory>
#include <string>
#include <vector>

#include "model/kind.h"

namespace berth {

// Work that is too slow for the thread that owns the fleet.
class Job {
 public:
  virtual ~Job() = default;
  // Does one slice on another thread, on data that the job owns. True when there is no more.
  virtual bool step() = 0;
  // Back on the fleet's thread: stores the results, and names the placements that waited.
  virtual std::vector<Key> finish() = 0;
};

// Runs jobs in slices, with tenants taking turns.
class Background {
 public:
  virtual ~Background() = default;
  virtual void start(const std::string& tenant, std::shared_ptr<Job> job) = 0;
};

// What a plugin may spend on the fleet's thread before it must yield.
struct Turn {
  static constexpr uint64_t kUnlimited = UINT64_MAX;

  uint64_t work = kUnlimited;        // In units of about 10 ns.
  Background* background = nullptr;  // Null where slow work cannot be handed on.

  uint64_t spent = 0;

  bool unlimited() const { return work == kUnlimited; }
  void spend(uint64_t units) {
    spent += units;
    if (!unlimited()) work -= std::min(work, units);
  }
};

}  // namespace berth
