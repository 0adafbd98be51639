schema_version: 1
name: profiles
editors:
  - id: complexity
    version: 1
    function: profiles:complexity
    k: 10
    summary: Deletes the cases of complexity above 0.5, then those at or below a threshold.
    source: After Massie, Craw and Wiratunga (2006)
    options: {threshold: 0.0}
    differs: Complexity is computed anew between the two steps. A case with no neighbour stays.
  - id: ter
    version: 1
    function: profiles:ter
    summary: Deletes the cases whose friend:enemy ratio is above the limit that classifies best.
    source: After Massie, Craw and Wiratunga (2007)
    differs: The limits tried (none, then 1.5 down to 0.8 in steps of 0.05) are our choice.
