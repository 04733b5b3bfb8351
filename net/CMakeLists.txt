berth_library(berth_net
  PUBLIC berth_base absl::any_invocable
  PRIVATE Boost::headers Boost::url OpenSSL::SSL OpenSSL::Crypto)
