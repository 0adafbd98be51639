schema_version: 1
name: geometry
summary: The shape, density and dimension of the classes.
measures:
  - id: l3
    version: 1
    function: convexity:l3
    summary: Error of a linear SVM on points interpolated within each class.
    aliases: [L3]
    needs: [features, labels]
    options: {form: auto}
    range: [0, 1]
    higher_is: harder
    source: Ho and Basu (2002), in the form of Lorena et al. (2019)
    differs: >-
      Points lie on segments; pymfe's fill a box.
  - id: n4
    version: 1
    function: convexity:n4
    summary: Error of the nearest neighbour on points interpolated within each class.
    aliases: [N4]
    needs: [features, labels]
    options: {form: auto}
    range: [0, 1]
    higher_is: harder
    source: Ho and Basu (2002), in the form of Lorena et al. (2019)
    differs: >-
      problexity uses five neighbours, and pymfe's distances to the new points are mirrored by mistake.
  - id: t1
    version: 1
    function: spheres:t1
    summary: Share of the cases' spheres that are needed to cover the classes.
    aliases: [T1]
    needs: [features, labels]
    options: {form: auto}
    range: [0, 1]
    higher_is: harder
    source: Ho and Basu (2002), in the form of Lorena et al. (2019)
    differs: >-
      Larger spheres absorb first, as in problexity. ECoL covers greedily, and DCoL and pycol drop only spheres that
      lie wholly inside another.
  - id: t2
    version: 1
    function: dimensions:t2
    summary: Features for each case.
    aliases: [T2]
    needs: [features]
    range: [0, .inf]
    higher_is: neither
    source: Ho and Basu (2002), in the form of Lorena et al. (2019)
  - id: t3
    version: 1
    function: dimensions:t3
    summary: Principal components that keep 95% of the variance, for each case.
    aliases: [T3]
    needs: [features]
    range: [0, 1]
    higher_is: neither
    source: Lorena et al. (2019)
  - id: t4
    version: 1
    function: dimensions:t4
    summary: Share of the dimensions that keep 95% of the variance.
    aliases: [T4]
    needs: [features]
    range: [0, 1]
    higher_is: neither
    source: Lorena et al. (2019)
  - id: lsc
    version: 1
    function: spheres:lsc
    summary: Share of cases that are no nearer to a case than its nearest enemy.
    aliases: [LSC]
    needs: [labels]
    range: [0, 1]
    higher_is: harder
    source: Lorena et al. (2019)
    differs: >-
      Distances that agree to 12 decimals are tied; elsewhere rounding errors decide.
  - id: density
    version: 1
    function: radius_graph:density
    summary: Share of pairs that are not close cases of one class.
    aliases: [Density]
    needs: [labels]
    options: {radius: null}
    range: [0, 1]
    higher_is: harder
    source: Lorena et al. (2019)
    differs: >-
      ECoL and pymfe use a kNN graph in place of the radius graph.
  - id: cls_coef
    version: 1
    function: radius_graph:cls_coef
    summary: How seldom two close friends of a case are close to each other.
    aliases: [ClsCoef]
    needs: [labels]
    options: {radius: null, sample: 3000}
    range: [0, 1]
    higher_is: neither
    source: Lorena et al. (2019)
    differs: >-
      ECoL and pymfe use a kNN graph in place of the radius graph. They also take the global transitivity.
  - id: hubs
    version: 1
    function: radius_graph:hubs
    summary: How few cases belong to the densest group of close friends.
    aliases: [Hubs]
    needs: [labels]
    options: {radius: null, sample: 3000}
    range: [0, 1]
    higher_is: neither
    source: Lorena et al. (2019)
    differs: >-
      ECoL and pymfe use a kNN graph in place of the radius graph. ECoL weights its edges.
  - id: competence
    version: 1
    function: competence:competence
    summary: Coverage of the competence groups, for each case; low where cases are redundant.
    needs: [graph, labels]
    k: 3
    range: [0, .inf]
    higher_is: neither
    source: After Smyth and McKenna (1998)
    differs: >-
      It stands in for the competence measure of Cummins and Bridge (2011).
