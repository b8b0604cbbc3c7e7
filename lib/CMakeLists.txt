add_library(ergodic_lib STATIC
  core/math.cpp
  core/simd.cpp
  core/text.cpp
  io/csv.cpp
  io/csv_draws.cpp
  io/hdf5.cpp
  io/memory_store.cpp
  io/posix_file.cpp
  io/run_format.cpp
  io/run_reader.cpp
  io/run_writer.cpp
  ising/borders.cpp
  ising/checkerboard.cpp
  ising/cpu_kernel.cpp
  ising/cpu_spins.cpp
  ising/defaults.cpp
  ising/ising_model.cpp
  ising/layout.cpp
  ising/observer.cpp
  ising/rule.cpp
  ising/single_site.cpp
  ising/site_masks.cpp
  ising/system.cpp
  ising/walls.cpp
  parallel/resources.cpp
  parallel/team.cpp
  parallel/world.cpp
  random/address.cpp
  random/odds.cpp
  run/assignment.cpp
  run/ensemble.cpp
  run/options.cpp
  run/plan.cpp
  run/progress_line.cpp
  run/runner.cpp
  run/schedule.cpp
  run/setup.cpp
  run/signals.cpp
)
target_include_directories(ergodic_lib SYSTEM PRIVATE ${HDF5_INCLUDE_DIRS})
target_link_libraries(ergodic_lib
  PUBLIC ergodic_settings
  PRIVATE MPI::MPI_CXX OpenMP::OpenMP_CXX ${HDF5_C_HL_LIBRARIES} ${HDF5_C_LIBRARIES} ZLIB::ZLIB Boost::program_options
          found::highway found::sleef)

if(ERGODIC_HAS_CUDA)
  target_sources(ergodic_lib PRIVATE ising/gpu.cu)
  target_compile_options(ergodic_lib PRIVATE
    "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;$<$<BOOL:${ERGODIC_WERROR}>:--Werror=all-warnings>>")
else()
  target_sources(ergodic_lib PRIVATE ising/no_gpu.cpp)
endif()
