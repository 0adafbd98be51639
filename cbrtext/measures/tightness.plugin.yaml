schema_version: 1
name: tightness
summary: How closely cases cluster, whatever their labels.
measures:
  - id: nn_sim
    version: 1
    function: tightness:nearest_neighbour_similarity
    summary: Similarity of a case to its nearest neighbours, the nearer counting more.
    aliases: [NNSim]
    needs: [graph]
    k: 10
    range: [0, 1]
    higher_is: neither
    queries: true
    chosen_by: default
    source: Sani (2014), section 3.2
  - id: ave_nsim
    version: 1
    function: tightness:neighbourhood_similarity
    summary: Similarity of a case's neighbours to one another.
    aliases: [AveNSim]
    needs: [graph]
    k: 10
    range: [-1, 1]
    higher_is: neither
    queries: true
    chosen_by: default
    source: Sani (2014), section 3.2
  - id: min_nsim
    version: 1
    function: tightness:neighbourhood_similarity
    summary: Similarity within the loosest neighbourhood.
    aliases: [MinNSim]
    aggregate: min
    needs: [graph]
    k: 10
    range: [-1, 1]
    higher_is: neither
    queries: true
    chosen_by: default
    source: Sani (2014), section 3.2
  - id: max_nsim
    version: 1
    function: tightness:neighbourhood_similarity
    summary: Similarity within the tightest neighbourhood; near 1 points to duplicates.
    aliases: [MaxNSim]
    aggregate: max
    needs: [graph]
    k: 10
    range: [-1, 1]
    higher_is: neither
    queries: true
    chosen_by: default
    source: Sani (2014), section 3.2
