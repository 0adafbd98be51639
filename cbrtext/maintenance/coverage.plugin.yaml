schema_version: 1
name: coverage
editors:
  - id: rcr
    version: 1
    function: coverage:rcr
    summary: The redundancy stage of rc. Keeps the case of highest relative coverage and deletes those it solves, in turn.
    source: After McKenna and Smyth (2000)
    differs: Settled cases are dropped from the sets; jCOLIBRI searches for new neighbours after each step.
  - id: crr
    version: 1
    function: coverage:crr
    summary: Conservative redundancy reduction. Keeps the cases that solve fewest first, and deletes those they solve.
    source: After Delany and Cunningham (2004)
    differs: A case that has been kept is never deleted later.
