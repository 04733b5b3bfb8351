#include "net/serving_certificate.h"

#include "base/files.h"
#include "base/text.h"
#include "net/event_loop.h"

namespace berth::net {
namespace {

Result<KeyPair> read_mounted_pair(const std::filesystem::path& folder) {
  auto certificate = read_file(folder / "tls.crt");
  if (!certificate) return error_of(certificate);
  auto key = read_file(folder / "tls.key");
  if (!key) return error_of(key);
  return KeyPair{.certificate = std::move(*certificate), .key = std::move(*key)};
}

}  // namespace

Result<std::shared_ptr<ServingCertificate>> ServingCertificate::open(Options options) {
  auto made = std::make_shared<ServingCertificate>();
  made->options_ = std::move(options);
  made->checked_at_ = steady_now();
  const Result<KeyPair>& mounted = made->last_read_ = read_mounted_pair(made->options_.folder);
  const bool absent = !mounted && mounted.error().kind == Error::Kind::kNotFound;
  const Result<> adopted =
      made->adopt(absent ? make_certificate({.subject = {.common_name = "localhost"},
                                             .hosts = {"localhost", "127.0.0.1", "::1"}})
                         : mounted);
  if (!adopted) return error_of(adopted);
  return made;
}

KeyPair ServingCertificate::key_pair() {
  const std::lock_guard lock(mutex_);
  recheck();
  return pair_;
}

TlsContext::Shared ServingCertificate::context() {
  const std::lock_guard lock(mutex_);
  recheck();
  return context_;
}

void ServingCertificate::recheck() {
  if (steady_now() < checked_at_ + options_.recheck) return;
  checked_at_ = steady_now();
  Result<KeyPair> mounted = read_mounted_pair(options_.folder);
  if (mounted == last_read_) return;
  last_read_ = std::move(mounted);
  const Result<> adopted = adopt(last_read_);
  if (options_.on_reload) options_.on_reload(adopted);
}

Result<> ServingCertificate::adopt(const Result<KeyPair>& pair) {
  if (!pair) return error_of(pair);
  if (auto valid = validate(options_.policy); !valid) return valid;
  auto context = TlsContext::for_server(*pair, options_.policy);
  if (!context) {
    return invalid("{}: {}", printable((options_.folder / "tls.{crt,key}").string()),
                   context.error().message);
  }
  pair_ = *pair;
  context_ = std::move(*context);
  return {};
}

}  // namespace berth::net
