#pragma once

#include <fmt/core.h>

#include <random>
#include <string>

namespace berth::kube {

// A random (version 4) UUID.
inline std::string new_uuid() {
  std::random_device random;
  return fmt::format("{:08x}-{:04x}-4{:03x}-{:04x}-{:04x}{:08x}", random(), random() & 0xffff,
                     random() & 0xfff, 0x8000 | (random() & 0x3fff), random() & 0xffff, random());
}

}  // namespace berth::kube
