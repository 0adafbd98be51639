schema_version: 1
name: tree
summary: The shape of a decision tree grown on the cases.
measures:
  - id: width
    version: 1
    function: shape:width
    summary: Most nodes on one level, leaves included.
    needs: [features, labels]
    range: [0, null]
    higher_is: neither
    source: After Peng et al. (2002)
    differs: >-
      All fifteen describe an unpruned binary CART tree, where the paper grew C5.0 trees.
  - id: height
    version: 1
    function: shape:height
    summary: Number of levels.
    needs: [features, labels]
    range: [0, null]
    higher_is: neither
    source: After Peng et al. (2002)
  - id: nodes
    version: 1
    function: shape:nodes
    summary: Number of splits.
    needs: [features, labels]
    range: [0, null]
    higher_is: neither
    source: After Peng et al. (2002)
  - id: leaves
    version: 1
    function: shape:leaves
    summary: Number of leaves.
    needs: [features, labels]
    range: [0, null]
    higher_is: neither
    source: After Peng et al. (2002)
  - id: level_max
    version: 1
    function: shape:level_max
    summary: Greatest number of splits on a level.
    needs: [features, labels]
    range: [0, null]
    higher_is: neither
    source: After Peng et al. (2002)
  - id: level_mean
    version: 1
    function: shape:level_mean
    summary: Mean number of splits on a level.
    needs: [features, labels]
    range: [0, null]
    higher_is: neither
    source: After Peng et al. (2002)
  - id: level_deviation
    version: 1
    function: shape:level_deviation
    summary: Standard deviation of the number of splits on a level.
    needs: [features, labels]
    range: [0, null]
    higher_is: neither
    source: After Peng et al. (2002)
  - id: branch_max
    version: 1
    function: shape:branch_max
    summary: Greatest number of edges from the root to a leaf.
    needs: [features, labels]
    range: [0, null]
    higher_is: neither
    source: After Peng et al. (2002)
  - id: branch_min
    version: 1
    function: shape:branch_min
    summary: Least number of edges from the root to a leaf.
    needs: [features, labels]
    range: [0, null]
    higher_is: neither
    source: After Peng et al. (2002)
  - id: branch_mean
    version: 1
    function: shape:branch_mean
    summary: Mean number of edges from the root to a leaf.
    needs: [features, labels]
    range: [0, null]
    higher_is: neither
    source: After Peng et al. (2002)
  - id: branch_deviation
    version: 1
    function: shape:branch_deviation
    summary: Standard deviation of the number of edges from the root to a leaf.
    needs: [features, labels]
    range: [0, null]
    higher_is: neither
    source: After Peng et al. (2002)
  - id: uses_max
    version: 1
    function: shape:uses_max
    summary: Greatest number of splits on a feature that the tree uses.
    needs: [features, labels]
    range: [0, null]
    higher_is: neither
    source: After Peng et al. (2002)
    differs: >-
      In the four measures of use, each 0/1 column of a nominal feature counts as a feature.
  - id: uses_min
    version: 1
    function: shape:uses_min
    summary: Least number of splits on a feature that the tree uses.
    needs: [features, labels]
    range: [0, null]
    higher_is: neither
    source: After Peng et al. (2002)
  - id: uses_mean
    version: 1
    function: shape:uses_mean
    summary: Mean number of splits on a feature that the tree uses.
    needs: [features, labels]
    range: [0, null]
    higher_is: neither
    source: After Peng et al. (2002)
  - id: uses_deviation
    version: 1
    function: shape:uses_deviation
    summary: Standard deviation of the number of splits on a feature that the tree uses.
    needs: [features, labels]
    range: [0, null]
    higher_is: neither
    source: After Peng et al. (2002)
