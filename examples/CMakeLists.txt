# custom-plugin is a project of its own, which test/custom_plugin builds against an installed Berth.
add_subdirectory(price-list)
