// What the reconciler makes of the configuration, the ledger and the journal.

#include "controller/reconciler/reconciler.h"

namespace berth {

void Reconciler::set_config_file(ConfigFile file) {
  scheduler_.set_config_file(std::move(file));
  ++version_;
  report_configuration();
}

void Reconciler::report_configuration() {
  const Configurator& configurator = scheduler_.configurator();
  Configured now{configurator.text().value_or(""), configurator.text().has_value(),
                 configurator.problem(), scheduler_.bookkeeper().journal_problem()};
  if (now != configured_) effects_.reports.emplace_back(configured_ = std::move(now));
}

// True if it has sent the journal.
bool Reconciler::keep_books() {
  Bookkeeper& bookkeeper = scheduler_.bookkeeper();
  bookkeeper.own_journal();
  bookkeeper.refresh(now_.wall);
  if (bookkeeper.has_news()) {
    News news = bookkeeper.take_news();
    if (news.reconfigured) rebalancer_.restart(now_.steady);
    waker_.on_news(news);
    for (auto& [key, claim] : news.moved) {
      if (const Ptr<Placement>* placement = find_value(fleet().placements(), key))
        effects_.reports.emplace_back(
            Moved{*placement, {key, claim.replaces, claim.cluster, claim.strategy, claim.reason}});
    }
  }
  std::optional<Write> write = journal_writer_.next(now_.steady);
  if (!write) return false;
  mirror_.request_sent(write->id);
  effects_.writes.push_back(*std::move(write));
  return true;
}

void Reconciler::on_journal_result(const Write& write, const WriteResult& result) {
  mirror_.request_ended(write, result);
  ++version_;
  report_failure(write, result, journal_writer_.on_result(write, result, now_.steady));
  mirror_.release_held_back(write.id);
  report_configuration();
}

bool Reconciler::is_busy(const Key& key) const {
  const Progress* progress = find_value(progress_, key);
  return progress != nullptr && (progress->dirty || progress->waiting_since || progress->errand ||
                                 progress->pages_in_flight > 0 || !progress->repairs.empty());
}

}  // namespace berth
