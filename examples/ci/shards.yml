# One large check on four machines. Replace OWNER with the account that hosts abatis.
name: Prompt check
on: workflow_dispatch
permissions:
  contents: read
jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: OWNER/abatis@v0.1.0
        with:
          audit: ""
      - run: abatis prompt check --probes 2000 --shard ${{ matrix.shard }}/4 --out shard-${{ matrix.shard }}.json
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
      # A shard holds replies, and so may hold the prompt.
      - uses: actions/upload-artifact@v7
        with:
          name: shard-${{ matrix.shard }}
          path: shard-${{ matrix.shard }}.json
          retention-days: 1
  verdict:
    needs: shard
    # A skipped job would count as a pass.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: OWNER/abatis@v0.1.0
        with:
          audit: ""
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: abatis merge shard-*.json
