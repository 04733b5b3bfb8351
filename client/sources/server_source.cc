#include <absl/strings/ascii.h>
#include <berth/debug/v1/debug.grpc.pb.h>
#include <grpc/support/log.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>

#include "base/files.h"
#include "client/output/progress.h"
#include "client/sources/source.h"
#include "kube/endpoint.h"

namespace berth::client {
namespace {

using Stub = api::Debug::Stub;

// A little more than the server gives itself, so that its own error arrives first.
constexpr std::chrono::seconds kCallTimeout{35};
constexpr int kLargestReply = 1 << 30;
constexpr int kLargestPage = 10'000;

struct Identity {
  std::string token;
  net::KeyPair certificate;
};

// The hub's credentials go to a server only if the kubeconfig is named beside it.
Result<Identity> identity_for(const Settings& settings) {
  Identity identity{settings.token};
  if (!settings.token_file.empty()) {
    const Result<std::string> text = read_file(settings.token_file);
    if (!text) return error_of(text);
    identity.token = std::string(absl::StripAsciiWhitespace(*text));
  } else if (settings.token.empty() && settings.names_a_kubeconfig()) {
    const auto credential = kube::load_like_kubectl(settings.kubeconfig, settings.context)
                                .and_then(kube::Endpoint::open)
                                .and_then([](const kube::Endpoint::Shared& hub) {
                                  return hub->credential(Now::read());
                                });
    if (!credential) return error_of(credential);
    identity = {(*credential)->token, (*credential)->identity};
  }
  if (!std::ranges::all_of(identity.token, absl::ascii_isgraph))
    return invalid("the token has characters that no token has");
  return identity;
}

Result<std::shared_ptr<grpc::ChannelCredentials>> tls_for(const Settings& settings,
                                                          const net::KeyPair& own) {
  namespace tls = grpc::experimental;
  if (!settings.skip_tls_verify) {
    grpc::SslCredentialsOptions options{"", own.key, own.certificate};
    if (!settings.certificate_authority.empty()) {
      Result<std::string> authorities = read_file(settings.certificate_authority);
      if (!authorities) return error_of(authorities);
      if (const Result<> sound = net::check_certificates(*authorities); !sound)
        return invalid("{}: {}", settings.certificate_authority, sound.error().message);
      options.pem_root_certs = *std::move(authorities);
    }
    return grpc::SslCredentials(options);
  }
  tls::TlsChannelCredentialsOptions options;
  options.set_verify_server_certs(false);
  options.set_check_call_host(false);
  options.set_certificate_verifier(std::make_shared<tls::NoOpCertificateVerifier>());
  if (!own.key.empty()) {
    options.set_certificate_provider(std::make_shared<tls::StaticDataCertificateProvider>(
        std::vector<tls::IdentityKeyCertPair>{{own.key, own.certificate}}));
    options.watch_identity_key_cert_pairs();
  }
  return tls::TlsCredentials(options);
}

class ServerSource final : public Source {
 public:
  ServerSource(const Settings& settings, const std::shared_ptr<grpc::Channel>& channel,
               std::string token)
      : settings_(settings), stub_(channel), token_(std::move(token)) {}

  Result<HubView*> hub(std::vector<Kind> /*kinds*/) override {
    return invalid("this command works on files (-f) or a hub (--kubeconfig), not on --server");
  }
  Result<api::ListPlacementsResponse> list(const api::ListPlacementsRequest& request) override {
    return call(&Stub::ListPlacements, request);
  }
  Result<api::Decisions> decisions(const api::GetDecisionsRequest& request) override {
    return call(&Stub::GetDecisions, request);
  }
  Result<api::History> history(const api::GetHistoryRequest& request) override {
    return call(&Stub::GetHistory, request);
  }
  Result<api::Forecast> simulate(const api::SimulateRequest& request) override {
    return call(&Stub::Simulate, request);
  }
  Result<api::Forecast> diff(const api::DiffRequest& request) override {
    return call(&Stub::Diff, request);
  }
  Result<api::Rebalancing> rebalance(const api::RebalanceRequest& request) override {
    return call(&Stub::Rebalance, request);
  }
  Result<api::DrainStatus> drain_status(const api::GetDrainStatusRequest& request) override {
    return call(&Stub::GetDrainStatus, request);
  }
  Result<api::LintResponse> lint(const api::LintRequest& request) override {
    return call(&Stub::Lint, request);
  }
  Result<api::ListPluginsResponse> plugins() override {
    return call(&Stub::ListPlugins, api::ListPluginsRequest());
  }

