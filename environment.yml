# All that builds, tests and runs Queuescope without root. See docs/installing.md.
name: queuescope
channels: [conda-forge]
dependencies:
  - cxx-compiler
  - cmake >=3.25
  - ninja
  - qt6-main >=6.4
  - libgl-devel
  - libboost-headers
  - nlohmann_json
  - giflib
  - zlib
  # For programs as the client.
  - nodejs
  - python >=3.11
  - pygments
  - esbuild
  # For the tests only.
  - rapidcheck
  - curl
  - jsonschema
  - requests
  - httpx
  - aiohttp
  - tenacity
  - openssl
  - rclone
  - boto3
