# shellcheck shell=bash
# Installs the environments of tools/environments/ into a cache outside the checkout, where every clone shares them.
# An environment's folder is named after its contents, so editing a file installs a new one.

cache=${FIRN_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/firn}
tools=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)

die() {
  echo "dev: $*" >&2
  exit 1
}

fingerprint() {
  cat "$@" | sha256sum | cut -c1-12
}

# install_once PREFIX COMMAND...: runs the command unless an earlier run completed PREFIX.
install_once() {
  local prefix=$1
  shift
  [[ -e $prefix/.complete ]] && return
  mkdir -p "$cache"
  (
    flock 9
    [[ -e $prefix/.complete ]] && exit
    echo "dev: installing $prefix (first use only)" >&2
    rm -rf "$prefix"
    "$@" >&2
    touch "$prefix/.complete"
  ) 9>"$prefix.lock"
}

install_rattler() {
  { python3 -m venv "$1" && "$1/bin/pip" install --quiet 'py-rattler==0.30.0'; } >/dev/null 2>&1 ||
    die "install micromamba, mamba or conda (or python3 with its venv module), then run this again"
}

# install_conda FILE PREFIX
install_conda() {
  local solver packages
  mapfile -t packages < <(sed -n '/^dependencies:/,$s/^  - //p' "$1")
  for solver in micromamba mamba conda; do
    if command -v "$solver" >/dev/null; then
      "$solver" create --yes --quiet --prefix "$2" --override-channels --channel conda-forge "${packages[@]}"
      return
    fi
  done
  install_once "$cache/rattler" install_rattler "$cache/rattler"
  "$cache/rattler/bin/python" "$tools/solve.py" "$2" "${packages[@]}"
}

# install_python CLIENTS PREFIX
install_python() {
  "$1/bin/uv" venv --quiet --python "$1/bin/python" "$2"
  "$1/bin/uv" pip install --quiet --system-certs --compile-bytecode --python "$2" \
    --requirement "$tools/environments/requirements.txt"
}

# install_engine_libraries PREFIX
install_engine_libraries() {
  uv pip install --quiet --system-certs --no-deps --python python --target "$1/python" \
    --requirement "$tools/environments/engines.txt"
  # Like uv, Maven trusts the system's certificates, which conda's Java does not look for.
  local store options=${MAVEN_OPTS:-}
  for store in /etc/ssl/certs/java/cacerts /etc/pki/java/cacerts; do
    if [[ -e $store ]]; then options="-Djavax.net.ssl.trustStore=$store $options"; fi
  done
  MAVEN_OPTS=$options mvn --batch-mode --quiet --file "$tools/environments/pom.xml" -Dmaven.repo.local="$cache/maven" \
    org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies \
    -DoutputDirectory="$1/jars" -DmarkersDirectory="$1/markers"
}

# install_console_libraries PREFIX
install_console_libraries() {
  mkdir -p "$1"
  cp "${tools%/*}"/console/package{,-lock}.json "$1"
  npm ci --prefix "$1" --ignore-scripts --no-audit --no-fund --no-update-notifier --loglevel error
}

# use_conda NAME: installs tools/environments/NAME.yml, puts it on the PATH and leaves its folder in $environment.
use_conda() {
  local file=$tools/environments/$1.yml
  [[ $(uname -sm) == "Linux x86_64" ]] || die "Firn builds on Linux x86_64 only; use a container or a virtual machine"
  environment=$cache/$1-$(fingerprint "$file")
  install_once "$environment" install_conda "$file" "$environment"
  export PATH=$environment/bin:$PATH
}

use_console() {
  use_conda console
  local console=${tools%/*}/console libraries
  libraries=$cache/console-libraries-$(fingerprint "$console/package-lock.json")
  install_once "$libraries" install_console_libraries "$libraries"
  [[ $console/node_modules -ef $libraries/node_modules ]] && return
  rm -rf "$console/node_modules"
  ln -s "$libraries/node_modules" "$console/node_modules"
}

use_toolchain() {
  use_console
  use_conda build
  export FIRN_TOOLCHAIN=$environment
  # Relative paths let another clone hit the same compiler cache.
  export CCACHE_DIR=${CCACHE_DIR:-$cache/ccache} CCACHE_BASEDIR=${tools%/*} CCACHE_NOHASHDIR=1
  # Each object is keyed on the precompiled header, which GCC never writes alike twice. So that must be cached too,
  # although its source is only a moment old.
  export CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
}

use_linters() {
  use_console
  use_conda lint
  export FIRN_LINT_CACHE=$cache/lint-passed
}

use_clients() {
  use_conda clients
  local python
  python=$cache/python-$(fingerprint "$tools/environments/clients.yml" "$tools/environments/requirements.txt")
  install_once "$python" install_python "$environment" "$python"
  export PATH=${tools%/*}/build:$python/bin:$PATH AWS_EC2_METADATA_DISABLED=true
}

# The console is tested in the system's Chromium, so this alone installs outside the cache.
use_browser() {
  command -v "${CHROMIUM:-chromium}" >/dev/null && return
  if [[ -n ${CHROMIUM:-} || $EUID -ne 0 ]] || ! command -v apt-get >/dev/null; then
    die "the console's tests need Chromium: install it, or name it in the variable CHROMIUM"
  fi
  apt-get update --quiet >&2
  DEBIAN_FRONTEND=noninteractive apt-get install --quiet --yes --no-install-recommends chromium fonts-dejavu-core >&2
}

# Spark, Trino, DuckDB's extensions and the REST Compatibility Kit.
use_engines() {
  use_conda engines
  export JAVA_HOME=$environment/lib/jvm TRINO_HOME=$environment/opt/trino-server
  use_clients
  local libraries
  libraries=$cache/engine-libraries-$(fingerprint "$tools/environments/engines.txt" "$tools/environments/pom.xml")
  install_once "$libraries" install_engine_libraries "$libraries"
  export PYTHONPATH=$libraries/python ENGINE_JARS=$libraries/jars
}
