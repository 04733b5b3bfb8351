berth_program(price-list SOURCES main.cc LIBRARIES berth_extender_proto berth_base)
