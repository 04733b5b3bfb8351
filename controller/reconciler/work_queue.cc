#include "controller/reconciler/work_queue.h"

namespace berth {

void WorkQueue::push(const Key& key, Lane lane, SteadyTime now, int32_t priority, Place place) {
  if (const Ticket* ticket = find_value(tickets_, key)) {
    if (ticket->lane <= lane && ticket->priority == priority) return;
    lane = std::min(lane, ticket->lane);
    now = ticket->since;
    erase(key);
  }
  tickets_.emplace(key, Ticket{lane, priority, now});
  Turns& turns = lanes_[static_cast<size_t>(lane)][priority];
  std::deque<std::string>& names = turns.names[key.ns];
  if (names.empty()) turns.namespaces.push_back(key.ns);
  place == Place::kFirst ? names.push_front(key.name) : names.push_back(key.name);
  ++turns.size;
}

void WorkQueue::erase(const Key& key) {
  const auto ticket = tickets_.extract(key);
  if (!ticket) return;
  auto& by_priority = lanes_[static_cast<size_t>(ticket.mapped().lane)];
  if (--by_priority.at(ticket.mapped().priority).size == 0)
    by_priority.erase(ticket.mapped().priority);
}

Key WorkQueue::pop(Lane lane) {
  auto& [priority, turns] = *lanes_[static_cast<size_t>(lane)].begin();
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
    if (const Ticket* ticket = find_value(tickets_, key);
        ticket != nullptr && ticket->lane == lane && ticket->priority == priority) {
      erase(key);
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
