# The compiler and the libraries: all that `./dev serve` needs.
channels:
  - conda-forge
dependencies:
  - gxx_linux-64=14
  - cmake=4
  - ninja=1
  - ccache=4
  - mold=2
  - aws-checksums=0.2.10
  - cli11=2.7
  - fmt=12.1
  - gtest=1.17
  - libarrow=25
  - libarrow-compute=25
  - libparquet=25
  - croaring=4.7
  - libcurl=8
  - libiconv=1.18
  - libutf8proc=2.11
  - snappy=1.2
  - zstd=1.5
  - libboost-devel=1.91
  - libsqlite=3.53
  - openssl=3.6
  - prometheus-cpp=1.3
  - pugixml=1.15
  - tomlplusplus=3.3
  - xxhash=0.8
  - zlib=1.3
