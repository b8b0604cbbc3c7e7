add_library(ergodic_analysis STATIC
  autocovariance.cpp
  diagnostics.cpp
  ess.cpp
  fourier.cpp
  ising_blind_spots.cpp
  ising_exact.cpp
  ising_quantities.cpp
  jackknife.cpp
  json_summary.cpp
  precision.cpp
  ranks.cpp
  reliability.cpp
  rhat.cpp
  run_status.cpp
  summary.cpp
  text_summary.cpp
  warmup.cpp
)
target_link_libraries(ergodic_analysis PUBLIC ergodic_lib PRIVATE OpenMP::OpenMP_CXX Boost::headers)
