#pragma once

#include <map>

#include "client/output/terminal.h"
#include "controller/inspect/api.h"

namespace berth::client {

// Tells the story of a drain: first all that is on the cluster, and then each change.
class DrainReport {
 public:
  // With `redraws`, the last line is a progress bar, which each update takes away again.
  explicit DrainReport(bool redraws) : redraws_(redraws) {}

  void update(const api::DrainStatus& status, Screen& screen);
  // Something else has been written since the last update.
  void keep_last_line() { ends_in_bar_ = false; }

 private:
  void show_changes(const api::DrainStatus& status, Screen& screen);
  void show_progress(const api::DrainStatus& status, Screen& screen) const;

  bool redraws_;
  bool started_ = false;
  bool ends_in_bar_ = false;
  int gone_ = 0;
  std::map<std::string, api::DrainStatus::Decision> known_;  // By placement.
};

// How many will leave without anybody's help, given time and room.
int movable_in(const api::DrainStatus& status);

}  // namespace berth::client
