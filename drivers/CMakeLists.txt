add_executable(ergodic analyze.cpp commands.cpp ising.cpp main.cpp status.cpp)
target_link_libraries(ergodic PRIVATE ergodic_analysis)
set_target_properties(ergodic PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS ergodic)
