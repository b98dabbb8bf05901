name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  test:
    name: Test
    uses: ./.github/workflows/ci.yml # zizmor: ignore[self-repository] actionlint does not know `$/`.

  package:
    name: Package
    strategy:
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: .ci/package dist
      - name: The archive has the tag's version, and its main job finds the example's breaches
        run: |
          tar -xzf dist/abatis-"${GITHUB_REF_NAME#v}"-*.tar.gz -C "$RUNNER_TEMP"
          cd "$RUNNER_TEMP/abatis"
          status=0
          bin/abatis agent check examples/support-agent --probes 7 || status=$?
          test "$status" = 1
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: ${{ matrix.os }}
          path: dist/

  # Apart from `publish`, so that the scanner cannot sign or release anything.
  sbom:
    name: List the dependencies
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: anchore/sbom-action@e22c389904149dbc22b58101806040fa8d37a610 # v0.24.0
        with:
          file: Cargo.lock
          artifact-name: abatis.spdx.json
          upload-release-assets: false
        env:
          SYFT_SOURCE_NAME: abatis
          SYFT_SOURCE_VERSION: ${{ github.ref_name }}

  publish:
    name: Sign and publish
    needs: [test, package, sbom]
    runs-on: ubuntu-24.04
    permissions:
      attestations: write # to store provenance and the SBOM
      contents: write # to make the release
      id-token: write # to get a signing certificate
      packages: write # to push the image
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          merge-multiple: true
          path: dist
      - uses: sigstore/cosign-installer@6f9f17788090df1f26f669e9d70d6ae9567deba6 # v4.1.2

      - name: Sign the checksums
        working-directory: dist
        run: |
          cat ./*.sha256 > SHA256SUMS
          sha256sum --check SHA256SUMS
          cosign sign-blob --yes --bundle SHA256SUMS.sigstore.json SHA256SUMS
      - name: Attest how the archives were built
        uses: actions/attest@1e69f48acb82d1966a394da916b4c1698aa569d6 # v4.2.2
        with:
          subject-checksums: dist/SHA256SUMS
      - name: Attest what the archives hold
        uses: actions/attest@1e69f48acb82d1966a394da916b4c1698aa569d6 # v4.2.2
        with:
          subject-checksums: dist/SHA256SUMS
          sbom-path: dist/abatis.spdx.json

      - name: Build, push and sign the image
        id: image
        env:
          SOURCE: ${{ github.server_url }}/${{ github.repository }}
          TOKEN: ${{ github.token }}
        run: |
          name=ghcr.io/${GITHUB_REPOSITORY,,}
          .ci/image dist/*-linux-*.tar.gz
          # buildah, cosign and the attestations all read Docker's login.
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$TOKEN"
          buildah manifest push --all --digestfile digest localhost/abatis "docker://$name:${GITHUB_REF_NAME#v}"
          cosign sign --yes "$name@$(cat digest)"
          printf 'name=%s\ndigest=%s\n' "$name" "$(cat digest)" >> "$GITHUB_OUTPUT"
      - name: Attest how the image was built
        uses: actions/attest@1e69f48acb82d1966a394da916b4c1698aa569d6 # v4.2.2
        with:
          subject-name: ${{ steps.image.outputs.name }}
          subject-digest: ${{ steps.image.outputs.digest }}
      - name: Attest what the image holds
        uses: actions/attest@1e69f48acb82d1966a394da916b4c1698aa569d6 # v4.2.2
        with:
          subject-name: ${{ steps.image.outputs.name }}
          subject-digest: ${{ steps.image.outputs.digest }}
          sbom-path: dist/abatis.spdx.json

      - name: Make the release
        working-directory: dist
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes ./*.tar.gz SHA256SUMS* abatis.spdx.json
