#pragma once

#include "client/command.h"

// A command is one file in this folder, and one line here. The help lists them in this order.
#define BERTH_COMMANDS(X) \
  X(get)                  \
  X(explain)              \
  X(watch)                \
  X(history)              \
  X(plan)                 \
  X(diff)                 \
  X(rebalance)            \
  X(drain_status)         \
  X(lint)                 \
  X(schedule)             \
  X(config)               \
  X(convert)              \
  X(plugins)

namespace berth::client::commands {

#define BERTH_DECLARE_COMMAND(name) CommandInfo name();
BERTH_COMMANDS(BERTH_DECLARE_COMMAND)
#undef BERTH_DECLARE_COMMAND

}  // namespace berth::client::commands
