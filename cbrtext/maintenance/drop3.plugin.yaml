schema_version: 1
name: drop3
editors:
  - id: drop3
    version: 1
    function: drop3:drop3
    summary: Runs enn, then deletes each case that those around it do as well without, beginning far from the boundary.
    source: After Wilson and Martinez (2000)
    differs: Votes are weighted by similarity. The cases that enn deletes still count as associates.
