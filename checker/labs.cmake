# A lab is any folder of labs/ with a checker.cpp. That file joins the checker, and driver.cpp
# becomes drivers/LAB.o, which is linked with each kernel.
add_library(warplab_labs INTERFACE)
file(GLOB lab_checkers CONFIGURE_DEPENDS "${WARPLAB_COURSE}/labs/*/checker.cpp")
foreach(checker IN LISTS lab_checkers)
  get_filename_component(folder "${checker}" DIRECTORY)
  get_filename_component(lab "${folder}" NAME)

  add_library(${lab}-checker OBJECT "${checker}")
  target_link_libraries(${lab}-checker PRIVATE warplab_headers)
  target_compile_definitions(${lab}-checker PRIVATE WARPLAB_LAB_NAME="${lab}")
  target_compile_options(${lab}-checker PRIVATE -O3)
  target_sources(warplab_labs INTERFACE $<TARGET_OBJECTS:${lab}-checker>)

  add_library(${lab}-driver OBJECT "${folder}/driver.cpp")
  target_link_libraries(${lab}-driver PRIVATE warplab_headers)
  target_compile_options(${lab}-driver PRIVATE -fno-sanitize=all)
  set(driver "${PROJECT_BINARY_DIR}/drivers/${lab}.o")
  add_custom_command(OUTPUT "${driver}"
    COMMAND "${CMAKE_COMMAND}" -E copy $<TARGET_OBJECTS:${lab}-driver> "${driver}"
    DEPENDS ${lab}-driver $<TARGET_OBJECTS:${lab}-driver> VERBATIM)
  add_custom_target(${lab} DEPENDS "${driver}")
  add_dependencies(warplab ${lab})
endforeach()
