#include "net/connection.h"

#include <netinet/tcp.h>
#include <poll.h>

#include <array>
#include <boost/asio/connect.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/asio/write.hpp>
#include <optional>

namespace berth::net {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;

namespace {

// Naming the executor spares every operation a layer of type erasure.
using Executor = asio::io_context::executor_type;
using Socket = asio::basic_stream_socket<tcp, Executor>;

void tune(Socket& socket) {
  const struct {
    int level, name, value;
  } options[] = {
      {IPPROTO_TCP, TCP_NODELAY, 1},           {SOL_SOCKET, SO_KEEPALIVE, 1},
      {IPPROTO_TCP, TCP_KEEPIDLE, 2},          {IPPROTO_TCP, TCP_KEEPINTVL, 5},
      {IPPROTO_TCP, TCP_USER_TIMEOUT, 25'000},
  };
  for (const auto& [level, name, value] : options) {
    ::setsockopt(socket.native_handle(), level, name, &value, sizeof value);
  }
}

Result<> to_result(error_code error) {
  if (error) return unavailable("{}", error.message());
  return {};
}

}  // namespace

// Pending operations keep it alive, since Asio needs their buffers until they complete.
struct Connection::State : std::enable_shared_from_this<State> {
  explicit State(EventLoop& loop) : socket(loop.context()), resolver(loop.context()) {}

  void with_top_layer(auto&& use) {
    if (inner_tls) return use(*inner_tls);
    if (tls) return use(*tls);
    use(socket);
  }

  void connect(const tcp::resolver::results_type& candidates, Done done) {
    asio::async_connect(socket, candidates,
                        [self = shared_from_this(), done = std::move(done)](
                            error_code error, const tcp::endpoint&) mutable {
                          if (self->closed) return;
                          if (!error) tune(self->socket);
                          done(to_result(error));
                        });
  }

  Socket socket;
  asio::ip::basic_resolver<tcp, Executor> resolver;
  std::optional<asio::ssl::stream<Socket&>> tls;
  std::optional<asio::ssl::stream<asio::ssl::stream<Socket&>&>> inner_tls;
  std::array<char, size_t{16} << 10> input;  // One TLS record.
  std::string output;
  bool closed = false;
};

Connection::Connection(EventLoop& loop) : state_(std::make_shared<State>(loop)) {}

Connection::~Connection() {
  error_code ignored;
  state_->closed = true;
  state_->resolver.cancel();
  std::ignore = state_->socket.close(ignored);
}

void Connection::connect(const Address& address, Done done) {
  const std::string port = std::to_string(address.port);
  if (is_ip_address(address.host)) {
    // The resolver would start a thread.
    const tcp::endpoint endpoint(asio::ip::make_address(address.host), address.port);
    return state_->connect(tcp::resolver::results_type::create(endpoint, address.host, port),
                           std::move(done));
  }
  state_->resolver.async_resolve(
      address.host, port, tcp::resolver::numeric_service,
      [state = state_, done = std::move(done)](error_code error,
                                               const tcp::resolver::results_type& found) mutable {
        if (state->closed) return;
        if (error) return done(to_result(error));
        state->connect(found, std::move(done));
      });
}

void Connection::start_tls(const TlsContext& context, const std::string& server_name, Done done) {
  SSL* session = context.new_session(server_name);
  const bool is_client = !server_name.empty();
  const auto role = is_client ? asio::ssl::stream_base::client : asio::ssl::stream_base::server;
  auto finish = [state = state_, session, is_client,
                 done = std::move(done)](error_code error) mutable {
    if (state->closed) return;
    const std::string_view problem = error && is_client ? verification_problem(session) : "";
    if (!problem.empty()) return done(unavailable("its certificate is not trusted: {}", problem));
    done(to_result(error));
  };
  if (state_->tls) {
    state_->inner_tls.emplace(*state_->tls, session).async_handshake(role, std::move(finish));
  } else {
    state_->tls.emplace(state_->socket, session).async_handshake(role, std::move(finish));
  }
}

void Connection::read(Received done) {
  auto finish = [state = state_, done = std::move(done)](error_code error, size_t size) mutable {
    if (state->closed) return;
    // Few peers say goodbye in TLS, and HTTP's own framing shows what is cut short.
    if (error && error != asio::error::eof && error != asio::ssl::error::stream_truncated) {
      return done(error_of(to_result(error)));
    }
    done(std::string_view(state->input.data(), size));
  };
  state_->with_top_layer(
      [&](auto& layer) { layer.async_read_some(asio::buffer(state_->input), std::move(finish)); });
}

void Connection::write(std::string bytes, Done done) {
  state_->output = std::move(bytes);
  auto finish = [state = state_, done = std::move(done)](error_code error, size_t) mutable {
    std::string().swap(state->output);
    if (!state->closed) done(to_result(error));
  };
  state_->with_top_layer([&](auto& layer) {
    asio::async_write(layer, asio::buffer(std::as_const(state_->output)), std::move(finish));
  });
}

void Connection::stop_writing() { ::shutdown(state_->socket.native_handle(), SHUT_WR); }

bool Connection::has_unread_input() const {
  pollfd probe{.fd = state_->socket.native_handle(), .events = POLLIN};
  return ::poll(&probe, 1, 0) > 0;
}

std::string Connection::peer_certificates() const {
  return state_->tls ? net::peer_certificates(state_->tls->native_handle()) : "";
}

struct Listener::State : std::enable_shared_from_this<State> {
  State(EventLoop& on, Accepted callback)
      : loop(on), acceptor(on.context()), pause(on), on_accepted(std::move(callback)) {}

  void accept() {
    next = std::make_unique<Connection>(loop);
    acceptor.async_accept(next->state_->socket, [self = shared_from_this()](error_code error) {
      if (self->acceptor.is_open()) self->accepted(error);
    });
  }

  void accepted(error_code error) {
    // Out of descriptors, most likely, and trying again at once would spin.
    if (error) return pause.after(std::chrono::milliseconds{100}, [this] { accept(); });
    std::unique_ptr<Connection> connection = std::move(next);
    tune(connection->state_->socket);
    accept();
    on_accepted(std::move(connection));
  }

  EventLoop& loop;
  asio::basic_socket_acceptor<tcp, Executor> acceptor;
  Timer pause;
  Accepted on_accepted;
  std::unique_ptr<Connection> next;
};

Listener::Listener(EventLoop& loop, Accepted on_accepted)
    : state_(std::make_shared<State>(loop, std::move(on_accepted))) {}

Listener::~Listener() {
  error_code ignored;
  state_->pause.cancel();
  std::ignore = state_->acceptor.close(ignored);
}

Result<uint16_t> Listener::listen(const Address& address) {
  try {
    const tcp::endpoint endpoint(asio::ip::make_address(address.host), address.port);
    state_->acceptor = decltype(State::acceptor)(state_->loop.context(), endpoint);
    state_->accept();
    return state_->acceptor.local_endpoint().port();
  } catch (const boost::system::system_error& error) {
    return unavailable("cannot listen on {}: {}", to_string(address), error.code().message());
  }
}

}  // namespace berth::net
