# Linters for C++ and shell. clang-tidy finds its built-in headers in the clang package.
channels:
  - conda-forge
dependencies:
  - clang=22
  - clang-tools=22
  - shellcheck=0.11
