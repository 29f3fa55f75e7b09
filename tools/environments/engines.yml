# Programs for `./dev test --engines`. Python packages are in engines.txt, and Java libraries in pom.xml.
channels:
  - conda-forge
dependencies:
  - openjdk=17
  - maven=3.9
  - trino-server=434
