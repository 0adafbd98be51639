schema_version: 1
name: algorithms
editors:
  - id: worth
    version: 1
    function: worth:worth
    summary: Deletes a given share, beginning with the cases whose loss costs the others' soft votes least.
    options: {delete: 0.5}
  - id: none
    version: 1
    function: editing:keep_all
    summary: Keeps every case.
  - id: icf
    version: 1
    algorithm: renn>icfr
    summary: Iterative case filtering.
    source: After Brighton and Mellish (2002)
  - id: rc
    version: 1
    algorithm: renn>rcr
    summary: Noise removal, then selection by relative coverage.
    source: After McKenna and Smyth (2000)
  - id: cbe
    version: 1
    algorithm: bbnr>crr
    summary: Competence-based editing.
    source: After Delany and Cunningham (2004)