  Result<api::Explanation> explain(const api::ExplainRequest& first) override {
    api::ExplainRequest request = first;
    request.set_page_size(kLargestPage);
    Result<api::Explanation> whole = call(&Stub::Explain, request);
    while (whole && !whole->next_page_token().empty()) {
      request.set_page_token(whole->next_page_token());
      Result<api::Explanation> page = call(&Stub::Explain, request);
      if (!page) return page;
      for (api::Explanation::Cluster& cluster : *page->mutable_clusters())
        *whole->add_clusters() = std::move(cluster);
      whole->set_next_page_token(page->next_page_token());
    }
    return whole;
  }

  Result<> watch(const api::WatchChangesRequest& request, const std::function<void()>& on_start,
                 const OnChange& on_change) override {
    grpc::ClientContext context;
    identify(context);
    const auto reader = stub_.WatchChanges(&context, request);
    reader->WaitForInitialMetadata();
    if (context.GetServerInitialMetadata().contains("berth-watch")) on_start();
    for (api::Change change; reader->Read(&change);) {
      if (Result<> shown = on_change(change); !shown) return shown;
    }
    return error_from(reader->Finish());
  }

 private:
  void identify(grpc::ClientContext& context) const {
    if (!token_.empty()) context.AddMetadata("authorization", "Bearer " + token_);
  }

  template <typename Request, typename Reply>
  Result<Reply> call(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&, Reply*),
                     const Request& request) {
    const Progress progress("Asking " + settings_.server);
    grpc::ClientContext context;
    identify(context);
    context.set_deadline(std::chrono::system_clock::now() + kCallTimeout);
    Reply reply;
    const grpc::Status status = (stub_.*method)(&context, request, &reply);
    if (!status.ok()) return error_from(status);
    return reply;
  }

  tl::unexpected<Error> error_from(const grpc::Status& status) const {
    const std::string& message = status.error_message();
    switch (status.error_code()) {
      case grpc::INVALID_ARGUMENT:
        return invalid("{}", message);
      case grpc::NOT_FOUND:
        return failure(Error::Kind::kNotFound, "{}", message);
      case grpc::PERMISSION_DENIED:
        return failure(Error::Kind::kForbidden, "{}", message);
      case grpc::UNAUTHENTICATED:
        return failure(Error::Kind::kUnauthenticated,
                       "{}; give --token-file, or --kubeconfig beside --server", message);
      default:
        break;
    }
    const std::string_view hint =
        !message.starts_with("failed to connect") ? ""
        : message.find("refused") != std::string::npos
            ? "; Berth serves gRPC one port above --listen"
        : settings_.plaintext
            ? "; only a Berth on the embedded hub speaks plain text"
            : "; check --certificate-authority and --tls-server-name, or for a Berth on the "
              "embedded hub, add --plaintext";
    return unavailable("{}: {}{}", settings_.server, message, hint);
  }

  const Settings& settings_;
  Stub stub_;
  std::string token_;
};

}  // namespace

Result<std::unique_ptr<Source>> open_server(const Settings& settings) {
  const Result<net::Url> url = net::parse_url(settings.server, "https");
  if (!url || !url->path.empty() || !url->user.empty())
    return invalid("--server: it must be HOST:PORT");
  Result<Identity> identity = identity_for(settings);
  if (!identity) return error_of(identity);
  // What matters comes back in a status.
  gpr_set_log_function([](gpr_log_func_args*) {});
  const auto credentials = settings.plaintext ? grpc::InsecureChannelCredentials()
                                              : tls_for(settings, identity->certificate);
  if (!credentials) return error_of(credentials);

  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(kLargestReply);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, 60'000);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  if (net::is_loopback(url->address.host)) arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  if (!settings.tls_server_name.empty())
    arguments.SetSslTargetNameOverride(settings.tls_server_name);
  const auto channel =
      grpc::CreateCustomChannel("dns:///" + net::to_string(url->address), *credentials, arguments);
  return std::make_unique<ServerSource>(settings, channel, std::move(identity->token));
}

}  // namespace berth::client
