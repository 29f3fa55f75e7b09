# Embeds the table of SQL's functions, which is text. Adding a function then compiles only this one constant.
file(GLOB_RECURSE function_files CONFIGURE_DEPENDS src/sql/expressions/*.txt)
set(function_table ${CMAKE_BINARY_DIR}/function_table_text.cc)
file(CONFIGURE OUTPUT function_table_head CONTENT "namespace firn::sql {\nconst char* FunctionTableText() { return R\"table(\n")
file(CONFIGURE OUTPUT function_table_tail CONTENT ")table\"; }\n}\n")
add_custom_command(OUTPUT ${function_table} DEPENDS ${function_files}
                   COMMAND ${CMAKE_COMMAND} -E cat function_table_head ${function_files} function_table_tail > ${function_table})
target_sources(firn_sql PRIVATE ${function_table})
