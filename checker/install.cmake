# PREFIX/lib/warplab has the programs, PREFIX/share/warplab the course, and PREFIX/bin a link. They
# find one another by those paths (support/paths.cpp), so the whole can be moved.
set(tools lib/warplab)
install(TARGETS warplab warplab-confine warplab-probe warplab-runner DESTINATION ${tools})
install(TARGETS warplab_simulator DESTINATION ${tools}/simulator)
install(DIRECTORY "${PROJECT_BINARY_DIR}/drivers" DESTINATION ${tools})
install(FILES timing/time_peers.py DESTINATION ${tools})
set_target_properties(warplab PROPERTIES INSTALL_RPATH "$ORIGIN/libraries")
set_target_properties(warplab_simulator PROPERTIES INSTALL_RPATH "$ORIGIN/../libraries")
set_target_properties(warplab-probe warplab-runner PROPERTIES
  INSTALL_RPATH "${CUDAToolkit_LIBRARY_DIR}")

# Libraries that the launcher fetched go along, since the checkout may be deleted.
install(CODE [[
  file(GET_RUNTIME_DEPENDENCIES EXECUTABLES "$<TARGET_FILE:warplab>"
    RESOLVED_DEPENDENCIES_VAR libraries UNRESOLVED_DEPENDENCIES_VAR ignored
    CONFLICTING_DEPENDENCIES_PREFIX ignored POST_EXCLUDE_REGEXES "^(/usr)?/lib(64)?/")
  file(INSTALL ${libraries} DESTINATION "${CMAKE_INSTALL_PREFIX}/lib/warplab/libraries"
    FOLLOW_SYMLINK_CHAIN)
  file(MAKE_DIRECTORY "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/bin")
  file(CREATE_LINK ../lib/warplab/warplab "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/bin/warplab"
    SYMBOLIC)
  list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${CMAKE_INSTALL_PREFIX}/bin/warplab")]])

# The checker's source goes too, since `export` makes courses that build themselves.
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
# The toolkit comes from too many places to be named, and is looked for when it is needed.
execute_process(COMMAND getconf GNU_LIBC_VERSION OUTPUT_VARIABLE libc)
string(REGEX MATCH "[0-9.]+" libc "${libc}")
set(CPACK_DEBIAN_PACKAGE_DEPENDS "g++, libc6 (>= ${libc})")
if(fmt_DIR MATCHES "^/usr/lib/")
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libfmt${fmt_VERSION_MAJOR}")
endif()
if(LibArchive_FOUND)
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libarchive13 | libarchive13t64")
endif()
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS bubblewrap)
set(CPACK_DEBIAN_PACKAGE_SECTION education)
set(CPACK_STRIP_FILES ON)
include(CPack)
