# Libraries come from the system, a conda environment or loaded modules. The last two announce themselves through
# CMAKE_PREFIX_PATH, or through the compiler's own search paths.
foreach(variable CPATH CPLUS_INCLUDE_PATH LIBRARY_PATH LD_LIBRARY_PATH)
  string(REPLACE ":" ";" folders "$ENV{${variable}}")
  foreach(folder IN LISTS folders)
    cmake_path(GET folder PARENT_PATH prefix)
    list(APPEND CMAKE_PREFIX_PATH ${prefix})
  endforeach()
endforeach()

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(HDF5 1.10.7 REQUIRED COMPONENTS C HL)
find_package(ZLIB REQUIRED)
find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS program_options)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)

# Makes the target found::NAME for a library that may lack a CMake package.
function(find_plain_library name header)
  find_path(${name}_INCLUDE_DIR ${header} REQUIRED)
  add_library(found::${name} INTERFACE IMPORTED)
  target_include_directories(found::${name} INTERFACE ${${name}_INCLUDE_DIR})
  foreach(library IN LISTS ARGN)
    find_library(${library}_LIBRARY ${library} REQUIRED)
    target_link_libraries(found::${name} INTERFACE ${${library}_LIBRARY})
  endforeach()
endfunction()

find_plain_library(highway hwy/highway.h hwy_contrib hwy)
find_plain_library(sleef sleef.h sleef)
find_plain_library(csv csv.h csv)
find_plain_library(random123 Random123/philox.h)
