#pragma once

#include <vector>

#include "controller/reconciler/reports.h"
#include "kube/event_sink.h"

// The reconciler's reports, as log lines and as Kubernetes events.
namespace berth {

void log_report(const Report& report);

// With OCM's reasons and actions.
std::vector<kube::Event> events_for(const Report& report);

}  // namespace berth
