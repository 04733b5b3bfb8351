#include "controller/app/app.h"
#include "plugins/builtin/builtin.h"

int main(int argc, char** argv) { return berth::berth_main(argc, argv, berth::builtin_registry()); }
