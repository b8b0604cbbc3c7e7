file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(ergodic_analysis STATIC ${sources})
target_link_libraries(ergodic_analysis PUBLIC ergodic_lib PRIVATE OpenMP::OpenMP_CXX Boost::headers Eigen3::Eigen)
unite_by_folder(ergodic_analysis)
