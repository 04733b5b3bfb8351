#include "plugins/framework/note.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>

namespace berth {

Note Note::parse(std::string_view reason) {
  constexpr size_t kLongest = 8192;
  Note note;
  if (!is_note(reason) || reason.size() > kLongest) return note;
  for (const absl::string_view part : absl::StrSplit(to_absl(reason), ' ', absl::SkipEmpty())) {
    const std::string_view word(part.data(), part.size());
    const std::string_view key = word.substr(0, word.find('='));
    const std::string_view value = word.substr(std::min(word.size(), key.size() + 1));
    if (key == "since") {
      note.since = parse_time(value);
    } else if (key == "id") {
      if (uint32_t id = 0; absl::SimpleAtoi(to_absl(value), &id)) note.id = id;
    } else if (key == "pool") {
      note.pool = value;
    } else if (key == "booked") {
      note.booked = Amounts::parse(value).value_or(Amounts());
    } else {
      note.others.append(note.others.empty() ? "" : " ").append(word);
    }
  }
  if (!note.id) note.pool.clear();
  return note;
}

std::string Note::text() const {
  std::string text = "since=" + (since ? format_time(*since) : "");
  if (id) text += fmt::format(" id={}", *id);
  if (!pool.empty()) text += " pool=" + pool;
  if (!booked.empty()) text += " booked=" + booked.text();
  if (!others.empty()) text += " " + others;
  return text;
}

std::vector<Booking> bookings_in(const Holding& holding) {
  std::vector<Booking> bookings;
  const std::string* previous = nullptr;
  for (const auto& [name, page] : holding.pages()) {
    for (size_t i = 0; i < page.clusters.size(); ++i) {
      // Decisions that were made together mostly have the same note.
      const std::string& reason = (*page.page->decisions)[i].reason;
      const bool repeated = previous != nullptr && *previous == reason;
      bookings.push_back({page.clusters[i], repeated ? bookings.back().note : Note::parse(reason)});
      previous = &reason;
    }
  }
  return bookings;
}

}  // namespace berth
