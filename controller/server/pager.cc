#include "controller/server/pager.h"

#include <absl/strings/numbers.h>

#include <algorithm>

#include "kube/uuid.h"

namespace berth {
namespace {

constexpr size_t kMostKeptAnswers = 8;
constexpr std::chrono::minutes kKeepAnswersFor{1};

int clusters_per_page(int asked) { return asked <= 0 ? 500 : std::min(asked, 10'000); }

}  // namespace

api::Explanation Pager::first_page(api::Explanation whole, int size, const std::string& asker,
                                   SteadyTime now) {
  if (whole.clusters_size() <= clusters_per_page(size)) return whole;
  const auto clusters = std::make_shared<Clusters>();
  clusters->Swap(whole.mutable_clusters());
  Kept kept{kube::new_uuid(), asker, now + kKeepAnswersFor, clusters};
  fill(kept, 0, size, whole);

  const std::lock_guard lock(mutex_);
  while (!kept_.empty() && (kept_.size() >= kMostKeptAnswers || kept_.front().until <= now))
    kept_.pop_front();
  kept_.push_back(std::move(kept));
  return whole;
}

Result<api::Explanation> Pager::later_page(const std::string& token, int size,
                                           const std::string& asker, SteadyTime now) {
  const size_t colon = token.find(':');
  int start = 0;
  if (colon == std::string::npos || !absl::SimpleAtoi(token.substr(colon + 1), &start) || start < 0)
    return invalid("page_token: it is not one that Berth gave");

  const std::lock_guard lock(mutex_);
  const auto kept = std::ranges::find(kept_, token.substr(0, colon), &Kept::id);
  if (kept == kept_.end() || kept->asker != asker || kept->until <= now)
    return failure(Error::Kind::kConflict, "the page token has expired; start again");
  api::Explanation page;
  fill(*kept, start, size, page);
  return page;
}

void Pager::fill(const Kept& kept, int start, int size, api::Explanation& page) {
  const int end = start + std::min(clusters_per_page(size), kept.clusters->size() - start);
  for (int i = start; i < end; ++i) *page.add_clusters() = kept.clusters->Get(i);
  if (end < kept.clusters->size()) page.set_next_page_token(fmt::format("{}:{}", kept.id, end));
}

}  // namespace berth
