#include "test/support/relay.h"

#include <atomic>
#include <map>

#include "net/connection.h"
#include "test/support/support.h"

namespace berth::test {

using namespace std::string_literals;

// A client's connection, and ours to the target.
class RelayLink {
 public:
  struct Plan {
    uint16_t target_port;
    Relay::Greeting greeting;
    net::TlsContext::Shared tls;
  };

  RelayLink(net::EventLoop& loop, const Plan& plan, std::unique_ptr<net::Connection> client)
      : plan_(plan), client_(std::move(client)), target_(loop) {}

  void start() {
    if (silent) return;
    plan_.tls ? client_->start_tls(*plan_.tls, "", then([this] { greet(); })) : greet();
  }

  std::function<void()> close;
  std::function<void(const std::string&)> on_greeting;
  bool silent = false;
  bool loses_replies = false;

 private:
  void end() { std::exchange(close, nullptr)(); }

  net::Connection::Done then(std::function<void()> next) {
    return [this, go_on = std::move(next)](const Result<>& result) {
      if (!silent) result ? go_on() : end();
    };
  }

  // On loopback each of a client's short messages arrives whole.
  void hear(std::function<void(std::string_view)> next) {
    client_->read([this, go_on = std::move(next)](const Result<std::string_view>& bytes) {
      if (!bytes || bytes->empty()) return end();
      heard_ += *bytes;
      go_on(*bytes);
    });
  }

  void greet() {
    if (plan_.greeting == Relay::Greeting::kNone) return connect();
    hear([this](std::string_view first) {
      if (plan_.greeting == Relay::Greeting::kHttpConnect) return accept("HTTP/1.1 200 OK\r\n\r\n");
      if (!first.ends_with('\2')) return finish_socks("\5\0"s);
      client_->write("\5\2", then([this] { hear([this](auto) { finish_socks("\1\0"s); }); }));
    });
  }

  void finish_socks(std::string answer) {
    client_->write(std::move(answer),
                   then([this] { hear([this](auto) { accept("\5\0\0\1\0\0\0\0\0\0"s); }); }));
  }

  void accept(std::string answer) {
    on_greeting(heard_);
    client_->write(std::move(answer), then([this] { connect(); }));
  }

  void connect() {
    target_.connect({.host = "127.0.0.1", .port = plan_.target_port}, then([this] {
                      pass(*client_, target_);
                      pass(target_, *client_);
                    }));
  }

  void pass(net::Connection& from, net::Connection& to) {
    from.read([this, &from, &to](const Result<std::string_view>& bytes) {
      if (silent) return;
      if (!bytes || bytes->empty() || (loses_replies && &from == &target_)) return end();
      to.write(std::string(*bytes), then([this, &from, &to] { pass(from, to); }));
    });
  }

  const Plan& plan_;
  std::unique_ptr<net::Connection> client_;
  net::Connection target_;
  std::string heard_;
};

class Relay::Core {
 public:
  explicit Core(RelayLink::Plan plan) : plan_(std::move(plan)) {
    thread.call([this] { port = must(listener_.listen({.host = "127.0.0.1"})); });
  }

  void mark_all(bool RelayLink::* flag) {
    thread.call([&] {
      for (const auto& [id, link] : links) (*link).*flag = true;
    });
  }

  net::LoopThread thread{"relay"};
  uint16_t port = 0;
  std::map<size_t, std::unique_ptr<RelayLink>> links;
  std::atomic<size_t> accepted = 0;
  std::atomic<bool> silences_new = false;
  std::vector<std::string> greetings;

 private:
  void accept(std::unique_ptr<net::Connection> client) {
    const size_t id = ++accepted;
    RelayLink& link =
        *(links[id] = std::make_unique<RelayLink>(thread.loop(), plan_, std::move(client)));
    link.close = [this, id] { links.erase(id); };
    link.on_greeting = [this](const std::string& greeting) { greetings.push_back(greeting); };
    link.silent = silences_new;
    link.start();
  }

  RelayLink::Plan plan_;
  net::Listener listener_{thread.loop(), [this](auto client) { accept(std::move(client)); }};
};

Relay::Relay(uint16_t target_port, Greeting greeting, net::TlsContext::Shared tls)
    : core_(std::make_unique<Core>(RelayLink::Plan{target_port, greeting, std::move(tls)})) {}

Relay::~Relay() { core_->thread.join(); }

uint16_t Relay::port() const { return core_->port; }

void Relay::cut() {
  core_->thread.call([this] { core_->links.clear(); });
}

void Relay::silence() { core_->mark_all(&RelayLink::silent); }

void Relay::lose_replies() { core_->mark_all(&RelayLink::loses_replies); }

void Relay::silence_new(bool silent) { core_->silences_new = silent; }

size_t Relay::accepted() const { return core_->accepted; }

std::vector<std::string> Relay::greetings() const {
  std::vector<std::string> copy;
  core_->thread.call([&] { copy = core_->greetings; });
  return copy;
}

}  // namespace berth::test
