name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+*"]

permissions:
  contents: read

env:
  # A repository variable: the container registry that takes the workflow's token.
  REGISTRY: ${{ vars.REGISTRY }}

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        include:
        # A binary needs a C library at least as new as its builder's, so the Containerfile must not name an older base.
        - {runner: ubuntu-24.04, archives: "*", goal: verify}
        - {runner: ubuntu-24.04-arm, archives: linux_arm64, goal: verify}
        # The black-box suite needs util-linux's script and a POSIX shell.
        - {runner: macos-15-intel, archives: darwin_amd64, goal: verify -DskipITs -Dsecperm.nativeFunction=false}
        - {runner: macos-15, archives: darwin_arm64, goal: verify -DskipITs -Dsecperm.nativeFunction=false}
        - {runner: windows-2022, archives: windows_amd64, goal: verify -DskipITs -Dsecperm.nativeFunction=false}
    runs-on: ${{ matrix.runner }}
    permissions:
      contents: read
      packages: write
    steps:
    - uses: actions/checkout@v5
      with:
        persist-credentials: false
    - uses: graalvm/setup-graalvm@v1
      with:
        distribution: graalvm-community
        # The last release for JDK 25 that has a build for macOS on Intel.
        java-version: 25.0.1
        github-token: ${{ github.token }}
    - run: mvn --batch-mode --no-transfer-progress -Pnative "-Drevision=${GITHUB_REF_NAME#v}" ${{ matrix.goal }}
    - run: native/target/kubectl-secperm explain -f examples --fail-on never
    - if: runner.os == 'Linux'
      run: |
        docker login "$REGISTRY" --username "$GITHUB_ACTOR" --password-stdin <<<"$TOKEN"
        image=$REGISTRY/${GITHUB_REPOSITORY,,}/function:$GITHUB_REF_NAME-${RUNNER_ARCH,,}
        docker build -f function/Containerfile -t "$image" native/target
        docker push "$image"
      env:
        TOKEN: ${{ github.token }}
    - uses: actions/upload-artifact@v6
      with:
        name: ${{ matrix.runner }}
        path: native/target/dist/secperm_*_${{ matrix.archives }}.tar.gz
        if-no-files-found: error

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      packages: write
    steps:
    - uses: actions/checkout@v5
      with:
        persist-credentials: false
    - uses: actions/download-artifact@v7
      with:
        path: dist
        merge-multiple: true
    - run: native/release/index dist "${GITHUB_REF_NAME#v}" "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
    - run: |
        docker login "$REGISTRY" --username "$GITHUB_ACTOR" --password-stdin <<<"$TOKEN"
        image=$REGISTRY/${GITHUB_REPOSITORY,,}/function:$GITHUB_REF_NAME
        docker buildx imagetools create -t "$image" "$image-x64" "$image-arm64"
      env:
        TOKEN: ${{ github.token }}
    - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes dist/*
      env:
        GH_TOKEN: ${{ github.token }}
