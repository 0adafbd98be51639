schema_version: 1
name: separability
summary: How well a hyperplane or the nearest neighbours separate the classes.
measures:
  - id: l1
    version: 1
    function: linearity:l1
    summary: How far cases fall short of a linear SVM's margin.
    aliases: [L1]
    needs: [features, labels]
    options: {form: auto}
    range: [0, 1]
    higher_is: harder
    source: Ho and Basu (2002), in the form of Lorena et al. (2019)
    differs: >-
      The SVM has the squared hinge loss, where ECoL and pymfe use the plain hinge. All slack counts; they add only
      the misclassified cases' distances, which gives lower values.
  - id: l2
    version: 1
    function: linearity:l2
    summary: Training error of a linear SVM.
    aliases: [L2]
    needs: [features, labels]
    options: {form: auto}
    range: [0, 1]
    higher_is: harder
    source: Ho and Basu (2002), in the form of Lorena et al. (2019)
    differs: >-
      The SVM has the squared hinge loss, where ECoL and pymfe use the plain hinge.
  - id: n1
    version: 1
    function: neighbourhood:n1
    summary: Share of cases that the minimum spanning tree links to another class.
    aliases: [N1]
    needs: [labels]
    range: [0, 1]
    higher_is: harder
    source: Ho and Basu (2002), in the form of Lorena et al. (2019)
    differs: >-
      Edges of length 0 stay in the tree; ECoL, pymfe and problexity drop them. problexity counts edges, not cases.
  - id: n2
    version: 1
    function: neighbourhood:n2
    summary: Distance to the nearest friend, against that to the nearest enemy.
    aliases: [N2]
    needs: [labels]
    range: [0, 1]
    higher_is: harder
    source: Ho and Basu (2002), in the form of Lorena et al. (2019)
    differs: >-
      A ratio of sums, as in the survey and pycol; ECoL, pymfe and PyHard average a ratio for each case.
  - id: n3
    version: 1
    function: neighbourhood:n3
    summary: Leave-one-out error of the nearest neighbour.
    aliases: [N3]
    needs: [graph, labels]
    k: 1
    range: [0, 1]
    higher_is: harder
    source: Ho and Basu (2002), in the form of Lorena et al. (2019)
    differs: >-
      A case is left out by identity; among duplicates, ECoL can take the case itself.
  - id: n5
    version: 1
    function: neighbourhood:n5
    summary: The product of N1 and N2.
    aliases: [N5]
    needs: [labels]
    range: [0, 1]
    higher_is: harder
    source: After Cummins and Bridge (2011)
    differs: >-
      ECoL 0.4.2 uses the name N5 for T1.
  - id: profile
    version: 1
    function: neighbourhood:profile
    summary: Share of enemies among a case's neighbours, the nearer counting more.
    aliases: [C1]
    needs: [graph, labels]
    k: 10
    range: [0, 1]
    higher_is: harder
    source: After Massie, Craw and Wiratunga (2006)
    differs: >-
      pycol's C1 has k = 5.
  - id: weighted_profile
    version: 1
    function: neighbourhood:weighted_profile
    summary: The same, with each friend counting by its closeness; near 1 on sparse text.
    aliases: [C2]
    needs: [graph, labels]
    k: 10
    range: [0, 1]
    higher_is: harder
    source: After Cummins and Bridge (2011)
