# Save as .github/workflows/tickets.yml. It needs the secret ANTHROPIC_API_KEY, the variable
# GOALD_URL with the address that you cloned goald from, and the repository setting
# "Allow GitHub Actions to create and approve pull requests".
name: Tickets
on: workflow_dispatch

jobs:
  list:
    runs-on: ubuntu-latest
    permissions:
      contents: read
    outputs:
      tickets: ${{ steps.list.outputs.tickets }}
    steps:
      - uses: actions/checkout@v5
      - id: list
        run: echo "tickets=$(jq -cn '$ARGS.positional' --args tickets/*.md)" >> "$GITHUB_OUTPUT"

  run:
    needs: list
    runs-on: ubuntu-latest
    timeout-minutes: 150
    permissions:
      contents: write
      pull-requests: write
    strategy:
      fail-fast: false
      matrix:
        ticket: ${{ fromJSON(needs.list.outputs.tickets) }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - name: Install the agent, its sandbox and goald
        env:
          GOALD_URL: ${{ vars.GOALD_URL }}
        run: |
          sudo apt-get update && sudo apt-get install -y bubblewrap socat
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
          npm install --global @anthropic-ai/claude-code
          git clone --depth 1 "$GOALD_URL" "$RUNNER_TEMP/goald"
          (cd "$RUNNER_TEMP/goald" && npm ci && npm install --global --ignore-scripts "$(npm pack --silent)")
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
      - run: npm ci
      - name: Work on the ticket
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          GH_TOKEN: ${{ github.token }}
          TICKET: ${{ matrix.ticket }}
        # Exit 5 is a draft pull request that awaits a sign-off.
        run: goalctl run "$TICKET" --here --check "npm test" --new-tests --max-time 2h --max-cost 10 --pr --yes || [ $? = 5 ]
      - name: Keep the work of a run that did not finish
        if: failure()
        run: git diff --binary "$GITHUB_SHA" > "$RUNNER_TEMP/work.patch"
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: work-${{ strategy.job-index }}
          path: ${{ runner.temp }}/work.patch
