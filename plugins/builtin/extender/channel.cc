#include "plugins/builtin/extender/channel.h"

#include <grpcpp/create_channel.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/security/credentials.h>

#include <mutex>
#include <set>

#include "base/files.h"
#include "base/text.h"

namespace berth::extender {
namespace {

Result<std::shared_ptr<grpc::ChannelCredentials>> credentials_for(const Settings& settings) {
  if (settings.plaintext) return grpc::InsecureChannelCredentials();
  grpc::SslCredentialsOptions options{settings.authorities};
  if (!settings.key_file.empty()) {
    Result<std::string> certificate = read_file(settings.certificate_file);
    Result<std::string> key = read_file(settings.key_file);
    if (!certificate || !key) return error_of(certificate ? key : certificate);
    // gRPC takes an empty half for no certificate at all.
    if (certificate->empty() || key->empty()) return invalid("certFile or keyFile is empty");
    options.pem_cert_chain = *std::move(certificate);
    options.pem_private_key = *std::move(key);
  }
  return grpc::SslCredentials(options);
}

OrFault<std::shared_ptr<grpc::Channel>> open_channel(const Settings& settings) {
  const auto credentials = credentials_for(settings);
  if (!credentials)
    return tl::unexpected(Fault{"cannot be called: the client certificate is unreadable",
                                credentials.error().message});
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(Channel::kLargestReply);
  // So that a new channel is a new connection, and owes nothing to gRPC's own backoff.
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_SERVICE_CONFIG_DISABLE_RESOLUTION, 1);
  if (net::is_loopback(settings.address.host)) arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  if (!settings.server_name.empty()) arguments.SetSslTargetNameOverride(settings.server_name);
  return grpc::CreateCustomChannel("dns:///" + net::to_string(settings.address), *credentials,
                                   arguments);
}

Fault fault_of(const grpc::Status& status, std::string_view method, Duration timeout) {
  Fault fault{.detail = shorten(status.error_message(), 500)};
  switch (status.error_code()) {
    case grpc::StatusCode::DEADLINE_EXCEEDED:
      fault.summary = "did not answer within " + format_duration(timeout);
      fault.silent = true;
      break;
    case grpc::StatusCode::UNAVAILABLE:
      fault.summary = "is unavailable";
      fault.silent = true;
      break;
    case grpc::StatusCode::UNIMPLEMENTED:
      fault.summary = fmt::format("does not implement {}", method);
      break;
    case grpc::StatusCode::RESOURCE_EXHAUSTED:
      fault.summary = "is overloaded, or its reply is too large";
      break;
    default:
      fault.summary =
          fmt::format("failed with gRPC status {}", static_cast<int>(status.error_code()));
  }
  return fault;
}

grpc::Status exchange_bytes(const std::shared_ptr<grpc::Channel>& channel,
                            grpc::ClientContext& context, std::string_view method,
                            const std::string& request, std::string& reply) {
  const grpc::Slice sent(request);
  grpc::ByteBuffer received;
  grpc::Status status;
  grpc::CompletionQueue queue;
  const std::string path = fmt::format("/berth.extender.v1.Extender/{}", method);
  const auto call = grpc::GenericStub(channel).PrepareUnaryCall(&context, path,
                                                                grpc::ByteBuffer(&sent, 1), &queue);
  call->StartCall();
  call->Finish(&received, &status, &status);
  void* tag = nullptr;
  bool ok = false;
  while (queue.Next(&tag, &ok)) queue.Shutdown();
  if (grpc::Slice whole; status.ok() && received.DumpToSingleSlice(&whole).ok())
    reply.assign(whole.begin(), whole.end());
  return status;
}

}  // namespace

class Channel::Core {
 public:
  explicit Core(const Settings& settings) : settings_(settings) {}

  OrFault<std::string> call(std::string_view method, const std::string& request) {
    grpc::ClientContext context;
    std::unique_lock lock(mutex_);
    if (closed_) return tl::unexpected(Fault{"is no longer in use"});
    if (!channel_) {
      auto opened = open_channel(settings_);
      if (!opened) return error_of(opened);
      channel_ = *std::move(opened);
    }
    const std::shared_ptr<grpc::Channel> channel = channel_;
    context.set_deadline(std::chrono::system_clock::now() + settings_.timeout);
    under_way_.insert(&context);
    lock.unlock();

    std::string reply;
    const grpc::Status status = exchange_bytes(channel, context, method, request, reply);

    lock.lock();
    under_way_.erase(&context);
    if (status.ok()) return reply;
    Fault fault = fault_of(status, method, settings_.timeout);
    // The next call resolves the name again, and reads a certificate that has been renewed.
    if (fault.silent && channel_ == channel) channel_ = nullptr;
    return tl::unexpected(std::move(fault));
  }

  void close() {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
    for (grpc::ClientContext* context : under_way_) context->TryCancel();
  }

 private:
  const Settings& settings_;
  std::mutex mutex_;
  std::shared_ptr<grpc::Channel> channel_;
  std::set<grpc::ClientContext*> under_way_;
  bool closed_ = false;
};

Channel::Channel(const Settings& settings) : core_(std::make_unique<Core>(settings)) {}
Channel::~Channel() = default;

OrFault<std::string> Channel::call(std::string_view method, const std::string& request) {
  return core_->call(method, request);
}

void Channel::close() { core_->close(); }

}  // namespace berth::extender
