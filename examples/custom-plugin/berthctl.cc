#include "client/berthctl.h"

#include "low_carbon.h"

int main(int argc, char** argv) { return berth::berthctl_main(argc, argv, green_registry()); }
