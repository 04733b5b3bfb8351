#pragma once

#include <memory>

#include "controller/server/debug_api.h"

namespace berth {

// Carries the debug API over gRPC, with reflection and the standard health service.
class GrpcListener {
 public:
  // The arguments must outlive it.
  static Result<std::unique_ptr<GrpcListener>> start(const DebugServer::Options& options,
                                                     DebugApi& debug);

  // Waits for the calls under way, so close the API first.
  virtual ~GrpcListener() = default;

  virtual uint16_t port() const = 0;
};

}  // namespace berth
