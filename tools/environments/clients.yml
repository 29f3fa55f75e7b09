# Programs for `./dev run`, the tests and the benchmarks. Python packages are in requirements.txt.
channels:
  - conda-forge
dependencies:
  - python=3.12
  - uv=0.12
  - awscli=2.36.47
  - postgresql=18
  - rclone=1.73
  - seaweedfs=4.18
