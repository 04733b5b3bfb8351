#include "controller/app/app.h"
#include "low_carbon.h"

int main(int argc, char** argv) { return berth::berth_main(argc, argv, green_registry()); }
