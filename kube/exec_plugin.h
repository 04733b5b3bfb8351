#pragma once

#include <string>
#include <string_view>

#include "base/time.h"
#include "kube/config.h"
#include "net/tls.h"

namespace berth::kube {

struct ExecCredential {
  std::string token;
  net::KeyPair identity;
  WallTime expires_at = kNever;
};

// Runs `config.exec`, and blocks. Errors never repeat what it printed.
Result<ExecCredential> run_exec_plugin(const Config& config, std::string_view authorities);

}  // namespace berth::kube
