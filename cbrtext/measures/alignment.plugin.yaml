schema_version: 1
name: alignment
summary: Whether similar cases have similar labels, near a case and further out.
measures:
  - id: local
    version: 1
    function: alignment:local
    summary: Similarity-weighted share of a case's neighbours that have its label.
    needs: [graph, solutions]
    k: 3
    range: [0, 1]
    higher_is: easier
    chance: alignment:chance
    queries: true
    chosen_by: default
    source: Dileep and Chakraborti (2013), equation 1
  - id: unwt1
    version: 1
    function: alignment:unweighted
    summary: Mean local alignment of a case's neighbours.
    options: {order: 1}
    needs: [graph, solutions]
    k: 3
    range: [0, 1]
    higher_is: easier
    chance: alignment:chance
    queries: true
    chosen_by: default
    source: After Dileep and Chakraborti (2013)
  - id: wt1
    version: 1
    function: alignment:weighted
    summary: Local alignment of a case's neighbours, weighted by similarity.
    options: {order: 1}
    needs: [graph, solutions]
    k: 3
    range: [0, 1]
    higher_is: easier
    chance: alignment:chance
    queries: true
    chosen_by: default
    source: Dileep and Chakraborti (2013), algorithm 1
  - id: unwt2
    version: 1
    function: alignment:unweighted
    summary: Mean local alignment of the neighbours' neighbours.
    options: {order: 2}
    needs: [graph, solutions]
    k: 3
    range: [0, 1]
    higher_is: easier
    chance: alignment:chance
    queries: true
    chosen_by: default
    source: After Dileep and Chakraborti (2013)
  - id: wt2
    version: 1
    function: alignment:weighted
    summary: Local alignment of the neighbours' neighbours, weighted by their similarity to the case.
    options: {order: 2}
    needs: [graph, solutions]
    k: 3
    range: [0, 1]
    higher_is: easier
    chance: alignment:chance
    queries: true
    chosen_by: default
    source: Dileep and Chakraborti (2013), algorithm 1
  - id: comb
    version: 1
    function: alignment:combined
    summary: Convex combination of the weighted orders.
    options: {weights: [0.5, 0.5]}
    needs: [graph, solutions]
    k: 3
    range: [0, 1]
    higher_is: easier
    chance: alignment:chance
    queries: true
    chosen_by: default
    source: After Dileep and Chakraborti (2013)
  - id: prop
    version: 1
    function: alignment:propagated
    summary: Local alignment propagated from the higher orders back to the case.
    options: {order: 2}
    needs: [graph, solutions]
    k: 3
    range: [0, 1]
    higher_is: easier
    chance: alignment:chance
    queries: true
    chosen_by: default
    source: After Dileep and Chakraborti (2013)
  - id: unwt
    version: 1
    function: alignment:unweighted
    summary: Mean local alignment of the neighbours of any order.
    options: {order: 2}
    needs: [graph, solutions]
    k: 3
    range: [0, 1]
    higher_is: easier
    chance: alignment:chance
    queries: true
    chosen_by: name
    source: After Dileep and Chakraborti (2013)
  - id: wt
    version: 1
    function: alignment:weighted
    summary: Local alignment of the neighbours of any order, weighted by their similarity to the case.
    options: {order: 2}
    needs: [graph, solutions]
    k: 3
    range: [0, 1]
    higher_is: easier
    chance: alignment:chance
    queries: true
    chosen_by: name
    source: Dileep and Chakraborti (2013), algorithm 1
  - id: case
    version: 1
    function: solutions:case_alignment
    summary: Local alignment, with each case's solution similarities rescaled by their extremes.
    aliases: [CaseAlignment]
    needs: [graph, solutions]
    k: 3
    range: [0, 1]
    higher_is: easier
    chosen_by: name
    source: After Massie et al. (2007)
  - id: corr
    version: 1
    function: solutions:correlation
    summary: Correlation of problem and solution similarity over all pairs.
    aliases: [alignCorr]
    options: {weighted: true}
    needs: [solutions]
    range: [-1, 1]
    higher_is: easier
    chosen_by: name
    source: After Raghunandan et al. (2009)
