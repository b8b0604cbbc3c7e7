# Everything that ergodic needs to build, without root: see docs/clusters.md.
name: ergodic
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler
  - c-compiler
  - cmake
  - ninja
  - openmpi
  - hdf5=*=nompi*
  - zlib
  - libboost-devel
  - libhwy
  - sleef
  - nlohmann_json
  - fmt
  - libpng
  - eigen
