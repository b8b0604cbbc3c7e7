add_library(ergodic_commands STATIC commands.cpp user_program.cpp)
target_include_directories(ergodic_commands PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(ergodic_commands PUBLIC ergodic_analysis)

add_executable(ergodic analyze.cpp ising.cpp main.cpp markov.cpp sample.cpp simulate.cpp status.cpp table.cpp)
target_link_libraries(ergodic PRIVATE ergodic_commands)
unite_by_folder(ergodic_commands)
unite_by_folder(ergodic)

add_library(ergodic_shared SHARED
  $<TARGET_OBJECTS:ergodic_commands> $<TARGET_OBJECTS:ergodic_analysis> $<TARGET_OBJECTS:ergodic_lib>)
add_library(ergodic::ergodic ALIAS ergodic_shared)
target_link_libraries(ergodic_shared PRIVATE $<BUILD_INTERFACE:ergodic_commands>)
target_include_directories(ergodic_shared INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include;${PROJECT_SOURCE_DIR}>"
  "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR};${CMAKE_INSTALL_INCLUDEDIR}/ergodic>")
target_compile_features(ergodic_shared INTERFACE cxx_std_20)
target_compile_options(ergodic_shared INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>")
set_target_properties(ergodic_shared PROPERTIES OUTPUT_NAME ergodic EXPORT_NAME ergodic
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

set_target_properties(ergodic ergodic_shared PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
