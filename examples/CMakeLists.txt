# custom-plugin is a project of its own, which test/package builds against an installed Berth.
add_subdirectory(price-list)
