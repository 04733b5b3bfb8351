#include "plugins/builtin/capacity/capacity.h"

namespace berth {

Result<Capacity> Capacity::of(const Setup& setup) {
  Result<Amounts> requests = Amounts::parse(setup.annotations["requests"]);
  if (!requests) return invalid("{}requests: {}", kAnnotationPrefix, requests.error().message);
  Capacity capacity;
  capacity.books_ = &setup.books;
  capacity.requests_ = *std::move(requests);
  if (const Profile::Entry* fit = setup.terms.profile->find(kResourceFitPlugin))
    capacity.overcommit_ = fit->config["overcommit"];
  return capacity;
}

Gauge Capacity::gauge(const Fleet& fleet, std::string_view resource) const {
  return {fleet.clusters().allocatable(resource, Reported::kAtAll), books_->ledger.booked(resource),
          units_per_one(resource) * overcommit_[resource].number(1)};
}

}  // namespace berth
