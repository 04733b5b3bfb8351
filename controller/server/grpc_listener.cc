#include "controller/server/grpc_listener.h"

#include <berth/debug/v1/debug.grpc.pb.h>
#include <grpc/health/v1/health.pb.h>
#include <grpc/support/log.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/resource_quota.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include "base/text.h"
#include "controller/server/grpc_credentials.h"

namespace berth {
namespace {

constexpr int kLargestRequest = 4 << 20;
// Each call under way has a thread. This leaves room beside a full set of watches and questions.
constexpr int kMostGrpcThreads = 256;
constexpr size_t kMostGrpcMemory = size_t{256} << 20;

grpc::StatusCode code_of(const Refusal& refusal) {
  if (refusal.limit == Refusal::Limit::kBusy) return grpc::RESOURCE_EXHAUSTED;
  if (refusal.limit == Refusal::Limit::kLate) return grpc::DEADLINE_EXCEEDED;
  switch (refusal.error.kind) {
    case Error::Kind::kInvalid:
      return grpc::INVALID_ARGUMENT;
    case Error::Kind::kNotFound:
      return grpc::NOT_FOUND;
    case Error::Kind::kUnauthenticated:
      return grpc::UNAUTHENTICATED;
    case Error::Kind::kForbidden:
      return grpc::PERMISSION_DENIED;
    case Error::Kind::kConflict:
      return grpc::ABORTED;
    case Error::Kind::kUnavailable:
      break;
  }
  return grpc::UNAVAILABLE;
}

grpc::Status status_of(const Refusal& refusal) {
  // It travels in a header, and clients refuse those over 8 KiB.
  return {code_of(refusal), shorten(refusal.error.message, 2000)};
}

kube::Proof proof_in(const grpc::ServerContext& context) {
  kube::Proof proof;
  const auto& metadata = context.client_metadata();
  if (const auto header = metadata.find("authorization"); header != metadata.end())
    proof.authorization.assign(header->second.data(), header->second.size());
  if (const auto peer = context.auth_context()) {
    for (const char* property : {"x509_pem_cert", "x509_pem_cert_chain"}) {
      for (const grpc::string_ref& pem : peer->FindPropertyValues(property))
        proof.certificates.append(pem.data(), pem.size());
    }
  }
  return proof;
}

class DebugService final : public api::Debug::Service {
  using Context = grpc::ServerContext;

 public:
  explicit DebugService(DebugApi& debug) : debug_(debug) {}

  grpc::Status ListPlacements(Context* context, const api::ListPlacementsRequest* request,
                              api::ListPlacementsResponse* reply) override {
    return serve(&DebugApi::list, *context, *request, *reply);
  }
  grpc::Status GetDecisions(Context* context, const api::GetDecisionsRequest* request,
                            api::Decisions* reply) override {
    return serve(&DebugApi::decisions, *context, *request, *reply);
  }
  grpc::Status GetHistory(Context* context, const api::GetHistoryRequest* request,
                          api::History* reply) override {
    return serve(&DebugApi::history, *context, *request, *reply);
  }
  grpc::Status Explain(Context* context, const api::ExplainRequest* request,
                       api::Explanation* reply) override {
    return serve(&DebugApi::explain_page, *context, *request, *reply);
  }
  grpc::Status Simulate(Context* context, const api::SimulateRequest* request,
                        api::Forecast* reply) override {
    return serve(&DebugApi::simulate, *context, *request, *reply);
  }
  grpc::Status Diff(Context* context, const api::DiffRequest* request,
                    api::Forecast* reply) override {
    return serve(&DebugApi::diff, *context, *request, *reply);
  }
  grpc::Status Rebalance(Context* context, const api::RebalanceRequest* request,
                         api::Rebalancing* reply) override {
    return serve(&DebugApi::rebalance, *context, *request, *reply);
  }
  grpc::Status GetDrainStatus(Context* context, const api::GetDrainStatusRequest* request,
                              api::DrainStatus* reply) override {
    return serve(&DebugApi::drain_status, *context, *request, *reply);
  }
  grpc::Status Lint(Context* context, const api::LintRequest* request,
                    api::LintResponse* reply) override {
    return serve(&DebugApi::lint, *context, *request, *reply);
  }
  grpc::Status ListPlugins(Context* context, const api::ListPluginsRequest* request,
                           api::ListPluginsResponse* reply) override {
    return serve(&DebugApi::plugins, *context, *request, *reply);
  }

