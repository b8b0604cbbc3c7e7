find_package(GTest REQUIRED)
find_plain_library(random123 Random123/philox.h)

file(GLOB sources CONFIGURE_DEPENDS analysis/*.cpp lib/*.cpp support/*.cpp)
add_executable(unit_tests ${sources})
target_link_libraries(unit_tests PRIVATE ergodic_analysis found::random123 GTest::gtest_main)
unite_by_folder(unit_tests)
add_test(NAME unit COMMAND unit_tests --gtest_brief=1)

add_library(fuzz_entry OBJECT fuzz/parsers.cpp)
target_link_libraries(fuzz_entry PRIVATE ergodic_settings)
if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  add_executable(fuzz_parsers support/readers.cpp)
  target_link_libraries(fuzz_parsers PRIVATE fuzz_entry ergodic_lib -fsanitize=fuzzer)
endif()

find_program(TEST_PYTHON python3 HINTS /usr/bin REQUIRED DOC "A Python with pytest and h5py")
add_test(NAME commands COMMAND ${TEST_PYTHON} -m pytest -q -rs -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/drivers)
set_tests_properties(commands PROPERTIES ENVIRONMENT ERGODIC=$<TARGET_FILE:ergodic>)
