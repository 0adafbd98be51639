schema_version: 1
name: network
summary: The kNN graph as a network, with its hubs, its dimension and bounds on the Bayes error.
measures:
  - id: adjusted_homophily
    version: 1
    function: mixing:adjusted_homophily
    summary: Share of edges inside a class, corrected for chance.
    needs: [graph, labels]
    k: 10
    range: [-1, 1]
    higher_is: easier
    source: Platonov et al. (2023)
  - id: label_informativeness
    version: 1
    function: mixing:label_informativeness
    summary: How much a neighbour's class tells about a case's.
    needs: [graph, labels]
    k: 10
    range: [0, 1]
    higher_is: easier
    source: Platonov et al. (2023)
  - id: bad_edges
    version: 1
    function: mixing:bad_edges
    summary: Share of edges that lead to another class.
    needs: [graph, labels]
    k: 10
    range: [0, 1]
    higher_is: harder
    source: After Radovanović et al. (2010)
  - id: spectral_gradient
    version: 1
    function: mixing:spectral_gradient
    summary: Cumulative spectral gradient of the overlap between classes.
    aliases: [CSG]
    needs: [graph, labels]
    k: 3
    range: [0, null]
    higher_is: harder
    source: After Branchaud-Charron et al. (2019)
    differs: >-
      Every case counts, not a sample of each class, and none is weighted by the volume of its neighbourhood.
  - id: hubness
    version: 1
    function: hubness:hubness
    summary: Skewness of the number of times that a case is a neighbour.
    needs: [graph]
    k: 10
    range: [null, null]
    higher_is: neither
    source: After Radovanović et al. (2010)
  - id: robin_hood
    version: 1
    function: hubness:robin_hood
    summary: Share of edges to redirect for every case to be a neighbour equally often.
    needs: [graph]
    k: 10
    range: [0, 1]
    higher_is: neither
    source: After scikit-hubness
    differs: >-
      The mean occurrence stands for k; they differ where cases have fewer than k neighbours.
  - id: antihubs
    version: 1
    function: hubness:antihubs
    summary: Share of cases that are no case's neighbour.
    needs: [graph]
    k: 10
    range: [0, 1]
    higher_is: neither
    source: After Radovanović et al. (2010)
  - id: hub_edges
    version: 1
    function: hubness:hub_edges
    summary: Share of edges that end in a case with at least 2k occurrences.
    needs: [graph]
    k: 10
    range: [0, 1]
    higher_is: neither
    source: After scikit-hubness
  - id: intrinsic_dimension
    version: 1
    function: hubness:intrinsic_dimension
    summary: Mean local dimension, from the growth of the distances to the neighbours.
    needs: [graph]
    k: 20
    range: [0, null]
    higher_is: neither
    source: After Levina and Bickel (2004)
    differs: >-
      Duplicates of a case are skipped.
  - id: cover_hart_lower
    version: 1
    function: bayes:cover_hart_lower
    summary: Lower bound on the Bayes error, from the nearest neighbour's error.
    needs: [graph, labels]
    k: 1
    range: [0, 1]
    higher_is: harder
    source: After Cover and Hart (1967)
  - id: cover_hart_upper
    version: 1
    function: bayes:cover_hart_upper
    summary: Upper bound on the Bayes error, which is the nearest neighbour's error.
    needs: [graph, labels]
    k: 1
    range: [0, 1]
    higher_is: harder
    source: After Cover and Hart (1967)
  - id: henze_penrose_lower
    version: 1
    function: bayes:henze_penrose_lower
    summary: Lower bound on the Bayes error, from the minimum spanning tree.
    needs: [graph, labels]
    range: [0, 1]
    higher_is: harder
    source: After Henze and Penrose (1999), in the form of FeeBee
  - id: henze_penrose_upper
    version: 1
    function: bayes:henze_penrose_upper
    summary: Upper bound on the Bayes error, from the minimum spanning tree.
    needs: [graph, labels]
    range: [0, 1]
    higher_is: harder
    source: After Henze and Penrose (1999), in the form of FeeBee
  - id: components
    version: 1
    function: communities:components
    summary: Number of connected components.
    needs: [graph]
    k: 10
    range: [0, null]
    higher_is: neither
  - id: modularity
    version: 1
    function: communities:modularity
    summary: Modularity of the division into classes.
    needs: [graph, labels]
    k: 10
    range: [-0.5, 1]
    higher_is: easier
    source: After Newman and Girvan (2004)
