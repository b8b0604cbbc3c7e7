cmake_minimum_required(VERSION 3.22)
project(ergodic_examples CXX)

if(NOT TARGET ergodic::ergodic)
  find_package(ergodic REQUIRED)
endif()

foreach(name arch gaussian own_proposal restore)
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE ergodic::ergodic)
endforeach()
