packages:
  - packages/*

# Both ship prebuilt binaries, so their install scripts have nothing to do.
ignoredBuiltDependencies:
  - "@photostructure/sqlite"
  - esbuild
