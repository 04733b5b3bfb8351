#include "net/dialer.h"

namespace berth::net {
namespace {

constexpr Duration kConnectLimit = std::chrono::seconds{25};
constexpr Duration kHandshakeLimit = std::chrono::seconds{10};

}  // namespace

Dialer::Dialer(EventLoop& loop, Connection& connection, const Route& route, TlsContext::Shared tls,
               Connection::Done done)
    : connection_(connection),
      route_(route),
      tls_(std::move(tls)),
      done_(std::move(done)),
      deadline_(loop) {
  const Address& first_hop = route.proxy ? route.proxy->address : route.server;
  connection.connect(
      first_hop,
      step(fmt::format("connect to {}{}", route.proxy ? "the proxy " : "", to_string(first_hop)),
           kConnectLimit, route.proxy ? &Dialer::secure_proxy : &Dialer::secure_server));
}

Connection::Done Dialer::step(std::string what, Duration limit, void (Dialer::*next)()) {
  doing_ = std::move(what);
  deadline_.after(
      limit, [this, limit] { finish(unavailable("no answer in {}", format_duration(limit))); });
  return [this, next](const Result<>& result) { result ? (this->*next)() : finish(result); };
}

void Dialer::secure_proxy() {
  const Url& proxy = *route_.proxy;
  if (proxy.scheme != "https") return open_tunnel();
  // As in client-go, the server's authorities vouch for the proxy too.
  const auto tls = tls_ ? Result<TlsContext::Shared>(tls_) : TlsContext::for_client({});
  if (!tls) return finish(error_of(tls));
  connection_.start_tls(**tls, proxy.address.host,
                        step("start TLS with the proxy " + to_string(proxy.address),
                             kHandshakeLimit, &Dialer::open_tunnel));
}

void Dialer::open_tunnel() {
  tunnel_opened_ = step("pass the proxy " + to_string(route_.proxy->address), kConnectLimit,
                        &Dialer::secure_server);
  talk_to_proxy(tunnel_.emplace(*route_.proxy, route_.server).start());
}

void Dialer::talk_to_proxy(Result<std::string> message) {
  if (!message) return finish(error_of(message));
  if (tunnel_->is_open()) return std::exchange(tunnel_opened_, nullptr)({});
  if (message->empty()) {
    return connection_.read([this](const Result<std::string_view>& bytes) {
      bytes ? talk_to_proxy(tunnel_->receive(*bytes)) : finish(error_of(bytes));
    });
  }
  connection_.write(std::move(*message),
                    [this](const Result<>& sent) { sent ? talk_to_proxy("") : finish(sent); });
}

void Dialer::secure_server() {
  if (!tls_) return succeed();
  connection_.start_tls(
      *tls_, route_.tls_name.empty() ? route_.server.host : route_.tls_name,
      step("start TLS with " + to_string(route_.server), kHandshakeLimit, &Dialer::succeed));
}

void Dialer::finish(const Result<>& result) {
  deadline_.cancel();
  std::exchange(done_, nullptr)(
      result ? result : unavailable("cannot {}: {}", doing_, result.error().message));
}

}  // namespace berth::net
