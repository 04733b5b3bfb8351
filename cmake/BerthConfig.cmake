# find_package(Berth) defines Berth's static libraries. Those meant for use outside are:
#   berth_framework        what a plugin is written against
#   berth_plugins          the built-in plugins
#   berth_app              berth_main(): the whole controller, with a registry of your choice
#   berth_client           the same for berthctl
#   berth_plugin_testing   builders of clusters and placements, and fakes
#   berth_testing          the real reconciler on an in-memory hub
include("${CMAKE_CURRENT_LIST_DIR}/Dependencies.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/BerthTargets.cmake")
