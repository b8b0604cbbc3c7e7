add_executable(trivial trivial.cpp)
target_link_libraries(trivial PRIVATE ergodic::ergodic)
