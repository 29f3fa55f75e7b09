# Writes the files in FOLDER to OUTPUT, as the function that src/api/console/files.h declares.
file(GLOB_RECURSE paths RELATIVE ${FOLDER} ${FOLDER}/*)
set(entries "")
foreach(path IN LISTS paths)
  file(SIZE ${FOLDER}/${path} size)
  file(READ ${FOLDER}/${path} hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  string(APPEND entries "{\"${path}\", {\"${escaped}\", ${size}}},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"api/console/files.h\"
std::span<const firn::api::console::File> firn::api::console::EmbeddedFiles() {
static constexpr File kFiles[] = {\n${entries}};\nreturn kFiles;\n}\n")
