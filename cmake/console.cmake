# Builds the web console with Vite, and embeds the result. `./dev` installs Node.js and the libraries.
file(GLOB_RECURSE console_sources CONFIGURE_DEPENDS console/src/*)
set(console_files ${CMAKE_BINARY_DIR}/console_files.cc)
add_custom_command(OUTPUT ${console_files}
                   DEPENDS ${console_sources} console/index.html console/package-lock.json console/vite.config.ts
                           cmake/embed_console.cmake
                   WORKING_DIRECTORY ${CMAKE_SOURCE_DIR}/console
                   COMMAND node_modules/.bin/vite build --logLevel warn --emptyOutDir --outDir ${CMAKE_BINARY_DIR}/console
                   COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_BINARY_DIR}/console -DOUTPUT=${console_files}
                           -P ${CMAKE_SOURCE_DIR}/cmake/embed_console.cmake)
add_library(firn_console STATIC ${console_files})
target_link_libraries(firn_console PRIVATE firn_platform)
