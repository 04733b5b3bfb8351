#include "plugins/testing/extender/fake_extender.h"

#include <berth/extender/v1/extender.grpc.pb.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <condition_variable>
#include <mutex>

namespace berth::testing {
namespace {

namespace api = extender::v1;

std::shared_ptr<grpc::ServerCredentials> server_credentials(const FakeExtender::Options& options) {
  if (options.identity.key.empty()) return grpc::InsecureServerCredentials();
  grpc::SslServerCredentialsOptions tls(
      options.client_authorities.empty()
          ? GRPC_SSL_DONT_REQUEST_CLIENT_CERTIFICATE
          : GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY);
  tls.pem_root_certs = options.client_authorities;
  tls.pem_key_cert_pairs.push_back({options.identity.key, options.identity.certificate});
  return grpc::SslServerCredentials(tls);
}

void add_verdicts(const auto& items, const auto& refuse, auto& response) {
  for (const auto& item : items) {
    api::Verdict& verdict = *response.add_verdicts();
    if (refuse) verdict.set_reason(refuse(item));
    verdict.set_allowed(verdict.reason().empty());
  }
}

}  // namespace

class FakeExtender::Service final : public api::Extender::Service {
 public:
  grpc::Status Filter(grpc::ServerContext* context, const api::FilterRequest* request,
                      api::FilterResponse* response) override {
    return serve(*context, *request, heard.filter,
                 [&] { add_verdicts(request->clusters(), rules.refuse_cluster, *response); });
  }

  grpc::Status Prioritize(grpc::ServerContext* context, const api::PrioritizeRequest* request,
                          api::PrioritizeResponse* response) override {
    return serve(*context, *request, heard.prioritize, [&] {
      for (const api::Cluster& cluster : request->clusters())
        response->add_scores(rules.score ? rules.score(cluster) : 0);
    });
  }

  grpc::Status Preempt(grpc::ServerContext* context, const api::PreemptRequest* request,
                       api::PreemptResponse* response) override {
    return serve(*context, *request, heard.preempt,
                 [&] { add_verdicts(request->evictions(), rules.refuse_eviction, *response); });
  }

  grpc::Status Bind(grpc::ServerContext* context, const api::BindRequest* request,
                    api::BindResponse* /*response*/) override {
    return serve(*context, *request, heard.bind, [] {});
  }

  std::mutex mutex;
  std::condition_variable rules_changed;
  Rules rules;
  Heard heard;
  size_t hanging = 0;
  int port = 0;
  std::unique_ptr<grpc::Server> server;

 private:
  template <typename Request>
  grpc::Status serve(grpc::ServerContext& context, const Request& request,
                     std::vector<Request>& log, const auto& answer) {
    std::unique_lock lock(mutex);
    log.push_back(request);
    ++hanging;
    // gRPC signals no cancellation to a synchronous method.
    while (rules.hang && rules.hang(request.placement()) && !context.IsCancelled())
      rules_changed.wait_for(lock, std::chrono::milliseconds{10});
    --hanging;
    if (context.IsCancelled()) return {grpc::StatusCode::DEADLINE_EXCEEDED, "the caller gave up"};
    if (rules.fail_with != 0)
      return {static_cast<grpc::StatusCode>(rules.fail_with),
              fmt::format("127.0.0.1:{} is told to fail", port)};
    if (!rules.omit_answers) answer();
    return grpc::Status::OK;
  }
};

FakeExtender::FakeExtender(Rules rules, const Options& options)
    : service_(std::make_unique<Service>()) {
  service_->rules = std::move(rules);
  grpc::ServerBuilder builder;
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  builder.AddListeningPort(fmt::format("127.0.0.1:{}", options.port), server_credentials(options),
                           &service_->port);
  service_->server = builder.RegisterService(service_.get()).BuildAndStart();
  if (!service_->server) throw std::runtime_error("the fake extender cannot listen");
}

FakeExtender::~FakeExtender() { service_->server->Shutdown(std::chrono::system_clock::now()); }

uint16_t FakeExtender::port() const { return static_cast<uint16_t>(service_->port); }

std::string FakeExtender::address() const { return fmt::format("127.0.0.1:{}", port()); }

void FakeExtender::follow(Rules rules) {
  const std::scoped_lock lock(service_->mutex);
  service_->rules = std::move(rules);
  service_->rules_changed.notify_all();
}

FakeExtender::Heard FakeExtender::take_heard() {
  const std::scoped_lock lock(service_->mutex);
  return std::exchange(service_->heard, {});
}

size_t FakeExtender::hanging() const {
  const std::scoped_lock lock(service_->mutex);
  return service_->hanging;
}

}  // namespace berth::testing
