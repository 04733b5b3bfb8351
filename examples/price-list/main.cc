// An extender that prefers cheap regions, and keeps a placement out of those that cost more than
// its label `max-price`. It needs only extender.proto: Berth's YAML reader is a convenience.
#include <absl/strings/numbers.h>
#include <berth/extender/v1/extender.grpc.pb.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <cmath>
#include <map>
#include <optional>

#include "base/files.h"
#include "base/yaml.h"

namespace {

namespace api = berth::extender::v1;
using Prices = std::map<std::string, double>;

class PriceList final : public api::Extender::Service {
 public:
  explicit PriceList(Prices prices) : prices_(std::move(prices)) {
    for (const auto& [region, price] : prices_) cheapest_ = std::min(cheapest_, price);
  }

  grpc::Status Filter(grpc::ServerContext* /*context*/, const api::FilterRequest* request,
                      api::FilterResponse* response) override {
    const auto& labels = request->placement().labels();
    double most = HUGE_VAL;
    const bool understood =
        !labels.contains("max-price") || absl::SimpleAtod(labels.at("max-price"), &most);
    for (const api::Cluster& cluster : request->clusters()) {
      const std::optional<double> price = price_of(cluster);
      api::Verdict& verdict = *response->add_verdicts();
      if (!understood) {
        verdict.set_reason("the label max-price is not a number");
      } else if (!price) {
        verdict.set_reason("its region has no price");
      } else if (*price > most) {
        verdict.set_reason(fmt::format("it costs {}, and max-price is {}", *price, most));
      } else {
        verdict.set_allowed(true);
      }
    }
    return grpc::Status::OK;
  }

  // Against the whole list, since a request may have any part of the fleet.
  grpc::Status Prioritize(grpc::ServerContext* /*context*/, const api::PrioritizeRequest* request,
                          api::PrioritizeResponse* response) override {
    for (const api::Cluster& cluster : request->clusters())
      response->add_scores(static_cast<int32_t>(
          std::lround(100 * cheapest_ / price_of(cluster).value_or(HUGE_VAL))));
    return grpc::Status::OK;
  }

 private:
  std::optional<double> price_of(const api::Cluster& cluster) const {
    if (!cluster.labels().contains("region")) return std::nullopt;
    const auto found = prices_.find(cluster.labels().at("region"));
    return found == prices_.end() ? std::nullopt : std::optional(found->second);
  }

  Prices prices_;
  double cheapest_ = HUGE_VAL;
};

berth::Result<Prices> read_prices(const char* path) {
  const berth::Result<std::string> text = berth::read_file(path);
  if (!text) return berth::error_of(text);
  const auto documents = berth::parse_yaml(*text);
  if (!documents) return berth::invalid("{}:{}", path, documents.error().message);
  Prices prices;
  for (const berth::YamlDocument& document : *documents) {
    for (const auto [region, price] : document.content.root().fields()) {
      if (!std::isfinite(price.number()) || price.number() <= 0)
        return berth::invalid("{}:{}: a price must be a number above 0", path,
                              document.line_of(price));
      prices.emplace(region, price.number());
    }
  }
  if (prices.empty()) return berth::invalid("{}: it has no prices", path);
  return prices;
}

berth::Result<> serve(int argc, char** argv) {
  if (argc != 3) return berth::invalid("usage: price-list PRICES.yaml PORT");
  berth::Result<Prices> prices = read_prices(argv[1]);
  if (!prices) return berth::error_of(prices);
  PriceList service(*std::move(prices));
  int port = 0;
  const std::unique_ptr<grpc::Server> server =
      grpc::ServerBuilder()
          .AddListeningPort(fmt::format("127.0.0.1:{}", argv[2]), grpc::InsecureServerCredentials(),
                            &port)
          .RegisterService(&service)
          .BuildAndStart();
  if (!server) return berth::unavailable("cannot listen on port {}", argv[2]);
  fmt::print(stderr, "listening on 127.0.0.1:{}\n", port);
  server->Wait();
  return {};
}

}  // namespace

int main(int argc, char** argv) {
  const berth::Result<> served = serve(argc, argv);
  if (!served) fmt::print(stderr, "price-list: {}\n", served.error().message);
  return served ? 0 : 1;
}
