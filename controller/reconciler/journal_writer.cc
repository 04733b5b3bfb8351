#include "controller/reconciler/journal_writer.h"

#include "controller/reconciler/writes.h"

namespace berth {

std::optional<Write> JournalWriter::next(SteadyTime now) {
  if (!is_due() || now < not_before_) return std::nullopt;
  in_flight_ = true;
  const std::string& hub_namespace = scheduler_.options().hub_namespace;
  const ConfigMap* stored = find_config_map(scheduler_.fleet(), kJournalName, hub_namespace);
  const Meta meta =
      stored != nullptr ? stored->meta : Meta{{hub_namespace, std::string(kJournalName)}};
  if (must_read_) return Write{Write::Verb::kRead, {Kind::kConfigMap, meta.key}};
  return store_config_map(meta, stored != nullptr, Journal::kDataKey,
                          scheduler_.bookkeeper().encode_journal());
}

int JournalWriter::on_result(const Write& write, const WriteResult& result, SteadyTime now) {
  using enum WriteResult::Outcome;
  in_flight_ = false;
  const bool was_read = write.verb == Write::Verb::kRead;
  if (was_read && (result.outcome == kDone || result.outcome == kNotFound)) {
    must_read_ = false;
    return 0;
  }
  if (result.outcome == kDone) return failures_ = 0;
  must_read_ = was_read || result.outcome == kConflict;
  not_before_ = now + backoff(result.outcome, ++failures_);
  return failures_;
}

}  // namespace berth