  grpc::Status WatchChanges(Context* context, const api::WatchChangesRequest* request,
                            grpc::ServerWriter<api::Change>* writer) override {
    const Result<DebugApi::Call> call = call_in(*context);
    if (!call) return status_of(call.error());
    const Served<> ended = debug_.watch(
        *call, *request,
        {.started =
             [&] {
               context->AddInitialMetadata("berth-watch", "started");
               writer->SendInitialMetadata();
             },
         .send = [&](const api::Change& change) { return writer->Write(change); },
         .identify_again = [&] { return debug_.gate().identify(proof_in(*context)); }});
    return ended ? grpc::Status::CANCELLED : status_of(ended.error());
  }

 private:
  Result<DebugApi::Call> call_in(const Context& context) const {
    return debug_.gate().identify(proof_in(context)).map([&](Caller caller) {
      return DebugApi::Call{std::move(caller), [&context] { return context.IsCancelled(); }};
    });
  }

  template <typename Request, typename Reply>
  grpc::Status serve(Served<Reply> (DebugApi::*method)(const DebugApi::Call&, const Request&),
                     const Context& context, const Request& request, Reply& reply) {
    const Result<DebugApi::Call> call = call_in(context);
    if (!call) return status_of(call.error());
    Served<Reply> answer = (debug_.*method)(*call, request);
    if (!answer) return status_of(answer.error());
    reply = *std::move(answer);
    return grpc::Status::OK;
  }

  DebugApi& debug_;
};

void set_up_grpc() {
  // A failed handshake is the caller's business, and must not let strangers fill the log.
  gpr_set_log_function([](gpr_log_func_args* line) {
    if (std::string_view(line->message).starts_with("assertion failed"))
      fmt::print(stderr, "gRPC: {}:{}: {}\n", line->file, line->line, line->message);
  });
  grpc::EnableDefaultHealthCheckService(true);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  // Links the description of the health service, for reflection to find.
  grpc::health::v1::HealthCheckRequest::descriptor();
}

class RunningListener final : public GrpcListener {
 public:
  explicit RunningListener(DebugApi& debug) : service_(debug) {}
  ~RunningListener() override {
    if (server_)
      server_->Shutdown(std::chrono::system_clock::now() + std::chrono::milliseconds{200});
  }

  Result<> listen(const DebugServer::Options& options) {
    const auto credentials = options.certificate
                                 ? tls_credentials(*options.certificate, options.tls)
                                 : grpc::InsecureServerCredentials();
    if (!credentials) return error_of(credentials);
    net::Address address = options.grpc_address;
    if (address.host.empty()) address.host = "::";

    grpc::ServerBuilder builder;
    builder.AddListeningPort(net::to_string(address), *credentials, &port_);
    builder.RegisterService(&service_);
    builder.SetMaxReceiveMessageSize(kLargestRequest);
    builder.SetResourceQuota(
        grpc::ResourceQuota().SetMaxThreads(kMostGrpcThreads).Resize(kMostGrpcMemory));
    // Or two processes could share the port, and answer by turns.
    builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
    builder.AddChannelArgument(GRPC_ARG_MAX_CONCURRENT_STREAMS, 64);
    builder.AddChannelArgument(GRPC_ARG_SERVER_HANDSHAKE_TIMEOUT_MS, 10'000);
    builder.AddChannelArgument(GRPC_ARG_MAX_CONNECTION_IDLE_MS, 90'000);
    builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 120'000);
    builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, 10'000);
    server_ = builder.BuildAndStart();
    if (!server_) {
      return unavailable("cannot serve gRPC on {}; if the port is taken, change --grpc-listen",
                         net::to_string(address));
    }
    server_->GetHealthCheckService()->SetServingStatus(api::Debug::service_full_name(), true);
    return {};
  }

  uint16_t port() const override { return static_cast<uint16_t>(port_); }

 private:
  DebugService service_;
  std::unique_ptr<grpc::Server> server_;
  int port_ = 0;
};

}  // namespace

Result<std::unique_ptr<GrpcListener>> GrpcListener::start(const DebugServer::Options& options,
                                                          DebugApi& debug) {
  static std::once_flag set_up;
  std::call_once(set_up, set_up_grpc);
  auto listener = std::make_unique<RunningListener>(debug);
  if (const Result<> listening = listener->listen(options); !listening) return error_of(listening);
  return listener;
}

}  // namespace berth
