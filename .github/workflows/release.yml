# Each job that publishes is off until its repository variable is "true". See docs/releasing.md.
name: Release

on:
  push:
    tags: ["v*"]

concurrency: release

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  version:
    runs-on: ubuntu-latest
    timeout-minutes: 5
    steps:
      - uses: actions/checkout@v5
      - name: Check that this commit is the release that the tag names
        run: |
          version=$(jq -r .version package.json)
          refuse() { echo "::error::$1"; exit 1; }
          [ "$GITHUB_REF_NAME" = "v$version" ] || refuse "The tag is $GITHUB_REF_NAME, but the version is $version."
          grep -qxF "## $version" CHANGELOG.md || refuse "CHANGELOG.md lacks $version. Run npm run release:version."
          [ -f "tests/fixtures/releases/$version.json" ] || refuse "Run npm run release:fixture."

  ci:
    needs: version
    uses: ./.github/workflows/ci.yml

  # The jobs below hold the rights to publish, so they run no code of the project or of its dependencies.
  npm:
    if: vars.PUBLISH_NPM == 'true'
    needs: ci
    runs-on: ubuntu-latest
    timeout-minutes: 15
    environment: release
    permissions:
      id-token: write
    steps:
      - uses: actions/setup-node@v5
        with:
          # Trusted publishing needs npm 11.5.1 or later.
          node-version: "24"
      - uses: actions/download-artifact@v5
        with:
          name: release
      - name: Publish each package that an earlier attempt has not
        run: |
          for tarball in ./npm/*.tgz; do
            package=$(tar -xzOf "$tarball" package/package.json | jq -r '"\(.name)@\(.version)"')
            [ -n "$(npm view "$package" version 2>/dev/null)" ] || npm publish "$tarball" --access public
          done

  pypi:
    if: vars.PUBLISH_PYPI == 'true'
    needs: ci
    runs-on: ubuntu-latest
    timeout-minutes: 15
    environment: release
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: release
      - uses: pypa/gh-action-pypi-publish@release/v1
        with:
          packages-dir: pypi
          skip-existing: true

  plugin:
    if: vars.PUBLISH_PLUGIN == 'true'
    needs: ci
    runs-on: ubuntu-latest
    timeout-minutes: 15
    environment: release
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          path: branch
      - uses: actions/download-artifact@v5
        with:
          name: release
      - name: Commit the marketplace on top of the last one
        working-directory: branch
        run: |
          if [ -n "$(git ls-remote --heads origin refs/heads/plugin)" ]; then
            git fetch --quiet --depth=1 origin refs/heads/plugin
            git switch --quiet --create plugin FETCH_HEAD
            git rm -r --quiet .
          else
            git switch --quiet --orphan plugin
          fi
          cp -R ../marketplace/. .
          git add --all
          git config user.name 'github-actions[bot]'
          git config user.email '41898282+github-actions[bot]@users.noreply.github.com'
          git diff --cached --quiet || git commit --quiet --message "Release $GITHUB_REF_NAME"
      - run: git push origin plugin
        working-directory: branch

  github:
    if: vars.PUBLISH_GITHUB == 'true'
    needs: ci
    runs-on: ubuntu-latest
    timeout-minutes: 15
    environment: release
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          name: release
          path: dist
      - name: Take this version's notes from the changelog
        run: awk '/^## [0-9]+\.[0-9]+\.[0-9]+$/ { seen++; next } seen == 1' CHANGELOG.md >notes.md
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --notes-file notes.md dist/npm/*.tgz dist/pypi/*.whl
        env:
          GH_TOKEN: ${{ github.token }}
