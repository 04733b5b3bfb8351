#pragma once

#include <memory>
#include <string>

#include "controller/reconciler/reconciler.h"

namespace berth {

// Prometheus metrics, under OCM's names where it has them. The Probe and on_report() are for the
// controller's thread; any thread may call the rest.
class Metrics final : public Probe {
 public:
  Metrics();
  ~Metrics() override;

  void cycle_starts() override;
  void cycle_ended() override;
  void plugin_starts() override;
  void plugin_ended(std::string_view type, std::string_view name) override;
  void plugin_ran_cel() override;

  void on_report(const Report& report);
  void on_request(std::string_view method, int status, Duration took);
  void on_watch_restart(Kind kind);
  void on_watch_error(Kind kind);
  void on_manifest_error();
  void set_leading(bool leading);

  // The text that /metrics serves.
  std::string render(const Reconciler::Gauges& gauges, uint64_t events_dropped);

 private:
  struct Families;
  std::unique_ptr<Families> families_;
};

}  // namespace berth
