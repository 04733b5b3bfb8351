#include "client/berthctl.h"
#include "plugins/builtin/builtin.h"

int main(int argc, char** argv) {
  return berth::berthctl_main(argc, argv, berth::builtin_registry());
}
