file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "no_gpu\\.cpp$")
add_library(ergodic_lib STATIC ${sources})
target_include_directories(ergodic_lib SYSTEM PRIVATE ${HDF5_INCLUDE_DIRS})
target_link_libraries(ergodic_lib
  PUBLIC ergodic_settings
  PRIVATE MPI::MPI_CXX OpenMP::OpenMP_CXX ${HDF5_C_HL_LIBRARIES} ${HDF5_C_LIBRARIES} ZLIB::ZLIB Boost::program_options
          PNG::PNG Eigen3::Eigen found::highway found::sleef)

if(ERGODIC_HAS_CUDA)
  target_sources(ergodic_lib PRIVATE ising/gpu.cu)
  target_compile_options(ergodic_lib PRIVATE
    "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;$<$<BOOL:${ERGODIC_WERROR}>:--Werror=all-warnings>>")
else()
  target_sources(ergodic_lib PRIVATE ising/no_gpu.cpp)
endif()
unite_by_folder(ergodic_lib)
