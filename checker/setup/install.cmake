# The rules for `cmake --install` and `cpack`.
#
# PREFIX/lib/warplab has the programs, PREFIX/share/warplab the course, and PREFIX/bin a link. They
# find one another by those paths (support/paths.cpp), so an installed copy can be moved.
set(tools lib/warplab)
install(TARGETS ${programs} warplab-runner DESTINATION ${tools})
install(TARGETS warplab_simulator DESTINATION ${tools}/simulator)
if(TARGET warplab-pictures)
  install(TARGETS warplab_tracer DESTINATION ${tools}/tracer)
endif()
set_target_properties(warplab_simulator warplab_tracer PROPERTIES INSTALL_RPATH "$ORIGIN/../libraries")
set_target_properties(warplab-runner PROPERTIES INSTALL_RPATH "${CUDAToolkit_LIBRARY_DIR}")

# Every library goes along, even if this machine has it in a system folder, since the next machine
# may not. The exceptions are the system's own C and C++ libraries, which come with its compiler.
list(TRANSFORM programs REPLACE "(.+)" "\"$<TARGET_FILE:\\1>\"" OUTPUT_VARIABLE files)
list(JOIN files " " files)
install(CODE "set(programs ${files})")
install(CODE [[
  file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${programs}
    RESOLVED_DEPENDENCIES_VAR libraries CONFLICTING_DEPENDENCIES_PREFIX ignored
    PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|resolv)\\.so"
    POST_EXCLUDE_REGEXES "^(/usr)?/lib(64)?/.*lib(stdc\\+\\+|gcc_s)\\.so")
  # A library that was found in two folders is the same library, so either copy will do.
  foreach(name IN LISTS ignored_FILENAMES)
    list(GET ignored_${name} 0 path)
    list(APPEND libraries "${path}")
  endforeach()
  file(INSTALL ${libraries} DESTINATION "${CMAKE_INSTALL_PREFIX}/lib/warplab/libraries"
    FOLLOW_SYMLINK_CHAIN)
  file(MAKE_DIRECTORY "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/bin")
  file(CREATE_LINK ../lib/warplab/warplab "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/bin/warplab"
    SYMBOLIC)
  list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${CMAKE_INSTALL_PREFIX}/bin/warplab")]])

# The checker's source goes too. Labs are compiled against its headers, and `export` makes courses
# that build themselves.
set(course "${PROJECT_SOURCE_DIR}")
install(DIRECTORY "${course}/checker" "${course}/common" "${course}/docs" "${course}/labs"
  "${course}/slides" "${course}/solutions" DESTINATION share/warplab USE_SOURCE_PERMISSIONS
  PATTERN "kernel.*" EXCLUDE PATTERN built EXCLUDE PATTERN __pycache__ EXCLUDE
  PATTERN compile_commands.json EXCLUDE PATTERN tests EXCLUDE)
install(FILES "${course}/README.md" "${course}/CMakeLists.txt" "${course}/.gitignore"
  DESTINATION share/warplab)
install(PROGRAMS "${course}/lab" DESTINATION share/warplab)

file(WRITE "${PROJECT_BINARY_DIR}/completion/warplab" "eval \"$(warplab completion)\"\n")
install(FILES "${PROJECT_BINARY_DIR}/completion/warplab"
  DESTINATION share/bash-completion/completions)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "the warplab project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "A CUDA course on why kernels are slow")
set(CPACK_PACKAGE_DESCRIPTION
  "It needs the CUDA toolkit, version ${CUDAToolkit_VERSION_MAJOR}, and no GPU.")
set(CPACK_PACKAGE_FILE_NAME
  "warplab-${PROJECT_VERSION}-cuda${CUDAToolkit_VERSION_MAJOR}-${CMAKE_SYSTEM_PROCESSOR}")
# The toolkit comes from too many places to be named, so warplab looks for it when it runs.
execute_process(COMMAND getconf GNU_LIBC_VERSION OUTPUT_VARIABLE libc)
string(REGEX MATCH "[0-9.]+" libc "${libc}")
set(CPACK_DEBIAN_PACKAGE_DEPENDS "g++, libc6 (>= ${libc})")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "bubblewrap, similarity-tester")
set(CPACK_DEBIAN_PACKAGE_SECTION education)
set(CPACK_STRIP_FILES ON)
# Otherwise cpack would first build everything by itself, without fetching what that needs.
set(CMAKE_SKIP_INSTALL_ALL_DEPENDENCY ON)
include(CPack)
