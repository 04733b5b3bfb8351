#include "controller/reconciler/work_queue.h"

namespace berth {

void WorkQueue::push(const Key& key, Lane lane, SteadyTime now) {
  if (const Ticket* ticket = find_value(tickets_, key)) {
    if (ticket->lane <= lane) return;
    now = ticket->since;
    erase(key);
  }
  tickets_.emplace(key, Ticket{lane, now});
  Turns& turns = lanes_[static_cast<size_t>(lane)];
  std::deque<std::string>& names = turns.names[key.ns];
  if (names.empty()) turns.namespaces.push_back(key.ns);
  names.push_back(key.name);
  ++turns.size;
}

void WorkQueue::erase(const Key& key) {
  const auto ticket = tickets_.extract(key);
  if (!ticket) return;
  Turns& turns = lanes_[static_cast<size_t>(ticket.mapped().lane)];
  if (--turns.size == 0) turns = {};
}

Key WorkQueue::pop(Lane lane) {
  Turns& turns = lanes_[static_cast<size_t>(lane)];
  while (true) {
    Key key{std::move(turns.namespaces.front())};
    turns.namespaces.pop_front();
    const auto names = turns.names.find(key.ns);
    key.name = std::move(names->second.front());
    names->second.pop_front();
    if (names->second.empty()) {
      turns.names.erase(names);
    } else {
      turns.namespaces.push_back(key.ns);
    }
    if (const auto ticket = tickets_.find(key);
        ticket != tickets_.end() && ticket->second.lane == lane) {
      tickets_.erase(ticket);
      --turns.size;
      return key;
    }
  }
}

std::optional<SteadyTime> WorkQueue::oldest() const {
  std::optional<SteadyTime> since;
  for (const auto& [key, ticket] : tickets_)
    since = std::min(since.value_or(ticket.since), ticket.since);
  return since;
}

}  // namespace berth
