name: abatis
description: Installs abatis, audits agent configuration, tools and code, and uploads the findings to code scanning.
inputs:
  audit:
    description: The folder to audit. Leave it empty to only install abatis.
    default: .
  fail-on:
    description: The lowest severity that fails the job.
    default: high
  trust:
    description: Honour the suppressions in the repository's abatis.yaml. A pull request can change those.
    default: "false"
  upload:
    description: Upload the SARIF file, which needs the security-events write permission.
    default: "true"
runs:
  using: composite
  steps:
    - name: Install
      shell: bash
      working-directory: ${{ github.action_path }}
      env:
        GH_TOKEN: ${{ github.token }}
        REF: ${{ github.action_ref }}
        REPOSITORY: ${{ github.action_repository }}
      run: | # zizmor: ignore[github-env] The path is fixed.
        if [[ $REF == v*.*.* ]]; then
          case $RUNNER_OS in Linux) system=linux ;; macOS) system=darwin ;; *) echo "::error::abatis needs Linux or macOS"; exit 2 ;; esac
          case $RUNNER_ARCH in X64) processor=x86_64 ;; ARM64) processor=aarch64 ;; *) echo "::error::abatis needs X64 or ARM64"; exit 2 ;; esac
          archive=$RUNNER_TEMP/abatis.tar.gz
          gh release download "$REF" --repo "$REPOSITORY" --pattern "abatis-*-$processor-*$system*.tar.gz" --output "$archive" --clobber
          gh attestation verify "$archive" --repo "$REPOSITORY" --source-ref "refs/tags/$REF" --signer-workflow "$REPOSITORY/.github/workflows/release.yml"
          tar -xzf "$archive" -C "$RUNNER_TEMP"
        else
          rustup toolchain install 1.95 --profile minimal
          cargo +1.95 install --locked --path crates/abatis --root "$RUNNER_TEMP/abatis"
        fi
        echo "$RUNNER_TEMP/abatis/bin" >> "$GITHUB_PATH"
    - name: Audit
      id: audit
      if: inputs.audit != ''
      shell: bash
      env:
        FOLDER: ${{ inputs.audit }}
        FAIL_ON: ${{ inputs.fail-on }}
        TRUST: ${{ inputs.trust }}
      run: |
        flags=(--fail-on "$FAIL_ON")
        if [ "$TRUST" = true ]; then flags+=(--trust); fi
        abatis audit "${flags[@]}" --format sarif --out "$RUNNER_TEMP/abatis.sarif" -- "$FOLDER" || [ $? = 1 ]
        echo "written=true" >> "$GITHUB_OUTPUT"
        abatis audit "${flags[@]}" -- "$FOLDER"
    - name: Upload
      if: ${{ !cancelled() && steps.audit.outputs.written == 'true' && inputs.upload == 'true' }}
      uses: github/codeql-action/upload-sarif@8aad20d150bbac5944a9f9d289da16a4b0d87c1e # v4.36.2
      with:
        sarif_file: ${{ runner.temp }}/abatis.sarif
        category: abatis
