#include "client/output/drain_report.h"

#include "base/text.h"
#include "client/output/words.h"

namespace berth::client {
namespace {

Span outlook_word(api::DrainStatus::Outlook outlook) {
  if (outlook == api::DrainStatus::OUTLOOK_LEAVES) return {"leaves", Style::kGood};
  return outlook == api::DrainStatus::OUTLOOK_STAYS ? Span{"stays", Style::kBad}
                                                    : Span{"waits", Style::kCaution};
}

}  // namespace

int movable_in(const api::DrainStatus& status) {
  return static_cast<int>(std::ranges::count_if(status.decisions(), [](const auto& decision) {
    return decision.outlook() != api::DrainStatus::OUTLOOK_STAYS;
  }));
}

void DrainReport::update(const api::DrainStatus& status, Screen& screen) {
  if (!std::exchange(started_, true)) {
    screen.line(
        {{status.cluster() + "  ", Style::kBold},
         {count_of(status.decisions_size(), "decision") + "  "},
         {status.taints().empty() ? "no taint"
                                  : some_of({status.taints().begin(), status.taints().end()}, 3),
          Style::kFaint}});
  }
  if (std::exchange(ends_in_bar_, redraws_)) screen.verbatim("\x1b[A\x1b[2K");
  show_changes(status, screen);
  show_progress(status, screen);
}

void DrainReport::show_changes(const api::DrainStatus& status, Screen& screen) {
  std::map<std::string, api::DrainStatus::Decision> before = std::exchange(known_, {});
  for (const api::DrainStatus::Decision& decision : status.decisions())
    known_[name_in(decision)] = decision;
  std::vector<Line> rows;
  for (const auto& [name, decision] : before) {
    if (known_.contains(name)) continue;
    rows.push_back({{name}, {"has left", Style::kGood}});
    ++gone_;
  }
  for (const api::DrainStatus::Decision& decision : status.decisions()) {
    const api::DrainStatus::Decision& old = before[name_in(decision)];
    if (old.outlook() != decision.outlook() || old.reason() != decision.reason())
      rows.push_back({{name_in(decision)}, outlook_word(decision.outlook()), {decision.reason()}});
  }
  screen.table(rows, "  ");
}

void DrainReport::show_progress(const api::DrainStatus& status, Screen& screen) const {
  constexpr size_t kWidth = 30;
  const int whole = gone_ + movable_in(status);
  if (whole == 0 && !redraws_) return;
  const std::string count = fmt::format("{} of {} moved", gone_, whole);
  if (!redraws_) return screen.line({{count}});
  const std::string done = bar(gone_, whole, kWidth);
  screen.line(
      {{"["}, {done, Style::kGood}, {std::string(kWidth - width_of(done), ' ') + "] " + count}});
}

}  // namespace berth::client
