#include "kube/reflector.h"

#include <future>

#include "kube/watch_machine.h"

namespace berth::kube {

// Lives on the client's thread.
class Reflector::Core {
 public:
  Core(Client& client, Query query, ReflectorEvents events)
      : client_(client),
        silence_limit_(query.silence_limit),
        machine_(std::move(query), std::move(events), std::random_device()()),
        timer_(client.thread().loop()) {}

  ~Core() { client_.close_stream(stream_); }

  void restart() {
    client_.close_stream(stream_);
    restarting_ = true;
    timer_.after(Duration::zero(), [this] {
      restarting_ = false;
      follow(machine_.start());
    });
  }

 private:
  void follow(WatchMachine::Fetch fetch) {
    if (restarting_) return;
    const Duration delay = fetch.delay;
    timer_.after(delay, [this, next = std::move(fetch)] {
      stream_ = client_.open_stream({
          .path = next.path,
          .timeout = next.timeout,
          .silence_limit = silence_limit_,
          .on_open = [this] { machine_.opened(net::steady_now()); },
          .on_bytes = [this](std::string_view bytes) { return machine_.receive(bytes); },
          .on_end =
              [this](const Reply& reply) { follow(machine_.ended(reply, net::steady_now())); },
      });
    });
  }

  Client& client_;
  Duration silence_limit_;
  WatchMachine machine_;
  net::Timer timer_;
  uint64_t stream_ = 0;
  bool restarting_ = false;
};

Reflector::Reflector(Client& client, Query query, ReflectorEvents events)
    : thread_(client.thread()) {
  thread_.call([&] {
    core_ = std::make_unique<Core>(client, std::move(query), std::move(events));
    core_->restart();
  });
}

Reflector::~Reflector() {
  thread_.call([this] { core_.reset(); });
}

void Reflector::relist() {
  thread_.call([this] { core_->restart(); });
}

Result<std::string> list_all(Client& client, const Query& query,
                             const std::function<void(Json item)>& on_item) {
  std::promise<Result<std::string>> outcome;
  std::optional<Reflector> reflector;
  // Posted tasks run before timers, so the reflector is gone before its next fetch.
  const auto finish = [&](Result<std::string> result) {
    client.thread().loop().post([&, value = std::move(result)] {
      reflector.reset();
      std::exchange(outcome, {}).set_value(value);
    });
  };
  auto result = outcome.get_future();
  client.thread().call([&] {
    reflector.emplace(
        client, query,
        ReflectorEvents{
            .list_item = on_item,
            .list_complete = [&](std::string_view version) { finish(std::string(version)); },
            .failed = [&](const Error& error) { finish(tl::unexpected(error)); },
        });
  });
  return result.get();
}

}  // namespace berth::kube
