#pragma once

#include <memory>
#include <string>

#include "plugins/builtin/extender/settings.h"

namespace berth::extender {

// Why a call gave no answer.
struct Fault {
  std::string summary;  // For tenants, so without the address: "did not answer within 2s".
  std::string detail;   // For the operator.
  bool silent = false;  // Nothing came back at all.
};

template <typename T>
using OrFault = tl::expected<T, Fault>;

// The gRPC connection to one extender, made when it is first needed. Any thread may use it.
class Channel {
 public:
  static constexpr size_t kLargestReply = size_t{4} << 20;

  // The settings must outlive it.
  explicit Channel(const Settings& settings);
  ~Channel();

  // Blocks for up to the timeout. The request and the reply are serialized messages.
  OrFault<std::string> call(std::string_view method, const std::string& request);
  // Ends the calls that are under way, and fails all later ones.
  void close();

 private:
  class Core;
  std::unique_ptr<Core> core_;
};

}  // namespace berth::extender
