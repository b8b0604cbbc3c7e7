find_package(GTest REQUIRED)
find_plain_library(random123 Random123/philox.h)

add_executable(unit_tests
  analysis/diagnostics_test.cpp
  analysis/honesty_test.cpp
  analysis/rules_test.cpp
  lib/core_test.cpp
  lib/csv_test.cpp
  lib/ising_bits_test.cpp
  lib/ising_law_test.cpp
  lib/parallel_test.cpp
  lib/random_test.cpp
  support/enumeration.cpp
  support/in_process.cpp)
target_link_libraries(unit_tests PRIVATE ergodic_analysis found::random123 GTest::gtest_main)
add_test(NAME unit COMMAND unit_tests --gtest_brief=1)

find_program(TEST_PYTHON python3 HINTS /usr/bin REQUIRED DOC "A Python with pytest and h5py")
add_test(NAME commands COMMAND ${TEST_PYTHON} -m pytest -q -rs -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/drivers)
set_tests_properties(commands PROPERTIES ENVIRONMENT ERGODIC=$<TARGET_FILE:ergodic>)
