schema_version: 1
name: scaling
representations:
  - id: standard
    version: 1
    function: scaling:StandardScaling
    summary: Each column with a mean of 0 and a standard deviation of 1.
    takes: vectors
    aliases: [z-score]
  - id: minmax
    version: 1
    function: scaling:MinMaxScaling
    summary: Each column running from 0 to 1.
    takes: vectors
    aliases: [min-max]
