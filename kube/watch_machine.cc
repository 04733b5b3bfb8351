#include "kube/watch_machine.h"

#include <algorithm>

#include "base/text.h"
#include "kube/notify.h"

namespace berth::kube {
namespace {

using namespace std::chrono_literals;

// No answer, or one that costs the server next to nothing. A starting server gives all of these.
bool is_cheap_refusal(int status) {
  return status == 0 || status == 401 || status == 403 || status == 404 || status == 429 ||
         status == 503;
}

// Whether a watch that failed this way may resume where it was.
bool spares_version(int status) { return status == 0 || status == 401 || status == 429; }

std::optional<Change> parse_change(std::string_view type) {
  if (type == "ADDED") return Change::kAdded;
  if (type == "MODIFIED") return Change::kModified;
  if (type == "DELETED") return Change::kDeleted;
  return std::nullopt;
}

bool has_name(Json object) { return !object["metadata"]["name"].text().empty(); }

}  // namespace

WatchMachine::WatchMachine(Query query, ReflectorEvents events, uint32_t seed)
    : query_(std::move(query)), events_(std::move(events)), random_(seed) {}

WatchMachine::Fetch WatchMachine::start() {
  forget_list();
  return fetch(0s);
}

void WatchMachine::opened(SteadyTime now) {
  progress_.opened_at = now;
  refusals_ = 0;
  if (version_.empty()) {
    if (!std::exchange(listing_, true)) notify(events_.list_started);
  } else if (std::exchange(has_watched_, true)) {
    notify(events_.watch_restarted);
  }
}

bool WatchMachine::receive(std::string_view bytes) {
  if (!progress_.verdict) return false;
  progress_.verdict =
      listing_
          ? progress_.page.feed(bytes, [&](std::string_view text) { return read_item(text); })
          : progress_.lines.feed(bytes, [&](std::string_view text) { return read_event(text); });
  notify(events_.batch_ended);
  return progress_.verdict.has_value();
}

WatchMachine::Fetch WatchMachine::ended(const Reply& reply, SteadyTime now) {
  return version_.empty() ? page_ended(reply, now) : watch_ended(reply, now);
}

Result<> WatchMachine::read_item(std::string_view text) const {
  const auto item = parse_object(text);
  if (!item) return unavailable("{}", item.error().message);
  if (!has_name(item->root())) return unavailable("an item of the list has no name");
  notify(events_.list_item, item->root());
  return {};
}

Result<> WatchMachine::read_event(std::string_view text) {
  const auto event = parse_object(text);
  if (!event) return unavailable("{}", event.error().message);
  const std::string_view type = (*event)["type"].text();
  const Json object = (*event)["object"];
  if (type == "ERROR") {
    const int status = static_cast<int>(std::clamp<int64_t>(object["code"].integer(500), 100, 599));
    progress_.error_status = status;
    return failure(error_kind(status), "{} {}", status,
                   printable(shorten(object["message"].text(), 500)));
  }
  const std::optional<Change> change = parse_change(type);
  const std::string_view version = object["metadata"]["resourceVersion"].text();
  if (version.empty() || (change ? !has_name(object) : type != "BOOKMARK")) {
    return unavailable("a watch event of type {} makes no sense", quote(type));
  }
  version_ = version;
  if (change) {
    progress_.saw_change = true;
    notify(events_.changed, *change, object);
  }
  return {};
}

// Anything less than a whole list must never pass for an empty one.
Result<> WatchMachine::read_envelope() {
  const JsonDocument page = parse_json(progress_.page.envelope()).value_or(JsonDocument());
  const std::string_view version = page["metadata"]["resourceVersion"].text();
  const Json items = page["items"];
  const bool all_framed = items.is_list() ? items.size() == 0 : items.type() == Json::Type::kNull;
  if (version.empty() || !all_framed) return unavailable("the reply is not a whole list");
  next_page_ = page["metadata"]["continue"].text();
  if (next_page_.empty()) {
    version_ = version;
    listing_ = false;
    notify(events_.list_complete, version);
  }
  return {};
}

WatchMachine::Fetch WatchMachine::page_ended(const Reply& reply, SteadyTime now) {
  if (reply.ok() && progress_.verdict) progress_.verdict = read_envelope();
  if (reply.ok() && progress_.verdict) return fetch(0s);
  const bool cheap = !listing_ && is_cheap_refusal(reply.status);
  forget_list();
  report(reply);
  return fetch(cheap ? after_refusal() : after_waste(now));
}

WatchMachine::Fetch WatchMachine::watch_ended(const Reply& reply, SteadyTime now) {
  const bool fruitless =
      progress_.opened_at && now < *progress_.opened_at + 1s && !progress_.saw_change;
  if (fruitless && reply.ok() && progress_.verdict) {
    progress_.verdict = unavailable("the watch ended at once");
  }
  report(reply);
  const bool resumable = progress_.verdict ? reply.ok() || spares_version(reply.status)
                                           : progress_.error_status == 429;
  if (!resumable) {
    // Deletes may hide in the history that we missed. Only a list reveals them.
    forget_list();
    return fetch(after_waste(now));
  }
  if (!progress_.opened_at) return fetch(after_refusal());
  return fetch(fruitless || !progress_.verdict ? after_waste(now) : 0s);
}

void WatchMachine::report(const Reply& reply) const {
  if (!progress_.verdict) {
    const Error& error = progress_.verdict.error();
    notify(events_.failed,
           Error{error.kind, fmt::format("GET {}: {}", query_.path, error.message)});
  } else if (!reply.ok()) {
    notify(events_.failed, reply.error());
  }
}

void WatchMachine::forget_list() {
  version_.clear();
  next_page_.clear();
  if (std::exchange(listing_, false)) notify(events_.list_abandoned);
}

WatchMachine::Fetch WatchMachine::fetch(Duration delay) {
  progress_ = Progress();
  Fetch next{.delay = delay, .path = query_.path, .timeout = 5min};
  add_query(next.path, "fieldSelector", query_.field_selector);
  add_query(next.path, "labelSelector", query_.label_selector);
  if (version_.empty()) {
    add_query(next.path, "limit", std::to_string(query_.page_size));
    add_query(next.path, "continue", next_page_);
    return next;
  }
  const std::chrono::seconds lifetime{300 + random_() % 300};
  add_query(next.path, "watch", "true");
  add_query(next.path, "allowWatchBookmarks", "true");
  add_query(next.path, "resourceVersion", version_);
  add_query(next.path, "timeoutSeconds", std::to_string(lifetime.count()));
  next.timeout = lifetime + 15s;
  return next;
}

// Asking again costs little, and we want to be back within seconds of the server.
Duration WatchMachine::after_refusal() { return back_off(refusals_, 1s); }

// The server did work that came to nothing, and may be short of strength.
Duration WatchMachine::after_waste(SteadyTime now) {
  if (now > std::exchange(last_waste_, now) + 2min) wastes_ = 0;
  return back_off(wastes_, 30s);
}

Duration WatchMachine::back_off(int& failures, Duration ceiling) {
  const Duration delay = std::min<Duration>(100ms * (1 << failures), ceiling);
  if (delay < ceiling) ++failures;
  return delay + Duration{random_() % delay.count()};
}

}  // namespace berth::kube
