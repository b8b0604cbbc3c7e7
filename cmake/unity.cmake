# Compiles each folder's files of a target as one, which parses the large headers far less often. Names in unnamed
# namespaces must then differ within a folder.
function(unite_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source)
    file(STRINGS ${source} includes_itself REGEX "hwy/foreach_target.h")
    if(source MATCHES "\\.cpp$" AND NOT includes_itself)
      cmake_path(GET source PARENT_PATH folder)
      cmake_path(GET folder FILENAME folder)
      # clang's analyser looks into included sources only under this name.
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP UnifiedSource_${folder})
    endif()
  endforeach()
endfunction()
