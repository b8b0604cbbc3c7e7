cmake_minimum_required(VERSION 3.22)
project(ergodic VERSION 0.2.1 LANGUAGES C CXX)  # FindHDF5 needs C

option(ERGODIC_TESTS "Build the tests" OFF)
option(ERGODIC_CUDA "Build the GPU back end if there is a CUDA compiler" ON)
option(ERGODIC_WERROR "Treat compiler warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
elseif(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)  # for this folder alone
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
include(GNUInstallDirs)

include(cmake/dependencies.cmake)
include(cmake/unity.cmake)

add_library(ergodic_settings INTERFACE)
target_include_directories(ergodic_settings INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_definitions(ergodic_settings INTERFACE
  ERGODIC_VERSION="${PROJECT_VERSION}"
  EIGEN_DONT_PARALLELIZE
  EIGEN_NO_CPUID  # its blocks, and so its sums, would follow the caches
  HWY_WANT_AVX3_DL
  HWY_COMPILE_ALL_ATTAINABLE
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
# A contracted multiply-add rounds differently, and would make the draws depend on the CPU. The next two
# flags change no result, and let loops with square roots and comparisons be vectorised.
target_compile_options(ergodic_settings INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off;-fno-math-errno;-fno-trapping-math;-fno-semantic-interposition;-Wall;-Wextra;-Wpedantic;$<$<BOOL:${ERGODIC_WERROR}>:-Werror>>")
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  target_compile_options(ergodic_settings INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:-Wno-restrict>")  # false for strings
endif()
target_link_libraries(ergodic_settings INTERFACE fmt::fmt nlohmann_json::nlohmann_json)

add_subdirectory(lib)
add_subdirectory(analysis)
add_subdirectory(drivers)
include(cmake/package.cmake)

if(ERGODIC_TESTS)
  enable_testing()
  add_subdirectory(benchmarks)
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()
