#!/usr/bin/env bash
# Runs the tests that need no browser on Windows' Python, from Linux: `make wine`. The arguments go to pytest.
# It needs micromamba, and Debian's wine, wine64 and binutils-mingw-w64-x86-64.
set -euo pipefail
cd "$(dirname "$0")/.."

folder=${WINE_FOLDER:-$PWD/.venv-wine}
python=$folder/python
export WINEPREFIX=$folder/prefix WINEDEBUG=-all WINEDLLOVERRIDES="winedbg.exe=d;ucrtbase=n,b"
export WINEPATH="Z:$python;Z:$python/Library/bin" OMP_NUM_THREADS=1

# Wine gives Python a bad handle for a file, so its input and output are pipes.
windows() { true | wine "$@" 2>&1 | cat; }

if [ ! -e "$python/python.exe" ]; then
  # Python 3.12 calls a function that Wine 8 lacks.
  micromamba create --yes --quiet --prefix "$python" --channel conda-forge --platform win-64 python=3.11
fi
if [ ! -e "$python/Lib/site-packages/hatchling" ]; then
  # From Linux, pip leaves out what only Windows needs: tzdata and colorama.
  python3 -m pip install --quiet --target "$python/Lib/site-packages" --platform win_amd64 --python-version 3.11 \
    --only-binary=:all: -r requirements.txt -r requirements-dev.txt -r requirements-dask.txt \
    tzdata colorama hatchling editables
fi
if [ ! -e "$folder/env/Scripts/floorcast.exe" ]; then
  # Rust extensions need one function that Wine 8 has under another name.
  printf 'LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng=advapi32.SystemFunction036\n' >"$folder/random.def"
  x86_64-w64-mingw32-ld --shared -e 0 -o "$python/bcryptprimitives.dll" "$folder/random.def"
  windows winecfg -v win10
  windows "$python/python.exe" -m venv --system-site-packages "Z:$folder/env"
  windows "$folder/env/Scripts/pip.exe" install --quiet --no-index --no-deps --no-build-isolation --editable .
fi
windows "$folder/env/Scripts/python.exe" -m pytest --ignore tests/browser "$@"
