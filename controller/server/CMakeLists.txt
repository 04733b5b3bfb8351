berth_library(berth_server PUBLIC berth_reconciler berth_kube
  PRIVATE "${GRPC_REFLECTION}" berth_inspect berth_health_proto)
