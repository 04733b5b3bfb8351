#include "kube/event_ledger.h"

#include "base/names.h"
#include "base/text.h"
#include "kube/uuid.h"

namespace berth::kube {
namespace {

constexpr Resource kEvents{"events.k8s.io/v1", "events"};
constexpr size_t kMaxNoteBytes = 1024;
constexpr size_t kMaxWordBytes = 128;
// Past it, a new event's repeats are written as events of their own.
constexpr size_t kMaxLedgerEntries = 1024;

size_t hash_of(const ObjectReference& object) {
  return absl::HashOf(object.api_version, object.kind, object.name_space, object.name, object.uid,
                      object.resource_version);
}

size_t repeat_key(const Event& event) {
  return absl::HashOf(event.warning, event.reason, event.action, hash_of(event.regarding),
                      event.related ? hash_of(*event.related) : 0);
}

std::string_view namespace_of(const Event& event) {
  return event.regarding.name_space.empty() ? "default"
                                            : std::string_view(event.regarding.name_space);
}

void write_reference(const ObjectReference& object, JsonBuilder& out) {
  out.object([&] {
    out.field("apiVersion", object.api_version);
    out.field("kind", object.kind);
    out.field("namespace", object.name_space);
    out.field("name", object.name);
    out.field("uid", object.uid);
    out.field("resourceVersion", object.resource_version);
  });
}

void write_series(const EventWrite& write, JsonBuilder& out) {
  out.key("series").object([&] {
    out.field("count", write.count);
    out.field("lastObservedTime", format_micro_time(write.last_seen));
  });
}

}  // namespace

Request EventWrite::create(std::string_view controller, std::string_view instance) const {
  JsonBuilder out;
  out.object([&] {
    out.field("apiVersion", kEvents.api_version);
    out.field("kind", "Event");
    out.key("metadata").object([&] { out.field("name", name); });
    out.field("eventTime", format_micro_time(first_seen));
    out.field("reportingController", controller);
    out.field("reportingInstance", shorten(instance, kMaxWordBytes));
    out.field("type", event.warning ? "Warning" : "Normal");
    out.field("reason", shorten(event.reason, kMaxWordBytes));
    out.field("action", shorten(event.action, kMaxWordBytes));
    out.field("note", shorten(event.note, kMaxNoteBytes));
    write_reference(event.regarding, out.key("regarding"));
    if (event.related) write_reference(*event.related, out.key("related"));
    if (count > 1) write_series(*this, out);
  });
  return {.method = Method::kPost,
          .path = collection_path(kEvents, namespace_of(event)),
          .body = to_json(out.view())};
}

Request EventWrite::patch_series() const {
  JsonBuilder out;
  out.object([&] { write_series(*this, out); });
  return {.method = Method::kPatch,
          .path = object_path(kEvents, namespace_of(event), name),
          .body = to_json(out.view())};
}

std::optional<EventWrite> EventLedger::record(Event event, const Now& now) {
  const size_t key = repeat_key(event);
  if (const auto* known = find_value(entries_, key)) {
    Entry& entry = **known;
    entry.seen_at = now.steady;
    entry.state.last_seen = now.wall;
    if (++entry.state.count > 2) return std::nullopt;
    entry.written_count = entry.state.count;
    return entry.state;
  }
  std::string name = new_name(event.regarding.name, now.wall);
  EventWrite write{.event = std::move(event), .name = std::move(name), .first_seen = now.wall};
  if (entries_.size() < kMaxLedgerEntries) {
    entries_[key] = std::make_unique<Entry>(
        Entry{.state = write, .written_at = now.steady, .seen_at = now.steady});
  }
  return write;
}

std::vector<EventWrite> EventLedger::sweep(SteadyTime now) {
  using std::chrono::minutes;
  std::vector<EventWrite> writes;
  absl::erase_if(entries_, [&](const auto& item) {
    Entry& entry = *item.second;
    const bool is_idle = now >= entry.seen_at + minutes{6};
    if (entry.state.count > entry.written_count &&
        (is_idle || now >= entry.written_at + minutes{30})) {
      writes.push_back(entry.state);
      entry.written_count = entry.state.count;
      entry.written_at = now;
    }
    return is_idle;
  });
  return writes;
}

std::string EventLedger::new_name(std::string_view object, WallTime now) {
  last_stamp_ = std::max(last_stamp_ + 1, std::chrono::nanoseconds(now.time_since_epoch()).count());
  const std::string name = fmt::format("{}.{:x}", object, last_stamp_);
  return is_dns_subdomain(name) ? name : new_uuid();
}

}  // namespace berth::kube
