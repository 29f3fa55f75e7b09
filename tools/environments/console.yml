# Builds the web console. Its libraries are in console/package.json.
channels:
  - conda-forge
dependencies:
  - nodejs=24
