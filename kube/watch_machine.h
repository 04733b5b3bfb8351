#pragma once

#include <optional>
#include <random>
#include <string>

#include "kube/framing.h"
#include "kube/reflector.h"

namespace berth::kube {

// Decides what a Reflector fetches next, and turns what comes back into events. It does no I/O
// and reads no clock.
class WatchMachine {
 public:
  struct Fetch {
    Duration delay{};
    std::string path;
    Duration timeout{};
  };

  WatchMachine(Query query, ReflectorEvents events, uint32_t seed);

  // Forgets what is under way, and starts with a list.
  Fetch start();

  // The life of a fetch. One that is refused only ends.
  void opened(SteadyTime now);
  // False if the fetch should end here.
  bool receive(std::string_view bytes);
  Fetch ended(const Reply& reply, SteadyTime now);

 private:
  struct Progress {
    std::optional<SteadyTime> opened_at;
    LineFramer lines;
    ListFramer page;
    bool saw_change = false;
    int error_status = 0;  // From an ERROR event.
    Result<> verdict;
  };

  Result<> read_item(std::string_view text) const;
  Result<> read_event(std::string_view text);
  Result<> read_envelope();
  Fetch page_ended(const Reply& reply, SteadyTime now);
  Fetch watch_ended(const Reply& reply, SteadyTime now);
  void report(const Reply& reply) const;
  void forget_list();
  Fetch fetch(Duration delay);
  Duration after_refusal();
  Duration after_waste(SteadyTime now);
  Duration back_off(int& failures, Duration ceiling);

  Query query_;
  ReflectorEvents events_;
  std::minstd_rand random_;
  std::string version_;    // Where a watch resumes. Empty means that a list comes first.
  std::string next_page_;  // The token to continue with.
  bool listing_ = false;   // Between list_started and the end of that list.
  bool has_watched_ = false;
  Progress progress_;
  int refusals_ = 0;
  int wastes_ = 0;
  SteadyTime last_waste_;
};

}  // namespace berth::kube
