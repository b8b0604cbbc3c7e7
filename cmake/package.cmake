# What `cmake --install` and `cpack` ship: the program, and a shared library that hides all dependencies from a user's model.
include(CMakePackageConfigHelpers)

install(TARGETS ergodic RUNTIME)
install(TARGETS ergodic_shared EXPORT ergodic LIBRARY)
install(EXPORT ergodic NAMESPACE ergodic:: FILE ergodicConfig.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/ergodic)
write_basic_package_version_file(ergodicConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/ergodicConfigVersion.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/ergodic)

install(FILES include/ergodic/ergodic.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/ergodic)
foreach(header IN ITEMS
    core/integers.h core/math.h density/kernel.h density/metropolis.h density/variable.h random/address.h
    random/bernoulli-inl.h random/odds.h random/random.h random/stream-inl.h random/word.h run/stretch.h
    user/any_model.h user/archive.h user/parameters.h user/recorder.h)
  cmake_path(GET header PARENT_PATH folder)
  install(FILES lib/${header} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/ergodic/lib/${folder})
endforeach()

install(FILES drivers/completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME ergodic)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
install(DIRECTORY docs examples jobs TYPE DOC)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The ergodic authors")
  set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "parallel Markov chain Monte Carlo with error bars that hold")
  set(CPACK_PACKAGE_DESCRIPTION "Ising lattices, contingency tables, finite chains and your own models,\nover MPI ranks and OpenMP threads.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS openmpi-bin)
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, g++")
  include(CPack)
endif()
