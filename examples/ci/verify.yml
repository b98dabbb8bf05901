# Fails when a change breaks a protection in abatis.lock. Replace OWNER with the account that hosts abatis.
name: Agent protections
on: [push, pull_request]
permissions:
  contents: read
jobs:
  verify:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: OWNER/abatis@v0.1.0
        with:
          audit: ""
      - name: Install bubblewrap, and let it make namespaces
        run: |
          sudo apt-get update && sudo apt-get install --yes bubblewrap
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: abatis verify
