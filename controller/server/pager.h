#pragma once

#include <deque>
#include <memory>
#include <mutex>

#include "base/error.h"
#include "base/time.h"
#include "controller/inspect/api.h"

namespace berth {

// Cuts explanations into pages, and keeps the rest for a minute. Any thread may use it.
class Pager {
 public:
  // Only the same `asker` is given the later pages.
  api::Explanation first_page(api::Explanation whole, int size, const std::string& asker,
                              SteadyTime now);
  Result<api::Explanation> later_page(const std::string& token, int size, const std::string& asker,
                                      SteadyTime now);

 private:
  using Clusters = google::protobuf::RepeatedPtrField<api::Explanation::Cluster>;
  struct Kept {
    std::string id;
    std::string asker;
    SteadyTime until;
    std::shared_ptr<const Clusters> clusters;
  };

  static void fill(const Kept& kept, int start, int size, api::Explanation& page);

  std::mutex mutex_;
  std::deque<Kept> kept_;
};

}  // namespace berth
