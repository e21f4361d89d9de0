# The layers, from the bottom up. docs/architecture.md has the picture.
include(setup/layers.cmake)
configure_file(support/build_config.hpp.in generated/build_config.hpp @ONLY)
include_directories("${CMAKE_CURRENT_BINARY_DIR}/generated")

find_package(Threads REQUIRED)
find_package(fmt 8 REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)
add_library(cuda_headers INTERFACE)
target_include_directories(cuda_headers SYSTEM INTERFACE ${CUDAToolkit_INCLUDE_DIRS})
# A cross-build has only this machine's libraries, so it takes fmt as headers.
set(fmt $<IF:$<BOOL:${CMAKE_CROSSCOMPILING}>,fmt::fmt-header-only,fmt::fmt>)

precompile_common_headers()

# What the checker and the simulator share.
add_layer(support FOLDERS support LIBRARIES ${fmt} nlohmann_json::nlohmann_json Threads::Threads)
add_layer(model_kernel FOLDERS model/findings model/gpu model/protocol USES support OPTIMIZE 1)
add_layer(model_trace FOLDERS model/trace USES model_kernel OPTIMIZE 1)
optimize_fully(model/gpu/banks.cpp)
embed_files(h100.inc model/gpu/h100.json)

if(WARPLAB_SIMULATOR_ONLY)
  set_source_files_properties(support/encoding.cpp PROPERTIES HEADER_FILE_ONLY ON)
  add_subdirectory(simulator)
  add_subdirectory(tests)
  return()
endif()
add_subdirectory(simulator)

# What a student's first check needs.
find_package(CLI11 2 REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc i18n)
target_link_libraries(warplab_support PRIVATE ICU::uc ICU::i18n)
# Compiled on its own, so that the simulator, which reads no text files, does not need ICU.
set_source_files_properties(support/encoding.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_layer(model_course FOLDERS model/lab model/course model/grading USES model_kernel
  LIBRARIES cuda_headers OPTIMIZE 1)
add_layer(judge FOLDERS judge USES model_course LIBRARIES ${CMAKE_DL_LIBS})
optimize_fully(judge/cases/comparison.cpp judge/cases/dataset.cpp)
add_layer(report FOLDERS report/words report/text report/json USES judge)
add_layer(course FOLDERS course/student USES report)
add_layer(sandbox FOLDERS instructor/sandbox USES judge)
add_layer(cli FOLDERS cli/arguments cli/student USES course sandbox LIBRARIES CLI11::CLI11)

add_executable(warplab-runner runner/main.cpp)
target_include_directories(warplab-runner PRIVATE "${PROJECT_SOURCE_DIR}/common"
  "${CMAKE_CURRENT_BINARY_DIR}/layers/model_kernel" "${CMAKE_CURRENT_BINARY_DIR}/layers/runner")
file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/layers/runner")
file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/runner"
  "${CMAKE_CURRENT_BINARY_DIR}/layers/runner/runner" SYMBOLIC)
target_compile_options(warplab-runner PRIVATE -O1)
target_link_libraries(warplab-runner PRIVATE CUDA::cudart ${CMAKE_DL_LIBS})

# A program that loads labs. A lab's checker.cpp calls functions of the program, so it exports them.
function(add_lab_program name main)
  add_executable(${name} ${main})
  target_link_libraries(${name} PRIVATE ${ARGN})
  set_target_properties(${name} PROPERTIES UNITY_BUILD OFF ENABLE_EXPORTS ON INSTALL_RPATH "$ORIGIN/libraries")
  # An RPATH also finds the libraries that a fetched library needs in turn.
  target_link_options(${name} PRIVATE LINKER:--disable-new-dtags)
  add_dependencies(${name} warplab-runner warplab_simulator)
endfunction()
add_lab_program(warplab cli/student/main.cpp warplab_cli)
set(programs warplab)

# The rest is defined once its libraries are there. The launcher fetches them on first use.
find_path(WARPLAB_MUSTACHE mustache.hpp PATH_SUFFIXES kainjow)
find_path(WARPLAB_STB stb_image.h PATH_SUFFIXES stb)
if(WARPLAB_MUSTACHE AND WARPLAB_STB)
  add_library(picture_headers INTERFACE)
  target_include_directories(picture_headers SYSTEM INTERFACE ${WARPLAB_MUSTACHE} ${WARPLAB_STB})
  file(GLOB templates CONFIGURE_DEPENDS report/templates/*)
  embed_files(templates.inc ${templates})

  add_layer(report_html FOLDERS report/html USES report LIBRARIES picture_headers resolv)
  add_layer(course_pictures FOLDERS course/pictures USES report_html OPTIMIZE 2)
  add_layer(report_trace FOLDERS report/trace USES report_html model_trace)
  add_layer(course_trace FOLDERS course/trace USES judge model_trace)
  add_layer(cli_pictures FOLDERS cli/pictures USES cli course_pictures course_trace report_trace)
  add_lab_program(warplab-pictures cli/pictures/main.cpp warplab_cli_pictures)
  add_dependencies(warplab-pictures warplab_tracer)
  list(APPEND programs warplab-pictures)
endif()

find_package(LibArchive 3 QUIET)
find_path(WARPLAB_TOML toml++/toml.h)
find_path(WARPLAB_SECCOMP seccomp.h)
find_library(WARPLAB_SECCOMP_LIBRARY seccomp)
if(TARGET warplab_report_html AND LibArchive_FOUND AND WARPLAB_TOML AND WARPLAB_SECCOMP
   AND WARPLAB_SECCOMP_LIBRARY)
  add_layer(report_grades FOLDERS report/grades USES report_html)
  add_layer(course_lessons FOLDERS course/lessons USES course report_html)
  add_layer(grading
    FOLDERS instructor/archive instructor/intake instructor/similarity instructor/grading
    USES sandbox report_grades LIBRARIES LibArchive::LibArchive)
  target_include_directories(warplab_grading SYSTEM PUBLIC "${WARPLAB_TOML}")
  # As one file, this folder would take more memory to compile than Gradescope has.
  file(GLOB second_half instructor/grading/[r-z]*.cpp)
  set_source_files_properties(${second_half} PROPERTIES UNITY_GROUP grading_2)
  add_layer(instructor FOLDERS instructor/term instructor/editions USES grading course_lessons)
  add_layer(cli_instructor FOLDERS cli/instructor USES cli instructor)
  add_lab_program(warplab-instructor cli/instructor/main.cpp warplab_cli_instructor)

  # What Gradescope builds in place of warplab-instructor.
  add_lab_program(warplab-autograder "cli/autograder/main.cpp;cli/instructor/grade_commands.cpp"
    warplab_cli warplab_grading)
  target_include_directories(warplab-autograder PRIVATE
    "${CMAKE_CURRENT_BINARY_DIR}/layers/cli_instructor")
  set_target_properties(warplab-autograder PROPERTIES EXCLUDE_FROM_ALL ON UNITY_BUILD ON)

  add_layer(confine FOLDERS instructor/confine USES sandbox LIBRARIES ${WARPLAB_SECCOMP_LIBRARY})
  target_include_directories(warplab_confine SYSTEM PRIVATE "${WARPLAB_SECCOMP}")
  add_executable(warplab-confine instructor/confine/main.cpp)
  target_link_libraries(warplab-confine PRIVATE warplab_confine)
  set_target_properties(warplab-confine PROPERTIES INSTALL_RPATH "$ORIGIN/libraries")
  foreach(grader warplab-instructor warplab-autograder)
    # Confined code sees only the libraries that the grader has loaded, so it loads this one too.
    target_link_libraries(${grader} PRIVATE
      -Wl,--push-state,--no-as-needed ${WARPLAB_SECCOMP_LIBRARY} -Wl,--pop-state)
    add_dependencies(${grader} warplab-confine warplab)
  endforeach()
  list(APPEND programs warplab-instructor warplab-confine)
else()
  message(STATUS "Grading is left out until its libraries are installed. See docs/install.md.")
endif()

include(setup/install.cmake)

# A student edition has no tests, since they need the solutions.
find_package(doctest QUIET)
if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/tests" AND doctest_FOUND AND TARGET warplab-instructor)
  add_subdirectory(tests)
endif()
